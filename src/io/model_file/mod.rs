//! Model files: JSON with a format version and a checksum.
//!
//! The content is [`NamedModel`] as serde writes it. Each earlier version has a module that
//! freezes its layout and upgrades it, and fixtures in `tests/fixtures/models`.

mod v1;

use std::path::Path;

use serde_json::{Value, json};

use super::InputError;
use super::output::write_output;
use crate::learners::{self, Context, NamedModel};

const FORMAT: &str = "rankbench-model";

/// Raise it whenever an older release would misread a new file.
const VERSION: u64 = 2;

pub fn save_model(path: &Path, model: &NamedModel) -> Result<(), InputError> {
    write_output(path, &model_bytes(model))
}

pub fn model_bytes(model: &NamedModel) -> Vec<u8> {
    let content = serde_json::to_value(model).expect("a model has only text for keys");
    format!("{}\n", seal(content)).into_bytes()
}

pub fn load_model(path: &Path) -> Result<NamedModel, InputError> {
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

pub fn parse_model(path: &Path, bytes: &[u8]) -> Result<NamedModel, InputError> {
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
        && learners::find(name, Context::default()).is_none()
    {
        return Err(unknown(format!("the learner '{name}'")));
    }
    let content = match version {
        1 => serde_json::from_value(content).map(v1::Content::upgrade),
        _ => Ok(content),
    };
    let model: NamedModel = content.and_then(serde_json::from_value).map_err(|error| {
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

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::*;
    use crate::learners::tests::{all_rows, every_learner, fit};

    fn read(file: &Value) -> Result<NamedModel, InputError> {
        parse_model(Path::new("model.json"), format!("{file:#}").as_bytes())
    }

    /// The files that each released version wrote.
    fn fixtures() -> impl Iterator<Item = Value> {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/models");
        let listed = |folder| {
            std::fs::read_dir(folder)
                .unwrap()
                .map(|e| e.unwrap().path())
        };
        let paths = listed(root).filter(|path| path.is_dir()).flat_map(listed);
        let models = paths.filter(|path| path.extension().is_some_and(|e| e == "json"));
        models.map(|path| serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap())
    }

    fn resealed(file: &Value, content: Value) -> Value {
        let mut sealed = seal(content);
        sealed["format_version"] = file["format_version"].clone();
        sealed
    }

    #[test]
    fn every_learners_model_reads_back_to_the_bit() {
        let data = crate::data::examples::noisy_ranks(60, 3, 3);
        for settings in every_learner() {
            let saved = NamedModel::new(
                "d",
                "m",
                &data,
                &all_rows(&data),
                &settings,
                fit(&data, &settings).model,
            );
            let loaded = read(&seal(serde_json::to_value(&saved).unwrap())).unwrap();
            assert_eq!(loaded, saved);
        }
    }

    #[test]
    fn an_upgraded_model_keeps_its_settings_and_can_be_saved_again() {
        for file in fixtures().filter(|file| file["format_version"] == 1) {
            let (named, stored) = (read(&file).unwrap(), &file["content"]["model"]["settings"]);
            assert_eq!(named.settings["learner"], stored["learner"]);
            assert_eq!(
                named.settings.get("gamma").unwrap_or(&Value::Null),
                &stored["gamma"]
            );
            assert_eq!(
                read(&seal(serde_json::to_value(&named).unwrap())).unwrap(),
                named
            );
        }
    }

    #[test]
    fn a_learner_of_a_later_release_is_not_damage() {
        let old = fixtures().find(|file| file["format_version"] == 1).unwrap();
        let new = seal(serde_json::to_value(read(&old).unwrap()).unwrap());
        for (file, place, value) in [
            (&old, "/model/settings/learner", json!("oracle")),
            (&new, "/settings/learner", json!("oracle")),
            (&new, "/model/predictor", json!({"oracle": {}})),
        ] {
            let mut content = file["content"].clone();
            *content.pointer_mut(place).unwrap() = value;
            let message = read(&resealed(file, content)).unwrap_err().to_string();
            assert!(
                message.contains("'oracle'") && message.contains("upgrade"),
                "{message}"
            );
            assert!(!message.contains("damaged"), "{message}");
        }
    }

    /// Every value that differs from this one in one place.
    fn mutations(value: &Value) -> Vec<Value> {
        let mut all = vec![Value::Null];
        match value {
            Value::Number(number) if number.is_u64() => all.extend([0, 1, 99].map(Value::from)),
            Value::Array(items) if !items.is_empty() => {
                let doubled = [&items[..], &items[..1]].concat();
                all.extend([json!([]), items[1..].into(), doubled.into()]);
                for mutant in mutations(&items[0]) {
                    all.push([&[mutant], &items[1..]].concat().into());
                }
            }
            Value::Object(entries) => {
                for (key, entry) in entries {
                    all.extend(mutations(entry).into_iter().map(|mutant| {
                        let mut copy = value.clone();
                        copy[key] = mutant;
                        copy
                    }));
                }
            }
            _ => {}
        }
        all
    }

    #[test]
    fn content_of_the_wrong_shape_is_refused_or_harmless_even_with_a_fresh_checksum() {
        let mut refused = 0;
        for file in fixtures() {
            for content in mutations(&file["content"]) {
                let Ok(named) = read(&resealed(&file, content)) else {
                    refused += 1;
                    continue;
                };
                let x = Array2::zeros((1, named.columns.len()));
                let predictions = named.model.predict(x.view(), &[named.tasks().len()], &[0]);
                assert_eq!(predictions.len(), named.targets.len());
                if let Some(linear) = named.model.predictor.linear() {
                    assert_eq!(
                        named.task_names(linear).len(),
                        linear.task_weights().ncols()
                    );
                }
            }
        }
        assert!(refused > 500, "{refused}");
    }
}
