//! Costs, ranges and reasons, in a spec and from a saved model.

use crate::support::{Row, Sandbox, assert_mentions, copy_fixture, csv_of, number, rows};

const SPLIT: &str = "protocol: {split: {holdout: 0.3, repeats: 4}}";

fn mean(sandbox: &Sandbox, method: &str, metric: &str) -> f64 {
    let summary = sandbox.table("out/summary.csv");
    let is_it = |row: &&Row| row["method"] == method && row["metric"] == metric;
    number(summary.iter().find(is_it).unwrap(), "mean")
}

/// `m.json`, fitted to `d.csv`, whose `y` has four noisy ranks.
fn fitted(keys: &str, method: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let row = |i: usize| {
        let (x, kind) = (i % 10, i % 3);
        let rank = ["a", "b", "c", "d"][(x + 2 * kind + i * 7 % 11 / 2) / 5];
        format!(
            "{x},{},2021-01-{:02},{rank}",
            ["p", "q", "r"][kind],
            1 + i % 13
        )
    };
    sandbox.write("d.csv", csv_of("x,base,day,y", 200, row));
    let data = format!("{{path: d.csv, target: y, levels: [a, b, c, d]{keys}}}");
    sandbox.write(
        "s.yaml",
        format!("{{datasets: [{data}], methods: [{method}]}}"),
    );
    sandbox
}

#[test]
fn costs_drive_the_prediction_and_the_tuning_with_a_warm_cache_too() {
    let sandbox = Sandbox::new();
    let run = |costs: &str| {
        let data = format!("datasets: [{{bundled: lev, costs: {costs}}}]");
        let methods = "methods: [{learner: [pom, ridge]}]";
        sandbox.write("s.yaml", format!("{{{data}, {SPLIT}, {methods}}}"));
        sandbox.succeeds("run s.yaml --out out").stderr
    };
    run("{under: 1, over: 1}");
    let even = mean(&sandbox, "pom", "cost");
    assert_eq!(even, mean(&sandbox, "pom", "mae"));
    assert_mentions(&run("{under: 9, over: 1}"), &["`ridge` gives none"]);
    assert!(mean(&sandbox, "pom", "mae") > even + 0.1);
    assert!(mean(&sandbox, "pom", "cost") < 0.6 * mean(&sandbox, "ridge", "cost"));
    assert_mentions(&sandbox.succeeds("check s.yaml").stdout, &["by cost"]);
}

#[test]
fn ranges_are_measured_after_a_run_that_asked_for_none() {
    let sandbox = Sandbox::new();
    let run = |metrics: &str| {
        let rest = "datasets: [wine-red], methods: [{learner: pom, gamma: 1}]";
        sandbox.write(
            "s.yaml",
            format!("{{{rest}, {SPLIT}, metrics: [{metrics}]}}"),
        );
        sandbox.succeeds("run s.yaml --out out");
    };
    run("mae");
    let error = mean(&sandbox, "pom", "mae");
    run("mae, coverage@0.9, width@0.9, coverage@0.75, width@0.75");
    let of = |metric| mean(&sandbox, "pom", metric);
    assert_eq!(of("mae"), error);
    assert!((of("coverage@0.9") - 0.9).abs() < 0.04 && (of("coverage@0.75") - 0.75).abs() < 0.05);
    assert!(1.0 < of("width@0.75") && of("width@0.75") < of("width@0.9"));
}

#[test]
fn a_saved_model_gives_the_cheapest_rank_a_range_and_reasons() {
    let sandbox = fitted(", costs: {under: 4, over: 1}", "{learner: boost}");
    sandbox.succeeds("fit s.yaml --out m.json");
    let printed = sandbox.succeeds("predict m.json d.csv --coverage 0.8 --why d.csv");
    for row in rows(&printed.stdout) {
        let mut below = 0.0;
        let reaches = |rank: &&str| {
            below += number(&row, &format!("p:{rank}"));
            below >= 0.8
        };
        let cheapest = ["a", "b", "c", "d"].into_iter().find(reaches).unwrap();
        assert_eq!(row["prediction"], cheapest);
        assert!(row["low"] <= row["prediction"] && row["prediction"] <= row["high"]);
        let parts = ["base", "x", "input:base", "day"].map(|of| number(&row, &format!("why:{of}")));
        assert!((parts.iter().sum::<f64>() - number(&row, "score")).abs() < 1e-9);
    }
    sandbox.refuses("predict m.json s.yaml --why d.csv --out d.csv", &["d.csv"]);

    sandbox.succeeds("explain m.json --data d.csv --out out");
    let shares = sandbox.table("out/dependence.csv");
    let top = |value: &str| {
        let is_it = |row: &&Row| row["value"] == value && row["label"] == "a";
        number(shares.iter().find(is_it).unwrap(), "mean")
    };
    assert!(top("p") > top("q") && top("q") > top("r"));
    assert!(
        sandbox
            .read("out/plots/dependence.svg")
            .contains("2021-01-")
    );
}

#[test]
fn costs_that_make_no_sense_are_refused() {
    for (costs, method, words) in [
        (
            "[[0, 1], [1, 0]]",
            "{}",
            "has 2 lists, and 'y' has 4 labels",
        ),
        (
            "[[0, 1, 1, 1], [1], [1], [1]]",
            "{}",
            "list 2 of `costs` has 1 cost",
        ),
        ("[0, 1, 2, 3]", "{}", "a list of lists"),
        ("{under: -4, over: 1}", "{}", "-4 is negative"),
        ("{under: 4}", "{}", "'over' is missing"),
        ("{under: 0, over: 0}", "{}", "every cost is 0"),
        (
            "{under: 4, over: 1}",
            "{balanced: true}",
            "remove `balanced`",
        ),
        (
            "{under: 4, over: 1}",
            "{learner: ridge}",
            "needs probabilities",
        ),
    ] {
        let sandbox = fitted(&format!(", costs: {costs}"), method);
        sandbox.refuses("fit s.yaml --out m.json", &["s.yaml", words]);
    }
}

#[test]
fn ranges_that_cannot_be_had_are_refused() {
    let sandbox = fitted("", "{learner: [pom, ridge]}");
    sandbox.succeeds("fit s.yaml --method pom --out pom.json");
    sandbox.succeeds("fit s.yaml --method ridge --out ridge.json");
    copy_fixture(&sandbox, "results/1", "old");
    for (arguments, words) in [
        ("pom.json d.csv --coverage 90", "between 0 and 1"),
        ("pom.json d.csv --coverage -0.1", "between 0 and 1"),
        ("pom.json d.csv --coverage 0.999", "too few rows"),
        ("ridge.json d.csv --coverage 0.9", "needs probabilities"),
        ("old/model.json old/pupils.csv --coverage 0.9", "too old"),
    ] {
        sandbox.refuses(&format!("predict {arguments}"), &[words]);
    }
    for (keys, words) in [
        ("metrics: [coverage@90]", "between 0 and 1"),
        ("metrics: [width@0.999]", "too few rows"),
        ("metrics: [cost]", "no data set has `costs`"),
        ("protocol: {tune: {metric: coverage@0.9}}", "cannot measure"),
    ] {
        sandbox.write(
            "t.yaml",
            format!("{{datasets: [lev], methods: [{{}}], {keys}}}"),
        );
        sandbox.refuses("check t.yaml", &[words]);
    }
}
