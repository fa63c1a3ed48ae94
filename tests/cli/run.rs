//! `run`, `check` and `completions`.

use std::fmt::Write;
use std::process::{Command, Stdio};

use crate::support::{Output, Sandbox, assert_mentions, results};

const SPEC: &str = "\
datasets: [newthyroid, balance-scale]
protocol: {split: {holdout: 0.3, repeats: 3}}
methods:
  - learner: [single-task, mtl-feat]
    voting: [standard, weighted]
    tune: {gamma: [10, 0.1]}
";

fn with_spec(spec: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("trial.yaml", spec);
    sandbox
}

/// Sixty rows of three ranks in folds a, b and c. `change` may alter a row's features and rank.
fn table(change: impl Fn(char, [f64; 3]) -> [f64; 3]) -> String {
    let mut text = String::from("x,z,fold,grade\n");
    for row in 0..60 {
        let (x, z) = (f64::from(row * 7 % 23), f64::from(row * 5 % 13));
        let rank = ((x + z / 2.0 + f64::from(row % 4)) / 11.0).floor().min(2.0);
        let fold = ['a', 'b', 'c'][row as usize % 3];
        let [x, z, rank] = change(fold, [x, z, rank]);
        writeln!(text, "{x},{z},{fold},{rank}").unwrap();
    }
    text
}

#[test]
fn results_are_the_same_bytes_for_one_job_and_eight() {
    let sandbox = with_spec(&format!(
        "{SPEC}  - {{learner: network, hidden: [4], epochs: 3}}\n  - {{kernel: rbf, landmarks: 10, gamma: 1}}\n"
    ));
    let one = sandbox.succeeds("run trial.yaml --no-cache --jobs 1 --out one");
    let eight = sandbox.succeeds("run trial.yaml --no-cache --jobs 8 --out eight");
    assert_eq!(one.stdout, eight.stdout);
    assert!(results(&sandbox, "one") == results(&sandbox, "eight"));
    assert_eq!(sandbox.table("one/scores.csv").len(), 2 * 6 * 3 * 3);
    assert!(!sandbox.path(".rankbench").exists());
}

#[test]
fn changing_the_test_rows_changes_no_fitted_model() {
    let sandbox = with_spec(
        "datasets: [{path: data.csv, target: grade}]
protocol: {split: {column: fold}, train_size: 30}
methods:
  - {learner: [single-task, mtl-feat, pom], kernel: [linear, rbf], landmarks: 8}
  - {learner: network, hidden: [4], epochs: 5}",
    );
    sandbox.write("data.csv", table(|_, row| row));
    sandbox.succeeds("run trial.yaml --out before");
    sandbox.write(
        "data.csv",
        table(|fold, [x, z, rank]| match fold {
            'a' => [1000.0 * z, -x, 2.0 - rank],
            _ => [x, z, rank],
        }),
    );
    sandbox.succeeds("run trial.yaml --out after");
    let rows = |file: &str, split: &str| {
        let mut rows = sandbox.table(file);
        rows.retain(|row| row["split"] == split);
        rows
    };
    assert_eq!(rows("before/fits.csv", "0").len(), 7);
    assert_eq!(rows("before/fits.csv", "0"), rows("after/fits.csv", "0"));
    assert_ne!(
        rows("before/scores.csv", "0"),
        rows("after/scores.csv", "0")
    );
    assert_ne!(rows("before/fits.csv", "1"), rows("after/fits.csv", "1"));
}

#[test]
fn renamed_or_spaced_out_labels_give_the_same_scores() {
    let sandbox = with_spec(
        "datasets: [{path: data.csv, target: grade, drop: [fold]}]\nmethods: [{gamma: 1}]",
    );
    sandbox.write("data.csv", table(|_, row| row));
    sandbox.succeeds("run trial.yaml --out plain");
    sandbox.write(
        "data.csv",
        table(|_, [x, z, rank]| [x, z, 3.0 + rank * rank * 4.0]),
    );
    sandbox.succeeds("run trial.yaml --out spaced");
    assert_eq!(
        sandbox.read("plain/scores.csv"),
        sandbox.read("spaced/scores.csv")
    );
}

#[test]
fn a_rank_absent_from_training_folds_costs_one_warning() {
    let sandbox = with_spec(
        "datasets: [{path: data.csv, target: grade, drop: [fold]}]
protocol: {split: {folds: 4, repeats: 2}}
methods: [{decomposition: [oaa, oao, threshold]}]",
    );
    sandbox.write(
        "data.csv",
        table(|_, row| row) + "30,9,a,3\n40,8,a,4\n41,7,b,4\n",
    );
    let stderr = sandbox.succeeds("run trial.yaml").stderr;
    assert_eq!(stderr.matches("warning:").count(), 1, "{stderr}");
    assert_mentions(&stderr, &["absent", "data (3, 4)"]);
    let fits = sandbox.table("results/trial/fits.csv");
    assert!(fits.len() == 24 && fits.iter().all(|fit| fit["status"] == "converged"));
}

#[test]
fn fits_that_do_not_converge_cost_one_warning() {
    let sandbox = with_spec(
        "datasets: [newthyroid]\nprotocol: {split: {repeats: 4}}\nmethods: [{gamma: [1e-3, 1e-4], tol: 1e-300}]",
    );
    let stderr = sandbox.succeeds("run trial.yaml").stderr;
    assert_eq!(stderr.matches("did not converge").count(), 1, "{stderr}");
    assert_mentions(&sandbox.read("results/trial/fits.csv"), &["max-iterations"]);
}

#[test]
fn the_seed_option_replaces_the_seed_of_the_spec() {
    let sandbox = with_spec(SPEC);
    sandbox.succeeds("run trial.yaml --out first");
    sandbox.succeeds("run trial.yaml --seed 2 --out option");
    sandbox.write("trial.yaml", format!("{SPEC}seed: 2"));
    sandbox.succeeds("run trial.yaml --out written");
    assert!(results(&sandbox, "option") == results(&sandbox, "written"));
    assert_ne!(
        sandbox.read("first/scores.csv"),
        sandbox.read("option/scores.csv")
    );
}

#[test]
fn results_do_not_depend_on_where_the_files_lie_or_how_the_spec_is_saved() {
    let spec = "datasets:\n  - {path: data.csv, target: grade}\nmethods:\n  - gamma: 1e-1\n";
    let sandbox = with_spec(spec);
    sandbox.write("data.csv", table(|_, row| row));
    sandbox.write("far away/data.csv", table(|_, row| row));
    sandbox.write(
        "far away/trial.yaml",
        format!("\u{feff}{}", spec.replace('\n', "\r\n")),
    );
    sandbox.succeeds("run trial.yaml --out near");
    let mut far = sandbox.command("run --no-cache --out far");
    assert!(
        far.arg(sandbox.path("far away/trial.yaml"))
            .output()
            .unwrap()
            .status
            .success()
    );
    assert!(results(&sandbox, "near") == results(&sandbox, "far"));
}

#[test]
fn several_specs_get_a_folder_each_and_are_all_checked_first() {
    let sandbox = with_spec(SPEC);
    sandbox.write("other.yaml", format!("{SPEC}metrics: [mea]"));
    sandbox.refuses(
        "run trial.yaml other.yaml --out both",
        &["other.yaml, line 7", "mae"],
    );
    assert!(!sandbox.path("both").exists());
    sandbox.refuses("run trial.yaml trial.yaml", &["also named 'trial'"]);
    sandbox.write("other.yaml", format!("{SPEC}metrics: [amae]"));
    sandbox.succeeds("run trial.yaml other.yaml --out both");
    assert_mentions(&sandbox.read("both/trial/summary.csv"), &["c-index"]);
    assert_mentions(&sandbox.read("both/other/summary.csv"), &["amae"]);
}

#[test]
fn bad_arguments_and_unreadable_files_exit_with_2() {
    let sandbox = with_spec(SPEC);
    sandbox.refuses(
        "run none.yaml",
        &["none.yaml", "cannot read", "rankbench init"],
    );
    sandbox.refuses("run trial.yaml --jobs 0", &["--jobs"]);
    sandbox.refuses("run trial.yaml --shards 2", &["--slurm"]);
    sandbox.refuses(
        "run trial.yaml --out trial.yaml",
        &["cannot write the results"],
    );
    sandbox.write("latin.yaml", b"datasets: [era]\nname: caf\xe9\n");
    sandbox.refuses("check latin.yaml", &["line 2", "UTF-8"]);
    sandbox.write(
        "lost.yaml",
        "methods: [{}]\ndatasets: [{path: lost.csv, target: y}]",
    );
    sandbox.refuses("check lost.yaml", &["lost.csv", "lost.yaml, line 2"]);
}

#[test]
fn check_shows_the_columns_and_counts_shared_fits_once() {
    let sandbox = with_spec(&SPEC.replace(
        "newthyroid, balance-scale",
        "{path: data.csv, target: grade}",
    ));
    sandbox.write("data.csv", table(|_, row| row) + ",1,a,2\n");
    assert_mentions(
        &sandbox.succeeds("check trial.yaml").stdout,
        &[
            "61 rows",
            "grade: 3 ranks",
            "x (1 missing), z",
            "fold: a, b, c",
            "4 methods, 6 jobs",
        ],
    );
    assert_eq!(sandbox.files("").len(), 2);
}

#[cfg(target_os = "linux")]
#[test]
fn a_memory_cap_refuses_what_would_not_fit_and_runs_what_does() {
    let sandbox = with_spec(SPEC);
    sandbox.write(
        "huge.yaml",
        "datasets: [{synthetic: subspace, rows: 2e6, features: 300}]\nmethods: [{}]",
    );
    let capped = |spec: &str| {
        let mut shell = Command::new("sh");
        let script = "ulimit -v 2097152 && exec \"$0\" run --jobs 2 \"$1\"";
        shell.args(["-c", script, env!("CARGO_BIN_EXE_rankbench"), spec]);
        Output::from(shell.current_dir(sandbox.path("")).output().unwrap())
    };
    let refusal = capped("huge.yaml");
    assert_eq!(refusal.status, Some(2));
    assert_mentions(&refusal.stderr, &["line 1", "the limit is 1."]);
    assert_eq!(capped("trial.yaml").status, Some(0));
}

#[test]
fn a_closed_pipe_loses_no_results() {
    let sandbox = with_spec(SPEC);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut run = sandbox.command("run trial.yaml");
    run.stdout(Stdio::from(writer.try_clone().unwrap()))
        .stderr(writer);
    assert!(run.status().unwrap().success());
    assert!(sandbox.path("results/trial/scores.csv").exists());
}

#[test]
fn every_command_has_examples_and_completions() {
    let sandbox = Sandbox::new();
    let (help, script) = (
        sandbox.succeeds("--help").stdout,
        sandbox.succeeds("completions bash").stdout,
    );
    let listing = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let listing = listing
        .take_while(|line| !line.is_empty())
        .filter(|line| !line.starts_with("   "));
    let commands: Vec<&str> = listing
        .filter_map(|line| line.split_whitespace().next())
        .collect();
    assert!(commands.contains(&"run"));
    for command in commands.into_iter().filter(|&command| command != "help") {
        assert_mentions(&script, &[command]);
        let help = sandbox.succeeds(&format!("{command} --help")).stdout;
        assert_mentions(&help, &["Example", &format!("  rankbench {command}")]);
    }
}

#[test]
fn every_experiment_of_the_project_is_valid() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/experiments")).unwrap();
    let specs = folder.map(|entry| entry.unwrap().path());
    let specs = specs.filter(|path| path.extension().is_some_and(|e| e == "yaml"));
    let output = Output::from(
        Sandbox::new()
            .command("check")
            .args(specs)
            .output()
            .unwrap(),
    );
    assert_eq!(output.status, Some(0), "{}", output.stderr);
    assert_mentions(&output.stdout, &["oao: 16 data sets, 4 methods"]);
}
