//! No command replaces a file that is not its own, and no folder is read half written.

use std::fs;

use crate::support::{Sandbox, assert_mentions, copy_fixture, results};

const RUN: &str = "run trial.yaml --no-cache --out";
const COMPARE: &str = "compare table.csv --metric mae --out";
const EXPLAIN: &str = "explain model.json --out";

/// The inputs of the three commands, and the folders that the first release made of them.
fn released() -> Sandbox {
    let sandbox = Sandbox::new();
    copy_fixture(&sandbox, "results/1", ".");
    sandbox
}

#[test]
fn a_file_of_the_users_stops_the_command_before_anything_changes() {
    let sandbox = released();
    for (command, name) in [
        (RUN, "summary.csv"),
        (RUN, "timings.csv"),
        (RUN, "tables/scores-mae.tex"),
        (COMPARE, "ranks.csv"),
        (COMPARE, "report.html"),
        (EXPLAIN, "features.csv"),
        (EXPLAIN, "spectrum.csv"),
        (EXPLAIN, "plots/tasks.png"),
        (EXPLAIN, "plots/tasks.pdf"),
        (COMPARE, "plots/gain-mae.pdf"),
    ] {
        sandbox.write(&format!("paper/{name}"), "my,notes\n");
        let before = sandbox.files("paper");
        sandbox.refuses(&format!("{command} paper"), &[name, "no record", "--out"]);
        assert!(sandbox.files("paper") == before, "{command}, {name}");
        fs::remove_dir_all(sandbox.path("paper")).unwrap();
    }
}

#[test]
fn a_folder_of_ours_does_not_make_the_users_files_in_it_ours() {
    let sandbox = released();
    sandbox.write("run/timings.tex", "mine");
    sandbox.refuses(&format!("{RUN} run"), &["timings.tex"]);
    fs::remove_file(sandbox.path("run/timings.tex")).unwrap();

    sandbox.write("run/tables/scores-qwk.md", "mine");
    let spec = sandbox.read("trial.yaml");
    sandbox.write("trial.yaml", spec.replace("[mae]", "[mae, qwk]"));
    sandbox.refuses(&format!("{RUN} run"), &["scores-qwk.md"]);

    sandbox.succeeds(&format!("{EXPLAIN} why"));
    sandbox.succeeds(&format!("{EXPLAIN} why"));
    sandbox.write("why/features.csv", "my,data\n");
    sandbox.refuses(&format!("{EXPLAIN} why"), &["features.csv"]);
}

#[test]
fn folders_of_the_first_release_open_whole_and_can_be_written_again() {
    let sandbox = released();
    sandbox.write("run/timings.csv", "dataset,method,split,seconds\n");
    sandbox.succeeds(&format!("{RUN} fresh/run"));
    sandbox.succeeds(&format!("{COMPARE} fresh/compare"));
    let loose = "--abs gap=1e-5 --rel objective=1e-5 --ignore iterations";
    let output = sandbox.succeeds(&format!("diff compare fresh/compare {loose}"));
    assert!(!output.stdout.contains("in 0 rows"), "{}", output.stdout);
    // That release scored the baseline by the mode. Only its score and what rests on it may differ.
    let output = sandbox.exits(1, &format!("diff run fresh/run {loose}"));
    assert_mentions(&output.stdout, &["scores.csv: 1 row changed"]);
    let mut changes = output
        .stdout
        .lines()
        .filter(|line| line.starts_with("changed"));
    assert!(changes.all(|line| line.contains("majority") || line.contains("Learning helps.")));
    sandbox.succeeds("compare run/scores.csv --metric mae --out again");

    sandbox.succeeds(&format!("{RUN} run"));
    assert!(results(&sandbox, "run") == results(&sandbox, "fresh/run"));
    sandbox.succeeds(&format!("{COMPARE} compare"));
    assert!(sandbox.files("compare") == sandbox.files("fresh/compare"));
}

#[test]
fn folders_of_the_second_release_open_whole_and_can_be_written_again() {
    let sandbox = Sandbox::new();
    copy_fixture(&sandbox, "results/1-later", ".");
    let run = "run trial.yaml --no-cache --predictions --out";
    let loose = "--abs gap=1e-5 --rel objective=1e-5 --ignore iterations";
    for (command, folder) in [(run, "run"), (COMPARE, "compare")] {
        sandbox.succeeds(&format!("{command} fresh/{folder}"));
        let output = sandbox.succeeds(&format!("diff {folder} fresh/{folder} {loose}"));
        assert!(!output.stdout.contains("in 0 rows"), "{}", output.stdout);
        sandbox.succeeds(&format!("{command} {folder}"));
    }
    assert!(results(&sandbox, "run") == results(&sandbox, "fresh/run"));
    sandbox.succeeds(&format!("{EXPLAIN} explain"));
}

#[test]
fn an_explanation_without_a_record_is_left_as_it_is() {
    let sandbox = released();
    let before = sandbox.files("explain");
    sandbox.refuses(&format!("{EXPLAIN} explain"), &["no record", "--out"]);
    assert!(sandbox.files("explain") == before);
}

#[test]
fn a_folder_that_git_kept_only_in_part_is_compared_and_made_whole() {
    let sandbox = released();
    sandbox.succeeds(&format!("{RUN} whole"));
    sandbox.succeeds(&format!("{RUN} part"));
    fs::remove_dir_all(sandbox.path("part/plots")).unwrap();
    sandbox.succeeds("diff part whole");
    sandbox.succeeds(&format!("{RUN} part"));
    assert!(results(&sandbox, "part") == results(&sandbox, "whole"));
}

#[test]
fn a_second_comparison_says_what_it_removed() {
    let sandbox = released();
    let output = sandbox.succeeds("compare table.csv --metric qwk --out compare");
    assert_mentions(&output.stderr, &["removed", "scores-mae"]);
    sandbox.refuses(&format!("{COMPARE} run"), &["results of a run"]);
}

#[test]
fn a_folder_whose_writing_was_cut_short_is_refused_until_it_is_written_again() {
    let sandbox = released();
    let manifest: serde_json::Value =
        serde_json::from_str(&sandbox.read("run/manifest.json")).unwrap();
    let interim = serde_json::json!({
        "program": "rankbench",
        "unfinished": {"format_version": 1, "of_run": true, "files": manifest["files"]},
    });
    copy_fixture(&sandbox, "results/1/run", "torn");
    sandbox.write("torn/manifest.json", interim.to_string());
    sandbox.write("torn/plots/.rankbench-staging-left", "");
    for reader in [
        "diff run torn",
        "diff torn run",
        "compare torn/scores.csv --metric mae --out again",
    ] {
        sandbox.refuses(reader, &["manifest.json", "unfinished"]);
    }
    sandbox.succeeds(&format!("{RUN} torn"));
    sandbox.succeeds(&format!("{RUN} fresh"));
    assert!(results(&sandbox, "torn") == results(&sandbox, "fresh"));
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
    use std::process::Command;

    use super::{RUN, released};
    use crate::support::{Sandbox, assert_mentions};

    /// Each with a part of what it writes.
    const WRITERS: [(&str, &str); 2] = [
        ("predict model.json pupils.csv --out", "prediction"),
        ("fit trial.yaml --method mtl-feat --out", "rankbench-model"),
    ];

    fn mode(sandbox: &Sandbox, name: &str) -> u32 {
        sandbox.path(name).metadata().unwrap().permissions().mode() & 0o777
    }

    #[test]
    fn out_follows_links_and_keeps_permissions() {
        for (command, part) in WRITERS {
            let sandbox = released();
            sandbox.write("real/file", "old");
            fs::set_permissions(sandbox.path("real/file"), Permissions::from_mode(0o640)).unwrap();
            for (link, target) in [("real/near", "file"), ("far", "real/near"), ("new", "made")] {
                symlink(target, sandbox.path(link)).unwrap();
            }
            for (link, file) in [("far", "real/file"), ("new", "made")] {
                sandbox.succeeds(&format!("{command} {link}"));
                assert!(sandbox.path(link).is_symlink());
                assert_mentions(&sandbox.read(file), &[part]);
            }
            assert_eq!(mode(&sandbox, "real/file"), 0o640);
            symlink("circle", sandbox.path("circle")).unwrap();
            sandbox.refuses(&format!("{command} circle"), &["in a circle"]);
            symlink("pupils.csv", sandbox.path("data")).unwrap();
            sandbox.refuses(&format!("{command} data"), &["replace this input"]);
        }
    }

    #[test]
    fn out_writes_into_a_pipe_and_into_standard_output() {
        for (command, part) in WRITERS {
            let sandbox = released();
            let pipe = sandbox.path("pipe");
            assert!(
                Command::new("mkfifo")
                    .arg(&pipe)
                    .status()
                    .unwrap()
                    .success()
            );
            let reader = std::thread::spawn(move || fs::read_to_string(pipe).unwrap());
            sandbox.succeeds(&format!("{command} pipe"));
            let pipe = sandbox.path("pipe").metadata().unwrap();
            assert!(pipe.file_type().is_fifo());
            let piped = reader.join().unwrap();
            assert_mentions(&piped, &[part]);

            // Through a link of our own, so that a fault cannot harm the machine's.
            symlink("/dev/fd/1", sandbox.path("stdout")).unwrap();
            assert_eq!(sandbox.succeeds(&format!("{command} stdout")).stdout, piped);
        }
    }

    #[test]
    fn results_keep_their_permissions_and_replace_no_link() {
        let sandbox = released();
        let private = Permissions::from_mode(0o600);
        fs::set_permissions(sandbox.path("run/scores.csv"), private).unwrap();
        sandbox.succeeds(&format!("{RUN} run"));
        assert_eq!(mode(&sandbox, "run/scores.csv"), 0o600);
        fs::remove_file(sandbox.path("run/ranks.csv")).unwrap();
        symlink("../table.csv", sandbox.path("run/ranks.csv")).unwrap();
        sandbox.refuses(&format!("{RUN} run"), &["ranks.csv", "this link"]);
    }
}
