//! What `explain` says of any learner, and of `pom`.

use crate::support::{Sandbox, csv_of, number, rows};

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

/// Shapley's formula on `predict`'s own scores of every mixed row.
#[test]
fn reasons_are_shapley_values_for_each_kind_of_learner_and_column() {
    const NAMES: [&str; 7] = ["x", "kind", "shop", "note", "opened", "closed", "z"];
    let cells = |i: usize| {
        let mood = ["fine", "poor"][i / 3 % 2];
        [
            if i % 9 == 4 {
                String::new()
            } else {
                (i * 7 % 23).to_string()
            },
            ["a", "b", "c"][i % 3].to_owned(),
            format!("shop{}", i % 26),
            format!("it was {mood} on visit w{} with w{}", i % 17, i % 13),
            format!("2020-{:02}-{}", 1 + i % 5, 10 + i % 19),
            format!("2021-{:02}-{}", 1 + i % 11, 10 + i % 17),
            (i % 8).to_string(),
        ]
    };
    let rank = |i: usize| {
        (i * 7 % 23 / 8 + i % 3 + 2 * (i % 26 % 2) + i / 3 % 2 + i % 11 / 4 + i % 8 / 4) / 3
    };
    let (sandbox, header, others) = (Sandbox::new(), NAMES.join(","), [4, 57]);
    let row = |i: usize| format!("{},{}", cells(i).join(","), rank(i));
    sandbox.write("d.csv", csv_of(&format!("{header},y"), 260, row));
    sandbox.write("one.csv", csv_of(&header, 1, |_| cells(119).join(",")));
    sandbox.write(
        "others.csv",
        csv_of(&header, 2, |at| cells(others[at]).join(",")),
    );
    let mixed = |at: usize| {
        let cell = |column: usize| cells([others[at / 128], 119][at >> column & 1])[column].clone();
        Vec::from_iter((0..7).map(cell)).join(",")
    };
    sandbox.write("mixed.csv", csv_of(&header, 256, mixed));
    let factorial = |n: u32| f64::from((1..=n).product::<u32>());
    for method in [
        "boost, rounds: 12, bags: 2",
        "mtl-feat, gamma: 1",
        "pom, gamma: 1",
        "ridge, gamma: 1, kernel: rbf",
        "stack, members: [{learner: ridge, gamma: 1}, {learner: forest, rounds: 4}]",
    ] {
        let data = "{path: d.csv, target: y, text: [note]}";
        sandbox.write(
            "s.yaml",
            format!("{{datasets: [{data}], methods: [{{learner: {method}}}]}}"),
        );
        sandbox.succeeds("fit s.yaml --out m.json");
        let scores = rows(&sandbox.succeeds("predict m.json mixed.csv").stdout);
        let found = rows(
            &sandbox
                .succeeds("predict m.json one.csv --why others.csv")
                .stdout,
        );
        for (column, name) in NAMES.iter().enumerate() {
            let gain = |at: usize| {
                let before = (at % 128).count_ones();
                let rise =
                    number(&scores[at | 1 << column], "score") - number(&scores[at], "score");
                rise * factorial(before) * factorial(6 - before) / factorial(7) / 2.0
            };
            let expected = (0..256).filter(|at| at >> column & 1 == 0).map(gain).sum();
            let found = number(&found[0], &format!("why:{name}"));
            assert!(
                are_close(&[found], &[expected]),
                "{method}, {name}: {found} for {expected}"
            );
        }
    }
}
