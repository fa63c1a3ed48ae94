//! What `explain` says of any learner, and of `pom`.

use crate::support::{Sandbox, csv_of, number};

#[test]
fn poms_coefficients_and_standard_errors_are_those_of_polr() {
    // R: summary(MASS::polr(ordered(out) ~ ., read.csv("datasets/lev.csv"), Hess = TRUE))
    let polr = [
        (0.89452812, 0.056128311),
        (1.44543703, 0.068723332),
        (0.50898043, 0.047957554),
        (0.53168479, 0.049772069),
        (2.44000504, 0.223703822),
        (5.55798121, 0.277635364),
        (8.91646646, 0.368687383),
        (12.09647413, 0.458468462),
    ];
    let explained = |gamma: f64| {
        let sandbox = Sandbox::new();
        sandbox.write(
            "s.yaml",
            format!("{{datasets: [lev], methods: [{{learner: pom, gamma: {gamma}}}]}}"),
        );
        sandbox.succeeds("fit s.yaml --out m.json");
        sandbox.succeeds("explain m.json --out out");
        sandbox.table("out/coefficients.csv")
    };
    let terms = explained(0.0);
    assert_eq!(terms.len(), polr.len());
    for (term, (estimate, se)) in terms.iter().zip(polr) {
        assert!(
            (number(term, "estimate") - estimate).abs() < 1e-4,
            "{term:?}"
        );
        assert!((number(term, "se") - se).abs() < 1e-5, "{term:?}");
    }
    assert!(explained(1.0).iter().all(|term| term["se"].is_empty()));
}

#[test]
fn the_column_that_decides_the_rank_is_the_important_one() {
    let sandbox = Sandbox::new();
    let row = |i: usize| format!("{},{},{}", i * 7 % 11, ["a", "b", "c"][i % 3], i % 3);
    sandbox.write("d.csv", csv_of("noise,kind,y", 150, row));
    for learner in ["mtl-feat", "pom", "network", "boost", "auto"] {
        let spec = format!(
            "{{datasets: [{{path: d.csv, target: y}}], methods: [{{learner: {learner}}}]}}"
        );
        sandbox.write("s.yaml", spec);
        sandbox.succeeds("fit s.yaml --out m.json");
        sandbox.succeeds("explain m.json --data d.csv --out out");
        let rows = sandbox.table("out/importance.csv");
        assert_eq!(
            (&*rows[0]["column"], &*rows[1]["column"]),
            ("kind", "noise")
        );
        // Two ranks of three, drawn apart, differ by 8/9 on average.
        assert!(
            (number(&rows[0], "importance") - 8.0 / 9.0).abs() < 0.1,
            "{learner}"
        );
        assert!(number(&rows[1], "importance").abs() < 0.02, "{learner}");
        assert!(sandbox.path("out/plots/importance.svg").exists());
    }
}

/// The numbers of `explain` and of `--why`, with `table` as the data and the background.
fn explanation(sandbox: &Sandbox, table: &str) -> Vec<f64> {
    sandbox.succeeds(&format!("explain m.json --data {table} --out out"));
    sandbox.write("new.csv", "x,z\n3,1\n40,5\n");
    sandbox.succeeds(&format!(
        "predict m.json new.csv --why {table} --out why.csv"
    ));
    let columns = [
        ("out/importance.csv", "importance"),
        ("out/dependence.csv", "value"),
        ("out/dependence.csv", "mean"),
        ("why.csv", "why:base"),
        ("why.csv", "why:x"),
    ];
    let numbers =
        |(file, name)| Vec::from_iter(sandbox.table(file).iter().map(|row| number(row, name)));
    columns.into_iter().flat_map(numbers).collect()
}

fn are_close(a: &[f64], b: &[f64]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| (a - b).abs() < 1e-9)
}

/// 200 rows, in which the high values of `x` have most of the weight `n`, and a model of them.
fn weighted(key: &str) -> (Sandbox, Vec<(String, usize)>) {
    let row = |i: usize| {
        let (x, z) = (i % 47, i % 7);
        (format!("{x},{z},{}", (x + 3 * z + i % 11) / 25), x / 12)
    };
    let (sandbox, rows) = (Sandbox::new(), Vec::from_iter((0..200).map(row)));
    sandbox.write(
        "d.csv",
        csv_of("x,z,y,n", 200, |i| format!("{},{}", rows[i].0, rows[i].1)),
    );
    let data = format!("{{path: d.csv, target: y, {key}: n}}");
    sandbox.write(
        "s.yaml",
        format!("{{datasets: [{data}], methods: [{{learner: pom, gamma: 1}}]}}"),
    );
    sandbox.succeeds("fit s.yaml --out m.json");
    (sandbox, rows)
}

#[test]
fn counts_explain_as_their_rows_do_in_any_order() {
    let (sandbox, rows) = weighted("counts");
    let cases = Vec::from_iter(rows.iter().rev().flat_map(|(row, n)| vec![row; *n]));
    sandbox.write(
        "cases.csv",
        csv_of("x,z,y", cases.len(), |i| cases[i].clone()),
    );
    assert!(are_close(
        &explanation(&sandbox, "d.csv"),
        &explanation(&sandbox, "cases.csv")
    ));

    sandbox.write("half.csv", "x,z,y,n\n1,1,0,2\n2,2,1,0.5\n");
    sandbox.refuses(
        "predict m.json d.csv --why half.csv",
        &["half.csv", "not a count"],
    );
    sandbox.succeeds("predict m.json half.csv");
}

#[test]
fn weights_count_in_any_unit_and_the_base_is_the_weighted_mean_score() {
    let (sandbox, rows) = weighted("weight");
    let scaled = |i: usize| format!("{},{}", rows[i].0, rows[i].1 as f64 * 0.037);
    sandbox.write("scaled.csv", csv_of("x,z,y,n", 200, scaled));
    sandbox.write("plain.csv", csv_of("x,z,y", 200, |i| rows[i].0.clone()));
    let found = explanation(&sandbox, "d.csv");
    assert!(are_close(&found, &explanation(&sandbox, "scaled.csv")));
    assert!(!are_close(
        &found[..2],
        &explanation(&sandbox, "plain.csv")[..2]
    ));

    sandbox.succeeds("predict m.json d.csv --why d.csv --out all.csv");
    let all = sandbox.table("all.csv");
    let total: f64 = all.iter().map(|row| number(row, "n")).sum();
    let mean: f64 = (all
        .iter()
        .map(|row| number(row, "n") / total * number(row, "score")))
    .sum();
    for row in &all {
        let [base, x, z] = ["why:base", "why:x", "why:z"].map(|name| number(row, name));
        assert!(are_close(
            &[base, base + x + z],
            &[mean, number(row, "score")]
        ));
    }
    for (cell, cause) in [("-1", "negative"), ("", "missing"), ("0", "zero")] {
        sandbox.write("bad.csv", format!("x,z,y,n\n1,1,0,0\n2,2,1,{cell}\n"));
        sandbox.refuses(
            "explain m.json --data bad.csv --out out",
            &["bad.csv", cause],
        );
    }
}
