//! Searches under one budget, several seeds, and the times that they take.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::{Row, Sandbox, assert_mentions, cache_entries, csv_of, number, results};

pub const SPEC: &str = "\
datasets: [{path: d.csv, target: y}]
protocol: {split: {folds: 2}, tune: {folds: 2, trials: 4}, seeds: 2}
metrics: [mae]
methods:
  - {name: trees, learner: boost, bags: 1, rounds: 3, tune: {depth: {int: [1, 3]}, learning_rate: {log: [0.1, 1]}}}
  - {name: ridge, learner: ridge, tune: {gamma: {log: [0.01, 100]}}}
";

pub fn table() -> String {
    let row = |i: usize| {
        format!(
            "{},{},{}",
            i * 7 % 31,
            i * 5 % 17,
            (i * 7 % 31 + i * i % 13) / 15
        )
    };
    csv_of("a,b,y", 90, row)
}

fn sandbox(spec: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", table());
    sandbox.write("s.yaml", spec);
    sandbox
}

fn having<'a>(rows: &'a [Row], cells: &[(&str, &str)]) -> Vec<&'a Row> {
    let has = |row: &&Row| cells.iter().all(|&(column, text)| row[column] == text);
    rows.iter().filter(has).collect()
}

#[test]
fn a_search_is_the_same_on_any_threads_and_after_a_resume_and_more_trials_keep_the_first() {
    let sandbox = sandbox(SPEC);
    sandbox.succeeds("run s.yaml --jobs 1 --out one --predictions");
    std::fs::remove_file(&cache_entries(&sandbox)[0]).unwrap();
    let resumed = sandbox.succeeds("run s.yaml --jobs 3 --out two --predictions");
    assert_mentions(&resumed.stderr, &["3 cached, 1 to fit"]);
    assert!(results(&sandbox, "one") == results(&sandbox, "two"));
    assert_mentions(
        &sandbox.read("one/report.html"),
        &["every method had 4 candidates", "log [0.1, 1]"],
    );
    assert!(sandbox.path("one/plots/trials.svg").exists());

    let trials = sandbox.table("one/trials.csv");
    assert_eq!(trials.len(), 2 * 4 * (2 + 1));
    for fit in having(&sandbox.table("one/fits.csv"), &[("method", "ridge")]) {
        let own = having(&trials, &[("method", "ridge"), ("split", &fit["split"])]);
        let least = own
            .iter()
            .map(|row| number(row, "score"))
            .fold(f64::MAX, f64::min);
        let chosen = own.iter().find(|row| row["value"] == fit["gamma"]).unwrap();
        assert_eq!(number(chosen, "score"), least);
        let decades = own
            .iter()
            .map(|row| number(row, "value").log10().floor() as i32);
        assert_eq!(BTreeSet::from_iter(decades), BTreeSet::from([-2, -1, 0, 1]));
    }

    sandbox.write("s.yaml", SPEC.replace("trials: 4", "trials: 5"));
    sandbox.succeeds("run s.yaml --out more");
    let mut more = sandbox.table("more/trials.csv");
    more.retain(|row| row["trial"] != "4");
    for (old, new) in trials.iter().zip(&more) {
        assert_eq!(
            (&old["setting"], &old["value"]),
            (&new["setting"], &new["value"])
        );
    }
    assert_eq!(more.len(), trials.len());
}

#[test]
fn a_score_is_the_mean_over_the_seeds_and_the_first_seed_is_that_of_a_plain_run() {
    let sandbox = sandbox(
        &SPEC
            .replace("seeds: 2", "seeds: 3")
            .replace("[mae]", "[c-index]"),
    );
    sandbox.succeeds("run s.yaml --out three");
    sandbox.write(
        "s.yaml",
        SPEC.replace(", seeds: 2", "").replace("[mae]", "[c-index]"),
    );
    sandbox.succeeds("run s.yaml --out one");
    assert!(!sandbox.path("one/seeds.csv").exists());
    let (seeds, plain) = (
        sandbox.table("three/seeds.csv"),
        sandbox.table("one/scores.csv"),
    );
    for (mean, plain) in sandbox.table("three/scores.csv").iter().zip(&plain) {
        let own = having(
            &seeds,
            &[("method", &mean["method"]), ("split", &mean["split"])],
        );
        let values = BTreeSet::from_iter(own.iter().map(|row| &row["value"]));
        assert_eq!(values.len(), if mean["method"] == "trees" { 3 } else { 1 });
        assert_eq!(own[0]["value"], plain["value"]);
        let sum: f64 = own.iter().map(|row| number(row, "value")).sum();
        assert!((sum / own.len() as f64 - number(mean, "value")).abs() < 1e-12);
    }
    assert_eq!(
        having(&sandbox.table("three/fits.csv"), &[("seed", "2")]).len(),
        2
    );
    assert_mentions(
        &sandbox.read("three/tables/seeds-c-index.md"),
        &["trees", "%"],
    );
    sandbox.succeeds("diff three three");
    sandbox.exits(1, "diff one three");

    for row in sandbox.table("three/timings.csv") {
        assert!(number(&row, "tune_seconds") > 0.0 && number(&row, "fit_seconds") > 0.0);
    }
    assert_mentions(&sandbox.read("three/timings.tex"), &["Tuning", "trees"]);
    assert!(!sandbox.read("three/manifest.json").contains("timings"));
}

#[test]
fn a_stated_budget_samples_a_grid_and_a_range_has_twenty_trials_without_one() {
    let candidates = |protocol: &str, tune: &str| {
        let method = format!("{{learner: boost, tune: {tune}}}");
        let spec = format!(
            "datasets: [{{path: d.csv, target: y}}]\nprotocol: {{{protocol}}}\nmethods: [{method}]"
        );
        let said = sandbox(&spec).succeeds("check s.yaml").stdout;
        let count = said
            .split("tuning: up to ")
            .nth(1)
            .unwrap()
            .split(' ')
            .next();
        count.unwrap().parse::<usize>().unwrap()
    };
    let grid = "{depth: [1, 2, 3, 4, 5], rounds: [1, 2, 3, 4, 5]}";
    assert_eq!(candidates("", grid), 25);
    assert_eq!(candidates("tune: {trials: 24}", grid), 24);
    assert_eq!(candidates("", "{row_share: {uniform: [0.5, 1]}}"), 20);
    assert_eq!(candidates("", "{depth: {int: [3, 5]}}"), 3);
}

#[test]
fn an_outside_method_is_searched_and_a_best_value_at_the_end_of_its_range_is_named() {
    let sandbox = sandbox(
        "datasets: [{path: d.csv, target: y}]\nprotocol: {split: {folds: 2}, tune: {folds: 2, trials: 3}}\n\
         metrics: [mae]\nmethods: [{learner: majority}, {command: [sh, m.sh], tune: {params: {k: {int: [1, 3]}}}}]",
    );
    // Only the greatest k predicts from the first feature.
    sandbox.write(
        "m.sh",
        r#"grep -q '"k":3}' "$4" && k=1
awk -F, -v k="$k" 'NR == 1 { print "prediction" } NR > 1 { print k * (($1 > -0.7) + ($1 > 1)) }' "$2" >"$3""#,
    );
    let output = sandbox.succeeds("run s.yaml --out out");
    assert_mentions(
        &output.stderr,
        &["`k` at the high end of its range, int [1, 3]"],
    );
    let page = sandbox.read("out/report.html");
    assert_mentions(
        &page,
        &[
            "The budgets differ: majority had fewer than 3",
            "Taking it in place of",
        ],
    );
    assert!(!page.contains("computation"));
    let known = BTreeMap::from_iter(
        (sandbox.table("out/timings.csv").iter())
            .map(|row| (row["method"] == "majority", !row["fit_seconds"].is_empty())),
    );
    assert_eq!(known, BTreeMap::from([(false, false), (true, true)]));
}

#[test]
fn a_bad_range_is_refused_with_its_line() {
    for (keys, cause) in [
        ("tune: {learning_rate: {log: [0.3, 0.1]}}", "reversed"),
        ("tune: {learning_rate: {uniform: [0.1, 0.1]}}", "empty"),
        ("tune: {learning_rate: {uniform: []}}", "two numbers"),
        ("tune: {learning_rate: {log: [0, 1]}}", "logarithm"),
        ("tune: {learning_rate: {lg: [0.1, 1]}}", "unknown scale"),
        ("tune: {row_share: {uniform: [0.5, 2]}}", "does not take"),
        ("tune: {depth: {int: [1.5, 3]}}", "not whole"),
        ("tune: {gamma: {log: [1, 3]}}", "'gamma'"),
        ("depth: {int: [1, 3]}", "under `tune`"),
    ] {
        let spec = format!("datasets: [era]\nmethods: [{{learner: boost, {keys}}}]");
        sandbox(&spec).refuses("check s.yaml", &["line 2", cause]);
    }
}
