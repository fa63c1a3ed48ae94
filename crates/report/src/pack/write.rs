//! `pack`: from a spec and its fits to the bytes of a study.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use rankbench_study::outside;
use rankbench_study::plan::Plan;
use rankbench_study::runner::{self, EvaluationResult};
use rankbench_tables::fault::InputError;
use rankbench_tables::write::File;

use super::archive::{self, check_size, unreadable};
use super::inputs::{Layout, normal};
use super::manifest::{self, Build, StudyManifest};
use super::results::{self, Unpacked};
use super::{FITS, Files, RESULTS, SCORES, SPEC, SPLITS, json};
use crate::folder::{self, manifest_of};
use crate::pages::of_scores::ScoreRecord;
use crate::pages::render::render;
use crate::scores::{self, Run};

const PACK_LESS: &str = "use --without-data, or fewer repeats";
/// The results that show labels or other cells of the data, by the start of their names.
const WITH_CELLS: [&str; 4] = ["schema", "subgroups", "confusion", "calibration"];

pub struct PackRequest<'a> {
    pub spec: &'a Path,
    pub text: &'a str,
    /// It has found its code.
    pub plan: &'a Plan,
    /// Those of its inputs that it had before that.
    pub data: &'a [PathBuf],
    pub reference: Option<usize>,
    pub without_data: bool,
}

/// A study with its inputs, and as yet no fits.
pub struct Draft<'a> {
    request: PackRequest<'a>,
    manifest: StudyManifest,
    files: Files,
    /// With the data.
    unpacked: Option<Unpacked>,
}

impl<'a> Draft<'a> {
    /// Reads the inputs and tries them in the empty folder `scratch`, so that what cannot be packed
    /// is found before anything is fitted.
    pub fn new(request: PackRequest<'a>, scratch: &Path) -> Result<Self, InputError> {
        let PackRequest { spec, plan, .. } = request;
        let programs = plan
            .methods
            .iter()
            .flat_map(|one| outside::installed_programs(&one.candidates));
        let skipped = BTreeSet::from_iter(programs.chain([spec.to_owned()]));
        let inputs = plan.inputs.iter().filter(|path| !skipped.contains(*path));
        let layout = Layout::new(spec, request.text, &Vec::from_iter(inputs.cloned()))?;
        let data = Vec::from_iter(request.data.iter().map(|path| normal(path)));
        let is_data = |path: &Path| data.iter().any(|data| normal(path).starts_with(data));
        let (withheld, packed): (Vec<_>, Vec<_>) =
            (layout.files.into_iter()).partition(|(_, path)| request.without_data && is_data(path));
        let sizes = packed.iter().flat_map(|(_, path)| path.metadata());
        check_size(spec, sizes.map(|found| found.len()), PACK_LESS)?;

        let mut manifest = StudyManifest {
            format_version: manifest::VERSION,
            made_by: Build::current(),
            name: plan.name.clone(),
            seed: plan.seed,
            reference: request.reference.map(|m| plan.methods[m].name.clone()),
            has_data: !request.without_data,
            withheld: Default::default(),
            executable: Default::default(),
            files: Default::default(),
        };
        for (name, path) in withheld {
            let mut hasher = blake3::Hasher::new();
            let read = fs::File::open(&path).and_then(|file| hasher.update_reader(file).map(drop));
            read.map_err(|error| unreadable(&path, error))?;
            manifest
                .withheld
                .insert(name, hasher.finalize().to_string());
        }
        let mut files = Files::from([(SPEC.to_owned(), layout.text.into_bytes())]);
        for (name, path) in packed {
            manifest
                .executable
                .extend(is_executable(&path).then(|| name.clone()));
            files.insert(
                name,
                fs::read(&path).map_err(|error| unreadable(&path, error))?,
            );
        }
        let unpacked = manifest.has_data.then(|| {
            archive::unpack(scratch, &files, &manifest.executable)?;
            let unpacked = Unpacked::load(scratch, &manifest, &files)?;
            let is_same = identity(&unpacked.plan) == identity(plan);
            match is_same {
                true => Ok(unpacked),
                false => Err(InputError::new(
                    spec,
                    "its copy in the study would have other data or methods",
                )
                .remedy("put its files beside it, or give each data set and method a `name`")),
            }
        });
        Ok(Self {
            unpacked: unpacked.transpose()?,
            request,
            manifest,
            files,
        })
    }

    /// The zip file.
    pub fn finish(mut self, outcomes: &[EvaluationResult]) -> Result<Vec<u8>, InputError> {
        let plan = self.request.plan;
        let results = match &self.unpacked {
            Some(unpacked) => {
                let splits = Vec::from_iter(plan.datasets.iter().map(|dataset| &dataset.splits));
                self.files.insert(SPLITS.to_owned(), json::write(&splits));
                self.files.insert(
                    FITS.to_owned(),
                    Vec::from_iter(outcomes.iter().map(json::write)).concat(),
                );
                let found = crate::pages::manifest::of_run(plan, &scores::Scores::default());
                unpacked.results(&self.files, Some(&found))?
            }
            None => self.results_without_data(outcomes)?,
        };
        let results = results
            .into_iter()
            .map(|(name, bytes)| (format!("{RESULTS}{name}"), bytes));
        self.files.extend(results);
        let hashes = self
            .files
            .iter()
            .map(|(name, bytes)| (name.clone(), manifest::hash(bytes)));
        self.manifest.files = hashes.collect();
        let text = format!("{:#}\n", serde_json::json!(self.manifest));
        self.files
            .insert(manifest::FILE.to_owned(), text.into_bytes());
        let sizes = self.files.values().map(|bytes| bytes.len() as u64);
        check_size(self.request.spec, sizes, PACK_LESS)?;
        Ok(archive::zip(&self.files, &self.manifest.executable))
    }

    /// What follows from the scores, and whatever else of the run's shows no cell of the data.
    fn results_without_data(
        &mut self,
        outcomes: &[EvaluationResult],
    ) -> Result<Vec<File>, InputError> {
        let PackRequest {
            plan, reference, ..
        } = self.request;
        let whole = render(plan, outcomes, &[], reference);
        // A failure's own message may quote the data.
        let failed = !runner::failures(plan, outcomes).is_empty();
        let failures = failed.then(|| "some fits failed; see fits.csv".to_owned());
        let warnings = failures.into_iter().chain(whole.warnings).collect();
        let record = ScoreRecord::of_run(Run { plan, outcomes }, reference, warnings);
        self.files.insert(SCORES.to_owned(), json::write(&record));
        let shows_no_cell = |(name, _): &File| {
            let stem = name.rsplit('/').next().unwrap_or(name);
            !WITH_CELLS.iter().any(|start| stem.starts_with(start))
        };
        let mut results = Files::from_iter(whole.files.into_iter().filter(shows_no_cell));
        results.extend(results::of_scores(&plan.name, &self.files)?);
        let mut results = Vec::from_iter(results);
        let manifest = manifest_of(&whole.manifest, &results);
        results.push((folder::manifest::FILE.to_owned(), manifest));
        Ok(results)
    }
}

/// What the fits of a plan are fits of.
fn identity(plan: &Plan) -> impl PartialEq {
    let datasets = plan
        .datasets
        .iter()
        .map(|one| (&one.name, &one.hash, &one.splits));
    let methods = plan.methods.iter().map(|method| &method.name);
    (Vec::from_iter(datasets), Vec::from_iter(methods))
}

#[cfg(unix)]
fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    path.metadata()
        .is_ok_and(|found| found.permissions().mode() & 0o100 != 0)
}

#[cfg(not(unix))]
fn is_executable(_: &Path) -> bool {
    false
}
