//! `pack` and `verify`.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::support::{Sandbox, assert_mentions, copy_fixture, csv_of};

const REST: &str = "
protocol: {split: {holdout: 0.3, repeats: 2}}
metrics: [mae]
methods: [{name: ridge, learner: ridge, gamma: 1}, {name: majority, learner: majority}]
claims: [{claim: It learns., beats: [ridge, majority]}]
";

fn grades() -> String {
    let grade = |row: usize| ["poor", "fair", "good"][(row + row % 7 * 3).min(59) / 20];
    csv_of("x,grade", 60, |row| {
        format!("{row}.{},{}", row * row % 7, grade(row))
    })
}

/// With `study.zip`, and the same unpacked in `study`.
fn packed(flags: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("grades.csv", grades());
    sandbox.write(
        "paper.yaml",
        format!("datasets: [{{path: grades.csv, target: grade}}]{REST}"),
    );
    sandbox.succeeds(&format!("pack paper.yaml --out study.zip {flags}"));
    unpack(&sandbox, "study.zip", "study");
    sandbox
}

fn unpack(sandbox: &Sandbox, zip: &str, to: &str) {
    let mut python = Command::new("python3");
    python
        .args(["-m", "zipfile", "-e"])
        .args([zip, to].map(|name| sandbox.path(name)));
    assert!(python.status().unwrap().success());
}

fn edit_manifest(sandbox: &Sandbox, edit: impl FnOnce(&mut Value)) {
    let mut manifest: Value = serde_json::from_str(&sandbox.read("study/study.json")).unwrap();
    edit(&mut manifest);
    sandbox.write("study/study.json", manifest.to_string());
}

/// Writes a file of the study, and puts its hash right.
fn forge(sandbox: &Sandbox, name: &str, text: &str) {
    sandbox.write(&format!("study/{name}"), text);
    let hash = rankbench_report::pack::hash(text.as_bytes());
    edit_manifest(sandbox, |manifest| manifest["files"][name] = hash.into());
}

/// The first decimal after `start` is changed.
fn edited(sandbox: &Sandbox, name: &str, start: &str) -> String {
    let text = sandbox.read(&format!("study/{name}"));
    let (before, rest) = text.split_at(text.find(start).expect(name));
    format!("{before}{}", rest.replacen("0.", "9.", 1))
}

#[test]
fn a_study_has_the_results_of_a_run_and_verifies() {
    let sandbox = packed("");
    let run = sandbox.succeeds("run paper.yaml --predictions --out out");
    assert_mentions(&run.stderr, &["0 to fit"]);
    let (mut packed, splits) = (
        sandbox.files("study/results"),
        sandbox.succeeds("splits paper.yaml"),
    );
    assert_eq!(
        packed.remove(Path::new("splits.csv")),
        Some(splits.stdout.into())
    );
    for (name, bytes) in sandbox.files("out") {
        assert!(
            name == Path::new("manifest.json") || packed[&name] == bytes,
            "{name:?}"
        );
    }
    let said = sandbox.succeeds("verify study.zip --refit").stdout;
    assert_mentions(
        &said,
        &["The study verifies", "results/fits.csv", "No differences"],
    );
    assert_mentions(
        &sandbox.read("study/study.json"),
        &["\"build\"", "\"processor\""],
    );
    sandbox.refuses("pack paper.yaml --out grades.csv", &["replace this input"]);
    sandbox.refuses("verify out", &["no packed study"]);
}

#[test]
fn each_edited_result_is_named_even_with_its_hash_put_right() {
    let sandbox = packed("");
    let edits = [
        ("results/predictions.csv", "ridge"),
        ("results/report.html", "<tbody>"),
        ("results/scores.csv", "ridge"),
        ("results/tables/scores-mae.tex", "midrule"),
        ("results/bayes.csv", "ridge"),
    ];
    for (name, start) in edits {
        forge(&sandbox, name, &edited(&sandbox, name, start));
    }
    sandbox.write("study/results/tables/extra.tex", "");
    std::fs::remove_file(sandbox.path("study/results/summary.csv")).unwrap();
    let said = sandbox.exits(1, "verify study").stdout;
    assert_mentions(
        &said,
        &[
            "in 7 files",
            "extra.tex: it was added",
            "summary.csv: it is missing",
        ],
    );
    assert_mentions(&said, &edits.map(|edit| edit.0));

    // To claim another build spares only the page.
    edit_manifest(&sandbox, |manifest| {
        manifest["made_by"]["build"] = "other".into()
    });
    let said = sandbox.exits(1, "verify study").stdout;
    assert_mentions(
        &said,
        &["in 6 files", "scores-mae.tex", "This is rankbench"],
    );
}

#[test]
fn edited_records_and_inputs_are_found() {
    let sandbox = packed("");
    let fits = sandbox.read("study/records/fits.jsonl");
    forge(
        &sandbox,
        "records/fits.jsonl",
        &fits.replacen("\"values\":[0.0", "\"values\":[2.0", 1),
    );
    assert_mentions(
        &sandbox.exits(1, "verify study").stdout,
        &["results/scores.csv"],
    );
    forge(
        &sandbox,
        "records/fits.jsonl",
        &fits.replacen("\"values\":[0.0,", "\"values\":[", 1),
    );
    sandbox.refuses("verify study", &["fits.jsonl, line 1", "damaged"]);
    forge(
        &sandbox,
        "records/fits.jsonl",
        &fits.replacen("\"chosen\":0", "\"chosen\":9", 1),
    );
    sandbox.refuses("verify study", &["fits.jsonl", "damaged"]);
    sandbox.write("study/grades.csv", "x");
    assert_mentions(
        &sandbox.exits(1, "verify study").stdout,
        &["grades.csv: it was changed"],
    );
    edit_manifest(&sandbox, |manifest| {
        manifest["files"]["../paper.yaml"] = "".into()
    });
    sandbox.refuses("verify study", &["outside the study"]);
    edit_manifest(&sandbox, |manifest| manifest["format_version"] = 2.into());
    sandbox.refuses("verify study", &["newer format 2", "upgrade"]);
}

#[test]
fn a_study_without_data_holds_no_label_and_verifies_from_its_scores() {
    let sandbox = packed("--without-data");
    for (name, bytes) in sandbox.files("study") {
        assert!(
            !String::from_utf8_lossy(&bytes).contains("poor"),
            "{name:?}"
        );
    }
    assert_mentions(
        &sandbox.succeeds("verify study.zip").stdout,
        &["records/scores.json"],
    );
    sandbox.refuses(
        "verify study.zip --refit",
        &["needs the data", "grades.csv"],
    );
    sandbox.write("study/grades.csv", grades());
    sandbox.succeeds("verify study --refit");
    let table = "results/tables/scores-mae.tex";
    forge(&sandbox, table, &edited(&sandbox, table, "midrule"));
    assert_mentions(
        &sandbox.exits(1, "verify study").stdout,
        &["in 1 file", table],
    );
}

#[test]
fn files_from_elsewhere_move_into_the_study_and_refitting_finds_other_predictions() {
    let (sandbox, reviewer) = (Sandbox::new(), Sandbox::new());
    sandbox.write("data/grades.csv", grades());
    let script = r#"awk -v rank="${RANK:-0}" '{print NR == 1 ? "prediction" : rank}' "$2" > "$3""#;
    sandbox.write("code/constant.sh", script);
    let spec = format!(
        "datasets: [{{path: {}, target: grade}}]  # ours
protocol: {{split: {{folds: 2}}}}
metrics: [mae]
methods: [{{name: constant, command: [sh, ../code/constant.sh]}}]",
        sandbox.path("data/grades.csv").display()
    );
    sandbox.write("specs/paper.yaml", spec);
    sandbox.succeeds(&format!(
        "pack specs/paper.yaml --out {}",
        reviewer.path("study.zip").display()
    ));
    drop(sandbox);
    unpack(&reviewer, "study.zip", "study");
    let moved = [
        "external/1/constant.sh",
        "path: external/2/grades.csv",
        "# ours",
    ];
    assert_mentions(&reviewer.read("study/spec.yaml"), &moved);
    assert_eq!(
        reviewer.files("study/external").len(),
        2,
        "sh is the machine's"
    );
    reviewer.succeeds("verify study.zip --refit");
    let other = reviewer
        .command("verify study.zip --refit")
        .env("RANK", "1")
        .output()
        .unwrap();
    assert_eq!(other.status.code(), Some(1));
    assert_mentions(
        &String::from_utf8_lossy(&other.stdout),
        &["scores.csv: fitting again"],
    );
}

#[test]
fn searches_seeds_ranges_and_every_kind_of_input_are_packed() {
    let (sandbox, reviewer) = (Sandbox::new(), Sandbox::new());
    for name in ["train", "valid", "test", "all"] {
        let row = |row: usize| format!("{}.{},{}", row + row % 3 * 9, name.as_bytes()[1], row / 20);
        sandbox.write(&format!("{name}.csv"), csv_of("x,y", 60, row));
    }
    let role = |row: usize| format!("0,{},{}", row + 1, ["train", "train", "test"][row % 3]);
    sandbox.write("results/splits.csv", csv_of("split,row,role", 60, role));
    for (side, shift) in [("train", 0), ("test", 5)] {
        let rows = (0..60).map(|row| format!("{row}.{shift} {}\n", 1 + row / 20));
        sandbox.write(&format!("toy/{side}_toy.0"), String::from_iter(rows));
    }
    let spec = "
datasets:
  - {path: train.csv, validation: valid.csv, test: test.csv, target: y}
  - {path: all.csv, target: y, split: {file: results/splits.csv}}
  - {partitions: toy}
protocol: {tune: {folds: 2, trials: 2}, seeds: 2}
metrics: [mae, width@0.5]
methods: [{learner: forest, rounds: 3, tune: {depth: {int: [1, 4]}}}]";
    sandbox.write("paper.yaml", spec);
    sandbox.succeeds(&format!(
        "pack paper.yaml --out {}",
        reviewer.path("study.zip").display()
    ));
    unpack(&reviewer, "study.zip", "study");
    reviewer.succeeds("verify study --refit");
    let row = &reviewer.table("study/results/predictions.csv")[0];
    assert!(!row["low@0.5"].is_empty() && row["low@0.5"] <= row["high@0.5"]);
    let files = ["results/trials.csv", "results/seeds.csv"];
    for name in files {
        forge(&reviewer, name, &edited(&reviewer, name, "forest"));
    }
    assert_mentions(
        &reviewer.exits(1, "verify study").stdout,
        &["in 2 files", files[0], files[1]],
    );
}

#[test]
fn the_studies_of_each_release_verify() {
    let sandbox = Sandbox::new();
    copy_fixture(&sandbox, "studies", ".");
    for study in ["0.2.0.zip", "0.2.0-without-data.zip"] {
        assert_mentions(
            &sandbox.succeeds(&format!("verify {study}")).stdout,
            &["The study verifies"],
        );
    }
}
