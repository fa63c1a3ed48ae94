//! `command:`, a program that is started for each fit and exchanges tables with us.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::error::OutsideError;
use super::output;
use super::process::Process;
use super::provenance::{Provenance, SourceFile};
use super::request::{FitRequest, Fitted, Runner};
use super::scratch::Scratch;
use super::tables;

pub const FILES: [&str; 4] = ["TRAIN.csv", "TEST.csv", "OUT.csv", "PARAMS.json"];
/// A first argument with one of these is a script, and must be there.
const SCRIPT_EXTENSIONS: [&str; 8] = ["r", "py", "jl", "sh", "m", "js", "rb", "pl"];

#[derive(Debug)]
pub struct Program {
    /// The program as written, and its arguments.
    words: Vec<String>,
    folder: PathBuf,
    executable: PathBuf,
    /// The executable, and every argument that names a file.
    sources: Vec<SourceFile>,
    /// The one of them that holds the method. The others may be written to, as a log is.
    script: Option<SourceFile>,
}

/// Looks for a bare name on the PATH, and for any other in `folder`.
pub fn locate(words: &[String], folder: &Path) -> Result<PathBuf, OutsideError> {
    let name = &words[0];
    let executable = which::which_in(name, std::env::var_os("PATH"), folder).map_err(|_| {
        let is_here = folder.join(name).is_file();
        let (cause, remedy) = match (is_here, name.contains(std::path::is_separator)) {
            (true, true) => (
                "is not executable",
                format!("run `chmod +x {name}`, or put its interpreter first"),
            ),
            (true, false) => (
                "is not on the PATH",
                format!(
                    "write ./{name} for the file beside the spec, or put its interpreter first"
                ),
            ),
            _ if name.contains(' ') => (
                "was not found",
                "there is no shell: list the words, as in `command: [Rscript, polr.R]`".to_owned(),
            ),
            (false, true) => (
                "does not exist",
                "give its path from the spec's folder".to_owned(),
            ),
            (false, false) => (
                "is not on the PATH",
                "install it, or give its path".to_owned(),
            ),
        };
        OutsideError::new(format!("the program '{name}' {cause}")).remedy(remedy)
    })?;
    let first = words[1..].iter().find(|word| !word.starts_with("--"));
    match first.filter(|word| is_script(word) && !folder.join(word).exists()) {
        Some(script) => Err(
            OutsideError::new(format!("the script '{script}' does not exist"))
                .remedy("give its path from the spec's folder"),
        ),
        None => Ok(executable),
    }
}

/// The program, if it belongs to the machine as `Rscript` does, and not to the study.
pub fn installed(words: &[String], folder: &Path) -> Option<PathBuf> {
    let program = locate(words, folder).ok()?;
    let is_inside =
        (program.canonicalize().ok()?).starts_with(folder.join(".").canonicalize().ok()?);
    (!is_inside && !is_script(&words[0])).then_some(program)
}

pub fn is_script(word: &str) -> bool {
    let extension = Path::new(word).extension().unwrap_or_default();
    (SCRIPT_EXTENSIONS.iter()).any(|known| extension.eq_ignore_ascii_case(known))
}

impl Program {
    /// Runs nothing.
    pub fn find(words: &[String], folder: &Path) -> Result<Self, OutsideError> {
        let executable = locate(words, folder)?;
        let mut sources = vec![SourceFile::read(words[0].clone(), executable.clone())?];
        for word in words[1..].iter().filter(|word| folder.join(word).is_file()) {
            sources.push(SourceFile::read(word.clone(), folder.join(word))?);
        }
        let is_own = |source: &&SourceFile| is_script(&source.name);
        Ok(Self {
            words: words.to_vec(),
            folder: folder.to_owned(),
            executable,
            script: sources.iter().find(is_own).cloned(),
            sources,
        })
    }

    fn write(folder: &Path, request: &FitRequest) -> io::Result<()> {
        let [train, test, _, params] = FILES.map(|name| folder.join(name));
        let header = tables::header(request);
        let y = tables::target_names(request)
            .into_iter()
            .zip(request.y.columns());
        let y = Vec::from_iter(y.map(|(name, values)| (name, values.to_vec())));
        tables::write(&train, &header, &request.train, &y)?;
        tables::write(&test, &header, &request.test, &[])?;
        std::fs::write(params, serde_json::to_vec(request.params)?)
    }
}

impl Runner for Program {
    fn provenance(&self) -> Provenance {
        Provenance::new(BTreeMap::new(), &self.sources)
    }

    fn sources(&self) -> &[SourceFile] {
        &self.sources
    }

    fn fit_predict(&self, request: &FitRequest) -> Result<Fitted, OutsideError> {
        let scratch = Scratch::new()
            .and_then(|scratch| Self::write(scratch.path(), request).map(|()| scratch))
            .map_err(|error| {
                OutsideError::new(format!("cannot write its tables: {}", error.kind()))
                    .remedy("name a folder with room for them in TMPDIR")
            })?;
        let paths = FILES.map(|name| scratch.path().join(name));
        let name = &self.words[0];
        let mut command = Command::new(&self.executable);
        command.args(&self.words[1..]).args(&paths);
        command.current_dir(&self.folder);
        command.env("RANKBENCH_SEED", request.seed.to_string());
        command.stdin(Stdio::null()).stdout(Stdio::null());
        let process = Process::start(&mut command, Some(scratch)).map_err(|error| {
            OutsideError::new(format!("cannot start {name}: {error}"))
                .remedy("if it is a script, check its #! line, or put its interpreter first")
        })?;

        let ending = process.within(request.timeout, || process.wait());
        process.end();
        self.script
            .iter()
            .try_for_each(SourceFile::check_unchanged)?;
        let predictions = match ending {
            Ok(Ok(status)) if status.success() => {
                tables::read(&paths[2], request).and_then(|mut all| {
                    output::check_all(request, |target| Ok(std::mem::take(&mut all[target])))
                })
            }
            Ok(Ok(status)) => Err(OutsideError::new(format!("{name} failed ({status})"))),
            Ok(Err(error)) => Err(OutsideError::new(format!(
                "cannot wait for {name}: {error}"
            ))),
            Err(_) => Err(OutsideError::timeout(request.timeout.unwrap_or_default())),
        };
        Ok(Fitted {
            predictions: predictions.map_err(|error| error.with_output_of(&process))?,
            time: None,
            warning: None,
        })
    }
}
