//! Model files: JSON with a format version and a checksum.
//!
//! The content is [`Model`] as serde writes it. Each earlier version has a module that
//! freezes its layout and upgrades it, and fixtures in `tests/fixtures/models`.

mod v1;

use std::path::Path;

use rankbench_models::contract;
use rankbench_models::contract::Context;
use rankbench_models::model::Model;
use serde_json::{Value, json};

use crate::fault::InputError;
use crate::write::write_output;

const FORMAT: &str = "rankbench-model";

/// Raise it whenever an older release would misread a new file.
const VERSION: u64 = 3;

pub fn save_model(path: &Path, model: &Model) -> Result<(), InputError> {
    write_output(path, &model_bytes(model))
}

pub fn model_bytes(model: &Model) -> Vec<u8> {
    let content = serde_json::to_value(model).expect("a model has only text for keys");
    format!("{}\n", seal(content)).into_bytes()
}

pub fn load_model(path: &Path) -> Result<Model, InputError> {
    let bytes = std::fs::read(path).map_err(|error| {
        InputError::new(path, format!("cannot read the model: {error}"))
            .remedy("give the file that `rankbench fit SPEC --out MODEL` wrote")
    })?;
    parse_model(path, &bytes)
}

fn seal(content: Value) -> Value {
    json!({
        "format": FORMAT,
        "format_version": VERSION,
        "written_by": concat!("rankbench ", env!("CARGO_PKG_VERSION")),
        "checksum": checksum(&content),
        "content": content,
    })
}

pub fn parse_model(path: &Path, bytes: &[u8]) -> Result<Model, InputError> {
    let damaged = |cause: &str| {
        InputError::new(path, format!("the model file is damaged: {cause}"))
            .remedy("restore it from a copy, or write it again with `rankbench fit`")
    };
    let foreign = || {
        InputError::new(
            path,
            "this is not a model file, or its beginning is damaged",
        )
        .remedy("give the file that `rankbench fit SPEC --out MODEL` wrote, before any data")
    };
    let mut file: Value = serde_json::from_slice(bytes).map_err(|error| {
        match String::from_utf8_lossy(&bytes[..bytes.len().min(100)]).contains(FORMAT) {
            true => damaged(&error.to_string()),
            false => foreign(),
        }
    })?;
    if file["format"] != FORMAT {
        return Err(foreign());
    }
    let version = match file["format_version"].as_u64() {
        Some(version @ 1..=VERSION) => version,
        Some(newer) if newer > VERSION => {
            let cause = format!(
                "the model has format version {newer}, which is newer than this rankbench \
                 reads (up to {VERSION})"
            );
            return Err(InputError::new(path, cause).remedy("upgrade rankbench"));
        }
        _ => return Err(damaged("it has no valid format version")),
    };
    if file["checksum"] != checksum(&file["content"]) {
        return Err(damaged("its content does not match its checksum"));
    }
    let unknown = |what: String| {
        let cause = format!("the model uses {what}, which this rankbench does not know");
        InputError::new(path, cause)
            .remedy("upgrade rankbench to the release that wrote it, or later")
    };
    let content = file["content"].take();
    let settings = [&content["settings"], &content["model"]["settings"]];
    if let Some(name) = settings
        .iter()
        .find_map(|settings| settings["learner"].as_str())
        && contract::find(name, Context::default()).is_none()
    {
        return Err(unknown(format!("the learner '{name}'")));
    }
    let content = match version {
        1 => serde_json::from_value(content).map(v1::Content::upgrade),
        _ => Ok(content),
    };
    let content = content.map(|content| {
        if version < 3 {
            with_kinds(content)
        } else {
            content
        }
    });
    let model: Model = content.and_then(serde_json::from_value).map_err(|error| {
        // The checksum held, so a name that we do not know is a later release's.
        let message = error.to_string();
        match message
            .strip_prefix("unknown variant `")
            .and_then(|rest| rest.split_once('`'))
        {
            Some((name, _)) => unknown(format!("'{name}'")),
            None => damaged(&message),
        }
    })?;
    match model.is_sound() {
        true => Ok(model),
        false => Err(damaged("the sizes of its parts do not fit each other")),
    }
}

/// Versions 1 and 2 listed the dates apart from the columns.
fn with_kinds(mut content: Value) -> Value {
    let dates = content["conventions"]["dates"]
        .as_array()
        .cloned()
        .unwrap_or_default();
    for key in ["columns", "task"] {
        let columns = match content.get_mut(key) {
            Some(Value::Array(all)) => all.iter_mut().collect(),
            one => Vec::from_iter(one),
        };
        for column in columns.into_iter().filter(|column| column.is_object()) {
            column["kind"] = match column["categories"].take() {
                Value::Null if dates.contains(&column["name"]) => json!("Date"),
                Value::Null => json!("Number"),
                labels => json!({"Category": labels}),
            };
        }
    }
    content
}

/// Of the values, not of their spelling: spacing, key order and the way that a number is written
/// may change, in an editor or in a later JSON library, without harm.
fn checksum(content: &Value) -> String {
    fn feed(value: &Value, bytes: &mut Vec<u8>) {
        let mut mark = |tag: u8, number: u64| {
            bytes.push(tag);
            bytes.extend(number.to_le_bytes());
        };
        match value {
            Value::Null => mark(b'n', 0),
            Value::Bool(flag) => mark(b'b', u64::from(*flag)),
            Value::Number(number) => mark(b'f', number.as_f64().map_or(0, |n| (n + 0.0).to_bits())),
            Value::String(text) => {
                mark(b's', text.len() as u64);
                bytes.extend(text.as_bytes());
            }
            Value::Array(items) => {
                mark(b'a', items.len() as u64);
                items.iter().for_each(|item| feed(item, bytes));
            }
            Value::Object(entries) => {
                mark(b'o', entries.len() as u64);
                let mut keys: Vec<&String> = entries.keys().collect();
                keys.sort();
                for key in keys {
                    feed(&key.as_str().into(), bytes);
                    feed(&entries[key], bytes);
                }
            }
        }
    }
    let mut bytes = Vec::new();
    feed(content, &mut bytes);
    blake3::hash(&bytes).to_hex().to_string()
}
