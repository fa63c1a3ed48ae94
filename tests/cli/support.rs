//! A scratch folder in which a test runs the binary as a user would.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// From header to cell.
pub type Row = BTreeMap<String, String>;

pub struct Sandbox(tempfile::TempDir);

/// How a command ended.
#[derive(Debug)]
pub struct Output {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    /// Creates the folders on the way.
    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap_or_else(|e| panic!("{relative}: {e}"))
    }

    pub fn table(&self, relative: &str) -> Vec<Row> {
        rows(&self.read(relative))
    }

    /// Every file under a folder, by its path within it.
    pub fn files(&self, relative: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        fn collect(root: &Path, folder: &Path, files: &mut BTreeMap<PathBuf, Vec<u8>>) {
            for entry in fs::read_dir(folder).unwrap() {
                let path = entry.unwrap().path();
                if path.is_dir() {
                    collect(root, &path, files);
                } else {
                    let name = path.strip_prefix(root).unwrap().to_owned();
                    files.insert(name, fs::read(path).unwrap());
                }
            }
        }
        let (root, mut files) = (self.path(relative), BTreeMap::new());
        collect(&root, &root, &mut files);
        files
    }

    /// The binary, ready to start in this folder. `arguments` is split as a shell would split it.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rankbench"));
        command.args(shlex::split(arguments).unwrap());
        command.current_dir(self.0.path());
        command
    }

    /// Runs the binary and asserts its exit status.
    #[track_caller]
    pub fn exits(&self, status: i32, arguments: &str) -> Output {
        let output = Output::from(self.command(arguments).output().unwrap());
        assert_eq!(
            output.status,
            Some(status),
            "rankbench {arguments}\n{}{}",
            output.stdout,
            output.stderr
        );
        output
    }

    #[track_caller]
    pub fn succeeds(&self, arguments: &str) -> Output {
        self.exits(0, arguments)
    }

    /// Asserts exit status 2 and an error that holds each of `parts`.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, parts: &[&str]) {
        assert_mentions(&self.exits(2, arguments).stderr, parts);
    }
}

impl From<std::process::Output> for Output {
    fn from(output: std::process::Output) -> Self {
        Self {
            status: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}

pub fn rows(csv: &str) -> Vec<Row> {
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    reader.deserialize().map(Result::unwrap).collect()
}

#[track_caller]
pub fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

/// A CSV file of `count` rows, each made from its number.
pub fn csv_of(header: &str, count: usize, row: impl Fn(usize) -> String) -> String {
    let lines = std::iter::once(header.to_owned()).chain((0..count).map(row));
    lines.map(|line| line + "\n").collect()
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

/// The files of a result folder that must be the same in every run: all but the timings.
pub fn results(sandbox: &Sandbox, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = sandbox.files(folder);
    files.retain(|name, _| name.file_stem().is_none_or(|stem| stem != "timings"));
    assert!(files.contains_key(Path::new("scores.csv")));
    files
}

/// Copies a folder of `tests/fixtures` into the sandbox.
pub fn copy_fixture(sandbox: &Sandbox, fixture: &str, to: &str) {
    let from = format!("{}/tests/fixtures/{fixture}", env!("CARGO_MANIFEST_DIR"));
    for (name, bytes) in sandbox.files(&from) {
        sandbox.write(&format!("{to}/{}", name.display()), bytes);
    }
}

/// The entries of the cache in the sandbox, without any that is still being written.
pub fn cache_entries(sandbox: &Sandbox) -> Vec<PathBuf> {
    let list = |folder: PathBuf| {
        fs::read_dir(folder)
            .into_iter()
            .flatten()
            .map(|e| e.unwrap().path())
    };
    let entries = list(sandbox.path(".rankbench/cache")).flat_map(list);
    entries
        .filter(|path| path.file_name().unwrap().len() == 64)
        .collect()
}

/// Polls until `condition` holds. The deadline only keeps a broken test from hanging.
#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let deadline = std::time::Instant::now() + std::time::Duration::from_secs(300);
    while !condition() {
        assert!(std::time::Instant::now() < deadline, "waited in vain");
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
}
