//! Numbers that once looked right and were not.

use crate::support::{Sandbox, assert_mentions, csv_of, number};

fn study(header: &str, row: impl Fn(usize) -> String, rest: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", csv_of(header, 60, row));
    sandbox.write(
        "s.yaml",
        format!("datasets: [{{path: d.csv, target: y}}]\n{rest}"),
    );
    sandbox
}

fn signal(i: usize) -> String {
    format!("{},{}", i % 3 * 4 + i % 7, i % 3)
}

#[test]
fn a_column_that_varies_by_rounding_alone_changes_no_score() {
    let scores = |third: [&str; 2]| {
        let row = |i: usize| format!("{},{}", third[usize::from(i % 3 == 2)], signal(i));
        let sandbox = study("c,x,y", row, "methods: [{learner: pom}]");
        sandbox.succeeds("run s.yaml --out out");
        sandbox.read("out/scores.csv")
    };
    assert_eq!(
        scores(["0.3", "0.30000000000000004"]),
        scores(["0.3", "0.3"])
    );
}

#[test]
fn leave_one_out_pools_the_metrics_that_mean_nothing_on_one_row() {
    let rest = "protocol: {split: {folds: 60}}\nmethods: [{learner: majority}]\nmetrics: [amae]";
    let sandbox = study(
        "x,y",
        |i| format!("{},{}", i % 7, (i % 6).saturating_sub(3)),
        rest,
    );
    sandbox.succeeds("run s.yaml --out out");
    // It always says rank 1, so the three ranks have errors of 1, 0 and 1. Row by row, 5/6.
    assert_eq!(
        number(&sandbox.table("out/summary.csv")[0], "mean"),
        2.0 / 3.0
    );
}

#[test]
fn a_fit_that_stalls_on_unscaled_columns_is_told_to_standardize() {
    let rest = "protocol: {split: none, standardize: false}\nmethods: [{learner: mtl-select, gamma: 0.001}]";
    let sandbox = study(
        "big,small,x,y",
        |i| format!("{}e13,{}e-9,{}", i * i % 17, i * i % 13, signal(i)),
        rest,
    );
    assert_mentions(
        &sandbox.succeeds("run s.yaml").stderr,
        &["standardize: true"],
    );
}
