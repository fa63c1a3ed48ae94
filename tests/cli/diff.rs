use std::process::Command;

use crate::support::{Output, Sandbox, assert_mentions};

const FILES: [(&str, &str); 5] = [
    (
        "manifest.json",
        r#"{"format_version": 1, "program": "rankbench", "program_version": "0.1.0"}"#,
    ),
    (
        "scores.csv",
        "dataset,method,split,metric,value\nera,a,0,mae,1.25\nera,a,1,mae,1.5\nera,a,0,rmse:x,4\n",
    ),
    (
        "fits.csv",
        "dataset,method,split,gamma,objective,gap,iterations,status\nera,a,0,1,250.5,3e-7,5,converged\n",
    ),
    (
        "tests.csv",
        "metric,dataset,test,a,b,statistic,p,p_adjusted\nmae,,friedman,,,6,0.04,\n",
    ),
    (
        "claims.csv",
        "claim,verdict,metric,estimate,evidence\nA | <b>,supported,gap,3e-7,about 3e-7\n",
    ),
];

/// Folders `old` and `new`, with these replacements made in the second.
fn folders(replacements: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, text) in FILES {
        sandbox.write(&format!("old/{name}"), text);
        sandbox.write(
            &format!("new/{name}"),
            replacements
                .iter()
                .fold(text.to_owned(), |text, (from, to)| text.replace(from, to)),
        );
    }
    sandbox
}

#[test]
fn order_spelling_and_line_ends_are_no_difference() {
    let sandbox = folders(&[
        (
            "0,mae,1.25\nera,a,1,mae,1.5",
            "1,mae,15e-1\nera,a,0,mae,1.2500001",
        ),
        ("\n", "\r\n"),
        ("0.1.0", "0.2.0"),
    ]);
    assert_mentions(
        &sandbox.succeeds("diff old new").stdout,
        &["No differences in 6 rows", "0.2.0"],
    );
}

#[test]
fn a_number_may_move_within_either_tolerance() {
    let sandbox = folders(&[("1.25", "1.26")]);
    assert_mentions(
        &sandbox.exits(1, "diff old new").stdout,
        &["scores.csv: 1 row changed", "1.25", "1.26", "0.0100"],
    );
    for (options, status) in [
        ("--abs 0.011", 0),
        ("--abs 0.009", 1),
        ("--rel 0.009", 0),
        ("--rel 0.007", 1),
        ("--abs mae=0.02", 0),
        ("--abs rmse=0.02", 1),
    ] {
        sandbox.exits(status, &format!("diff old new {options}"));
    }
}

#[test]
fn added_and_missing_rows_files_and_values_are_differences() {
    let sandbox = folders(&[("era,a,1", "era,b,1"), ("0.04", "")]);
    std::fs::remove_file(sandbox.path("new/fits.csv")).unwrap();
    let output = sandbox.exits(1, "diff old new --abs 100").stdout;
    assert_mentions(
        &output,
        &[
            "1 row missing, 1 row added",
            "fits.csv: the file is missing",
            "tests.csv: 1 row changed",
        ],
    );
}

#[test]
fn a_new_column_is_a_note_and_a_lost_one_a_difference() {
    let sandbox = folders(&[
        ("p_adjusted\n", "p_adjusted,power\n"),
        ("0.04,", "0.04,,0.8"),
    ]);
    assert_mentions(
        &sandbox.succeeds("diff old new").stdout,
        &["the column power is new"],
    );
    assert_mentions(
        &sandbox.exits(1, "diff new old").stdout,
        &["the column power is missing"],
    );
}

#[test]
fn solver_columns_can_be_loosened_without_hiding_the_rest() {
    const LOOSE: &str = "diff old new --abs gap=1e-5 --ignore iterations";
    let other_cpu = [("3e-7", "8e-6"), (",5,", ",6,")];
    folders(&other_cpu).exits(1, "diff old new");
    folders(&other_cpu).succeeds(LOOSE);
    for change in [
        ("3e-7", "1e-3"),
        ("converged", "failed"),
        ("250.5", "251"),
        ("1.25", "1.25001"),
        ("supported", "inconclusive"),
    ] {
        folders(&[change]).exits(1, LOOSE);
    }
    folders(&[]).refuses(
        "diff old new --ignore iteration",
        &["did you mean 'iterations'"],
    );
}

#[test]
fn a_changed_verdict_leads_the_markdown() {
    let output = folders(&[("supported", "contradicted"), ("1.25", "2")])
        .exits(1, "diff old new --markdown --limit 0")
        .stdout;
    assert!(
        output.starts_with("**The results differ in 2 files, and 1 verdict changed.**"),
        "{output}"
    );
    assert_mentions(
        &output,
        &[r"| changed | A \| &lt;b&gt; | verdict | supported | contradicted |"],
    );
}

/// A hook's variables would point git at the repository that runs these tests.
fn outside_any_hook(mut command: Command) -> Command {
    for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("GIT_")) {
        command.env_remove(name);
    }
    command
}

fn git(sandbox: &Sandbox, arguments: &str) {
    let mut git = outside_any_hook(Command::new("git"));
    git.args("-c user.name=test -c user.email=test@example.invalid".split(' '));
    git.args(["-c", "commit.gpgsign=false"]);
    git.args(shlex::split(arguments).unwrap());
    assert!(
        git.current_dir(sandbox.path(""))
            .status()
            .unwrap()
            .success()
    );
}

/// The folders, in a repository that has one commit of them.
fn committed() -> Sandbox {
    let sandbox = folders(&[]);
    for arguments in ["init -q", "add .", "commit -qm 'results: the first'"] {
        git(&sandbox, arguments);
    }
    sandbox
}

#[test]
fn a_revision_may_hold_a_colon() {
    let sandbox = committed();
    sandbox.write("new/scores.csv", FILES[1].1.replace("1.25", "2"));
    git(&sandbox, "commit -qam second");
    for revision in [
        ":/first",
        ":/results: the",
        "HEAD^{/results: the}",
        "HEAD^{/results: the}:new",
    ] {
        let output = sandbox.exits(1, &format!("diff '{revision}' new"));
        assert_mentions(&output.stdout, &["scores.csv: 1 row changed"]);
    }
    sandbox.succeeds("diff :/second new");
    sandbox.succeeds("diff 'HEAD@{2090-01-01 10:00:00}' new");
    sandbox.refuses("diff :/third new", &[":/third", "no such folder"]);
}

#[test]
fn a_revision_is_found_whatever_a_hook_has_set() {
    let sandbox = committed();
    sandbox.write("new/scores.csv", FILES[1].1.replace("1.25", "2"));
    let differs = |folder: &str, arguments: &str, variables: &[(&str, &str)]| {
        let mut diff = outside_any_hook(sandbox.command(arguments));
        diff.current_dir(sandbox.path(folder));
        let output = Output::from(diff.envs(variables.iter().copied()).output().unwrap());
        let said = output.stdout + &output.stderr;
        assert_mentions(&said, &["differ in 1 file", "scores.csv: 1 row changed"]);
    };
    let absolute = sandbox.path(".git").display().to_string();
    for directory in [".git", &absolute] {
        for arguments in ["diff HEAD new", "diff HEAD:old new"] {
            differs("", arguments, &[("GIT_DIR", directory)]);
            differs(
                "",
                arguments,
                &[("GIT_DIR", directory), ("GIT_WORK_TREE", ".")],
            );
        }
    }
    differs("old", "diff HEAD ../new", &[("GIT_DIR", &absolute)]);
    std::fs::rename(sandbox.path(".git"), sandbox.path("apart")).unwrap();
    differs(
        "",
        "diff HEAD new",
        &[("GIT_DIR", "apart"), ("GIT_WORK_TREE", ".")],
    );
}

#[test]
fn a_kind_of_file_that_a_release_did_not_know_is_a_note() {
    let sandbox = folders(&[]);
    let knowing = |files: &str| {
        FILES[0]
            .1
            .replace('}', &format!(r#", "known_files": {files}}}"#))
    };
    std::fs::remove_file(sandbox.path("old/fits.csv")).unwrap();
    sandbox.write("new/timings.html", "<p>1 s</p>");
    sandbox.write("old/manifest.json", knowing(r#"["scores.csv"]"#));
    for arguments in ["diff old new", "diff new old"] {
        let output = sandbox.succeeds(arguments).stdout;
        assert_mentions(&output, &["Note: fits.csv: the release"]);
        assert!(!output.contains("timings"), "{output}");
    }
    sandbox.write("old/manifest.json", knowing(r#"["fits.csv"]"#));
    let output = sandbox.exits(1, "diff old new").stdout;
    assert_mentions(&output, &["fits.csv: the file is new"]);
}

#[test]
fn another_version_of_an_outside_package_is_a_note() {
    let sandbox = folders(&[]);
    for (side, version) in [("old", "4.5"), ("new", "4.6")] {
        let packages = format!(r#", "packages": {{"lightgbm": "{version}"}}}}"#);
        sandbox.write(
            &format!("{side}/manifest.json"),
            FILES[0].1.replace('}', &packages),
        );
    }
    assert_mentions(
        &sandbox.succeeds("diff old new").stdout,
        &["lightgbm", "4.5", "4.6"],
    );
}

#[test]
fn either_side_may_be_a_git_revision() {
    let sandbox = committed();
    sandbox.succeeds("diff HEAD new");
    sandbox.write("new/scores.csv", FILES[1].1.replace("1.25", "2"));
    for arguments in ["HEAD new", "new HEAD", "HEAD:old new", "HEAD ."] {
        assert_mentions(
            &sandbox.exits(1, &format!("diff {arguments}")).stdout,
            &["scores.csv: 1 row changed"],
        );
    }
    sandbox.succeeds("diff HEAD:old HEAD:new");
    sandbox.refuses(
        "diff no-such-branch new",
        &["no-such-branch", "no such folder"],
    );
}

#[test]
fn what_cannot_be_compared_is_refused() {
    for (change, parts) in [
        (
            ("\"format_version\": 1", "\"format_version\": 2"),
            &["newer format 2", "upgrade"][..],
        ),
        (("era,a,1,mae,1.5", "era,a,1"), &["scores.csv, line 3"]),
        (("era,a,1", "era,a,0"), &["line 3", "repeats"]),
        (("split,metric", "fold,metric"), &["no column 'split'"]),
    ] {
        folders(&[change]).refuses("diff old new", parts);
    }
    let sandbox = folders(&[]);
    sandbox.write("empty/notes.txt", "");
    sandbox.refuses("diff empty empty", &["no results"]);
    sandbox.refuses("diff old .", &["a folder of them"]);
    sandbox.refuses("diff old new --abs -1", &["0 or more"]);
}

#[test]
fn across_machines_allows_a_network_its_spread_and_a_solver_its_tolerance() {
    let sandbox = Sandbox::new();
    let manifest = r#"{"program": "rankbench", "format_version": 1, "spec": {"methods": [
        {"name": "net", "learner": "network"}, {"name": "network", "learner": "pom", "tol": "auto"}]}}"#;
    let write = |folder: &str, [net, mean, mae, rps, p]: [f64; 5], verdict: &str| {
        let file = |name: &str, text: String| sandbox.write(&format!("{folder}/{name}"), text);
        file("manifest.json", manifest.to_owned());
        let rows = format!("d,net,0,mae,{net}\nd,network,0,mae,{mae}\nd,network,0,rps,{rps}");
        file(
            "scores.csv",
            format!("dataset,method,split,metric,value\n{rows}\n"),
        );
        file(
            "summary.csv",
            format!("dataset,method,metric,mean,sd,n\nd,net,mae,{mean},0.04,4\n"),
        );
        file(
            "tests.csv",
            format!("metric,dataset,test,a,b,p\nmae,d,corrected-t,net,network,{p}\n"),
        );
        file("claims.csv", format!("claim,verdict\nIt wins.,{verdict}\n"));
    };
    let (old, near) = ([0.5, 0.5, 0.6, 0.3, 0.01], [0.53, 0.515, 0.6, 0.3002, 0.02]);
    write("old", old, "supported");
    write("new", near, "supported");
    sandbox.exits(1, "diff old new");
    sandbox.succeeds("diff old new --across-machines");
    for (at, far) in [0.55, 0.53, 0.6001, 0.301].into_iter().enumerate() {
        let mut figures = near;
        figures[at] = far;
        write("new", figures, "supported");
        sandbox.exits(1, "diff old new --across-machines");
    }
    write("new", old, "inconclusive");
    sandbox.exits(1, "diff old new --across-machines");
}
