//! Methods that are not ours: scikit-learn estimators and other programs, behind the same contract.

mod command;
mod dependencies;
mod error;
mod learner;
mod output;
mod process;
mod process_group;
mod provenance;
mod python;
mod request;
mod response;
mod scratch;
mod tables;
mod worker;

use std::collections::BTreeMap;
use std::sync::Arc;

use error::OutsideError;
use learner::{Outside, OutsideKind};
pub use process::end_all;
use provenance::{Provenance, SourceFile};
pub use python::set_default_interpreter;
use python::{Estimator, ImportPath, WorkerPool};
use rankbench_models::contract::{ExternalCode, Settings};
use request::Runner;
pub use scratch::Scratch;

fn within(candidates: &[Settings]) -> impl Iterator<Item = &Outside> {
    let all = candidates.iter().flat_map(Settings::with_nested);
    all.filter_map(Settings::of)
}

pub fn is_within(candidates: &[Settings]) -> bool {
    within(candidates).next().is_some()
}

/// Whether one of them is fitted once for each target.
pub fn fits_targets_apart(candidates: &[Settings]) -> bool {
    within(candidates).any(|learner| !learner.joint)
}

/// Whether all that decides their predictions is known, so that those may serve a later run.
pub fn may_be_cached(candidates: &[Settings]) -> bool {
    within(candidates).all(Outside::may_be_cached)
}

/// Finds the code of outside methods, each piece once. This imports Python modules, and so runs them.
#[derive(Default)]
pub struct CodeFinder {
    pool: Arc<WorkerPool>,
    found: Vec<(OutsideKind, ExternalCode, Arc<dyn Runner>)>,
}

impl CodeFinder {
    /// After this the candidates can be fitted.
    pub fn find(&mut self, candidates: &[Settings]) -> Result<(), OutsideError> {
        for learner in within(candidates) {
            let runner = self.runner(learner.kind, &learner.code)?;
            learner.found.runner.get_or_init(|| runner);
            learner.read_named_files()?;
        }
        Ok(())
    }

    fn runner(
        &mut self,
        kind: OutsideKind,
        code: &ExternalCode,
    ) -> Result<Arc<dyn Runner>, OutsideError> {
        if let Some(known) = self.found.iter().find(|f| f.0 == kind && f.1 == *code) {
            return Ok(Arc::clone(&known.2));
        }
        let runner: Arc<dyn Runner> = match kind {
            OutsideKind::Python => Arc::new(Estimator::find(ImportPath::of(code)?, &self.pool)?),
            OutsideKind::Command => Arc::new(command::Program::find(&code.words, &code.folder)?),
        };
        self.found.push((kind, code.clone(), Arc::clone(&runner)));
        Ok(runner)
    }
}

/// Each learner whose code has been found, with the other files that it names.
fn found(candidates: &[Settings]) -> impl Iterator<Item = (&Arc<dyn Runner>, Vec<SourceFile>)> {
    within(candidates).filter_map(|one| Some((one.found.runner.get()?, one.named_files())))
}

/// Of the code that has been found.
pub fn provenance(candidates: &[Settings]) -> Vec<Provenance> {
    let all = found(candidates).map(|(runner, files)| runner.provenance().with(&files));
    let mut all = Vec::from_iter(all);
    all.dedup();
    all
}

/// The files that hold the code or that it reads, which results must never replace.
pub fn files(candidates: &[Settings]) -> impl Iterator<Item = std::path::PathBuf> {
    let sources = found(candidates).flat_map(|(runner, files)| [runner.sources(), &files].concat());
    sources.map(|source| source.path)
}

/// Those of [`files`] that belong to the machine, and not to the study.
pub fn installed_programs(candidates: &[Settings]) -> impl Iterator<Item = std::path::PathBuf> {
    let commands = within(candidates).filter(|one| one.kind == OutsideKind::Command);
    commands.filter_map(|one| command::installed(&one.code.words, &one.code.folder))
}

/// The hashes of the study's own code and of the files that it names, the same on any machine.
pub fn file_hashes(candidates: &[Settings]) -> BTreeMap<String, String> {
    let installed = Vec::from_iter(installed_programs(candidates));
    let of_learner = |learner: &Outside| {
        // A command's other arguments may be written to, as a log is.
        let is_code = |source: &&SourceFile| {
            learner.kind == OutsideKind::Python
                || command::is_script(&source.name)
                || (source.name == learner.code.words[0] && !installed.contains(&source.path))
        };
        let sources = learner
            .found
            .runner
            .get()
            .map_or(&[][..], |one| one.sources());
        Vec::from_iter(
            sources
                .iter()
                .filter(is_code)
                .cloned()
                .chain(learner.named_files()),
        )
    };
    let sources = Vec::from_iter(within(candidates).flat_map(of_learner));
    Provenance::default().with(&sources).files
}

/// What a run would start, in words, each with the reason why it could not. Runs nothing.
pub fn preview(candidates: &[Settings]) -> BTreeMap<String, Option<OutsideError>> {
    let preview = |learner @ Outside { kind, code, .. }: &Outside| match kind {
        OutsideKind::Python => {
            let (name, interpreter) = (&code.words[0], python::interpreter());
            let raw = learner.takes_raw_columns().then_some(", on raw columns");
            (
                format!(
                    "{name} in {}{}",
                    interpreter.display(),
                    raw.unwrap_or_default()
                ),
                python::locate_interpreter().err(),
            )
        }
        OutsideKind::Command => {
            let (words, files) = (code.words.join(" "), command::FILES.join(" "));
            let anew =
                (!learner.may_be_cached()).then_some(", anew in every run: it has no `depends`");
            (
                format!("{words} {files}{}", anew.unwrap_or_default()),
                command::locate(&code.words, &code.folder).err(),
            )
        }
    };
    within(candidates).map(preview).collect()
}
