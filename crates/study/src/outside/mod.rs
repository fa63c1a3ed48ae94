//! Methods that are not ours: scikit-learn estimators and other programs, behind the same contract.

mod answer;
mod answered;
mod command;
mod failure;
mod family;
mod learner;
mod process;
mod provenance;
mod python;
mod question;
mod tables;
mod worker;

use std::collections::BTreeMap;
use std::sync::Arc;

use failure::Failure;
use learner::{Kind, Outside};
pub use process::end_all;
use provenance::Provenance;
pub use python::set_default_interpreter;
use python::{Address, Estimator, Pool};
use question::Runner;
use rankbench_models::contract::{Code, Settings};

fn within(candidates: &[Settings]) -> impl Iterator<Item = &Outside> {
    let all = candidates.iter().flat_map(Settings::and_parts);
    all.filter_map(Settings::of)
}

pub fn is_within(candidates: &[Settings]) -> bool {
    within(candidates).next().is_some()
}

/// Finds the code of outside methods, each piece once. This imports Python modules, and so runs them.
#[derive(Default)]
pub struct Finder {
    pool: Arc<Pool>,
    found: Vec<(Kind, Code, Arc<dyn Runner>)>,
}

impl Finder {
    /// After this the candidates can be fitted.
    pub fn find(&mut self, candidates: &[Settings]) -> Result<(), Failure> {
        for learner in within(candidates) {
            let runner = self.runner(learner.kind, &learner.code)?;
            learner.found.0.get_or_init(|| runner);
        }
        Ok(())
    }

    fn runner(&mut self, kind: Kind, code: &Code) -> Result<Arc<dyn Runner>, Failure> {
        if let Some(known) = self.found.iter().find(|f| f.0 == kind && f.1 == *code) {
            return Ok(Arc::clone(&known.2));
        }
        let runner: Arc<dyn Runner> = match kind {
            Kind::Python => Arc::new(Estimator::find(Address::of(code)?, &self.pool)?),
            Kind::Command => Arc::new(command::Program::find(&code.words, &code.folder)?),
        };
        self.found.push((kind, code.clone(), Arc::clone(&runner)));
        Ok(runner)
    }
}

fn runners(candidates: &[Settings]) -> impl Iterator<Item = &Arc<dyn Runner>> {
    within(candidates).filter_map(|learner| learner.found.0.get())
}

/// Of the code that has been found.
pub fn provenance(candidates: &[Settings]) -> Vec<Provenance> {
    let mut all: Vec<_> = runners(candidates).map(|one| one.provenance()).collect();
    all.dedup();
    all
}

/// The files that hold the code, which results must never replace.
pub fn files(candidates: &[Settings]) -> impl Iterator<Item = std::path::PathBuf> {
    runners(candidates).flat_map(|one| one.sources().iter().map(|source| source.path.clone()))
}

/// What a run would start, in words, each with the reason why it could not. Runs nothing.
pub fn preview(candidates: &[Settings]) -> BTreeMap<String, Option<Failure>> {
    let preview = |Outside { kind, code, .. }: &Outside| match kind {
        Kind::Python => (
            format!("{} in {}", code.words[0], python::interpreter().display()),
            python::locate_interpreter().err(),
        ),
        Kind::Command => (
            format!("{} {}", code.words.join(" "), command::FILES.join(" ")),
            command::locate(&code.words, &code.folder).err(),
        ),
    };
    within(candidates).map(preview).collect()
}
