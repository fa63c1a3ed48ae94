use std::collections::BTreeMap;

use crate::support::{Sandbox, assert_mentions, csv_of};

/// SciPy's tests of these are in `a_wide_table_gets_scipys_tests`.
const WIDE: &str = "\
dataset,A,B,C
d1,0.1,0.2,0.3
d2,0.2,0.2,0.5
d3,0.3,0.1,0.4
d4,0.1,0.4,0.3
d5,0.2,0.3,0.6
";

fn compare(table: impl AsRef<[u8]>, options: &str) -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    sandbox.write("table.csv", table);
    let output = sandbox.succeeds(&format!("compare table.csv --out out {options}"));
    (sandbox, output.stdout + &output.stderr)
}

fn row(sandbox: &Sandbox, file: &str, cells: &[(&str, &str)]) -> BTreeMap<String, String> {
    let mut rows = sandbox.table(&format!("out/{file}")).into_iter();
    rows.find(|row| cells.iter().all(|(column, value)| row[*column] == *value))
        .unwrap_or_else(|| panic!("{file} has no row with {cells:?}"))
}

#[track_caller]
fn assert_figures(row: &BTreeMap<String, String>, figures: &[(&str, f64)]) {
    for (column, expected) in figures {
        let found: f64 = row[*column].parse().unwrap();
        assert!(
            (found - expected).abs() < 1e-8,
            "{column} is not {expected} in {row:?}"
        );
    }
}

#[test]
fn a_wide_table_gets_scipys_tests() {
    let (sandbox, output) = compare(WIDE, "--metric error --lower-is-better");
    let test = |name, a, b| row(&sandbox, "tests.csv", &[("test", name), ("a", a), ("b", b)]);
    assert_figures(
        &test("friedman", "", ""),
        &[("statistic", 6.0), ("p", 0.04978706837)],
    );
    assert_figures(
        &test("iman-davenport", "", ""),
        &[("statistic", 6.0), ("p", 0.0256)],
    );
    assert_figures(&test("nemenyi", "A", "C"), &[("p", 0.04655977849)]);
    assert_figures(
        &test("wilcoxon", "A", "C"),
        &[("statistic", 0.0), ("p", 0.0625), ("p_adjusted", 0.1875)],
    );
    assert_figures(
        &row(&sandbox, "ranks.csv", &[("method", "A")]),
        &[("mean_rank", 1.3)],
    );
    let effect = row(&sandbox, "effects.csv", &[("a", "A"), ("b", "B")]);
    assert_figures(
        &effect,
        &[
            ("wins", 3.0),
            ("ties", 1.0),
            ("losses", 1.0),
            ("effect_size", 0.4),
        ],
    );
    assert_mentions(&output, &["Too few data sets (5)", "it needs 6"]);
}

#[test]
fn the_direction_comes_from_the_flag_or_a_known_name() {
    for (options, rank) in [
        ("mae", 1.3),
        ("mae --higher-is-better", 2.7),
        ("accuracy", 2.7),
        ("mine --higher-is-better", 2.7),
        ("mine --lower-is-better", 1.3),
    ] {
        let (sandbox, _) = compare(WIDE, &format!("--metric {options}"));
        assert_figures(
            &row(&sandbox, "ranks.csv", &[("method", "A")]),
            &[("mean_rank", rank)],
        );
    }
}

#[test]
fn tables_as_people_save_them_give_the_same_tests() {
    let cells: Vec<Vec<&str>> = WIDE.lines().map(|line| line.split(',').collect()).collect();
    let long = cells[1..].iter().flat_map(|row| {
        (1..4)
            .map(|m| format!("{},{},{}\n", cells[0][m], row[0], row[m]))
            .collect::<Vec<_>>()
    });
    let numbered = WIDE.lines().enumerate().map(|(i, line)| {
        if i == 0 {
            format!(",{line}\n")
        } else {
            format!("{i},{line}\n")
        }
    });
    let excel = format!("\u{feff}{}", WIDE.replace(',', "\t").replace('\n', "\r\n"));
    let tables: [Vec<u8>; 6] = [
        format!("Method,Dataset,MAE\n{}", long.collect::<String>()).into(),
        format!("Table 3\n\n{}", WIDE.replace(',', ";").replace('.', ",")).into(),
        excel.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        WIDE.replace("dataset", "").into(),
        numbered.collect::<String>().into(),
        format!("{WIDE}Mean,0.18,0.24,0.42\n").into(),
    ];
    let expected = compare(WIDE, "--metric mae").0.read("out/tests.csv");
    for table in tables {
        let found = compare(&table, "--metric mae").0.read("out/tests.csv");
        assert_eq!(found, expected, "{}", String::from_utf8_lossy(&table));
    }
}

#[test]
fn splits_are_paired_by_name_and_tested_with_the_correction() {
    let a = [0.81, 0.79, 0.84, 0.8, 0.83, 0.78, 0.82, 0.85, 0.8, 0.81];
    let b = [0.79, 0.8, 0.81, 0.78, 0.8, 0.78, 0.79, 0.82, 0.8, 0.78];
    let mut table = "dataset,method,split,metric,value\n".to_owned();
    for i in 0..10 {
        table += &format!(
            "d,a,{i},auc,{}\nd,b,{},auc,{}\nd,a,{i},mae,1\n",
            a[i],
            9 - i,
            b[9 - i]
        );
    }
    let (sandbox, _) = compare(&table, "--metric auc --test-fraction 0.1");
    assert_figures(
        &row(&sandbox, "tests.csv", &[("test", "corrected-t")]),
        &[("statistic", 2.52878169127), ("p", 0.03229987399)],
    );
    assert_figures(
        &row(&sandbox, "bayes.csv", &[("dataset", "d")]),
        &[("a_better", 0.85493161357), ("b_better", 0.00171944132)],
    );

    let (sandbox, output) = compare(&table, "--metric auc");
    assert!(sandbox.table("out/tests.csv").is_empty());
    assert_mentions(&output, &["--test-fraction"]);
}

#[test]
fn sweep_variants_count_as_one_data_set() {
    let rows = ["a", "b"].map(|family| {
        (2..8)
            .map(|bins| format!("{family}[bins={bins}],0.{bins},0.9\n"))
            .collect::<String>()
    });
    let (sandbox, output) = compare(format!("dataset,A,B\n{}", rows.concat()), "--metric mae");
    assert_figures(
        &row(&sandbox, "tests.csv", &[("test", "wilcoxon")]),
        &[("p", 0.5)],
    );
    assert_mentions(&output, &["Too few data sets (2)", "count as one data set"]);
    assert!(sandbox.path("out/plots/sweep-bins-mae.png").exists());
}

#[test]
fn a_missing_score_leaves_its_data_set_out_and_says_so() {
    let (sandbox, output) = compare(format!("{WIDE}d6,0.9,NA,0.1\n"), "--metric mae");
    assert_figures(
        &row(&sandbox, "tests.csv", &[("test", "friedman")]),
        &[("statistic", 6.0)],
    );
    assert_mentions(&output, &["warning: mae: d6 is left out", "B has no score"]);
}

#[test]
fn the_smallest_and_flattest_tables_give_finite_output() {
    let equal = "dataset,split,A,B\nx,0,1,1\nx,1,1,1\ny,0,0,0\ny,1,0,0\n";
    let constant = "dataset,split,A,B\nx,0,0.1,0.3\nx,1,0.3,0.5\ny,0,0.5,0.7\ny,1,0.7,0.9\n";
    for table in [
        "dataset,A\nx,1\n",
        "dataset,A\nx,1\ny,2\n",
        "dataset,A,B\nx,1,2\n",
        "dataset,A,B\nx,1,\ny,,2\n",
        equal,
        constant,
    ] {
        let (sandbox, output) = compare(table, "--metric mae --test-fraction 0.5");
        let texts = sandbox
            .files("out")
            .into_values()
            .filter_map(|bytes| String::from_utf8(bytes).ok());
        for text in texts.chain([output]) {
            assert!(
                !text
                    .split(|c: char| !c.is_alphabetic())
                    .any(|word| ["NaN", "inf"].contains(&word)),
                "{text}"
            );
        }
        for row in sandbox.table("out/bayes.csv") {
            let sum: f64 = ["a_better", "equivalent", "b_better"]
                .iter()
                .map(|side| row[*side].parse::<f64>().unwrap())
                .sum();
            assert!((sum - 1.0).abs() < 1e-12, "{row:?}");
        }
    }
}

#[test]
fn a_faulty_table_is_refused_with_its_place() {
    let sandbox = Sandbox::new();
    for (table, parts) in [
        (
            "dataset,A,B\nx,1,1.2.3\n",
            &["line 2", "column 'B'", "not a number"][..],
        ),
        ("dataset,A,B\nx,1,inf\n", &["line 2", "infinite"]),
        (
            "dataset,A,B\nx,1,2\nx,3,4\n",
            &["line 3", "repeats", "line 2"],
        ),
        ("dataset,A,B\nx,1,2\n,3,4\n", &["line 3", "empty"]),
        ("A,B,C\n0.1,0.2,0.3\n", &["line 2", "looks like a score"]),
        ("method,d1,d2\nA,1,2\n", &["none named 'dataset'"]),
        (
            "dataset,method,metric,value\nx,A,mze,1\n",
            &["no score of 'mae'", "'mze'"],
        ),
        ("dataset,A,B\n", &["no score"]),
        ("dataset,0,1,2\nx,1,2,3\n", &["--columns splits"]),
        ("dataset,fold1,fold2\nx,1,2\n", &["--columns splits"]),
        ("dataset,A,A_std\nx,1,2\n", &["'A_std'", "a spread"]),
        ("task,model,mae\nx,A,1\n", &["'model'", "--method"]),
        (
            "dataset,fold,seed,A\nx,0,1,1\nx,0,2,1\n",
            &["repeats", "--split"],
        ),
    ] {
        sandbox.write("table.csv", table);
        sandbox.refuses("compare table.csv --metric mae --out out", parts);
    }
    sandbox.refuses(
        "compare table.csv --metric mae --out out --test-fraction 30",
        &["between 0 and 1"],
    );
    assert!(!sandbox.path("out").exists());
}

#[test]
fn a_table_from_a_paper_is_read_without_its_spreads_and_its_summary() {
    let printed = "\
dataset,A,B,C
d1,0.1 ± 0.02,0.2 (0.01),0.3±0.1
d2,0.2 ± 0.02,0.2 (0.01),0.5±0.1
d3,0.3 ± 0.02,0.1 (0.01),0.4±0.1
d4,0.1 ± 0.02,0.4 (0.01),0.3±0.1
d5,0.2 ± 0.02,0.3 (0.01),0.6±0.1
Avg. rank,1.3,1.9,2.8
";
    let tests = |table| compare(table, "--metric error").0.read("out/tests.csv");
    assert_eq!(tests(printed), tests(WIDE));
}

#[test]
fn several_tables_give_every_metric_and_claims_and_tests_against_one_method() {
    let sandbox = Sandbox::new();
    for (method, error) in [("ours", 0.1), ("theirs", 0.2), ("plain", 0.4)] {
        let row = |d: usize| format!("d{d},{method},{},{}", error * (d + 1) as f64, 0.9 - error);
        sandbox.write(
            &format!("{method}.csv"),
            csv_of("task,model,mae,accuracy", 8, row),
        );
    }
    sandbox.write(
        "c.yaml",
        "[{claim: Ours wins., beats: [ours, theirs], metric: accuracy}]",
    );
    sandbox.succeeds(
        "compare ours.csv theirs.csv plain.csv --dataset task --method model \
         --value mae --value accuracy --claims c.yaml --reference ours --out out",
    );
    let claim = &sandbox.table("out/claims.csv")[0];
    assert_eq!(claim["verdict"], "supported");
    // Eight wins of eight, on both sides.
    assert_figures(claim, &[("p", 2.0 / 256.0), ("estimate", 0.1)]);
    for metric in ["mae", "accuracy"] {
        let first = row(
            &sandbox,
            "ranks.csv",
            &[("metric", metric), ("method", "ours")],
        );
        assert_figures(&first, &[("mean_rank", 1.0)]);
        let test = row(
            &sandbox,
            "tests.csv",
            &[("metric", metric), ("test", "wilcoxon")],
        );
        assert_figures(&test, &[("p_adjusted", 2.0 * 2.0 / 256.0)]);
    }
}

#[test]
fn the_flag_says_what_the_columns_stand_for() {
    for (table, columns, dataset, method) in [
        ("dataset,0,1\nx,1,3\n", "splits", "x", "table"),
        ("dataset,0,1\nx,2,3\n", "methods", "x", "0"),
        ("name,x,y\nA,2,3\n", "datasets", "x", "A"),
        ("dataset,mae,mze\nx,2,3\n", "metrics", "x", "table"),
    ] {
        let (sandbox, _) = compare(table, &format!("--metric mae --columns {columns}"));
        let keys = [("dataset", dataset), ("method", method)];
        assert_figures(&row(&sandbox, "summary.csv", &keys), &[("mean", 2.0)]);
    }
}

#[test]
fn a_difference_of_rounding_supports_no_claim() {
    let row = |i: usize| format!("d,{i},0.30000000000000004,0.3");
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", csv_of("dataset,split,A,B", 10, row));
    sandbox.write("c.yaml", "[{claim: A wins., beats: [A, B]}]");
    sandbox.succeeds("compare t.csv --metric auc --test-fraction 0.3 --claims c.yaml --out out");
    let claim = &sandbox.table("out/claims.csv")[0];
    assert_eq!((&*claim["verdict"], &*claim["p"]), ("inconclusive", "1"));
}

#[test]
fn a_metric_of_unknown_direction_stops_and_the_flag_turns_no_other() {
    let sandbox = Sandbox::new();
    let row = |i: usize| {
        format!(
            "d{},{},{},{}",
            i / 2,
            ["good", "bad"][i % 2],
            1 + i % 2,
            9 - i % 2
        )
    };
    sandbox.write("t.csv", csv_of("dataset,method,FID,accuracy", 6, row));
    sandbox.refuses(
        "compare t.csv --out out",
        &["'FID'", "--lower-is-better or --higher-is-better"],
    );
    sandbox.succeeds("compare t.csv --lower-is-better --out out");
    // The folder remembers.
    sandbox.succeeds("compare out --out again");
    for folder in ["out", "again"] {
        let ranks = sandbox.table(&format!("{folder}/ranks.csv"));
        assert_eq!(ranks.len(), 4);
        assert!(
            ranks
                .iter()
                .all(|row| (row["mean_rank"] == "1") == (row["method"] == "good"))
        );
    }
}

#[test]
fn folders_with_other_data_under_one_name_are_compared_only_when_asked() {
    let sandbox = Sandbox::new();
    for (out, data, learner) in [
        ("a", "esl", "pom"),
        ("b", "lev", "ridge"),
        ("c", "esl", "ridge"),
    ] {
        let methods = format!("methods: [{{name: {learner}, learner: {learner}, gamma: 1}}]");
        let rest = "protocol: {split: {folds: 2}}\nmetrics: [mae]";
        sandbox.write(
            "s.yaml",
            format!("datasets: [{{bundled: {data}, name: t}}]\n{methods}\n{rest}"),
        );
        sandbox.succeeds(&format!("run s.yaml --out {out}"));
    }
    for tables in ["a b", "a/scores.csv b/scores.csv"] {
        let parts = ["'t' (1000 rows", "(488 rows", "--allow-other-data"];
        sandbox.refuses(&format!("compare {tables} --out out"), &parts);
    }
    sandbox.succeeds("compare a b --allow-other-data --out out");
    assert!(
        !sandbox
            .succeeds("compare a c --out out")
            .stderr
            .contains("warning")
    );
}

#[test]
fn the_answer_the_claim_and_the_pairs_give_one_verdict_by_one_test() {
    // A beats B on eight of ten and loses the two closest, among five more that Holm would count.
    let row = |d: usize| {
        let gain = (d + 1) as f64 * if d < 2 { -0.01 } else { 0.01 };
        let rest = (1..=5).map(|m| (2.0 + 0.1 * ((m * (d + 1)) % 7) as f64).to_string());
        format!("d{d},1,{},{}", 1.0 + gain, Vec::from_iter(rest).join(","))
    };
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", csv_of("dataset,A,B,C,D,E,F,G", 10, row));
    sandbox.write("c.yaml", "[{claim: A wins., beats: [A, B]}]");
    let output = sandbox.succeeds("compare t.csv --metric mae --claims c.yaml --out out");
    // Of the 1,024 signings, five have a rank sum of 3 or less: p = 10 / 1,024.
    assert_mentions(
        &output.stdout,
        &[
            "Use A: it is clearly ahead.",
            "0.010 by the Wilcoxon",
            "supported",
        ],
    );
    for (table, start) in [("ranking", "| B |"), ("pairs", "| A | B |")] {
        let text = sandbox.read(&format!("out/tables/{table}-mae.md"));
        assert_mentions(
            text.lines().rfind(|line| line.starts_with(start)).unwrap(),
            &["| 0.010 |"],
        );
    }
    let page = sandbox.read("out/report.html");
    assert!(
        page.contains("id=\"mean-ranks-mae\"")
            && !page.contains("Holm")
            && !page.contains("Nemenyi")
    );
}
