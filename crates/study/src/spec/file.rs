//! A spec's text, and the keys at its top.

use std::io::Read;
use std::path::Path;

use rankbench_tables::fault::InputError;

use super::keys;
use super::limits::MAX_SPEC_BYTES;
use super::yaml::{Fields, Node};

pub(super) const SPEC_KEYS: [&str; 12] = [
    "name",
    "description",
    "seed",
    "datasets",
    "protocol",
    "methods",
    "metrics",
    "blend",
    "claims",
    "published",
    "rope",
    "tables",
];

pub fn read_text(spec: &Path) -> Result<String, InputError> {
    const REMEDY: &str = "give the path of a YAML spec; `rankbench init` writes one";
    let refuse = |cause: String| InputError::new(spec, cause).remedy(REMEDY);
    let mut bytes = Vec::new();
    std::fs::File::open(spec)
        .and_then(|file| file.take(MAX_SPEC_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| refuse(format!("cannot read the spec: {error}")))?;
    if bytes.len() as u64 > MAX_SPEC_BYTES {
        let cause = format!("this is too long for a spec; the limit is {MAX_SPEC_BYTES} bytes");
        return Err(refuse(cause));
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed {
        let sound = text
            .lines()
            .take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER));
        return Err(InputError::new(spec, "this is not UTF-8 text")
            .at(format!("line {}", sound.count() + 1))
            .remedy("save the spec as UTF-8"));
    }
    Ok(text.into_owned())
}

pub fn top_level(root: &Node) -> Result<Fields<'_>, InputError> {
    let entries = root.entries().map_err(|_| {
        root.error("this is not a spec, which is a map with the keys `datasets` and `methods`")
            .remedy("`rankbench init` writes one, and `rankbench init DATA --target COLUMN` one for your data")
    })?;
    // A key at the wrong depth is a slip of indentation, not of spelling.
    for (key, _) in entries {
        let name = key.text()?;
        let home = match name {
            "split" | "train_size" | "tune" | "seeds" | "standardize" => "`protocol:`",
            _ if keys::names().contains(&name) => "an entry of `methods:`",
            _ => continue,
        };
        let error = key.error(format!("unknown key '{name}' at the top level"));
        return Err(error.remedy(format!("indent it under {home}")));
    }
    root.fields(&SPEC_KEYS)
}
