use std::collections::BTreeMap;

use crate::support::{Sandbox, assert_mentions, csv_of};

type Row = BTreeMap<String, String>;

const ROWS: usize = 600;
const COUNTRIES: [&str; 4] = ["=AT", "<b>BE", "CZ", ""];

/// From 0 to 1, without a pattern that follows the countries.
fn scatter(row: usize, salt: f64) -> f64 {
    ((row as f64 * salt).sin() * 43758.5453).rem_euclid(1.0)
}

/// In CZ every grade is the lowest, which a model that is not told the country cannot know.
fn patients() -> Sandbox {
    let row = |i: usize| {
        let dose = scatter(i, 12.9898);
        let grade = (2.0 * dose + scatter(i, 78.233)) as usize * usize::from(i % 4 != 2);
        format!(
            "{dose},{},{},c{},{},{grade}",
            COUNTRIES[i % 4],
            1 + i % 3,
            i / 20,
            1.0 + 0.5 * (i % 5) as f64
        )
    };
    let sandbox = Sandbox::new();
    sandbox.write(
        "t.csv",
        csv_of("dose,country,stage,clinic,w,grade", ROWS, row),
    );
    sandbox
}

fn spec(keys: &str, split: &str) -> String {
    format!(
        "datasets: [{{path: t.csv, target: grade, {keys}}}]\nprotocol: {{split: {split}}}\n\
         metrics: [mae, c-index]\nmethods: [{{name: pom, learner: pom, gamma: 1}}]\n"
    )
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

fn mae_of(sandbox: &Sandbox, value: &str) -> Row {
    let mut rows = sandbox.table("out/subgroups.csv").into_iter();
    rows.find(|row| row["value"] == value && row["metric"] == "mae")
        .unwrap()
}

#[test]
fn a_subgroup_has_the_weighted_mean_of_its_rows_and_the_sandwich_of_its_groups() {
    let sandbox = patients();
    sandbox.write(
        "s.yaml",
        spec(
            "by: [stage, country], drop: [country], group: clinic, weight: w",
            "{folds: 5, repeats: 2}",
        ),
    );
    sandbox.succeeds("run s.yaml --predictions --out out");
    assert_eq!(sandbox.table("out/subgroups.csv").len(), (3 + 4) * 2);
    // Each clinic's weight and weighted error, at stage 2.
    let mut clinics = [(0.0, 0.0); ROWS / 20];
    for one in sandbox.table("out/predictions.csv") {
        let i = number(&one, "row") as usize - 1;
        let weight = (1.0 + 0.5 * (i % 5) as f64) * f64::from(i % 3 == 1);
        clinics[i / 20].0 += weight;
        clinics[i / 20].1 += weight * (number(&one, "truth") - number(&one, "prediction")).abs();
    }
    let total: f64 = clinics.iter().map(|clinic| clinic.0).sum();
    let mean = clinics.iter().map(|clinic| clinic.1).sum::<f64>() / total;
    let squares: f64 = clinics
        .iter()
        .map(|(weight, error)| (error - mean * weight).powi(2))
        .sum();
    let reach = 2.045 * (squares * 30.0 / 29.0).sqrt() / total;
    let found = mae_of(&sandbox, "2");
    assert_eq!(found["rows"], "200");
    assert!((number(&found, "mean") - mean).abs() < 1e-12);
    assert!(
        ((number(&found, "high") - mean) / reach - 1.0).abs() < 0.1,
        "{found:?}, {reach}"
    );
    assert_eq!(mae_of(&sandbox, "")["rows"], "150");
}

#[test]
fn testing_each_row_again_does_not_narrow_an_interval() {
    let sandbox = patients();
    let [once, often] = [1, 8].map(|repeats| {
        sandbox.write(
            "s.yaml",
            spec(
                "by: stage, drop: [country, clinic, w]",
                &format!("{{folds: 3, repeats: {repeats}}}"),
            ),
        );
        sandbox.succeeds("run s.yaml --out out");
        let found = mae_of(&sandbox, "1");
        number(&found, "high") - number(&found, "low")
    });
    assert!((0.85..1.1).contains(&(often / once)), "{once}, {often}");
}

#[test]
fn the_report_names_the_subgroup_that_is_served_worst_and_diff_knows_the_file() {
    let sandbox = patients();
    sandbox.write("s.yaml", spec("drop: [country, clinic, w]", "{folds: 3}"));
    sandbox.succeeds("run s.yaml --out plain");
    sandbox.write(
        "s.yaml",
        spec("by: [country], drop: [country, clinic, w]", "{folds: 3}"),
    );
    let output = sandbox.succeeds("run s.yaml --out out");
    assert_mentions(&output.stderr, &["0 to fit"]);
    let page = sandbox.read("out/report.html");
    assert_mentions(
        &page,
        &[
            "serves worst is country = CZ",
            "off for country = CZ (grade &gt; 0: ",
            "0.0% observed",
        ],
    );
    assert_mentions(
        &page,
        &[
            "id=\"calibration-subgroups\"",
            "id=\"calibration-thresholds\"",
            "country missing",
        ],
    );
    assert!(!page.contains("<b>BE"));
    let file = sandbox.read("out/subgroups.csv");
    assert!(
        file.starts_with("dataset,method,column,value,metric,rows,mean,low,high\n")
            && file.contains(",'=AT,")
    );
    assert_mentions(
        &sandbox.exits(1, "diff plain out").stdout,
        &["subgroups.csv"],
    );
    sandbox.succeeds("run s.yaml --jobs 1 --no-cache --out again");
    assert_eq!(sandbox.read("again/subgroups.csv"), file);
}

#[test]
fn a_column_that_makes_no_subgroups_is_refused() {
    let sandbox = patients();
    for (by, parts) in [
        ("contry", ["for `by`", "'country'"]),
        ("dose", ["over 300 values", "bands"]),
    ] {
        sandbox.write(
            "s.yaml",
            spec(&format!("by: [{by}], group: clinic"), "{folds: 3}"),
        );
        sandbox.refuses("check s.yaml", &parts);
    }
}

#[test]
fn a_finding_that_a_wider_search_leaves_in_doubt_is_still_named() {
    let sandbox = Sandbox::new();
    // The majority is wrong for 30% of the rows in the north, and for 20% of the others.
    let row = |i: usize| {
        let (is_north, step) = (i.is_multiple_of(2), i / 2);
        let grade = usize::from(step % 10 < 2 + usize::from(is_north));
        format!(
            "{},{},w{},{grade}",
            scatter(i, 12.9898),
            ["south", "north"][usize::from(is_north)],
            step / 10
        )
    };
    sandbox.write("t.csv", csv_of("dose,region,ward,grade", ROWS, row));
    let page = |by: &str| {
        let data = format!("{{path: t.csv, target: grade, use: [dose], by: [{by}]}}");
        let rest = "protocol: {split: {folds: 3}}, metrics: [mae], methods: [{learner: majority}]";
        sandbox.write("s.yaml", format!("{{datasets: [{data}], {rest}}}"));
        sandbox.succeeds("run s.yaml --out out");
        sandbox.read("out/report.html")
    };
    assert_mentions(&page("region"), &["serves worst is region = north"]);
    assert_mentions(
        &page("region, ward"),
        &[
            "does worse on the subgroup region = north",
            "a search of 32 subgroups",
            "cannot rule out",
        ],
    );
}
