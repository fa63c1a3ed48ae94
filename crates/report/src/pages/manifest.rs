//! What a result folder's manifest says of how the results were made.

use std::collections::{BTreeMap, BTreeSet};

use rankbench_study::outside;
use rankbench_study::plan::Plan;
use serde_json::Value;

use crate::folder::csv_file::REPRODUCIBLE;
use crate::folder::manifest::{Command, Fingerprint, Manifest};
use crate::scores::Scores;

pub fn of_run(plan: &Plan, scores: &Scores) -> Manifest {
    let datasets =
        (plan.datasets.iter().zip(&scores.datasets)).map(|(dataset, info)| Fingerprint {
            name: dataset.name.clone(),
            hash: dataset.hash.clone(),
            rows: dataset.data.rows(),
            columns: dataset.data.frame.columns.len(),
            splits: dataset.splits.len(),
            test_ratio: info.test_ratio,
        });
    let mut settings = plan.resolved.clone();
    if let Some(m) = scores.reference {
        settings["reference"] = scores.methods[m].as_str().into();
    }
    Manifest {
        datasets: datasets.collect(),
        packages: (plan.methods.iter())
            .flat_map(|method| outside::provenance(&method.candidates))
            .flat_map(|code| code.versions)
            .collect(),
        method_files: (plan.methods.iter())
            .map(|method| {
                (
                    method.name.clone(),
                    outside::file_hashes(&method.candidates),
                )
            })
            .filter(|(_, files)| !files.is_empty())
            .collect(),
        ..of(Command::Run, settings)
    }
}

/// The folder adds the list of files as it writes them.
pub fn of(command: Command, settings: Value) -> Manifest {
    Manifest {
        command,
        program_version: env!("CARGO_PKG_VERSION").to_owned(),
        settings,
        datasets: Vec::new(),
        packages: BTreeMap::new(),
        method_files: BTreeMap::new(),
        known_files: REPRODUCIBLE.iter().map(|l| l.file.to_owned()).collect(),
        files: BTreeSet::new(),
    }
}
