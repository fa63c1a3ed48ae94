//! `run --slurm`. The ignored tests need a real Slurm of their own:
//!
//! ```text
//! scripts/local-slurm cargo test --release --test cli slurm -- --ignored
//! ```

use std::process::{Child, Command, Stdio};

use crate::support::{Output, Sandbox, assert_mentions, cache_entries, results, wait_until};

const SPEC: &str = "\
datasets: [newthyroid, balance-scale]
protocol: {split: {repeats: 4}}
methods: [{learner: [single-task, mtl-feat], voting: [standard, weighted]}]
metrics: [mae]
";

/// These tests cancel jobs, so they never touch a cluster that they happen to find.
fn with_spec(spec: &str) -> Sandbox {
    let private = std::env::var_os("RANKBENCH_PRIVATE_SLURM").is_some();
    assert!(private, "run this under scripts/local-slurm");
    let sandbox = Sandbox::new();
    sandbox.write("trial.yaml", spec);
    sandbox
}

fn slurm(program: &str, arguments: &[&str]) -> String {
    let output = Output::from(Command::new(program).args(arguments).output().unwrap());
    assert_eq!(output.status, Some(0), "{}", output.stderr);
    output.stdout
}

fn job_id(stderr: &str) -> &str {
    let rest = stderr.split_once("submitted Slurm job ").unwrap().1;
    rest.split_once(' ').unwrap().0
}

fn wait_for_job(id: &str) {
    wait_until(|| slurm("squeue", &["--noheader", "--jobs", id]).is_empty());
}

fn start(sandbox: &Sandbox, arguments: &str) -> Child {
    let mut command = sandbox.command(arguments);
    command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

#[track_caller]
fn assert_same_as_a_local_run(sandbox: &Sandbox, status: i32) {
    sandbox.exits(status, "run trial.yaml --no-cache --out local");
    assert!(results(sandbox, "results/trial") == results(sandbox, "local"));
}

#[test]
fn without_slurm_the_error_says_what_is_missing() {
    let sandbox = Sandbox::new();
    sandbox.write("trial.yaml", SPEC);
    let refusal = |arguments| {
        let output = sandbox
            .command(arguments)
            .env("PATH", sandbox.path("empty"))
            .output();
        let output = Output::from(output.unwrap());
        assert_eq!(output.status, Some(2));
        output.stderr
    };
    assert_mentions(
        &refusal("run trial.yaml --slurm"),
        &["cannot start sbatch", "login node"],
    );
    assert_mentions(
        &refusal("run trial.yaml --slurm --sbatch --array=1-9"),
        &["--shards"],
    );
}

#[test]
#[ignore = "needs scripts/local-slurm"]
fn an_array_within_the_size_limit_gives_the_bytes_of_a_local_run() {
    let sandbox = with_spec(SPEC);
    let stderr = sandbox.succeeds("run trial.yaml --slurm --shards 9").stderr;
    assert_mentions(
        &stderr,
        &["jobs: 16, shards: 4, the most that an array may hold"],
    );
    assert_same_as_a_local_run(&sandbox, 0);
    assert!(sandbox.files(".rankbench/slurm").is_empty());
    assert!(
        !sandbox
            .succeeds("run trial.yaml --slurm")
            .stderr
            .contains("submitted")
    );

    sandbox.write(
        "trial.yaml",
        SPEC.replace("mtl-feat", "mtl-feat, mtl-select"),
    );
    let stderr = sandbox.succeeds("run trial.yaml --slurm --shards 1").stderr;
    assert_mentions(&stderr, &["jobs: 8, shards: 1"]);
    assert_same_as_a_local_run(&sandbox, 0);
}

#[test]
#[ignore = "needs scripts/local-slurm"]
fn a_shard_cancelled_midway_is_retried_and_the_bytes_are_the_same() {
    let sandbox = with_spec("datasets: [era]\nprotocol: {split: {repeats: 300}}\nmethods: [{}]");
    let run = start(
        &sandbox,
        "run trial.yaml --slurm --shards 2 --sbatch --job-name=doomed",
    );
    wait_until(|| !cache_entries(&sandbox).is_empty());
    let running = slurm(
        "squeue",
        &[
            "--noheader",
            "--name=doomed",
            "--states=running",
            "--format=%i",
        ],
    );
    slurm("scancel", &[running.lines().next().unwrap()]);
    let output = Output::from(run.wait_with_output().unwrap());
    assert_eq!(output.status, Some(0), "{}", output.stderr);
    assert_mentions(&output.stderr, &["some shards died; retrying"]);
    assert_eq!(
        output.stderr.matches("jobs: 300").count(),
        1,
        "{}",
        output.stderr
    );
    assert_same_as_a_local_run(&sandbox, 0);
}

#[test]
#[ignore = "needs scripts/local-slurm"]
fn a_detached_run_is_submitted_once_and_collected_later() {
    let sandbox = with_spec(SPEC);
    let command = "run trial.yaml --slurm --shards 2 --detach --sbatch --hold";
    let first = sandbox.succeeds(command).stderr;
    let second = sandbox.succeeds(command).stderr;
    assert!(
        second.contains("already in the queue") && !second.contains("submitted"),
        "{second}"
    );
    assert!(!sandbox.path("results/trial/scores.csv").exists());
    slurm("scontrol", &["release", job_id(&first)]);
    wait_for_job(job_id(&first));
    sandbox.succeeds(command);
    assert_same_as_a_local_run(&sandbox, 0);
}

#[test]
#[ignore = "needs scripts/local-slurm"]
fn a_shard_uses_the_cpus_that_it_was_granted() {
    let cpus = std::thread::available_parallelism().unwrap().get();
    for (option, threads) in [("", 1), ("--sbatch=--cpus-per-task=2", 2), ("--jobs 2", 2)] {
        let sandbox = with_spec(SPEC);
        let stderr = sandbox
            .succeeds(&format!(
                "run trial.yaml --slurm --shards 1 --detach {option}"
            ))
            .stderr;
        wait_for_job(job_id(&stderr));
        let files = sandbox.files(".rankbench/slurm");
        let (_, log) = files
            .iter()
            .find(|(path, _)| path.ends_with("0.log"))
            .unwrap();
        assert_mentions(
            &String::from_utf8_lossy(log),
            &[&format!("threads: {}", cpus.min(threads))],
        );
    }
}

#[test]
#[ignore = "needs scripts/local-slurm"]
fn paths_with_spaces_quotes_and_signs_stay_paths() {
    let sandbox = with_spec(SPEC);
    sandbox.succeeds("run trial.yaml --no-cache --out local");
    for folder in ["Zoë's \"data\" $HOME 100%a; (new)", "back\\slash"] {
        sandbox.write(&format!("{folder}/trial.yaml"), SPEC);
        let mut run = sandbox.command("run trial.yaml --slurm --shards 2 --no-cache --out out");
        let output = Output::from(run.current_dir(sandbox.path(folder)).output().unwrap());
        assert_eq!(output.status, Some(0), "{}", output.stderr);
        assert!(results(&sandbox, &format!("{folder}/out")) == results(&sandbox, "local"));
        assert_eq!(sandbox.files(&format!("{folder}/.rankbench")).len(), 1);
    }
}

#[test]
#[ignore = "needs scripts/local-slurm"]
fn a_failed_job_is_reported_as_in_a_local_run_and_not_retried() {
    let sandbox =
        with_spec(&SPEC.replace("}]\n", "}, {learner: network, learning_rate: 1e300}]\n"));
    let stderr = sandbox.exits(1, "run trial.yaml --slurm --shards 2").stderr;
    assert_eq!(stderr.matches("submitted").count(), 1, "{stderr}");
    assert_same_as_a_local_run(&sandbox, 1);
}

#[test]
#[ignore = "needs scripts/local-slurm"]
fn shards_that_keep_dying_end_the_run_with_their_log() {
    let sandbox = with_spec(SPEC);
    let run = start(
        &sandbox,
        "run trial.yaml --slurm --shards 1 --sbatch=--hold --sbatch=--job-name=stale",
    );
    let held = || {
        slurm(
            "squeue",
            &[
                "--noheader",
                "--name=stale",
                "--states=pending",
                "--format=%F",
            ],
        )
    };
    let mut released = String::new();
    for _ in 0..3 {
        wait_until(|| !["", &released].contains(&held().trim()));
        sandbox.write("trial.yaml", SPEC.replace("newthyroid", "era"));
        released = held().trim().to_owned();
        slurm("scontrol", &["release", &released]);
    }
    let output = Output::from(run.wait_with_output().unwrap());
    assert_eq!(output.status, Some(1));
    assert_mentions(
        &output.stderr,
        &["3 arrays in a row", "0.log", "has changed since"],
    );
    assert!(sandbox.files("results/trial").is_empty());
}

#[test]
#[ignore = "needs scripts/local-slurm"]
fn a_refusal_by_sbatch_is_passed_on() {
    let sandbox = with_spec(SPEC);
    sandbox.refuses(
        "run trial.yaml --slurm --sbatch=--partition=none",
        &["sbatch failed", "partition"],
    );
    assert!(sandbox.files(".rankbench/slurm").is_empty());
}
