//! Splits as published protocols give them: validation rows, a file of splits, and `first`.

use crate::support::{Sandbox, assert_mentions, csv_of, number, rows};

const ROLES: [&str; 3] = ["train", "test", "validation"];

fn row(i: usize) -> String {
    format!("{},{}", i * 7 % 31, (i * 7 % 31 + i * i % 13) / 15)
}

fn write_spec(sandbox: &Sandbox, dataset: &str, gamma: &str) {
    let spec = format!(
        "datasets: [{{name: d, {dataset}}}]\nmetrics: [mae]\nmethods: [{{learner: ridge, {gamma}}}]\nprotocol: {{tune: {{trials: 2}}}}"
    );
    sandbox.write("s.yaml", spec);
}

#[test]
fn validation_rows_choose_and_do_nothing_else_however_they_are_given() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "all.csv",
        csv_of("x,y,part", 60, |i| format!("{},{}", row(i), ROLES[i / 20])),
    );
    for (at, role) in ROLES.iter().enumerate() {
        sandbox.write(
            &format!("{role}.csv"),
            csv_of("x,y", 20, |i| row(20 * at + i)),
        );
    }
    sandbox.write(
        "splits.csv",
        csv_of("split,row,role", 60, |i| {
            format!("0,{},{}", i + 1, ROLES[i / 20])
        }),
    );
    let forms = [
        "path: train.csv, test: test.csv, validation: validation.csv",
        "path: all.csv, split: {column: part, test: test, validation: validation}",
        "path: all.csv, drop: part, split: {file: splits.csv}",
    ];
    let outputs = forms.map(|form| {
        write_spec(
            &sandbox,
            &format!("target: y, copies: apart, {form}"),
            "tune: {gamma: [1e6, 1]}",
        );
        sandbox.succeeds("run s.yaml --out out");
        let fitted = sandbox.succeeds("fit s.yaml --out model.json").stdout;
        assert_mentions(
            &fitted,
            &["on 20 rows", "gamma=1\n", "on the validation rows"],
        );
        let splits = sandbox.succeeds("splits s.yaml").stdout;
        [
            splits,
            sandbox.read("out/scores.csv"),
            sandbox.read("out/trials.csv"),
        ]
    });
    assert!(outputs.iter().all(|output| *output == outputs[0]));
    let [splits, scores, trials] = outputs[0].each_ref().map(|text| rows(text));
    assert!((splits.iter().enumerate()).all(|(i, row)| row["role"] == ROLES[i / 20]));

    // The winner, tested on each file by itself.
    for (file, wanted) in [
        ("test", number(&scores[0], "value")),
        ("validation", number(&trials[1], "score")),
    ] {
        write_spec(
            &sandbox,
            &format!("target: y, copies: apart, path: train.csv, test: {file}.csv"),
            "gamma: 1",
        );
        sandbox.succeeds("run s.yaml --out out");
        assert_eq!(number(&sandbox.table("out/scores.csv")[0], "value"), wanted);
    }
}

#[test]
fn printed_splits_are_read_back_and_first_takes_some() {
    let sandbox = Sandbox::new();
    let line = |i: usize| {
        if i == 3 {
            "5,,1".to_owned()
        } else {
            format!("{},{}", row(i), 1 + i % 3)
        }
    };
    sandbox.write("d.csv", csv_of("x,y,n", 30, line));
    let splits = |keys: &str| {
        write_spec(
            &sandbox,
            &format!("path: d.csv, target: y, counts: n, {keys}"),
            "gamma: 1",
        );
        sandbox.succeeds("splits s.yaml").stdout
    };
    let drawn = splits("split: {repeats: 3}");
    sandbox.write("splits.csv", &drawn);
    assert_eq!(splits("split: {file: splits.csv}"), drawn);
    assert_eq!(
        splits("split: {file: splits.csv}, first: 2"),
        splits("split: {repeats: 2}")
    );
}

#[test]
fn bad_splits_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "d.csv",
        csv_of("x,y,g", 30, |i| format!("{},g{}", row(i), i / 2)),
    );
    let refuses = |keys: &str, parts: &[&str]| {
        write_spec(
            &sandbox,
            &format!("path: d.csv, target: y, group: g, {keys}"),
            "gamma: 1",
        );
        sandbox.refuses("check s.yaml", parts);
    };
    for (lines, parts) in [
        ("0,31,test", ["line 3", "no row 31"]),
        ("0,0,test", ["line 3", "counted from 1"]),
        ("0,1,test", ["line 3", "as train on line 2"]),
        ("0,3,dev", ["line 3", "'dev' is no role"]),
        ("0,3,train", ["split 0", "the role test"]),
        ("0,2,test", ["split 0", "'g0' have two roles"]),
    ] {
        sandbox.write("f.csv", format!("split,row,role\n0,1,train\n{lines}\n"));
        refuses("split: {file: f.csv}", &parts);
    }
    sandbox.write("f.csv", "dataset,split,row,role\nother,0,1,train\n");
    refuses("split: {file: f.csv}", &["no split of 'd'", "other"]);
    sandbox.write("f.csv", "split,row,role\n0,1,train\n0,3,test\n");
    refuses("split: {file: f.csv}, first: 2", &["has 1 split"]);
    refuses("first: 2", &["lower `repeats`"]);
    refuses("validation: d.csv", &["needs a `test` file"]);
}
