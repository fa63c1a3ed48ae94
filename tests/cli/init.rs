//! `init` and `datasets`.

use crate::support::{Output, Sandbox, assert_mentions, csv_of};

/// Forty pupils, with a name, a row counter, and `target(row)` in the column `Grade`.
fn pupils(target: impl Fn(usize) -> String) -> String {
    let row = |i: usize| {
        let rooms = ["1", "2", "3+"][i % 3];
        format!("{i};pupil {i};{},5;{rooms};{}\n", i * 7 % 10, target(i))
    };
    let rows: String = (0..40).map(row).collect();
    format!("Class list\nno;name: full;hours;rooms;Grade\n{rows}")
}

fn text_grades() -> String {
    pupils(|i| ["high", "low", "medium"][i * 7 % 10 / 4].into())
}

#[test]
fn the_spec_for_bundled_data_is_valid_and_is_never_overwritten() {
    let sandbox = Sandbox::new();
    assert_mentions(
        &sandbox.succeeds("init").stdout,
        &["rankbench run experiment.yaml"],
    );
    sandbox.succeeds("check experiment.yaml");
    sandbox.write("experiment.yaml", "mine");
    sandbox.refuses("init", &["experiment.yaml", "--out"]);
    assert_eq!(sandbox.read("experiment.yaml"), "mine");
}

#[test]
fn the_spec_for_a_messy_table_runs_as_it_is() {
    let sandbox = Sandbox::new();
    sandbox.write("data/my pupils.csv", text_grades());
    let output = sandbox.succeeds("init 'data/my pupils.csv' --target grade --out specs/a.yaml");
    assert_mentions(&output.stderr, &["low < medium < high"]);
    assert_mentions(
        &sandbox.read("specs/a.yaml"),
        &[
            "../data/my pupils.csv",
            "levels: [low, medium, high]",
            "- no  # it is an identifier",
        ],
    );
    assert!(!sandbox.read("specs/a.yaml").contains("rooms"));
    let said = sandbox.succeeds("run specs/a.yaml --out out").stderr;
    assert!(!said.contains("grid"), "{said}");
    assert_eq!(sandbox.table("out/summary.csv").len(), 5 * 4);
}

#[test]
fn what_only_the_user_knows_of_the_ranks_is_left_to_do() {
    for (labels, line) in [
        (
            ["seed", "bud", "fruit", "bud"],
            "# levels: [bud, fruit, seed]",
        ),
        (["1", "2", "3", "99"], "# missing: {Grade: [\"99\"]}"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("d.csv", pupils(|i| labels[i % 4].into()));
        assert_mentions(
            &sandbox.succeeds("init d.csv --target Grade").stdout,
            &["TO DO"],
        );
        sandbox.refuses("check d.yaml", &["levels"]);
        sandbox.write("d.yaml", sandbox.read("d.yaml").replace(line, &line[2..]));
        sandbox.succeeds("check d.yaml");
    }
}

#[test]
fn non_answers_weights_groups_and_queries_get_their_keys() {
    for (name, lines) in [
        ("PatientID", ["group: PatientID", "weight: survey_wt"]),
        ("query_id", ["query: query_id", "ndcg@10"]),
    ] {
        let sandbox = Sandbox::new();
        let labels = ["Agree", "Disagree", "Neutral", "Refused"];
        let row = |i: usize| {
            format!(
                "{},{},{},{}",
                i / 5,
                1 + i / 5 % 3,
                i * 7 % 11,
                labels[i % 4]
            )
        };
        sandbox.write("d.csv", csv_of(&format!("{name},survey_wt,x,y"), 60, row));
        sandbox.succeeds("init d.csv --target y");
        let spec = sandbox.read("d.yaml");
        assert_mentions(&spec, &lines);
        assert_mentions(
            &spec,
            &[
                "levels: [Disagree, Neutral, Agree]",
                "missing: {y: [Refused]}",
            ],
        );
        sandbox.succeeds("check d.yaml");
    }
}

#[test]
fn a_cross_table_gets_its_counts() {
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", "sex,y,Freq\nf,1,30\nf,2,12\nm,1,7\nm,2,21\n");
    sandbox.succeeds("init d.csv --target y");
    assert_mentions(&sandbox.read("d.yaml"), &["counts: Freq"]);
    assert_mentions(&sandbox.succeeds("check d.yaml").stdout, &["70 rows"]);
}

#[test]
fn the_columns_are_found_to_say_something_only_if_they_do() {
    let is_supported = |seed: u64, signal: u64| {
        let draw = |row: usize, column: u64| {
            let mixed =
                (seed << 20 | (row as u64) << 4 | column).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 33) % 100
        };
        // The commonest rank is not the median, which a baseline must not be fooled by.
        let rank = |row| draw(row, signal).saturating_sub(25) / 15;
        let row = |row| format!("{},{},{}", draw(row, 0), draw(row, 1), rank(row));
        let sandbox = Sandbox::new();
        sandbox.write("d.csv", csv_of("a,b,y", 120, row));
        sandbox.succeeds("init d.csv --target y");
        let spec = sandbox.read("d.yaml").replace("repeats: 20", "repeats: 6");
        sandbox.write("d.yaml", spec);
        sandbox.succeeds("run d.yaml --out out");
        sandbox.table("out/claims.csv")[0]["verdict"] == "supported"
    };
    assert!(is_supported(1, 0));
    assert!((1..=4).all(|seed| !is_supported(seed, 2)));
}

#[test]
fn a_real_target_gets_bins() {
    let sandbox = Sandbox::new();
    sandbox.write("pupils.csv", pupils(|i| format!("{i},25")));
    sandbox.succeeds("init pupils.csv --target Grade");
    assert_mentions(&sandbox.read("pupils.yaml"), &["bins: 5"]);
    sandbox.succeeds("check pupils.yaml");
}

#[test]
fn a_table_that_can_be_read_gets_a_spec_with_its_faults_to_do() {
    let sandbox = Sandbox::new();
    sandbox.write("stray.csv", text_grades().replacen("7,5", "1.2.3", 1));
    sandbox.refuses("init stray.csv --target grad", &["did you mean 'Grade'"]);
    sandbox.refuses("init stray.csv", &["--target"]);
    assert!(!sandbox.path("stray.yaml").exists());
    sandbox.succeeds("init stray.csv --target grade");
    let spec = sandbox.read("stray.yaml");
    assert_mentions(&spec, &["TO DO 1: line 4, column 'hours'", "'1.2.3'"]);
    sandbox.refuses("check stray.yaml", &["'1.2.3'"]);
    sandbox.write("stray.yaml", spec.replace("# - hours", "- hours"));
    sandbox.succeeds("check stray.yaml");
}

#[test]
fn the_encoding_is_asked_for_as_a_flag_and_kept_in_the_spec() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "old.csv",
        [b"\xe9cole\n", text_grades().as_bytes()].concat(),
    );
    sandbox.refuses(
        "init old.csv --target grade",
        &["line 1", "--encoding windows-1252"],
    );
    sandbox.succeeds("init old.csv --target grade --encoding windows-1252");
    sandbox.succeeds("check old.yaml");
}

#[test]
fn datasets_lists_each_bundled_set_with_its_shape() {
    let listing = Sandbox::new().succeeds("datasets").stdout;
    assert_eq!(listing.lines().count(), 1 + 16);
    let era = listing
        .lines()
        .find(|line| line.starts_with("era "))
        .unwrap();
    assert_eq!(
        era.split_whitespace().take(5).collect::<Vec<_>>(),
        ["era", "1000", "4", "9", "out"]
    );
}

#[test]
fn a_damaged_parquet_file_never_shows_a_panic() {
    let sandbox = Sandbox::new();
    let sound = include_bytes!("../fixtures/tables/plain.parquet");
    // The first column's pages, whose headers hold lengths and counts.
    for position in 4..90 {
        let mut bytes = sound.to_vec();
        bytes[position] ^= 0x7e;
        sandbox.write("damaged.parquet", bytes);
        let arguments = format!("init damaged.parquet --target grade --out {position}.yaml");
        let output = Output::from(sandbox.command(&arguments).output().unwrap());
        assert!(
            matches!(output.status, Some(0 | 2)) && !output.stderr.contains("panicked"),
            "{output:?}"
        );
    }
}

#[test]
fn a_larger_table_gets_fewer_splits_but_all_its_rows() {
    let protocol = |rows: usize| {
        let sandbox = Sandbox::new();
        let row = |i: usize| {
            let cells = (2..32).map(|j| (i * j % 1009).to_string());
            format!("{},{}", Vec::from_iter(cells).join(","), i % 9)
        };
        let header = Vec::from_iter((2..32).map(|j| format!("x{j}"))).join(",") + ",grade";
        sandbox.write("d.csv", csv_of(&header, rows, row));
        sandbox.succeeds("init d.csv --target grade");
        sandbox.succeeds("check d.yaml");
        sandbox.read("d.yaml")
    };
    assert_mentions(&protocol(200), &["repeats: 20", "# train_size"]);
    assert_mentions(&protocol(50_000), &["Few splits", "# train_size"]);
}
