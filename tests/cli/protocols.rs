//! Groups, times, fixed tests, weights and ablations, and the evidence behind each score.

use std::collections::BTreeSet;

use crate::support::{Row, Sandbox, assert_mentions, csv_of, number, rows};

const HEADER: &str = "patient,day,site,w,dose,noise,grade";

/// Row i is of patient i / 4, on day i / 5, and its dose shows its grade.
fn visit(i: usize) -> String {
    let (day, site) = (1 + i / 5, ["north", "south", "west"][i / 40 % 3]);
    let dose = (i % 3) as f64 + (i * 7 % 11) as f64 / 8.0;
    format!(
        "p{},2024-03-{day:02},{site},{},{dose},{},{}",
        i / 4,
        1 + i % 2,
        i * 13 % 17,
        i % 3
    )
}

fn study(data: &str, split: &str, rest: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", csv_of(HEADER, 120, visit));
    sandbox.write("later.csv", csv_of(HEADER, 30, |i| visit(120 + i)));
    let protocol = if split.is_empty() {
        String::new()
    } else {
        format!("protocol: {{split: {split}}}")
    };
    let methods = "methods: [{name: pom, learner: pom}, {name: flat, learner: majority}]";
    let data = format!("datasets: [{{path: d.csv, target: grade, {data}}}]");
    sandbox.write("s.yaml", format!("{data}\n{protocol}\n{methods}\n{rest}"));
    sandbox
}

/// The training and the test rows of each split, counted from 0.
fn splits(sandbox: &Sandbox) -> Vec<[BTreeSet<usize>; 2]> {
    let listing = rows(&sandbox.succeeds("splits s.yaml").stdout);
    let side = |split: &[Row], role: &str| {
        let chosen = split.iter().filter(|row| row["role"] == role);
        chosen.map(|row| number(row, "row") as usize - 1).collect()
    };
    let each = listing.chunk_by(|a, b| a["split"] == b["split"]);
    each.map(|split| [side(split, "train"), side(split, "test")])
        .collect()
}

#[test]
fn groups_stay_whole_and_times_in_order() {
    let grouped = splits(&study("group: patient", "{folds: 5}", ""));
    assert_eq!(grouped.len(), 5);
    for [train, test] in grouped {
        assert_eq!(test.len(), 24);
        assert!(train.iter().all(|a| test.iter().all(|b| a / 4 != b / 4)));
    }
    // As scikit-learn's TimeSeriesSplit(3) cuts 120 rows.
    let expected = [30, 60, 90].map(|cut| [(0..cut).collect(), (cut..cut + 30).collect()]);
    assert_eq!(
        splits(&study("drop: [patient]", "{time: day, folds: 3}", "")),
        expected
    );
}

#[test]
fn a_fixed_test_gives_claims_a_verdict_by_the_bootstrap() {
    let claims = "claims: [{claim: A, beats: [pom, flat]}, {claim: B, beats: [flat, pom]}]";
    for (data, split, tested) in [
        ("group: patient", "{column: site, test: west}", 80..120),
        ("group: patient, test: later.csv", "", 120..150),
    ] {
        let sandbox = study(data, split, claims);
        assert_eq!(
            splits(&sandbox),
            [[(0..tested.start).collect(), tested.collect()]]
        );
        sandbox.succeeds("run s.yaml --out out");
        let claims = sandbox.table("out/claims.csv");
        assert_eq!(
            [&claims[0]["verdict"], &claims[1]["verdict"]],
            ["supported", "contradicted"]
        );
    }
}

#[test]
fn every_weighted_score_follows_from_the_predictions() {
    let sandbox = study(
        "group: patient, weight: w",
        "{folds: 3}",
        "metrics: [mae, rank-log-loss]",
    );
    sandbox.succeeds("run s.yaml --out out --predictions");
    let predictions = sandbox.table("out/predictions.csv");
    assert_eq!(predictions.len(), 2 * 120);
    for score in sandbox.table("out/scores.csv") {
        let is_own = |row: &&Row| {
            ["method", "split"]
                .iter()
                .all(|&key| row[key] == score[key])
        };
        let (mut sum, mut weights) = (0.0, 0.0);
        for row in predictions.iter().filter(is_own) {
            let weight = 1.0 + (number(row, "row") - 1.0) % 2.0;
            weights += weight;
            sum += weight
                * match &*score["metric"] {
                    "mae" => (number(row, "truth") - number(row, "prediction")).abs(),
                    _ => -number(row, &format!("p:{}", row["truth"])).ln(),
                };
        }
        assert!(
            (sum / weights - number(&score, "value")).abs() < 1e-4,
            "{score:?}"
        );
    }
    let files = sandbox.files("out");
    for name in ["confusion", "calibration", "timings.html"] {
        assert!(
            files
                .keys()
                .any(|path| path.to_string_lossy().contains(name)),
            "{name}"
        );
    }
}

#[test]
fn a_cached_fit_keeps_the_time_that_it_took() {
    let sandbox = study("group: patient", "{folds: 2}", "");
    let [first, second] = ["one", "two"].map(|out| {
        sandbox.succeeds(&format!("run s.yaml --out {out}"));
        let timings = sandbox.table(&format!("{out}/timings.csv"));
        Vec::from_iter(timings.iter().map(|row| number(row, "seconds")))
    });
    assert!(first == second && first.iter().any(|&seconds| seconds > 0.0));
}

#[test]
fn a_protocol_that_cannot_be_met_is_refused_with_its_cause() {
    for (data, split, cause) in [
        ("group: site", "{folds: 5}", "3 groups"),
        ("group: patient", "{column: site, test: east}", "east"),
        ("group: patient", "{time: site}", "north"),
        ("weight: site", "{folds: 2}", "north"),
    ] {
        study(data, split, "").refuses("run s.yaml", &[cause]);
    }
    for (cell, with, cause) in [
        ("p0,", ",", "patient"),
        (",north,1,", ",north,-1,", "negative"),
        (",north,1,", ",north,,", "'w'"),
    ] {
        let sandbox = study("group: patient, weight: w", "{folds: 2}", "");
        sandbox.write("d.csv", sandbox.read("d.csv").replacen(cell, with, 1));
        sandbox.refuses("run s.yaml", &["d.csv", "2", cause]);
    }
}

#[test]
fn a_repeated_identifier_stops_only_where_the_split_is_ours_to_draw() {
    let sandbox = study("drop: [w]", "", "");
    sandbox.refuses("check s.yaml", &["'patient'", "`group: patient`"]);
    sandbox.refuses(
        "fit s.yaml --method pom --out m.json",
        &["`categorical: [patient]`"],
    );
    study("drop: [w]", "{time: day}", "").succeeds("check s.yaml");
    assert_eq!(
        study("group: patient", "", "")
            .succeeds("check s.yaml")
            .stderr,
        ""
    );
}

#[test]
fn variants_of_a_file_are_compared_on_the_same_splits_and_not_counted_twice() {
    let sandbox = study("group: patient", "", "");
    sandbox.write(
        "s.yaml",
        "datasets:
  - {name: all, path: d.csv, target: grade, group: patient}
  - {name: blind, path: d.csv, target: grade, group: patient, drop: [dose]}
methods: [{name: pom, learner: pom}, {learner: ridge}, {learner: majority}]
claims: [{claim: The dose matters., beats: [all, blind], method: pom}]",
    );
    let splits = splits(&sandbox);
    assert_eq!(splits[..20], splits[20..]);
    sandbox.succeeds("run s.yaml --out out");
    assert_eq!(sandbox.table("out/claims.csv")[0]["verdict"], "supported");
    assert!(!sandbox.table("out/ablation.csv").is_empty());
    assert!(!sandbox.read("out/tests.csv").contains("friedman"));

    let summary = sandbox.table("out/summary.csv");
    let mae = |dataset: &str| {
        number(
            summary
                .iter()
                .find(|row| row["dataset"] == dataset)
                .unwrap(),
            "mean",
        )
    };
    let gain = number(&sandbox.table("out/claims.csv")[0], "estimate");
    assert!((gain - (mae("blind") - mae("all"))).abs() < 1e-12);
    sandbox.write(
        "s.yaml",
        sandbox.read("s.yaml").replace(", method: pom", ""),
    );
    sandbox.refuses("check s.yaml", &["names a data set", "method: NAME"]);
}

#[test]
fn a_gap_is_left_out_and_a_fold_in_time_needs_new_groups() {
    // Five rows a day.
    let folds = splits(&study(
        "group: patient",
        "{time: day, folds: 3, gap: 2}",
        "",
    ));
    assert_eq!(folds[0], [(0..20).collect(), (30..60).collect()]);
    let known = study("group: w, drop: [patient]", "{time: day}", "");
    known.refuses("check s.yaml", &["no fold in time", "leave `group` out"]);
}

/// Row i is of no use in predicting its grade.
fn noise(i: usize) -> String {
    format!("{},{},{}", i * 37 % 101, i * 53 % 103, i * i / 7 % 3)
}

#[test]
fn copies_stay_together_unless_the_split_is_the_users() {
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", csv_of("a,b,y", 80, |i| noise(i % 50)));
    let parted = |keys: &str| {
        let data = format!("datasets: [{{path: d.csv, target: y, {keys}}}]");
        sandbox.write("s.yaml", format!("{data}\nmethods: [{{learner: pom}}]"));
        let straddles = |[train, test]: &[BTreeSet<usize>; 2]| {
            train.iter().any(|a| test.iter().any(|b| a % 50 == b % 50))
        };
        splits(&sandbox).iter().any(straddles)
    };
    assert!(!parted(""));
    assert!(parted("copies: apart"));
    sandbox.write("t.csv", csv_of("a,b,y", 20, |i| noise(45 + i)));
    assert!(parted("test: t.csv"));
    assert_mentions(
        &sandbox.succeeds("check s.yaml").stderr,
        &["5 of 20 test rows are copies"],
    );
}

#[test]
fn a_table_of_counts_scores_as_its_cases_do() {
    let sandbox = Sandbox::new();
    let cell = |i: usize| {
        (
            format!("{},{}", i / 3, i % 3),
            1 + 4 * usize::from(i / 3 == i % 3) + i % 2,
        )
    };
    sandbox.write(
        "cells.csv",
        csv_of("x,y,n", 9, |i| format!("{},{}", cell(i).0, cell(i).1)),
    );
    let cases = Vec::from_iter((0..9).flat_map(|i| vec![cell(i).0; cell(i).1]));
    sandbox.write(
        "cases.csv",
        csv_of("x,y", cases.len(), |i| cases[i].clone()),
    );
    let spec = |data: &str| {
        let data = format!("datasets: [{{name: d, target: y, {data}}}]");
        sandbox.write("s.yaml", format!("{data}\nmethods: [{{learner: pom}}]"));
    };
    let scores = |data: &str| {
        spec(data);
        sandbox.succeeds("run s.yaml --out out");
        sandbox.read("out/scores.csv")
    };
    assert_eq!(
        scores("path: cells.csv, counts: n"),
        scores("path: cases.csv, copies: apart")
    );
    spec("path: cells.csv, weight: n");
    sandbox.refuses("check s.yaml", &["cross table", "`counts: n`"]);
}

#[test]
fn a_baseline_is_the_best_constant_for_each_metric() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "d.csv",
        csv_of("x,y", 7, |i| {
            format!("{},{}", i * 3 % 7, [0, 0, 0, 1, 1, 2, 2][i])
        }),
    );
    let data = "datasets: [{path: d.csv, target: y, split: none}]";
    sandbox.write(
        "s.yaml",
        format!("{data}\nmethods: [{{learner: majority}}]\nmetrics: [mae, mze]"),
    );
    sandbox.succeeds("run s.yaml --out out");
    let scores = sandbox.table("out/scores.csv");
    assert_eq!(
        [0, 1].map(|at| (7.0 * number(&scores[at], "value")).round()),
        [5.0, 4.0]
    );
}
