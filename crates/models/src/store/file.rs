//! The document: a format version and a checksum around the content.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::about::About;
use super::checksum::Canonical;
use super::earlier::{Version1, Version2};
use super::error::{Unreadable, Unstorable};
use super::pipeline::Pipeline;
use super::stored::Stored;
use crate::contract::{self, Context};
use crate::model::Model;

const FORMAT: &str = "rankbench-model";

/// Raise it whenever an older release would misread a new file. One that meets a field or a variant
/// that it does not know asks for an upgrade by itself.
pub const VERSION: u64 = 4;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Content {
    about: About,
    pipeline: Pipeline,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Envelope<'a> {
    format: Value,
    format_version: Value,
    checksum: Value,
    #[serde(borrow)]
    content: Canonical<'a>,
}

pub fn to_bytes(model: &Model) -> Result<Vec<u8>, Unstorable> {
    let content = Content {
        about: About::of(model),
        pipeline: Pipeline::of(&model.pipeline),
    };
    seal(content, VERSION).map_err(|_| Unstorable)
}

pub(super) fn seal(content: impl Serialize, version: u64) -> serde_json::Result<Vec<u8>> {
    let writer = concat!("rankbench ", env!("CARGO_PKG_VERSION"));
    let head = |checksum: String| {
        format!(
            r#"{{"format":"{FORMAT}","format_version":{version},"written_by":"{writer}","checksum":"{checksum}","content":"#
        )
    };
    // The head is written twice, so that the content is never copied.
    let mut bytes = head(Canonical::default().checksum()).into_bytes();
    let start = bytes.len();
    serde_json::to_writer(&mut bytes, &content)?;
    drop(content);
    let checksum = serde_json::from_slice::<Canonical>(&bytes[start..])?.checksum();
    bytes[..start].copy_from_slice(head(checksum).as_bytes());
    bytes.extend(b"}\n");
    Ok(bytes)
}

/// Reads every version. Given a `Vec`, it frees that before it unpacks the arrays.
pub fn from_bytes(bytes: impl AsRef<[u8]>) -> Result<Model, Unreadable> {
    let version = version(bytes.as_ref())?;
    let Content { about, pipeline } = read(bytes.as_ref(), version)?;
    drop(bytes);
    let mut model = (pipeline.restore().and_then(|pipeline| about.with(pipeline)))
        .filter(Model::validate)
        .ok_or_else(|| Unreadable::damaged("its parts do not fit each other"))?;
    model.conventions.reads_as_format_3 |= version <= 3;
    Ok(model)
}

fn read(bytes: &[u8], version: u64) -> Result<Content, Unreadable> {
    let upgraded = |(about, pipeline)| Content { about, pipeline };
    let content = match version {
        1 => content(bytes).and_then(Version1::upgrade).map(upgraded),
        2 => content(bytes).and_then(Version2::upgrade).map(upgraded),
        _ => content(bytes),
    };
    let content = content.map_err(Unreadable::of_content)?;
    match content.about.learner() {
        Some(name) if contract::find(name, Context::default()).is_none() => {
            Err(Unreadable::Unknown(format!("the learner '{name}'")))
        }
        Some(_) => Ok(content),
        None => Err(Unreadable::damaged("it names no learner")),
    }
}

/// Of a model file whose checksum holds.
fn version(bytes: &[u8]) -> Result<u64, Unreadable> {
    let file: Envelope = serde_json::from_slice(bytes).map_err(|error| {
        match String::from_utf8_lossy(&bytes[..bytes.len().min(100)]).contains(FORMAT) {
            true => Unreadable::damaged(error),
            false => Unreadable::Foreign,
        }
    })?;
    match file.format_version.as_u64() {
        _ if file.format != FORMAT => Err(Unreadable::Foreign),
        None | Some(0) => Err(Unreadable::damaged("it has no valid format version")),
        Some(version) if version > VERSION => Err(Unreadable::Newer(version)),
        Some(version) if file.checksum == file.content.checksum() => Ok(version),
        Some(_) => Err(Unreadable::damaged(
            "its content does not match its checksum",
        )),
    }
}

fn content<T: DeserializeOwned>(bytes: &[u8]) -> serde_json::Result<T> {
    #[derive(Deserialize)]
    struct Document<T> {
        content: T,
    }
    serde_json::from_slice::<Document<T>>(bytes).map(|document| document.content)
}
