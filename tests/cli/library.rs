//! The library gives what the command does.

use linfa::prelude::{Dataset, Fit};
use ndarray::{Array1, Array2};
use rankbench::polars::df;
use rankbench::polars::prelude::{AnyValue, DataFrame, DataType};
use rankbench::{Boost, FitOptions, Model, PredictOptions, Ranker};

use crate::support::{Sandbox, assert_mentions, csv_of, number, rows};

const ROWS: usize = 90;
const TRACKS: [&str; 3] = ["arts", "law", "=science"];
const GRADES: [&str; 3] = ["low", "mid", "top"];
const DATASET: &str =
    "targets: {grade: ordinal, points: real}, levels: [low, mid, top], drop: [id]";

fn hours(row: usize) -> f64 {
    (row * 7 % 31) as f64 / 2.0
}

fn grade(row: usize) -> usize {
    (hours(row) as usize + row % 3 + row % 4) / 7
}

/// The same table as a frame, and as `pupils.csv`.
fn pupils() -> (DataFrame, Sandbox) {
    let (sandbox, points) = (Sandbox::new(), |row| hours(row) + (row % 5) as f64);
    let line = |row| {
        let (track, grade) = (TRACKS[row % 3], GRADES[grade(row)]);
        format!("{row},{},{track},{grade},{}", hours(row), points(row))
    };
    sandbox.write(
        "pupils.csv",
        csv_of("id,hours,track,grade,points", ROWS, line),
    );
    let frame = df!(
        "id" => Vec::from_iter(0..ROWS as i32),
        "hours" => Vec::from_iter((0..ROWS).map(hours)),
        "track" => Vec::from_iter((0..ROWS).map(|row| TRACKS[row % 3])),
        "grade" => Vec::from_iter((0..ROWS).map(|row| GRADES[grade(row)])),
        "points" => Vec::from_iter((0..ROWS).map(points)),
    );
    (frame.unwrap(), sandbox)
}

fn fit_by_command(sandbox: &Sandbox, dataset: &str, method: &str, flags: &str) {
    let spec = format!("datasets: [{{path: pupils.csv, {dataset}}}]\nmethods: [{method}]");
    sandbox.write("spec.yaml", spec);
    sandbox.succeeds(&format!("fit spec.yaml --out command.json {flags}"));
}

#[test]
fn a_model_is_fitted_saved_and_applied_as_by_the_command() {
    let ((frame, sandbox), method) = (pupils(), "{learner: boost, bags: 2, rounds: 9}");
    fit_by_command(&sandbox, DATASET, method, "--seed 5");
    let (dataset, seeded) = (format!("{{{DATASET}}}"), FitOptions::default().seed(5));
    let model = Model::fit_with(&frame, &dataset, method, &seeded).unwrap();
    model.save(sandbox.path("library.json")).unwrap();
    let flags = "pupils.csv --coverage 0.8 --why pupils.csv --score grade=1,points=-0.1";
    let [csv, ours] = ["command", "library"].map(|name| {
        sandbox
            .succeeds(&format!("predict {name}.json {flags}"))
            .stdout
    });
    assert_eq!(csv, ours);

    let options = (PredictOptions::default().coverage(0.8).why(&frame))
        .score("grade", 1.0)
        .score("points", -0.1);
    let loaded = Model::load(sandbox.path("command.json")).unwrap();
    let found = loaded.predict_with(&frame, &options).unwrap().frame;
    let names = Vec::from_iter(found.columns().iter().map(|column| column.name().as_str()));
    assert_eq!(names.join(","), csv.lines().next().unwrap());
    assert_eq!(found.column("id").unwrap().dtype(), &DataType::Int32);
    assert_eq!(found.height(), ROWS);
    for (at, row) in rows(&csv).iter().enumerate() {
        for (name, column) in names.iter().zip(found.columns()) {
            match column.get(at).unwrap() {
                // Only a CSV file needs shielding from spreadsheets.
                AnyValue::String(text) => assert_eq!(text, row[*name].trim_start_matches('\'')),
                cell => assert_eq!(cell.extract(), Some(number(row, name)), "{name}"),
            }
        }
    }
}

#[test]
fn a_model_says_what_is_wrong_and_what_is_doubtful() {
    let (frame, sandbox) = pupils();
    let dataset = "target: grade\nlevels: [low, mid, top]\ndrop:\n- points\n";
    for (dataset, method, words) in [
        (dataset, "{learner: bost}", "boost"),
        (dataset, "learner: [pom, ridge]", "several models"),
        (dataset, "{command: [ls]}", "outside code"),
        (dataset, "{learner: ridge", "YAML"),
        ("target: grad", "", "'grad'"),
        ("", "", "target"),
    ] {
        let error = Model::fit(&frame, dataset, method).unwrap_err();
        assert_mentions(&error.to_string(), &[words]);
    }
    let error = Model::load(sandbox.path("pupils.csv")).unwrap_err();
    assert_mentions(&error.to_string(), &["pupils.csv", "not a model"]);

    let model = Model::fit(&frame, dataset, "learner: ridge\ngamma: 1").unwrap();
    let new = df!("hours" => [1.0], "track" => ["music"]).unwrap();
    let predicted = model
        .predict_with(&new, &PredictOptions::default())
        .unwrap();
    assert_mentions(&predicted.warnings.concat(), &["'music'"]);
    let error = model.predict(&new.drop("track").unwrap()).unwrap_err();
    assert_mentions(&error.to_string(), &["'track'"]);
}

#[test]
fn the_estimators_have_the_defaults_of_a_spec() {
    let sandbox = Sandbox::new();
    let x = Array2::from_shape_fn((ROWS, 2), |(row, at)| [hours(row), (row % 4) as f64][at]);
    let line = |row| format!("{},{},{}", x[(row, 0)], x[(row, 1)], grade(row));
    sandbox.write("pupils.csv", csv_of("a,b,y", ROWS, line));
    let data = Dataset::new(x.clone(), Array1::from_shape_fn(ROWS, grade));
    let ranker = Ranker::params().tol(1e-9).fit(&data).unwrap();
    assert!(ranker.gap() <= 1e-9);
    let boost = Boost::params().rounds(9).fit(&data).unwrap();
    for (method, found) in [
        ("{tol: 1e-9}", ranker.probabilities(&x)),
        ("{learner: boost, rounds: 9}", boost.probabilities(&x)),
    ] {
        fit_by_command(&sandbox, "target: y", method, "");
        let expected = rows(&sandbox.succeeds("predict command.json pupils.csv").stdout);
        for ((row, rank), &probability) in found.indexed_iter() {
            assert_eq!(
                probability,
                number(&expected[row], &format!("p:{rank}")),
                "{method}"
            );
        }
    }
}

#[test]
fn ranges_for_each_rank_are_those_of_the_command() {
    let (frame, sandbox) = pupils();
    let keys = "{target: grade, levels: [low, mid, top], use: [track]}";
    let model = Model::fit(&frame, keys, "{learner: pom, gamma: 1}").unwrap();
    model.save(sandbox.path("m.json")).unwrap();
    let printed = rows(
        &sandbox
            .succeeds("predict m.json pupils.csv --coverage 0.5 --each-rank")
            .stdout,
    );
    let ends = |options: &PredictOptions| {
        let frame = model.predict_with(&frame, options).unwrap().frame;
        let cell = |name, row| {
            frame
                .column(name)
                .unwrap()
                .str()
                .unwrap()
                .get(row)
                .unwrap()
                .to_owned()
        };
        Vec::from_iter((0..ROWS).map(|row| ["low", "high"].map(|name| cell(name, row))))
    };
    let options = PredictOptions::default().coverage(0.5);
    let each = ends(&options.clone().each_rank());
    assert_eq!(
        each,
        Vec::from_iter(
            printed
                .iter()
                .map(|row| ["low", "high"].map(|name| row[name].clone()))
        )
    );
    assert_ne!(each, ends(&options));
    assert!(
        model
            .predict_with(&frame, &PredictOptions::default().each_rank())
            .is_err()
    );
}
