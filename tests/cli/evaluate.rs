//! A saved model on new rows: `evaluate`, drift, ranges for each rank, and as a method of a spec.

use std::ops::Range;

use rankbench_models::math::Random;

use crate::support::{Row, Sandbox, assert_mentions, number, rows};

const DATA: &str = "target: y, levels: [a, b, c, d]";

struct Applicant {
    months: f64,
    debt: String,
    branch: String,
    region: &'static str,
    rank: usize,
}

/// Four noisy ranks, of which the last is rare. Each row depends only on its number.
fn table(numbers: Range<u64>, change: impl Fn(u64, &mut Applicant)) -> String {
    let line = |number: u64| {
        let mut random = Random::new(Random::new(number).next_u64());
        let (age, debt, branch) = (random.normal(), random.normal(), random.below(30));
        let region = random.below(3);
        let risk = age + debt + (branch % 2) as f64 + region as f64 / 2.0 + random.normal();
        let mut one = Applicant {
            months: (400.0 + 90.0 * age).round(),
            debt: format!("{debt:.3}"),
            branch: format!("b{branch}"),
            region: ["east", "north", "west"][region],
            rank: [0.0, 1.8, 3.8].iter().filter(|&&cut| risk > cut).count(),
        };
        change(number, &mut one);
        let label = ["a", "b", "c", "d"][one.rank];
        format!(
            "{},{},{},{},{label}\n",
            one.months, one.debt, one.branch, one.region
        )
    };
    "months,debt,branch,region,y\n".to_owned() + &numbers.map(line).collect::<String>()
}

/// `m.json`, fitted to `old.csv`, and `new.csv` with further rows like those.
fn fitted() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("old.csv", table(0..800, |_, _| {}));
    sandbox.write("new.csv", table(1000..1300, |_, _| {}));
    fit(&sandbox, "{learner: pom, gamma: 0.1}");
    sandbox
}

fn fit(sandbox: &Sandbox, method: &str) {
    let spec = format!("{{datasets: [{{path: old.csv, {DATA}}}], methods: [{method}]}}");
    sandbox.write("fit.yaml", spec);
    sandbox.succeeds("fit fit.yaml --out m.json");
}

fn rank(row: &Row, column: &str) -> f64 {
    f64::from(row[column].as_bytes()[0] - b'a')
}

fn mean(rows: &[Row], of: impl Fn(&Row) -> f64) -> f64 {
    rows.iter().map(of).sum::<f64>() / rows.len() as f64
}

fn error(row: &Row) -> f64 {
    (rank(row, "y") - rank(row, "prediction")).abs()
}

fn is_covered(row: &Row) -> f64 {
    f64::from(row["low"] <= row["y"] && row["y"] <= row["high"])
}

fn find(sandbox: &Sandbox, file: &str, metric: &str) -> Row {
    let mut all = sandbox.table(file).into_iter();
    all.find(|row| row["metric"] == metric).unwrap()
}

#[test]
fn evaluate_agrees_with_predict_and_is_quiet_on_rows_like_the_training_rows() {
    let sandbox = fitted();
    let predicted = sandbox.succeeds("predict m.json new.csv --coverage 0.9");
    assert_eq!(predicted.stderr, "");
    let predicted = rows(&predicted.stdout);
    let printed = sandbox
        .succeeds("evaluate m.json new.csv --out out --by region")
        .stdout;
    assert_mentions(
        &printed,
        &["as well as in training", "No column has clearly moved"],
    );
    let mae = find(&sandbox, "out/metrics.csv", "mae");
    let [value, low, high, expected] =
        ["value", "low", "high", "expected"].map(|key| number(&mae, key));
    assert!((value - mean(&predicted, error)).abs() < 1e-12);
    // Student's interval of a mean.
    let variance = mean(&predicted, |row| (error(row) - value).powi(2)) / 299.0;
    assert!(((high - low) / 2.0 / variance.sqrt() - 1.968).abs() < 1e-3);
    assert!((expected - value).abs() < 0.1);
    let coverage = find(&sandbox, "out/metrics.csv", "coverage@0.9");
    assert!((number(&coverage, "value") - mean(&predicted, is_covered)).abs() < 1e-12);
    assert_mentions(
        &sandbox.read("out/evaluation.html"),
        &[
            "800 rows of the data set old",
            "Coverage by rank",
            "y &gt; a",
            "region = north",
            "Stability index",
        ],
    );
    assert!(
        sandbox
            .read("out/drift.csv")
            .starts_with("column,psi,unseen,missing,outside\n")
    );
}

#[test]
fn a_column_that_has_moved_is_named_first_by_evaluate_and_in_one_line_by_predict() {
    type Change = fn(u64, &mut Applicant);
    let sandbox = fitted();
    let changes: [(&str, &str, f64, Change); 4] = [
        ("months", "outside", 1.0, |_, one| one.months /= 12.0),
        ("debt", "missing", 1.0, |_, one| one.debt.clear()),
        ("branch", "unseen", 0.5, |row, one| {
            if row % 2 == 0 {
                one.branch.insert_str(0, "new-");
            }
        }),
        ("region", "unseen", 0.25, |row, one| {
            if row % 4 == 0 {
                one.region = "south";
            }
        }),
    ];
    for (column, kind, share, change) in changes {
        sandbox.write("moved.csv", table(1000..1300, change));
        let printed = sandbox
            .succeeds("evaluate m.json moved.csv --out out")
            .stdout;
        assert_mentions(&printed, &[&format!("The column {column} has moved")]);
        assert!(share < 1.0 || printed.contains("does worse than in training"));
        let first = &sandbox.table("out/drift.csv")[0];
        let shares = ["unseen", "missing", "outside"].map(|key| number(first, key));
        assert_eq!((&*first["column"], number(first, kind)), (column, share));
        assert_eq!(shares.iter().sum::<f64>(), share);
        let warned = sandbox.succeeds("predict m.json moved.csv").stderr;
        let lines = Vec::from_iter(warned.lines().filter(|line| line.contains("has moved")));
        assert!(
            matches!(lines[..], [line] if line.contains(column)),
            "{warned}"
        );
    }
}

#[test]
fn the_stability_index_is_that_of_its_definition() {
    let sandbox = fitted();
    sandbox.succeeds("evaluate m.json new.csv --out out");
    let share = |file: &str, region: &str| {
        let all = sandbox.table(file);
        (all.iter().filter(|row| row["region"] == region).count() as f64 + 0.5)
            / (all.len() as f64 + 1.5)
    };
    let terms = ["east", "north", "west"].map(|region| {
        let (p, q) = (share("old.csv", region), share("new.csv", region));
        (q - p) * (q / p).ln()
    });
    let drift = sandbox.table("out/drift.csv");
    let found = drift.iter().find(|row| row["column"] == "region").unwrap();
    assert!((number(found, "psi") - terms.iter().sum::<f64>()).abs() < 1e-12);
}

#[test]
fn the_bins_hold_no_rare_value() {
    let sandbox = Sandbox::new();
    let change = |row, one: &mut Applicant| {
        if row < 2 {
            (one.months, one.region) = (987.0 + row as f64, "atlantis");
        }
    };
    sandbox.write("old.csv", table(0..40, change));
    fit(&sandbox, "{learner: ridge, gamma: 1}");
    let text = sandbox.read("m.json");
    let file: serde_json::Value = serde_json::from_str(&text).unwrap();
    let high = &file["content"]["about"]["training"]["columns"][0]["bins"]["numbers"]["high"];
    assert!(
        high.as_f64()
            .is_some_and(|high| high < 700.0 && high % 10.0 == 0.0),
        "{high}"
    );
    assert!(!text.contains("atlantis"));
    // A learner without probabilities has its figures from training too.
    sandbox.succeeds("evaluate m.json old.csv --out out");
    assert!(number(&find(&sandbox, "out/metrics.csv", "mae"), "expected") > 0.0);
}

#[test]
fn evaluate_measures_drift_without_a_target_and_refuses_bad_input() {
    let sandbox = fitted();
    let new = sandbox.read("new.csv");
    sandbox.succeeds("evaluate m.json new.csv --out out");
    sandbox.write("t.csv", new.replacen(",y\n", ",z\n", 1));
    assert_mentions(
        &sandbox.succeeds("evaluate m.json t.csv --out out").stdout,
        &["not scored"],
    );
    assert!(!sandbox.path("out/metrics.csv").exists() && sandbox.path("out/drift.csv").exists());
    sandbox.refuses(
        "evaluate m.json t.csv --out out --by region",
        &["no subgroup can be scored"],
    );
    sandbox.refuses(
        "evaluate m.json new.csv --out out --by regoin",
        &["for `by`", "'region'"],
    );
    for (content, parts) in [
        (
            new.replacen("debt", "loan", 1),
            ["t.csv", "no column 'debt'"],
        ),
        (
            new.replace(",d\n", ",e\n"),
            ["column 'y'", "has not seen 'e'"],
        ),
        (table(0..5, |_, _| {}), ["5 rows, too few", "at least 20"]),
    ] {
        sandbox.write("t.csv", content);
        sandbox.refuses("evaluate m.json t.csv --out out", &parts);
    }
    sandbox.write("mine/metrics.csv", "mine");
    sandbox.exits(2, "evaluate m.json new.csv --out mine");
    assert_eq!(sandbox.read("mine/metrics.csv"), "mine");
}

#[test]
fn an_older_model_is_evaluated_without_what_it_lacks() {
    let sandbox = Sandbox::new();
    let fixtures = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/crates/models/tests/fixtures/models"
    );
    for name in [
        "1/pom.json",
        "2/boost.json",
        "pupils.csv",
        "3/boost.json",
        "3/new-orders.csv",
    ] {
        sandbox.write(name, std::fs::read(format!("{fixtures}/{name}")).unwrap());
    }
    for model in ["1/pom.json", "2/boost.json"] {
        let printed = sandbox
            .succeeds(&format!("evaluate {model} pupils.csv --out out"))
            .stdout;
        assert_mentions(&printed, &["too old"]);
        let mze = find(&sandbox, "out/metrics.csv", "mze");
        let predicted = rows(
            &sandbox
                .succeeds(&format!("predict {model} pupils.csv"))
                .stdout,
        );
        let wrong = mean(&predicted, |row| {
            f64::from(row["grade"] != row["prediction"])
        });
        assert!((number(&mze, "value") - wrong).abs() < 1e-12 && mze["expected"].is_empty());
        assert!(
            sandbox
                .table("out/drift.csv")
                .iter()
                .all(|row| row["psi"].is_empty())
        );
    }
    sandbox.refuses(
        "predict 3/boost.json 3/new-orders.csv --coverage 0.8 --each-rank",
        &["too old"],
    );
    // It still knows which labels it has never seen.
    let pupils = sandbox.read("pupils.csv");
    sandbox.write(
        "moved.csv",
        pupils.replace("arts", "law").replace("science", "music"),
    );
    let warned = sandbox.succeeds("predict 2/boost.json moved.csv").stderr;
    assert_mentions(&warned, &["'track'", "has moved"]);
}

#[test]
fn each_rank_covers_the_rare_rank_that_plain_ranges_miss() {
    let sandbox = fitted();
    sandbox.write("new.csv", table(1000..5000, |_, _| {}));
    let [plain, each] = ["", "--each-rank"].map(|flag| {
        let all = rows(
            &sandbox
                .succeeds(&format!("predict m.json new.csv --coverage 0.9 {flag}"))
                .stdout,
        );
        ["a", "b", "c", "d"].map(|label| {
            let own = Vec::from_iter(all.iter().filter(|row| row["y"] == label).cloned());
            mean(&own, is_covered)
        })
    });
    assert!(plain[3] < 0.8, "{plain:?}");
    assert!(
        each.iter().all(|share| (0.87..0.995).contains(share)),
        "{each:?}"
    );
    sandbox.refuses("predict m.json new.csv --each-rank", &["--coverage"]);
}

fn write_spec(sandbox: &Sandbox, dataset: &str, method: &str) {
    let rest = "metrics: [mae, coverage@0.9]";
    sandbox.write(
        "s.yaml",
        format!("{{datasets: [{{{dataset}}}], methods: [{method}], {rest}}}"),
    );
}

#[test]
fn a_saved_model_in_a_spec_reads_by_its_own_schema_and_is_cached_by_its_content() {
    let sandbox = fitted();
    // The data set drops one of the model's columns, reads another otherwise, and leaves out rows.
    let dataset = format!("path: gaps.csv, test: new.csv, {DATA}, drop: [debt], text: [branch]");
    sandbox.write(
        "gaps.csv",
        sandbox.read("old.csv").replace(",b\n", ",\n") + ",,,,\n\n",
    );
    write_spec(&sandbox, &dataset, "{name: deployed, model: m.json}");
    let run = |to_fit: &str| {
        let output = sandbox.succeeds("run s.yaml --out out");
        assert_mentions(&output.stderr, &[to_fit]);
        sandbox.succeeds("evaluate m.json new.csv --out card");
        for metric in ["mae", "coverage@0.9"] {
            let ours = number(&find(&sandbox, "out/scores.csv", metric), "value");
            assert!(
                (ours - number(&find(&sandbox, "card/metrics.csv", metric), "value")).abs() < 1e-12
            );
        }
    };
    run("1 to fit");
    assert_mentions(
        &sandbox.read("out/report.html"),
        &["only if it never saw these test rows"],
    );
    run("0 to fit");
    sandbox.write("new.csv", table(1000..1300, |_, one| one.debt.clear()));
    run("1 to fit");
    fit(&sandbox, "{learner: pom, gamma: 100}");
    run("1 to fit");
    sandbox.refuses("fit s.yaml --out other.json", &["never fitted again"]);
    sandbox.refuses("fit s.yaml --out m.json", &["m.json"]);
}

#[test]
fn a_saved_model_that_does_not_suit_the_spec_is_refused() {
    let sandbox = fitted();
    let (usual, saved) = (&*format!("path: new.csv, {DATA}"), "{model: m.json}");
    sandbox.write(
        "short.csv",
        sandbox.read("new.csv").replacen("debt", "loan", 1),
    );
    for (dataset, method, part) in [
        (
            "path: new.csv, target: debt, bins: 3",
            saved,
            "it predicts 'y', and not 'debt'",
        ),
        (
            "path: new.csv, target: y, levels: [d, c, b, a]",
            saved,
            "levels: [a, b, c, d]",
        ),
        (
            &format!("path: short.csv, {DATA}"),
            saved,
            "no column 'debt' for the model",
        ),
        (usual, "{model: absent.json}", "cannot read the model"),
        (usual, "{learner: model}", "no model file is named"),
        (
            usual,
            "{learner: stack, members: [{model: m.json}, {learner: pom}]}",
            "cannot be tuned or stacked",
        ),
    ] {
        write_spec(&sandbox, dataset, method);
        sandbox.refuses("check s.yaml", &[part]);
    }
}
