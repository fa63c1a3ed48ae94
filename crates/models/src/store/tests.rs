use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use ndarray::Array2;
use serde_json::{Value, from_value, json, to_value};

use super::file::seal;
use super::packed::Packed;
use super::stored::Stored;
use super::{Unreadable, from_bytes, parts, pipeline, to_bytes};
use crate::contract::Pipeline;
use crate::data::examples::noisy_ranks;
use crate::learners::tests::{all_rows, every_learner, tuning};
use crate::math::Seed;
use crate::model::{Calibrate, FitContext, Model, fit};

pub fn reloaded(working: &Pipeline) -> Pipeline {
    let text = serde_json::to_string(&pipeline::Pipeline::of(working)).unwrap();
    let stored: pipeline::Pipeline = serde_json::from_str(&text).unwrap();
    stored.restore().unwrap()
}

fn document(model: &Model) -> Value {
    serde_json::from_slice(&to_bytes(model).unwrap()).unwrap()
}

/// As an editor might leave it.
fn read(file: &Value) -> Result<Model, Unreadable> {
    let mut file = file.clone();
    file.sort_all_objects();
    from_bytes(format!("{file:#}").replace('/', "\\/"))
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

fn read_resealed(file: &Value, content: Value) -> Result<Model, Unreadable> {
    from_bytes(seal(content, file["format_version"].as_u64().unwrap()).unwrap())
}

#[test]
fn every_learners_model_reads_back_to_the_bit() {
    let data = noisy_ranks(60, 3, 3);
    let context = FitContext {
        progress: &crate::control::Progress::new(None),
        data: &data,
        rows: &all_rows(&data),
        test_rows: &[],
        tuning: tuning("mae"),
        seed: Seed::default(),
    };
    for settings in every_learner() {
        let saved = fit(context, &[&[settings]], Calibrate::Always)
            .remove(0)
            .unwrap()
            .model;
        assert_eq!(read(&document(&saved)).unwrap(), saved);
    }
}

#[test]
fn an_upgraded_model_keeps_its_settings_and_can_be_saved_again() {
    for file in fixtures() {
        let (model, content) = (read(&file).unwrap(), &file["content"]);
        let places = ["/about/settings", "/settings", "/model/settings"];
        let stored = places.iter().find_map(|at| content.pointer(at)).unwrap();
        assert_eq!(model.settings["learner"], stored["learner"]);
        assert_eq!(json!(model.settings)["gamma"], stored["gamma"]);
        assert_eq!(read(&document(&model)).unwrap(), model);
    }
}

#[test]
fn a_name_from_a_later_release_is_not_damage() {
    let old = fixtures().find(|file| file["format_version"] == 1).unwrap();
    let new = document(&read(&old).unwrap());
    for (file, place, value) in [
        (&old, "/model/settings/learner", json!("oracle")),
        (&new, "/about/settings/learner", json!("oracle")),
        (&new, "/pipeline/predictor", json!({"oracle": {}})),
        (&new, "/pipeline/decision", json!({"oracle": 1})),
    ] {
        let mut content = file["content"].clone();
        *content.pointer_mut(place).unwrap() = value;
        let error = read_resealed(file, content).unwrap_err();
        assert!(
            matches!(&error, Unreadable::Unknown(what) if what.contains("'oracle'")),
            "{error}"
        );
    }
}

#[test]
fn arrays_are_packed_as_the_format_says() {
    let bytes = |packed: Value| BASE64_STANDARD.decode(packed.as_str().unwrap()).unwrap();
    // IEEE 754, little-endian; and zigzag in groups of seven bits, the lowest first.
    let floats = to_value(Packed::from_iter([-2.0f64])).unwrap();
    assert_eq!(bytes(floats), [0, 0, 0, 0, 0, 0, 0, 0xC0]);
    let whole = to_value(Packed::from_iter([0i16, -1, 1, 64])).unwrap();
    assert_eq!(bytes(whole), [0, 1, 2, 0x80, 1]);
    let infinite: Option<Vec<f64>> = Packed::from_iter([f64::INFINITY]).restore();
    assert_eq!(infinite, None);
}

#[test]
fn nodes_that_make_no_tree_are_refused() {
    let read = |nodes: Value| {
        let stored: parts::tree::Tree = from_value(json!([nodes, [i16::MIN, i16::MAX]])).ok()?;
        stored.restore().map(|(tree, steps)| (tree.leaves, steps))
    };
    let whole = json!([[0, 0, 3], [], [1, 1, 2], [], []]);
    assert_eq!(read(whole), Some((3, vec![i16::MIN, i16::MAX])));
    for nodes in [
        json!([]),
        json!([[0, 0, 3], []]),
        json!([[], []]),
        json!([[0, 0, 300], [], []]),
        json!([[0, 1], [], []]),
    ] {
        assert_eq!(read(nodes), None);
    }
}

#[test]
fn endless_nesting_is_refused() {
    let text = format!(
        r#"{{"format":"rankbench-model","content":{}"#,
        "[".repeat(100_000)
    );
    assert!(matches!(from_bytes(text), Err(Unreadable::Damaged(_))));
}

/// Values that differ from this one in one place.
fn mutations(value: &Value) -> Vec<Value> {
    let mut all = vec![Value::Null];
    match value {
        Value::Number(number) if number.is_u64() => {
            all.extend([0, 1, 99, 1 << 40, u64::MAX].map(Value::from))
        }
        Value::String(text) => {
            if let Ok(bytes) = BASE64_STANDARD.decode(text)
                && let [_, rest @ ..] = &bytes[..]
            {
                let changed = [&[99], rest].concat();
                let others = [&[][..], rest, &bytes.repeat(2), &changed, &[0xFF; 8]];
                all.extend(others.map(|bytes| BASE64_STANDARD.encode(bytes).into()));
            }
        }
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
    // Larger files add time, and no other kind of part.
    let small =
        fixtures().filter(|file| file["format_version"] != 3 && file.to_string().len() < 6000);
    for file in small.flat_map(|old| [document(&read(&old).unwrap()), old]) {
        for content in mutations(&file["content"]) {
            let Ok(model) = read_resealed(&file, content) else {
                refused += 1;
                continue;
            };
            let x = Array2::zeros((1, model.columns.len()));
            let predictions = (model.pipeline).predict(x.view(), &[model.tasks().len()], &[0]);
            assert_eq!(predictions.len(), model.targets.len());
            if let Some(linear) = model.linear() {
                assert_eq!(
                    model.task_names(linear).len(),
                    linear.task_weights().ncols()
                );
            }
        }
    }
    assert!(refused > 500, "{refused}");
}
