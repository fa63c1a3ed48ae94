//! Nothing is lost, and nothing is computed twice.

use std::fs;
use std::process::{Command, Stdio};

use crate::support::{Output, Sandbox, assert_mentions, cache_entries, results, wait_until};

fn spec(datasets: &str, methods: &str, rest: &str) -> String {
    let protocol = "{split: {repeats: 3}}";
    // Each metric has its own plots, and drawing them is most of a small run.
    let metrics = if rest.contains("metrics") {
        ""
    } else {
        "metrics: [mae]\n"
    };
    format!("datasets: [{datasets}]\nprotocol: {protocol}\nmethods: [{methods}]\n{metrics}{rest}")
}

/// Runs `spec` and asserts how many jobs the cache had and how many were fitted.
#[track_caller]
fn run(sandbox: &Sandbox, spec: &str, cached: usize, fitted: usize) {
    sandbox.write("trial.yaml", spec);
    let stderr = sandbox.succeeds("run trial.yaml").stderr;
    assert_mentions(&stderr, &[&format!("({cached} cached, {fitted} to fit)")]);
}

#[track_caller]
fn assert_same_as_a_fresh_run(sandbox: &Sandbox) {
    sandbox.succeeds("run trial.yaml --no-cache --out fresh");
    assert!(results(sandbox, "results/trial") == results(sandbox, "fresh"));
}

#[test]
fn a_cached_fit_keeps_the_time_that_it_took() {
    let (sandbox, spec) = (Sandbox::new(), spec("newthyroid", "{gamma: 1}", ""));
    run(&sandbox, &spec, 0, 3);
    let timings = sandbox.table("results/trial/timings.csv");
    assert!(timings.iter().all(|row| !row["seconds"].is_empty()));
    run(&sandbox, &spec, 3, 0);
    assert_eq!(sandbox.table("results/trial/timings.csv"), timings);
}

#[test]
fn only_what_is_new_is_fitted() {
    let sandbox = Sandbox::new();
    let (a, b) = ("{learner: single-task}", "{learner: mtl-feat}");
    run(&sandbox, &spec("newthyroid", a, ""), 0, 3);
    run(
        &sandbox,
        &spec("newthyroid", &format!("{a}, {b}"), ""),
        3,
        3,
    );
    run(
        &sandbox,
        &spec("newthyroid", &format!("{b}, {a}"), "metrics: [rps, qwk]"),
        6,
        0,
    );
    assert_same_as_a_fresh_run(&sandbox);
    let renamed = spec(
        "balance-scale, {bundled: newthyroid, name: other}",
        "{name: joint}",
        "",
    );
    run(&sandbox, &renamed, 3, 3);
    run(&sandbox, &renamed.replace("repeats: 3", "repeats: 4"), 6, 2);
    assert_same_as_a_fresh_run(&sandbox);
}

#[test]
fn a_record_is_the_same_whether_or_not_its_fits_were_shared() {
    let sandbox = Sandbox::new();
    run(
        &sandbox,
        &spec("newthyroid", "{voting: standard}", ""),
        0,
        3,
    );
    run(
        &sandbox,
        &spec(
            "newthyroid",
            "{voting: [standard, weighted, posterior]}",
            "",
        ),
        0,
        3,
    );
    assert_eq!(cache_entries(&sandbox).len(), 9);
    assert_same_as_a_fresh_run(&sandbox);
}

#[test]
fn whatever_changes_a_fit_misses_the_cache() {
    let sandbox = Sandbox::new();
    let table: String = (0..30)
        .map(|row| format!("{},{}\n", row * 7 % 11 + row, row / 10))
        .collect();
    sandbox.write("data.csv", format!("x,y\n{table}"));
    let base = spec("{path: data.csv, target: y}", "{tol: 1e-5}", "seed: 1");
    run(&sandbox, &base, 0, 3);
    for (old, new) in [
        ("seed: 1", "seed: 2"),
        ("tol: 1e-5", "tol: 1e-6"),
        ("target: y", "target: y, levels: [2, 1, 0]"),
        ("{split:", "{train_size: 12, split:"),
        ("{split:", "{standardize: false, split:"),
        ("{split:", "{tune: {folds: 4}, split:"),
        ("{split:", "{tune: {metric: mze}, split:"),
    ] {
        run(&sandbox, &base.replace(old, new), 0, 3);
    }
    sandbox.write("data.csv", format!("x,y\n{}", table.replace('\n', "\r\n")));
    run(&sandbox, &base, 3, 0);
    sandbox.write("data.csv", format!("x,y\n1{table}"));
    run(&sandbox, &base, 0, 3);
}

#[test]
fn a_damaged_entry_is_fitted_again() {
    let sandbox = Sandbox::new();
    let spec = spec("newthyroid", "{gamma: [1, 2]}", "");
    run(&sandbox, &spec, 0, 6);
    let entries = cache_entries(&sandbox);
    let mut bytes = fs::read(&entries[0]).unwrap();
    let middle = bytes.len() / 2;
    fs::write(&entries[1], &bytes[..middle]).unwrap();
    fs::write(&entries[2], "").unwrap();
    fs::write(&entries[3], &bytes).unwrap();
    bytes[middle] ^= 1;
    fs::write(&entries[0], &bytes).unwrap();
    run(&sandbox, &spec, 2, 4);
    assert_same_as_a_fresh_run(&sandbox);
    run(&sandbox, &spec, 6, 0);
}

#[test]
fn a_failed_job_loses_no_others_and_is_never_cached() {
    let sandbox = Sandbox::new();
    let methods = "{name: sound, gamma: 1}, {name: wild, learner: network, learning_rate: 1e300}";
    sandbox.write("trial.yaml", spec("newthyroid", methods, ""));
    for counts in ["(0 cached, 6 to fit)", "(3 cached, 3 to fit)"] {
        let stderr = sandbox.exits(1, "run trial.yaml").stderr;
        assert_mentions(&stderr, &[counts, "fits failed (wild on newthyroid)"]);
        let fits = sandbox.table("results/trial/fits.csv");
        let statuses: Vec<&str> = fits.iter().map(|fit| fit["status"].as_str()).collect();
        assert_eq!(statuses, [["converged"; 3], ["failed"; 3]].concat());
    }
}

#[test]
fn git_ignores_the_cache_wherever_it_is() {
    let sandbox = Sandbox::new();
    sandbox.write("trial.yaml", spec("newthyroid", "{gamma: 1}", ""));
    sandbox.succeeds("run trial.yaml --cache scratch");
    assert_eq!(sandbox.read("scratch/.rankbench/.gitignore"), "*\n");
    assert!(
        sandbox
            .files("scratch")
            .keys()
            .all(|path| path.starts_with(".rankbench"))
    );
}

#[test]
fn a_cache_that_cannot_be_written_costs_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.write("trial.yaml", spec("newthyroid", "{gamma: 1}", ""));
    sandbox.write(".rankbench/cache", "a file in the way");
    let stderr = sandbox.succeeds("run trial.yaml").stderr;
    assert_eq!(stderr.matches("not cached").count(), 1, "{stderr}");
    assert_same_as_a_fresh_run(&sandbox);
}

#[test]
fn stale_results_are_removed_and_other_files_are_not() {
    let sandbox = Sandbox::new();
    run(
        &sandbox,
        &spec("newthyroid", "{gamma: [1, 2]}", "metrics: [mae, qwk]"),
        0,
        6,
    );
    let own = ["notes.txt", "plots/qwk-by-hand.svg", "tables/mine.tex"];
    own.iter()
        .for_each(|name| sandbox.write(&format!("results/trial/{name}"), "mine"));
    let before = results(&sandbox, "results/trial").len();
    run(
        &sandbox,
        &spec("newthyroid", "{gamma: [1, 2]}", "metrics: [mae]"),
        6,
        0,
    );
    assert!(results(&sandbox, "results/trial").len() < before);
    own.iter()
        .for_each(|name| fs::remove_file(sandbox.path("results/trial").join(name)).unwrap());
    assert_same_as_a_fresh_run(&sandbox);
}

#[test]
fn results_replace_no_input_and_trust_no_foreign_manifest() {
    let sandbox = Sandbox::new();
    let table = format!("x,y\n{}", "1,0\n2,0\n3,1\n4,1\n".repeat(5));
    sandbox.write("scores.csv", &table);
    sandbox.write(
        "trial.yaml",
        spec("{path: scores.csv, target: y}", "{gamma: 1}", ""),
    );
    sandbox.refuses(
        "run trial.yaml --out .",
        &["scores.csv", "replace this input"],
    );
    sandbox.write("site/manifest.json", r#"{"files": ["index.html"]}"#);
    sandbox.refuses("run trial.yaml --out site", &["another program"]);
    for (version, cause) in [(1, "`compare`"), (999, "newer format")] {
        let manifest = format!(r#"{{"program": "rankbench", "format_version": {version}}}"#);
        sandbox.write("other/manifest.json", manifest);
        sandbox.refuses("run trial.yaml --out other", &[cause]);
    }
    sandbox.write("notes.txt", "mine");
    sandbox.write(
        "out/manifest.json",
        r#"{"program": "rankbench", "format_version": 1, "spec": {}, "files": ["../notes.txt"]}"#,
    );
    sandbox.succeeds("run trial.yaml --out out");
    assert_eq!(
        (sandbox.read("scores.csv"), sandbox.read("notes.txt")),
        (table, "mine".to_owned())
    );
}

#[test]
fn runs_at_once_do_not_corrupt_each_other() {
    let sandbox = Sandbox::new();
    let spec = spec(
        "newthyroid, balance-scale",
        "{learner: [single-task, mtl-feat]}",
        "",
    );
    sandbox.write("trial.yaml", &spec);
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| sandbox.succeeds("run trial.yaml"));
        }
    });
    assert_same_as_a_fresh_run(&sandbox);
    run(&sandbox, &spec, 12, 0);
}

#[cfg(unix)]
#[test]
fn after_ctrl_c_or_kill_9_the_same_command_carries_on() {
    use std::os::unix::process::ExitStatusExt;

    let sandbox = Sandbox::new();
    run(&sandbox, &spec("newthyroid", "{gamma: 1}", ""), 0, 3);
    let earlier = sandbox.files("results/trial");
    sandbox.write(
        "trial.yaml",
        spec("era", "{}", "").replace("repeats: 3", "repeats: 100"),
    );
    for (name, number) in [("INT", 2), ("KILL", 9)] {
        let cached = cache_entries(&sandbox).len();
        let mut command = sandbox.command("run trial.yaml --jobs 1");
        let child = command
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        wait_until(|| cache_entries(&sandbox).len() > cached);
        let kill = format!("kill -s {name} {}", child.id());
        assert!(
            Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.signal(), Some(number));
        assert_eq!(
            Output::from(output).stderr.contains("carry on"),
            name == "INT"
        );
        assert!(sandbox.files("results/trial") == earlier);
    }
    let cached = cache_entries(&sandbox).len() - 3;
    run(&sandbox, &sandbox.read("trial.yaml"), cached, 100 - cached);
    assert_same_as_a_fresh_run(&sandbox);
}

/// A limit on the size of files makes writes fail midway, as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_leaves_earlier_results_whole() {
    let sandbox = Sandbox::new();
    run(&sandbox, &spec("newthyroid", "{gamma: 1}", ""), 0, 3);
    let earlier = sandbox.files("results/trial");
    let larger = spec("newthyroid, era", "{gamma: 1}", "");
    sandbox.write("trial.yaml", &larger);
    let mut shell = Command::new("sh");
    let script = "trap '' XFSZ; ulimit -f 8; exec \"$0\" run trial.yaml";
    shell.args(["-c", script, env!("CARGO_BIN_EXE_rankbench")]);
    let output = Output::from(shell.current_dir(sandbox.path("")).output().unwrap());
    assert_eq!(output.status, Some(2));
    assert_mentions(
        &output.stderr,
        &["not cached", "cannot write the results", "disk has room"],
    );
    assert!(sandbox.files("results/trial") == earlier);
    run(&sandbox, &larger, 3, 3);
    assert_same_as_a_fresh_run(&sandbox);
}
