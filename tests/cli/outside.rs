//! `command:` methods, written for `sh`. `tests/python` has those in Python and R.

use crate::support::{Sandbox, assert_mentions, cache_entries, csv_of, number, results};

/// Predicts the rank that the sign of the first feature stands for, and chatters.
const SIGN: &str = r#"echo noise; echo noise >&2; echo >>calls
awk -F, 'NR == 1 { print "prediction" } NR > 1 { print ($1 > 0) }' "$2" >"$3""#;

fn sandbox(script: &str, methods: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let row = |i: usize| {
        format!(
            "{},{},{},{}",
            i % 2 * 10 + i % 3,
            i / 4,
            1 + i % 3,
            3 + i % 2 * 2
        )
    };
    sandbox.write("d.csv", csv_of("x,site,w,y", 40, row));
    sandbox.write("method.sh", script);
    sandbox.write(
        "s.yaml",
        format!(
            "datasets: [{{path: d.csv, target: y, group: site, weight: w}}]\n\
             protocol: {{split: {{folds: 2}}}}\nmetrics: [mae]\nmethods: [{methods}]"
        ),
    );
    sandbox
}

const MINE: &str = "{name: mine, command: [sh, method.sh]}";

#[test]
fn a_program_is_scored_alone_and_in_a_stack_for_any_number_of_threads() {
    let stack = format!("{{name: both, learner: stack, members: [{{learner: majority}}, {MINE}]}}");
    let sandbox = sandbox(SIGN, &format!("{MINE}, {stack}"));
    sandbox.succeeds("run s.yaml --out one --jobs 1 --no-cache");
    sandbox.succeeds("run s.yaml --out two --jobs 2 --no-cache");
    assert!(results(&sandbox, "one") == results(&sandbox, "two"));
    let summary = sandbox.table("one/summary.csv");
    assert_eq!(
        Vec::from_iter(summary.iter().map(|row| number(row, "mean"))),
        [0.0, 0.0]
    );
}

#[test]
fn a_program_gets_weights_groups_positions_parameters_and_a_seed() {
    let script = format!(
        "cp \"$1\" train.csv; cp \"$2\" test.csv; cp \"$4\" params.json; echo $RANKBENCH_SEED >seed\n{SIGN}"
    );
    let sandbox = sandbox(
        &script,
        "{name: mine, command: [sh, method.sh], params: {sizes: [1, 2]}}",
    );
    sandbox.succeeds("run s.yaml --jobs 1");
    assert!(sandbox.read("train.csv").starts_with("x,weight,group,y\n"));
    let (train, test) = (sandbox.table("train.csv"), sandbox.table("test.csv"));
    assert!(train.iter().all(|row| ["0", "1"].contains(&&*row["y"])));
    assert!(
        train
            .iter()
            .all(|a| test.iter().all(|b| a["group"] != b["group"]))
    );
    assert!(!test[0].contains_key("y"));
    let params: serde_json::Value = serde_json::from_str(&sandbox.read("params.json")).unwrap();
    assert_eq!(params, serde_json::json!({"sizes": [1, 2]}));
    sandbox.read("seed").trim().parse::<u32>().unwrap();
}

#[test]
fn a_program_is_cached_only_while_the_files_that_it_lists_stay() {
    let mine = "{name: mine, command: [sh, method.sh], depends: [lib], params: {a: [table.txt]}}";
    let sandbox = sandbox(SIGN, &format!("{mine}, {{learner: pom}}"));
    sandbox.write("lib/deep/helper.sh", "");
    sandbox.write("table.txt", "");
    let counts = || {
        sandbox.succeeds("run s.yaml");
        (
            sandbox.read("calls").lines().count(),
            cache_entries(&sandbox).len(),
        )
    };
    assert_eq!([counts(), counts()], [(2, 4), (2, 4)]);
    for (edits, file) in (1..).zip(["method.sh", "lib/deep/helper.sh", "table.txt"]) {
        sandbox.write(file, format!("{SIGN}\n# edited"));
        assert_eq!(counts(), (2 + 2 * edits, 4 + 2 * edits), "{file}");
    }
    std::fs::remove_dir_all(sandbox.path("lib")).unwrap();
    sandbox.refuses("check s.yaml", &["'lib' does not exist"]);
}

#[test]
fn a_program_that_lists_no_files_is_fitted_in_every_run() {
    let sandbox = sandbox(SIGN, MINE);
    for runs in 1..=2 {
        sandbox.succeeds("run s.yaml");
        assert_eq!(sandbox.read("calls").lines().count(), 2 * runs);
    }
    assert!(cache_entries(&sandbox).is_empty());
}

#[test]
fn the_tables_are_private_and_go_even_if_the_run_is_killed() {
    let script =
        r#"ls -ld "${1%/*}" >mode; printf %s "${1%/*}" >folder; kill -KILL $PPID; sleep 60"#;
    let sandbox = sandbox(script, MINE);
    let status = sandbox
        .command("run s.yaml --jobs 1")
        .output()
        .unwrap()
        .status;
    assert_eq!(status.code(), None);
    assert!(sandbox.read("mode").starts_with("drwx------"));
    let folder = std::path::PathBuf::from(sandbox.read("folder"));
    let is_gone = |_| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        !folder.exists()
    };
    assert!((0..600).any(is_gone));
}

#[test]
fn a_crash_a_timeout_or_a_wrong_answer_fails_that_method_alone() {
    for (script, cause) in [
        ("echo 'the reason' >&2; exit 3", "the reason"),
        ("kill -SEGV $$", "signal"),
        ("sleep 60", "timeout"),
        (r#"printf 'prediction\n1\n' >"$3""#, "row"),
        (
            r#"awk 'NR == 1 { print "prediction" } NR > 1 { print 9 }' "$2" >"$3""#,
            "9",
        ),
    ] {
        let limit = if cause == "timeout" { 0.2 } else { 100.0 };
        let methods = format!(
            "{{name: mine, command: [sh, method.sh], timeout: {limit}}}, {{name: pom, learner: pom}}"
        );
        let sandbox = sandbox(script, &methods);
        assert_mentions(
            &sandbox.exits(1, "run s.yaml --out out").stderr,
            &["mine", cause],
        );
        let scores = sandbox.table("out/scores.csv");
        let scored = scores.iter().filter(|row| !row["value"].is_empty());
        assert_eq!(
            Vec::from_iter(scored.map(|row| &row["method"])),
            ["pom", "pom"]
        );
    }
}

#[test]
fn a_member_that_fails_is_left_out_with_a_warning() {
    let stack = format!("{{learner: stack, members: [{{learner: pom}}, {MINE}]}}");
    let said = sandbox("echo broken >&2; exit 1", &stack)
        .succeeds("run s.yaml")
        .stderr;
    assert_mentions(&said, &["mine", "left out", "broken"]);
}

#[test]
fn check_and_fit_run_nothing_and_a_missing_program_stops_the_run_at_once() {
    let sandbox = sandbox(SIGN, MINE);
    assert_mentions(&sandbox.succeeds("check s.yaml").stdout, &["sh method.sh"]);
    sandbox.refuses("fit s.yaml --out model.json", &["mine", "model file"]);
    assert!(!sandbox.path("calls").exists());

    let sandbox = self::sandbox(
        "",
        "{learner: pom}, {name: mine, command: [no-such-program]}",
    );
    sandbox.refuses("run s.yaml", &["no-such-program"]);
    assert!(cache_entries(&sandbox).is_empty());
}

#[test]
fn a_joint_program_gets_all_targets_and_the_tasks_in_one_fit() {
    let sandbox = Sandbox::new();
    let row = |i: usize| {
        format!(
            "{},t{},{},{}",
            i * 7 % 31,
            i % 2,
            i % 2,
            ["0", "2.5", "", "2.5"][i % 4]
        )
    };
    sandbox.write("d.csv", csv_of("x,school,a,b", 40, row));
    let spec = "datasets: [{path: d.csv, targets: {a: ordinal, b: real}, task: school}]\n\
                protocol: {split: {folds: 2}}\nmetrics: [mae]\nmethods: [{command: [sh, m.sh], joint: true}]";
    sandbox.write("s.yaml", spec);
    let script = r#"head -1 "$1" >>headers
awk -F, 'NR == 1 { print "prediction:b,prediction:a" } NR > 1 { print 2.5 * $2 "," $2 }' "$2" >"$3""#;
    sandbox.write("m.sh", script);
    let said = sandbox.succeeds("run s.yaml --out out").stderr;
    assert!(!said.contains("once for each target"));
    assert_eq!(sandbox.read("headers"), "x,task,y:a,y:b\n".repeat(2));
    assert!((sandbox.table("out/scores.csv").iter()).all(|row| number(row, "value") == 0.0));

    sandbox.write("m.sh", SIGN);
    assert_mentions(
        &sandbox.exits(1, "run s.yaml --out out").stderr,
        &["no column 'prediction:a'"],
    );
    sandbox.write("s.yaml", spec.replace("joint: true", "joint: false"));
    sandbox.succeeds("run s.yaml --out out");
    assert_mentions(
        &sandbox.read("out/report.html"),
        &["fitted once for each target"],
    );
}
