//! Tables for a paper.

use crate::support::{Row, Sandbox, assert_mentions, csv_of, number};

const METHODS: &str = "
protocol: {split: {holdout: 0.3, repeats: 3}}
methods:
  - {name: weak, learner: ridge, gamma: 1000}
  - {name: ridge, learner: ridge, gamma: 1}
  - {name: majority, learner: majority}
";

fn with_spec(rest: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let spec = format!("datasets: [machine, newthyroid]\nmetrics: [mae]{METHODS}{rest}");
    sandbox.write("spec.yaml", spec);
    sandbox
}

#[test]
fn the_tables_key_sets_digits_width_direction_and_methods() {
    let sandbox = with_spec(
        "tables: {digits: 5, width: wide, transpose: true, methods: [majority, ridge]}
published: {source: A paper, metric: mae, methods: [A, B], scores: {machine: [[0.40, 0.1], 7]}}",
    );
    sandbox.succeeds("run spec.yaml --out out");
    let summary = sandbox.table("out/summary.csv");
    let (mean, sd) = (number(&summary[2], "mean"), number(&summary[2], "sd"));
    let cell = format!("{mean:.5} ± {sd:.5}");
    let table = sandbox.read("out/tables/scores-mae.md");
    let rows = Vec::from_iter(table.lines().filter(|line| line.starts_with('|')));
    assert_eq!(rows[0], "| Method | machine | newthyroid | Mean rank |");
    assert!(
        rows[2].starts_with(&format!("| majority | {cell}")),
        "{table}"
    );
    assert!(
        rows[3].starts_with("| ridge | **") && rows.len() == 4,
        "{table}"
    );
    assert_mentions(&table, &["best of each column", "tests: weak."]);
    assert_mentions(
        &sandbox.read("out/tables/published-mae.md"),
        &[
            &cell,
            "0.40 ± 0.1",
            "| B (published) | 7 |",
            "standard deviation",
        ],
    );
    assert_mentions(
        &sandbox.read("out/tables/methods.tex"),
        &[r"\begin{table*}", r"Method & \raggedright Settings"],
    );
}

#[test]
fn mistakes_in_tables_and_spreads_are_refused() {
    let published = "published: {source: A, metric: mae, methods: [A], scores: {machine:";
    for (key, part) in [
        ("tables: {width: half}", "page, column, wide"),
        ("tables: {digits: -1}", "from 0 to 12"),
        ("tables: {methods: [rigde]}", "did you mean 'ridge'"),
        ("tables: {methods: [ridge, ridge]}", "listed twice"),
        ("tables: {methods: []}", "one or more"),
        (&format!("{published} [[1, -0.1]]}}}}"), "0 or more"),
        (&format!("{published} [[1, 2, 3]]}}}}"), "[mean, sd]"),
    ] {
        with_spec(key).refuses("run spec.yaml", &["line 8", part]);
    }
}

#[test]
fn no_table_leaves_a_method_out_and_subgroups_agree_with_the_scores() {
    let sandbox = Sandbox::new();
    // The mode is 0 and the median 1.
    let grade = |row: usize| [0, 0, 0, 0, 1, 1, 2, 2, 2, 3][row % 10];
    let row = |row| format!("{},{},{}", row * 37 % 101, ["a", "b"][row / 60], grade(row));
    sandbox.write("data.csv", csv_of("x,site,grade", 120, row));
    let spec = "
datasets: [{path: data.csv, target: grade, by: site, copies: apart}]
protocol: {split: {holdout: 0.5, repeats: 1}}
metrics: [mae, mze]
methods:
  - {learner: ridge, gamma: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13]}
  - {name: majority, learner: majority}";
    sandbox.write("spec.yaml", spec);
    sandbox.succeeds("run spec.yaml --out out");
    let summary = sandbox.table("out/summary.csv");
    for name in ["ranking-mae", "subgroups-mae"] {
        let table = sandbox
            .read(&format!("out/tables/{name}.md"))
            .replace('\\', "");
        for row in &summary {
            assert_mentions(&table, &[&format!("| {} |", row["method"])]);
        }
    }
    let of_majority = |file: &str| {
        let mut rows = sandbox.table(file);
        rows.retain(|row| row["method"] == "majority" && row["metric"] == "mze");
        let size = |row: &Row| row.get("rows").map_or(1.0, |_| number(row, "rows"));
        let total: f64 = rows.iter().map(|row| size(row) * number(row, "mean")).sum();
        total / rows.iter().map(size).sum::<f64>()
    };
    assert!((of_majority("out/subgroups.csv") - of_majority("out/summary.csv")).abs() < 1e-12);
}
