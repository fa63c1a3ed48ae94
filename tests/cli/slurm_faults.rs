//! What `run --slurm` makes of each answer that Slurm's manual lists, from stand-in programs.

use std::os::unix::fs::PermissionsExt;

use crate::support::{Output, Sandbox, assert_mentions, results};

const TIMEOUT: &str = "echo 'error: Socket timed out on send/recv operation' >&2; exit 1";

/// Each program is a line of `sh`, and adds its arguments to the file `calls`.
fn cluster(sbatch: &str, squeue: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let spec = "datasets: [newthyroid]\nprotocol: {split: {repeats: 8}}\nmethods: [{gamma: 1}]";
    sandbox.write("trial.yaml", spec);
    for (name, body) in [("sbatch", sbatch), ("squeue", squeue), ("scontrol", "")] {
        let path = format!("bin/{name}");
        sandbox.write(
            &path,
            format!("#!/bin/sh\necho {name} \"$@\" >>calls\n{body}\n"),
        );
        let executable = PermissionsExt::from_mode(0o755);
        std::fs::set_permissions(sandbox.path(&path), executable).unwrap();
    }
    sandbox
}

#[track_caller]
fn run(sandbox: &Sandbox, status: i32, options: &str) -> String {
    let mut command = sandbox.command(&format!("run trial.yaml --slurm {options}"));
    let output = Output::from(command.env("PATH", sandbox.path("bin")).output().unwrap());
    assert_eq!(output.status, Some(status), "{}", output.stderr);
    output.stderr
}

#[test]
fn a_held_job_is_named_and_one_that_can_never_start_ends_the_wait() {
    let squeue =
        "if [ -e seen ]; then echo '7|PartitionTimeLimit'; else :>seen; echo '7|JobHeldUser'; fi";
    let said = run(&cluster("echo 7", squeue), 2, "");
    assert_mentions(
        &said,
        &[
            "will not start by itself: JobHeldUser",
            "never start: PartitionTimeLimit",
        ],
    );
}

#[test]
fn a_timeout_is_told_from_a_refusal() {
    assert_mentions(
        &run(&cluster(TIMEOUT, ""), 2, ""),
        &["no answer", "may be in the queue"],
    );
    let refusal = "echo 'sbatch: error: invalid partition specified' >&2; exit 1";
    assert_mentions(
        &run(&cluster(refusal, ""), 2, ""),
        &["sbatch failed", "invalid partition"],
    );

    let squeue = format!("if [ -e seen ]; then echo '7|InvalidQOS'; else :>seen; {TIMEOUT}; fi");
    assert_mentions(
        &run(&cluster("echo 7", &squeue), 2, ""),
        &["goes on asking", "InvalidQOS"],
    );
}

#[test]
fn the_array_is_throttled_and_followed_on_its_own_cluster() {
    let sandbox = cluster("echo '7;far'", "echo '7|InvalidQOS'");
    run(
        &sandbox,
        2,
        "--shards 4 --max-running 2 --sbatch=--clusters=far",
    );
    let calls = sandbox.read("calls");
    assert_mentions(&calls, &["--array=0-3%2", "--jobs=7 --clusters=far"]);
}

#[test]
fn a_limit_on_submitted_jobs_shrinks_the_array() {
    let sbatch = "case \"$*\" in *--array=0-1\\ *) echo 7;; \
        *) echo 'sbatch: error: QOSMaxSubmitJobPerUserLimit' >&2; exit 1;; esac";
    let said = run(&cluster(sbatch, ""), 0, "--shards 8 --detach");
    assert_mentions(&said, &["shards: 2, to keep within your limit"]);
}

#[test]
fn shards_run_a_copy_of_the_program_which_a_rebuild_cannot_change() {
    let sandbox = cluster("echo 7", "");
    run(&sandbox, 0, "--detach");
    let program = env!("CARGO_BIN_EXE_rankbench");
    let (files, bytes) = (sandbox.files(".rankbench"), std::fs::read(program).unwrap());
    assert!(files.values().any(|file| *file == bytes));
    let script = files.values().find(|file| file.starts_with(b"#!")).unwrap();
    assert!(!String::from_utf8_lossy(script).contains(program));
}

#[test]
fn shards_give_the_bytes_of_a_local_search() {
    // It runs both tasks of the array before it answers.
    let sbatch = "for script; do :; done\n\
        for task in 0 1; do SLURM_ARRAY_TASK_ID=$task /bin/sh \"$script\" >>log 2>&1; done; echo 7";
    let sandbox = cluster(sbatch, "");
    sandbox.write("trial.yaml", crate::search::SPEC);
    sandbox.write("d.csv", crate::search::table());
    run(&sandbox, 0, "--shards 2 --seed 5 --out far");
    assert_mentions(&sandbox.read("log"), &["shard 0: jobs", "shard 1: jobs"]);
    sandbox.succeeds("run trial.yaml --no-cache --seed 5 --out near");
    assert!(results(&sandbox, "far") == results(&sandbox, "near"));
}
