//! A file as people save it gives what its clean twin does, or a message with the cause.

use crate::support::{Sandbox, assert_mentions, copy_fixture, csv_of, rows};

fn cells(i: usize) -> (f64, usize, usize) {
    (
        (i * 7 % 13) as f64 / 4.0 + (i % 3) as f64,
        1 + i * 5 % 9,
        i % 3,
    )
}

/// Lines of `pattern`, with I, A, B and Y replaced by the row's number and cells.
fn table(header: &str, pattern: &str) -> String {
    let row = |i: usize| {
        let (a, b, y) = cells(i);
        let values = [
            ("$I", i as f64),
            ("$A", a),
            ("$B", b as f64),
            ("$Y", y as f64),
        ];
        (values.iter()).fold(pattern.to_owned(), |line, (key, value)| {
            line.replace(key, &value.to_string())
        })
    };
    csv_of(header, 36, row).trim_start_matches('\n').to_owned()
}

fn clean() -> String {
    table("a,b,y", "$A,$B,$Y")
}

fn study(file: &str, content: impl AsRef<[u8]>, keys: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(file, content);
    let rest = "protocol: {split: none}\nmethods: [{learner: pom, gamma: 1}]\nmetrics: [rps]";
    sandbox.write(
        "s.yaml",
        format!("datasets: [{{path: {file}, {keys}}}]\n{rest}"),
    );
    sandbox
}

/// It moves with any cell, row, column or order of ranks.
#[track_caller]
fn score(file: &str, content: impl AsRef<[u8]>, keys: &str) -> String {
    let sandbox = study(file, content, keys);
    sandbox.succeeds("run s.yaml --out out");
    sandbox.table("out/scores.csv")[0]["value"].clone()
}

const ARFF: &str = "@relation r\n@attribute a real\n@attribute b real\n@attribute y {0,1,2}\n@data";
const KEEL: &str = "@relation r\n@attribute id integer\n@attribute a real\n@attribute b real\n\
    @attribute y {0,1,2}\n@inputs a, b\n@outputs y\n@data";

#[test]
fn the_habits_of_other_programs_change_nothing() {
    let expected = score("d.csv", clean(), "target: y");
    for (file, header, pattern, keys) in [
        ("d.csv", "", "$A,$B,$Y", "target: c3, header: false"),
        ("d.csv", "# a,b,y", "$A,$B,$Y", "target: y, drop: []"),
        ("d.txt", "\"a\" \"b\" \"y\"", "\"$I\" $A $B $Y", "target: y"),
        ("d.csv", ",Unnamed: 0,a,b,y", "$I,$I,$A,$B,$Y", "target: y"),
        (
            "d.csv",
            "a,b,y",
            "$A,$B,$Y",
            "target: y, levels: null, bins: ~",
        ),
        ("d.csv", "a,b,y", "$A,2024-03-0$B,$Y", "target: y"),
        (
            "d.csv",
            "a,b,y",
            "$A,L$B,$Y",
            "target: y, ordered: {b: [L1, L2, L3, L4, L5, L6, L7, L8, L9]}",
        ),
        (
            "d.csv",
            "a,b,y",
            "$A,$B,$Y.5",
            "target: y, edges: [0.5, 1.5]",
        ),
        ("d.svm", "", "$Y 1:$A 2:$B # note", "target: label"),
        ("d.txt", "", "$Y 0:$A 1:$B", "target: label, format: libsvm"),
        ("d.arff", ARFF, "$A\t$B\t$Y", "target: y"),
        ("d.arff", ARFF, "$A,$B,$Y% note", "target: y"),
        ("d.arff", ARFF, "$A,$B,$Y,{1}", "target: y"),
        ("d.dat", KEEL, "$I, $A, $B, $Y", "target: y"),
    ] {
        assert_eq!(
            score(file, table(header, pattern), keys),
            expected,
            "{pattern} {keys}"
        );
    }
}

#[test]
fn typed_and_compressed_files_keep_their_values_and_their_order() {
    let sandbox = Sandbox::new();
    copy_fixture(&sandbox, "tables", ".");
    let bytes = |name: &str| std::fs::read(sandbox.path(name)).unwrap();
    let levels = "target: stage, levels: [seed, sprout, bud]";
    let expected = score("d.csv", bytes("plants.csv"), levels);
    assert_eq!(score("d.csv.gz", bytes("plants.csv.gz"), levels), expected);
    for name in ["plants.dta", "plants.sav", "plants.parquet"] {
        assert_eq!(
            score(name, bytes(name), "target: stage"),
            expected,
            "{name}"
        );
    }
}

#[test]
fn codes_and_dots_are_missing_cells() {
    let with = |cell: &str| clean().replacen(",6,", &format!(",{cell},"), 1);
    let expected = score("d.csv", with(""), "target: y");
    assert_ne!(expected, score("d.csv", clean(), "target: y"));
    for (cell, keys) in [
        (".", ""),
        ("-99", "missing: [-99]"),
        ("-99", "missing: {b: [-99]}"),
    ] {
        assert_eq!(
            score("d.csv", with(cell), &format!("target: y, {keys}")),
            expected,
            "{keys}"
        );
    }
}

#[test]
fn what_could_be_misread_is_named() {
    let survey = clean().replacen('\n', "\nHow old?,How tall?,How well?\n", 1);
    let quotes = table("a\tnote\ty", "$A\tn$I.\t$Y")
        .replace("n3.", "\"3")
        .replace("n9.", "9\"");
    for (file, content, cause) in [
        ("d.csv", survey, "header"),
        ("d.txt", table("", "$Y 1:$A 2:$B"), "'label', 'f1', 'f2'"),
        ("d.tsv", quotes, "quote"),
        ("d.arff", table(ARFF, "$A,$B,$Y,{2}"), "weight"),
    ] {
        let output = study(file, content, "target: y")
            .command("check s.yaml")
            .output()
            .unwrap();
        assert_mentions(
            &String::from_utf8_lossy(&output.stderr).to_lowercase(),
            &[cause],
        );
    }
    study("d.csv", table("", "$A,$B,$Y"), "").refuses("init d.csv --target 1", &["header"]);
}

#[test]
fn init_orders_scales_ranges_and_numbered_labels_and_drops_a_counter_with_gaps() {
    for levels in [
        ["Strongly disagree", "Neutral", "Agree"],
        ["never", "sometimes", "always"],
        ["under 5", "5-20", "100+"],
        ["1. pear", "2. fig", "10. apple"],
    ] {
        let row = |i: usize| format!("{},{},{}", i + i / 9, cells(i).0, levels[(i + 1) % 3]);
        let sandbox = study("d.csv", csv_of("id,a,y", 60, row), "");
        sandbox.succeeds("init d.csv --target y");
        let spec: serde_yaml::Value = serde_yaml::from_str(&sandbox.read("d.yaml")).unwrap();
        let list = |key: &str| {
            serde_yaml::from_value::<Vec<String>>(spec["datasets"][0][key].clone()).unwrap()
        };
        assert_eq!(list("levels"), levels);
        assert_eq!(list("drop"), ["id"]);
    }
}

#[test]
fn predict_reads_standard_input_and_signs_as_labels_come_back_as_they_were() {
    let signs = clean()
        .replace(",0\n", ",-\n")
        .replace(",1\n", ",+\n")
        .replace(",2\n", ",++\n");
    let sandbox = study("d.csv", signs, "target: y, levels: ['-', '+', '++']");
    sandbox.succeeds("fit s.yaml --out model.json");
    let file = std::fs::File::open(sandbox.path("d.csv")).unwrap();
    let piped = sandbox
        .command("predict model.json -")
        .stdin(file)
        .output()
        .unwrap();
    let expected = sandbox.succeeds("predict model.json d.csv").stdout;
    assert_eq!(String::from_utf8_lossy(&piped.stdout), expected);
    assert!(
        rows(&expected)
            .iter()
            .all(|row| ["-", "+", "++"].contains(&&*row["prediction"]))
    );
}

fn fitted_to_shares() -> Sandbox {
    let sandbox = Sandbox::new();
    let row = |i: usize| format!("{}%,{}/03/2021,{}", i * 7 % 40, 1 + i % 28, i * 7 % 40 / 14);
    sandbox.write("t.csv", csv_of("share,seen,y", 60, row));
    sandbox.write(
        "s.yaml",
        "datasets: [{path: t.csv, target: y}]\nmethods: [{learner: pom}]",
    );
    sandbox.succeeds("fit s.yaml --out m.json");
    sandbox
}

#[test]
#[cfg(unix)]
fn a_named_pipe_is_read_and_piped_rows_never_have_a_name() {
    use std::io::Write;
    use std::process::{Command, Stdio};

    let sandbox = fitted_to_shares();
    let (header, row) = ("share,seen\n", "5%,02/03/2021\n");
    sandbox.write("one.csv", format!("{header}{row}"));
    let temporary = tempfile::tempdir().unwrap();
    let start = |rows: usize| {
        let mut predict = Command::new(env!("CARGO_BIN_EXE_rankbench"));
        predict
            .arg("predict")
            .arg(sandbox.path("m.json"))
            .arg("/dev/stdin");
        predict.env("TMPDIR", temporary.path());
        let mut child = predict
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let table = header.to_owned() + &row.repeat(rows);
        child
            .stdin
            .as_mut()
            .unwrap()
            .write_all(table.as_bytes())
            .unwrap();
        child
    };
    let piped = start(1).wait_with_output().unwrap().stdout;
    assert_eq!(
        piped,
        sandbox.succeeds("predict m.json one.csv").stdout.as_bytes()
    );

    // More than a pipe holds, so that it has begun to read.
    let mut child = start(100_000);
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(temporary.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_long_table_is_predicted_as_its_rows_are_alone_or_not_at_all() {
    let sandbox = fitted_to_shares();
    sandbox.write("one.csv", "share,seen\n5%,02/03/2021\n");
    sandbox.write("iso.csv", "share,seen\n5%,2021-03-02\n");
    let alone = sandbox.succeeds("predict m.json one.csv").stdout;
    assert_eq!(alone, sandbox.succeeds("predict m.json iso.csv").stdout);

    let (header, line) = alone.split_at(alone.find('\n').unwrap() + 1);
    let long = format!("share,seen\n{}", "5%,02/03/2021\n".repeat(70_000));
    sandbox.write("long.csv", &long);
    sandbox.succeeds("predict m.json long.csv --out out/p.csv");
    assert!(sandbox.read("out/p.csv") == format!("{header}{}", line.repeat(70_000)));

    let before = sandbox.files("out");
    sandbox.write("long.csv", format!("{long}5%,soon\n"));
    sandbox.refuses(
        "predict m.json long.csv --out out/p.csv",
        &["line 70002", "'soon'"],
    );
    assert!(sandbox.files("out") == before);
    assert_eq!(sandbox.exits(2, "predict m.json long.csv").stdout, "");
}
