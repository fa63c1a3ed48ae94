//! Where a spec's files go in its study.
//!
//! Those under the spec's folder keep their paths. Each other folder becomes `external/N`, so that
//! neighbours stay together, and the study's copy of the spec names them there.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use rankbench_study::spec::{self, Node, Value};
use rankbench_tables::fault::InputError;

use super::archive::{files_under, is_safe, name_of};
use super::{SPEC, manifest};

const EXTERNAL: &str = "external";
const RESERVED: [&str; 5] = [SPEC, manifest::FILE, "results", "records", EXTERNAL];

pub struct Layout {
    /// The spec's, with its paths changed where they must be.
    pub text: String,
    /// By name within the study.
    pub files: BTreeMap<String, PathBuf>,
}

/// From the root, and without `..`. Links stay, as their names are what the spec knows.
pub fn normal(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    let absolute =
        std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned());
    for part in absolute.components() {
        match part {
            Component::ParentDir => _ = normal.pop(),
            part => normal.push(part),
        }
    }
    normal
}

impl Layout {
    /// `inputs` are files and folders. Those that are not there, such as optional ones, are skipped.
    pub fn new(spec: &Path, text: &str, inputs: &[PathBuf]) -> Result<Self, InputError> {
        let folder = normal(spec.parent().unwrap_or(Path::new("")));
        let inputs = inputs.iter().flat_map(|input| files_under(input));
        let inputs = BTreeMap::from_iter(inputs.map(|path| (normal(&path), path)));
        let root = spec::parse(spec, text)?;
        // A path may be followed by a name, as in `mine.py:Ranker`.
        let written = (scalars(&root).into_iter())
            .flat_map(|text| [text, text.rsplit_once(':').map_or(text, |parts| parts.0)])
            .filter(|text| !matches!(text.trim_matches('/'), "" | "." | ".."))
            .map(|text| (text, normal(&folder.join(text))))
            .filter(|(_, path)| {
                let next = inputs.range(path.clone()..).next();
                next.is_some_and(|(input, _)| input.starts_with(path))
            });
        let written = BTreeMap::from_iter(written);
        let inside = |path: &Path| {
            let relative = path.strip_prefix(&folder).ok()?;
            let is_free = !RESERVED.iter().any(|name| relative.starts_with(name));
            is_free.then(|| name_of(relative))
        };
        let outside = written.values().chain(inputs.keys());
        let outside = outside.filter(|path| inside(path).is_none());
        let mut homes = Vec::from_iter(BTreeSet::from_iter(
            outside.filter_map(|path| path.parent()),
        ));
        homes.dedup_by(|inner, outer| inner.starts_with(*outer));
        let name = |path: &Path| {
            let external = |(home, number): (&&Path, usize)| {
                Some(format!(
                    "{EXTERNAL}/{number}/{}",
                    name_of(path.strip_prefix(home).ok()?)
                ))
            };
            let name = inside(path).or_else(|| homes.iter().zip(1..).find_map(external));
            name.unwrap_or_default()
        };
        let mut text = text.to_owned();
        for (old, path) in written.iter().rev() {
            let is_plain = |part| matches!(part, Component::Normal(_) | Component::CurDir);
            if inside(path).is_none() || !Path::new(old).components().all(is_plain) {
                let new = Some(name(path)).filter(|name| !name.is_empty());
                text = with_value_replaced(&text, old, new.as_deref().unwrap_or("."));
            }
        }
        let files =
            inputs.iter().map(|(normal, path)| match name(normal) {
                name if is_safe(&name) => Ok((name, path.clone())),
                _ => Err(InputError::new(path, "a zip file cannot hold this name")
                    .remedy("rename the file")),
            });
        Ok(Self {
            text,
            files: files.collect::<Result<_, _>>()?,
        })
    }
}

fn scalars(node: &Node) -> Vec<&str> {
    match node.value() {
        Value::Scalar(text) => vec![text],
        Value::List(items) => items.iter().flat_map(scalars).collect(),
        Value::Map(entries) => entries.iter().flat_map(|entry| scalars(&entry.1)).collect(),
    }
}

/// In the text itself, which keeps the comments. What is part of a longer word stays.
fn with_value_replaced(text: &str, old: &str, new: &str) -> String {
    let is_edge = |c: Option<char>| c.is_none_or(|c| c.is_whitespace() || "[]{},:'\"".contains(c));
    let (mut replaced, mut done) = (String::new(), 0);
    for (start, _) in text.match_indices(old) {
        let end = start + old.len();
        if is_edge(text[..start].chars().next_back()) && is_edge(text[end..].chars().next()) {
            replaced.extend([&text[done..start], new]);
            done = end;
        }
    }
    replaced + &text[done..]
}
