//! `verify`: computes a study's results again, and on request its fits.

use std::collections::BTreeSet;
use std::path::Path;

use rankbench_study::plan::Plan;
use rankbench_study::runner::{self, EvaluationResult};
use rankbench_tables::fault::InputError;
use rankbench_tables::write::File;

use super::compare::{Agreement, compare};
use super::manifest::{self, Build, StudyManifest};
use super::results::{self, Unpacked};
use super::verification::Verification;
use super::{Files, RESULTS, SPEC, SPLITS, archive};
use crate::diff::{self, Tolerances};
use crate::folder::csv_file::{SCHEMA, SUBGROUPS};
use crate::folder::manifest::{self as of_results, Manifest};
use crate::folder::manifest_of;

/// The results that only repeat what the fits recorded, by the stems of their names.
const OF_FITS: [&str; 6] = ["fits", "choices", "trials", "weights", "members", "timings"];
/// Those that tell a release's defaults and how it reads columns.
const OF_RELEASE: [&str; 4] = ["schema", "methods", "budgets", "decompositions"];

/// Fits all of a plan anew.
pub type Refit<'a> = &'a dyn Fn(&Plan) -> Vec<EvaluationResult>;

struct Study<'a> {
    path: &'a Path,
    manifest: StudyManifest,
    files: Files,
    scratch: &'a Path,
}

/// `scratch` is an empty folder. Only with `refit` does any code of the study's run.
pub fn verify(
    path: &Path,
    scratch: &Path,
    refit: Option<Refit>,
) -> Result<Verification, InputError> {
    let (manifest, files) = archive::read(path)?;
    let study = Study {
        path,
        manifest,
        files,
        scratch,
    };
    if refit.is_some() {
        study.require_data()?;
    }
    let mut found = study.check_hashes();
    let within = |error: InputError| InputError {
        file: path.join(&error.file),
        ..error
    };
    let unpacked = match study.recompute(&mut found) {
        Ok(unpacked) => unpacked,
        Err(error) if found.differences.is_empty() => return Err(within(error)),
        Err(error) => {
            found.notes.push(format!(
                "Nothing could be computed again: {}: {}.",
                error.file.display(),
                error.cause
            ));
            None
        }
    };
    match refit {
        Some(fit) if found.differences.is_empty() => {
            study.refit(unpacked, fit, &mut found).map_err(within)?
        }
        Some(_) => found
            .notes
            .push("As it differs, none of its code was run.".to_owned()),
        None => {}
    }
    Ok(found)
}

impl Study<'_> {
    fn require_data(&self) -> Result<(), InputError> {
        let mut withheld = self.manifest.withheld.keys();
        match withheld.find(|name| !self.files.contains_key(*name)) {
            Some(name) => Err(InputError::new(
                self.path,
                "--refit needs the data, and this study was packed without it",
            )
            .remedy(format!(
                "unpack the study, put the data there, as {name}, and verify the folder"
            ))),
            None => Ok(()),
        }
    }

    fn check_hashes(&self) -> Verification {
        let (mut found, manifest) = (Verification::default(), &self.manifest);
        for name in manifest
            .files
            .keys()
            .filter(|name| !self.files.contains_key(*name))
        {
            found.differs(name, "it is missing");
        }
        for (name, bytes) in &self.files {
            match manifest.files.get(name).or(manifest.withheld.get(name)) {
                Some(hash) if *hash == manifest::hash(bytes) => {
                    found.by_hash.extend([name.clone()])
                }
                Some(_) => found.differs(name, "it was changed after packing"),
                None => found.differs(name, "it was added after packing"),
            }
        }
        found
    }

    fn load(&self) -> Result<Unpacked, InputError> {
        let (folder, names) = (self.scratch.join("study"), self.manifest.names());
        let inputs =
            names.filter(|name| !name.starts_with(RESULTS) && !name.starts_with("records/"));
        let inputs = inputs.filter_map(|name| self.files.get_key_value(name));
        archive::unpack(&folder, inputs, &self.manifest.executable)?;
        Unpacked::load(&folder, &self.manifest, &self.files)
    }

    /// Gives the plan, if that took one.
    fn recompute(&self, found: &mut Verification) -> Result<Option<Unpacked>, InputError> {
        let (then, now) = (&self.manifest.made_by, &Build::current());
        let is_same_program = then.is_same_program(now);
        found.notes.push(format!(
            "It was packed by rankbench {} (build {}) on {}, {}.",
            then.version, then.build, then.platform, then.processor
        ));
        found.notes.extend((!is_same_program).then(|| format!(
            "This is rankbench {} (build {}) on {}. A page, plot or table that it sets otherwise is checked by its \
             hash, and a table also by its decimal numbers.",
            now.version, now.build, now.platform
        )));
        if !self.manifest.has_data {
            found
                .notes
                .push("It has no data, so its scores are taken as stated.".to_owned());
            self.check_results(
                results::of_scores(&self.manifest.name, &self.files)?,
                now,
                found,
            );
            return Ok(None);
        }
        let mut unpacked = self.load()?;
        match unpacked.adopt_splits(&self.files)? {
            true => {}
            false if is_same_program => {
                found.differs(SPLITS, "these are not the splits that the spec gives")
            }
            false => found.notes.push(
                "This release would draw other splits, so the study's own are used.".to_owned(),
            ),
        }
        let name = format!("{RESULTS}{}", of_results::FILE);
        let stated = self.files.get(&name);
        let stated = stated.and_then(|bytes| Manifest::parse(name.as_ref(), bytes).ok()?);
        let hashes = BTreeSet::from_iter(self.manifest.files.values());
        for (file, hash) in stated
            .iter()
            .flat_map(|one| one.method_files.values().flatten())
        {
            if !hashes.contains(hash) {
                found.differs(file, "this is not the file that the method was fitted with");
            }
        }
        self.check_results(unpacked.results(&self.files, stated.as_ref())?, now, found);
        Ok(Some(unpacked))
    }

    fn check_results(&self, results: Vec<File>, now: &Build, found: &mut Verification) {
        let then = &self.manifest.made_by;
        let mut unknown =
            BTreeSet::from_iter(self.files.keys().filter(|name| name.starts_with(RESULTS)));
        for (name, again) in results {
            let stem = name.trim_start_matches("tables/").split('.').next();
            let is_of_fits = stem.is_some_and(|stem| OF_FITS.contains(&stem));
            let is_of_release = stem.is_some_and(|stem| OF_RELEASE.contains(&stem));
            let name = format!("{RESULTS}{name}");
            unknown.remove(&name);
            if (is_of_fits || is_of_release) && !then.is_same_program(now) {
                continue;
            }
            match self
                .files
                .get(&name)
                .map(|packed| compare(&name, [packed, &again], [then, now]))
            {
                Some(Agreement::Differs(place)) => {
                    found.differences.remove(&name);
                    found.differs(
                        &name,
                        format!("it is not what the study's records give{place}"),
                    );
                }
                Some(Agreement::Same) if !is_of_fits && found.by_hash.remove(&name) => {
                    found.recomputed.insert(name);
                }
                None if then.is_same_program(now) => found.differs(&name, "it is missing"),
                _ => {}
            }
        }
        for name in unknown
            .iter()
            .filter(|_| self.manifest.has_data && then.is_same_program(now))
        {
            found.differs(name, "the study's records give no such file");
        }
    }

    fn refit(
        &self,
        unpacked: Option<Unpacked>,
        fit: Refit,
        found: &mut Verification,
    ) -> Result<(), InputError> {
        let mut unpacked = unpacked.map_or_else(|| self.load(), Ok)?;
        unpacked.plan.find_code(SPEC.as_ref())?;
        let outcomes = fit(&unpacked.plan);
        found
            .notes
            .extend(runner::failures(&unpacked.plan, &outcomes));
        let report = unpacked.render(&outcomes);
        let manifest = manifest_of(&report.manifest, &report.files);
        let mut again = Files::from_iter(report.files);
        again.insert(of_results::FILE.to_owned(), manifest);
        let [old, new] = ["packed", "again"].map(|name| self.scratch.join(name));
        let packed = self
            .files
            .iter()
            .filter(|(name, _)| name.starts_with(RESULTS));
        archive::unpack(&old, packed, &BTreeSet::new())?;
        archive::unpack(&new, &again, &BTreeSet::new())?;
        let left_out = [SCHEMA.file, SUBGROUPS.file].map(str::to_owned).into_iter();
        let tolerances = Tolerances {
            ignored: left_out.filter(|_| !self.manifest.has_data).collect(),
            across_machines: true,
            ..Tolerances::default()
        };
        let changes = diff::between(&old.join(RESULTS), &new, &tolerances)?;
        for name in changes.file_names() {
            found.differs(
                &format!("{RESULTS}{name}"),
                "fitting again gives other results",
            );
        }
        found.refit = Some(changes.terminal(10));
        Ok(())
    }
}
