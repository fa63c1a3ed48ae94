//! The results of a study, from its records. No code of the study's runs.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{MAIN_SEPARATOR, Path};

use rankbench_models::data::Split;
use rankbench_study::plan::{self, FIT_COLUMNS, Plan, Reporting};
use rankbench_study::runner::EvaluationResult;
use rankbench_study::{fetch, spec};
use rankbench_tables::fault::InputError;
use rankbench_tables::write::File;
use rayon::prelude::*;
use serde::de::DeserializeOwned;

use super::inputs::normal;
use super::manifest::StudyManifest;
use super::{FITS, Files, SCORES, SPEC, SPLITS, json};
use crate::folder::manifest::{self, Manifest};
use crate::folder::manifest_of;
use crate::pages::audit::{splits, test_predictions};
use crate::pages::compare::find_reference;
use crate::pages::of_scores::ScoreRecord;
use crate::pages::render::{Report, render};

/// A study's plan, read from its unpacked inputs.
pub struct Unpacked {
    pub plan: Plan,
    notices: Vec<String>,
    reference: Option<usize>,
}

fn damaged(file: &str, cause: impl std::fmt::Display) -> InputError {
    InputError::new(file, format!("it is damaged: {cause}")).remedy("ask for the study again")
}

fn content<'a>(files: &'a Files, name: &str) -> Result<&'a [u8], InputError> {
    let bytes = files.get(name).map(Vec::as_slice);
    bytes.ok_or_else(|| InputError::new(name, "it is missing").remedy("ask for the study again"))
}

fn record<T: DeserializeOwned>(files: &Files, name: &str) -> Result<T, InputError> {
    json::read(content(files, name)?).map_err(|error| damaged(name, error))
}

fn spec_text(files: &Files) -> Result<&str, InputError> {
    str::from_utf8(content(files, SPEC)?).map_err(|error| damaged(SPEC, error))
}

/// A report trusts its records to be as a run leaves them, and a stranger's need not be.
fn guarded<T>(records: &str, work: impl FnOnce() -> T) -> Result<T, InputError> {
    catch_unwind(AssertUnwindSafe(work))
        .map_err(|_| damaged(records, "no run could have written it"))
}

impl Unpacked {
    /// `folder` has the inputs. No message names it, as it is another each time.
    pub fn load(folder: &Path, study: &StudyManifest, files: &Files) -> Result<Self, InputError> {
        // A spec without a `name` takes that of its file.
        let spec = folder.join(format!("{}.yaml", study.name));
        let relative = |text: &str| {
            let text = text.replace(&*spec.to_string_lossy(), SPEC);
            text.replace(&format!("{}{MAIN_SEPARATOR}", folder.display()), "")
        };
        let text = spec_text(files)?;
        // Nothing is fetched. The study has the file, and it must be the one that the spec names.
        let loaded = fetch::pending(&spec, text, &[]).and_then(|pending| match pending.first() {
            Some(one) => Err(one
                .error(format!(
                    "the study has no file with the `sha256` of {}",
                    one.download.url
                ))
                .remedy("ask for the study again")),
            None => plan::load_text(&spec, text, &[], Some(study.seed)),
        });
        let (plan, notices) = loaded.map_err(|error| InputError {
            file: relative(&error.file.to_string_lossy()).into(),
            cause: relative(&error.cause),
            ..error
        })?;
        let top = normal(folder);
        if let Some(path) = plan
            .inputs
            .iter()
            .find(|path| !normal(path).starts_with(&top))
        {
            let cause = format!(
                "it reads {}, which is outside the study",
                relative(&path.to_string_lossy())
            );
            return Err(InputError::new(SPEC, cause)
                .remedy("put the file beside the spec, and pack the study again"));
        }
        let methods = Vec::from_iter(plan.methods.iter().map(|method| &method.name));
        let reference = (study.reference.as_ref())
            .map(|name| find_reference(name, &methods, SPEC.as_ref()))
            .transpose()?;
        Ok(Self {
            notices: notices.iter().map(|notice| relative(notice)).collect(),
            plan,
            reference,
        })
    }

    /// Takes the stored splits, and tells whether this release draws the same.
    pub fn adopt_splits(&mut self, files: &Files) -> Result<bool, InputError> {
        let (stored, datasets): (Vec<Vec<Split>>, _) =
            (record(files, SPLITS)?, &mut self.plan.datasets);
        let mut is_same = true;
        if stored.len() != datasets.len() {
            return Err(damaged(SPLITS, "these are not the spec's data sets"));
        }
        for (splits, dataset) in stored.into_iter().zip(datasets) {
            let mut rows = splits
                .iter()
                .flat_map(|split| split.train.iter().chain(&split.test));
            if splits.len() != dataset.splits.len() || rows.any(|&row| row >= dataset.data.rows()) {
                return Err(damaged(
                    SPLITS,
                    format!("these are not splits of '{}'", dataset.name),
                ));
            }
            is_same &= splits == dataset.splits;
            dataset.splits = splits;
        }
        Ok(is_same)
    }

    pub fn render(&self, outcomes: &[EvaluationResult]) -> Report {
        render(&self.plan, outcomes, &self.notices, self.reference)
    }

    /// The result folder. What only finding the methods' code tells is taken from `found`.
    pub fn results(
        &self,
        files: &Files,
        found: Option<&Manifest>,
    ) -> Result<Vec<File>, InputError> {
        let outcomes = self.outcomes(files)?;
        let (mut report, predictions) = guarded(FITS, || {
            rayon::join(
                || self.render(&outcomes),
                || test_predictions(&self.plan, &outcomes),
            )
        })?;
        let splits = Vec::from_iter(splits(&self.plan)).concat();
        report
            .files
            .extend([predictions, ("splits.csv".to_owned(), splits)]);
        if let Some(found) = found {
            report.manifest.packages = found.packages.clone();
            report.manifest.method_files = found.method_files.clone();
        }
        let manifest = manifest_of(&report.manifest, &report.files);
        report.files.push((manifest::FILE.to_owned(), manifest));
        Ok(report.files)
    }

    fn outcomes(&self, files: &Files) -> Result<Vec<EvaluationResult>, InputError> {
        let lines = Vec::from_iter(content(files, FITS)?.split_inclusive(|&byte| byte == b'\n'));
        let mut places = Vec::new();
        for (d, dataset) in self.plan.datasets.iter().enumerate() {
            for m in 0..self.plan.methods.len() {
                places.extend((0..dataset.splits.len()).map(|split| (d, m, split)));
            }
        }
        if lines.len() != places.len() {
            let cause = format!(
                "it has {} fits, and the spec asks for {}",
                lines.len(),
                places.len()
            );
            return Err(damaged(FITS, cause));
        }
        let read = |(at, line): (usize, &&[u8])| {
            let refuse =
                |cause: &dyn std::fmt::Display| damaged(FITS, cause).at(format!("line {}", at + 1));
            let one: EvaluationResult = json::read(line).map_err(|error| refuse(&error))?;
            match (one.dataset, one.method, one.split) == places[at] && self.has_every_row(&one) {
                true => Ok(one),
                false => Err(refuse(&"this is not a fit of the split that belongs here")),
            }
        };
        let outcomes: Vec<_> = lines.par_iter().enumerate().map(read).collect();
        outcomes.into_iter().collect()
    }

    /// A metric would score a short prediction on the rows that it has.
    fn has_every_row(&self, outcome: &EvaluationResult) -> bool {
        let dataset = &self.plan.datasets[outcome.dataset];
        let (targets, rows) = (
            &dataset.data.targets,
            dataset.splits[outcome.split].test.len(),
        );
        let mut records = outcome.record().into_iter().flat_map(|one| one.by_seed());
        records.all(|record| {
            record.predictions.len() == targets.len()
                && record.predictions.iter().zip(targets).all(|(one, target)| {
                    (one.values.len(), one.scores.len()) == (rows, rows)
                        && (one.probabilities.iter())
                            .all(|all| all.dim() == (rows, target.labels.len()))
                })
        })
    }
}

/// What follows from the scores alone, in a study without its data.
pub fn of_scores(name: &str, files: &Files) -> Result<Vec<File>, InputError> {
    let mut record: ScoreRecord = record(files, SCORES)?;
    record.outline.fit_columns = &FIT_COLUMNS;
    guarded(SCORES, || {
        let root = spec::parse(SPEC.as_ref(), spec_text(files)?)?;
        let reporting = Reporting::read(spec::top_level(&root)?, &record.outline)?;
        record.scores.tables = reporting.tables.clone();
        let (mut results, ..) = record.render(name, &reporting);
        results.push(record.scores_file());
        Ok(results)
    })?
}
