//! Several targets in one network.

use std::fmt::Write;

use crate::support::{Sandbox, assert_mentions};

const SHOP: &str = "datasets: [{name: shop, synthetic: shop, rows: 8000}]
protocol: {split: {holdout: 0.2, repeats: 1}}
";

/// Three targets that each need columns of their own. A tenth of `clicks` is missing.
fn items(rows: usize, seconds_factor: f64) -> String {
    let mut table = String::from("id,a,b,c,d,e,f,bought,clicks,seconds\n");
    for row in 0..rows {
        // Multiples of irrational numbers fill (-1, 1) evenly, and independently of each other.
        let [a, b, c, d, e, f, noise, more] = [2.0, 3.0, 5.0, 7.0, 11.0, 13.0, 17.0, 19.0]
            .map(|p: f64| (row as f64 * p.sqrt()).fract() * 2.0 - 1.0);
        let clicks = match row % 10 {
            0 => String::new(),
            _ => (3.0 * c * d + 0.3 * noise).to_string(),
        };
        let seconds = seconds_factor * (2.0 * (e + f).abs() + 0.3 * more);
        let bought = a * b + 0.1 * noise * more > 0.0;
        writeln!(
            table,
            "item{row},{a},{b},{c},{d},{e},{f},{bought},{clicks},{seconds}"
        )
        .unwrap();
    }
    table
}

fn entry(name: &str) -> String {
    format!(
        "{{path: {name}.csv, drop: [id], targets: {{bought: class, clicks: real, seconds: real}}}}"
    )
}

/// The number in `column` of the one row of a table that has these cells.
fn lookup(sandbox: &Sandbox, file: &str, cells: &[(&str, &str)], column: &str) -> f64 {
    let mut rows = sandbox.table(file);
    rows.retain(|row| cells.iter().all(|(key, value)| row[*key] == *value));
    assert_eq!(rows.len(), 1, "{cells:?} in {file}");
    rows[0][column].parse().unwrap()
}

#[test]
fn sigmas_are_written_plotted_and_within_a_tenth_of_the_known_noise() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "s.yaml",
        format!("{SHOP}methods: [{{learner: network, scale_targets: false}}]"),
    );
    sandbox.succeeds("run s.yaml --out out");
    for (target, noise) in [("clicks", 0.03), ("seconds", 300.0)] {
        let sigma = lookup(&sandbox, "out/weights.csv", &[("target", target)], "sigma");
        assert!((sigma / noise - 1.0).abs() < 0.1, "{target}: {sigma}");
    }
    for plot in ["sigmas", "losses"] {
        let svg = sandbox.read(&format!("out/plots/{plot}.svg"));
        assert_mentions(
            &svg,
            &["shop: bought", "shop: clicks", "shop: seconds", "Epoch"],
        );
    }
}

#[test]
fn a_target_in_other_units_harms_the_rest_only_under_equal_weights() {
    let sandbox = Sandbox::new();
    sandbox.write("plain.csv", items(1500, 1.0));
    sandbox.write("thousandfold.csv", items(1500, 1000.0));
    let spec = format!(
        "datasets: [{}, {}]
protocol: {{split: {{holdout: 0.3, repeats: 1}}}}
methods: [{{learner: network, weighting: [uncertainty, equal], scale_targets: false, hidden: [32], epochs: 100}}]
metrics: [rmse, log-loss]",
        entry("plain"),
        entry("thousandfold")
    );
    sandbox.write("s.yaml", spec);
    sandbox.succeeds("run s.yaml --out out");
    for metric in ["rmse:clicks", "log-loss:bought"] {
        let [learned, equal] = ["uncertainty", "equal"].map(|method| {
            let [before, after] = ["plain", "thousandfold"].map(|dataset| {
                let cells = [("dataset", dataset), ("method", method), ("metric", metric)];
                lookup(&sandbox, "out/summary.csv", &cells, "mean")
            });
            after / before
        });
        assert!(
            (learned - 1.0).abs() < 0.01,
            "{metric} moved by a factor {learned}"
        );
        assert!(equal > 1.5, "{metric} moved by a factor {equal}");
    }
}

#[test]
fn every_weighting_gives_the_same_bytes_for_any_number_of_jobs() {
    let sandbox = Sandbox::new();
    sandbox.write("items.csv", items(200, 1.0));
    let spec = format!(
        "datasets: [{}]
protocol: {{split: {{holdout: 0.3, repeats: 2}}}}
methods:
  - {{learner: network, hidden: [8], epochs: 5, weighting: [uncertainty, equal, separate]}}
  - {{name: grid, learner: network, hidden: [8], epochs: 5, tune: {{weighting: {{clicks: [0.1, 10]}}}}}}
metrics: [rmse]",
        entry("items")
    );
    sandbox.write("s.yaml", spec);
    let [one, eight] = [1, 8].map(|jobs| {
        sandbox.succeeds(&format!(
            "run s.yaml --no-cache --jobs {jobs} --out out{jobs}"
        ));
        let mut files = sandbox.files(&format!("out{jobs}"));
        files.retain(|name, _| name.file_stem().is_none_or(|stem| stem != "timings"));
        files
    });
    assert!(one == eight);
    let cells = [("method", "grid"), ("split", "0"), ("target", "clicks")];
    assert!([0.1, 10.0].contains(&lookup(&sandbox, "out1/weights.csv", &cells, "weight")));
}

#[test]
fn a_run_that_diverges_is_failed_and_the_others_are_kept() {
    let sandbox = Sandbox::new();
    let methods = "methods:
  - {name: wild, learner: network, learning_rate: 100}
  - {name: calm, learner: network, epochs: 2}";
    sandbox.write("s.yaml", format!("{SHOP}{methods}"));
    assert_mentions(
        &sandbox.exits(1, "run s.yaml --out out").stderr,
        &["diverged", "learning_rate"],
    );
    let fits = sandbox.table("out/fits.csv");
    let statuses: Vec<&str> = fits.iter().map(|fit| fit["status"].as_str()).collect();
    assert_eq!(statuses, ["failed", "max-iterations"]);
}

#[test]
fn a_misspelt_target_in_the_weights_is_refused() {
    let sandbox = Sandbox::new();
    let methods = "methods: [{learner: network, weighting: {bought: 2, clcks: 0.1}}]";
    sandbox.write("s.yaml", format!("{SHOP}{methods}"));
    sandbox.refuses("check s.yaml", &["clcks", "clicks"]);
}
