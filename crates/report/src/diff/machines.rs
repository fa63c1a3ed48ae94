//! What another processor may change, because it rounds differently.
//!
//! A solver stops anywhere within its tolerance. A network amplifies the rounding, and may stop in
//! another epoch, so its scores are held only to their own spread over the splits.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::rows::KeyedRows;
use super::tolerances::number;
use crate::folder::csv_file::{CLAIMS, RANKS, SCORES, SEEDS, SUMMARY};
use crate::folder::manifest::Manifest;

/// The metrics that move with the least change of a probability or a real value.
const CONTINUOUS: [&str; 9] = [
    "rps",
    "log-loss",
    "rank-log-loss",
    "rank-rmse",
    "rmse",
    "r2",
    "explained-variance",
    "width",
    "subspace-error",
];
const OF_CONTINUOUS: f64 = 1e-3;
const OF_SOLVER: f64 = 1e-5;
/// A network's score may move by this share, however small its spread.
const OF_NETWORK: f64 = 0.01;
const NETWORKS: [&str; 2] = ["network", "auto"];

/// For one result folder.
pub struct Allowances {
    /// The methods that hold a network.
    networks: BTreeSet<String>,
    /// The standard deviation and the number of splits, by data set, method and metric.
    spreads: BTreeMap<Vec<String>, (f64, f64)>,
}

impl Allowances {
    pub fn new(manifest: Option<&Manifest>, summary: &KeyedRows) -> Self {
        let methods = manifest.and_then(|manifest| manifest.settings["methods"].as_array());
        let networks = methods
            .into_iter()
            .flatten()
            .filter(|method| has_network(method));
        let spread = |(key, row): (&Vec<String>, _)| {
            let figure = |column| number(summary.cell(row, column)?);
            Some((key.clone(), (figure("sd")?, figure("n")?)))
        };
        Self {
            networks: (networks.filter_map(|method| method["name"].as_str()))
                .map(str::to_owned)
                .collect(),
            spreads: summary.rows().filter_map(spread).collect(),
        }
    }

    /// Whether the cell in `column` may have become `new`. `old` gives any cell of the old row.
    pub fn allow<'a>(
        &self,
        file: &str,
        old: impl Fn(&str) -> Option<&'a str>,
        column: &str,
        new: &str,
    ) -> bool {
        let numbers = old(column).and_then(number).zip(number(new));
        let is_within = |absolute: f64, relative: f64| {
            numbers
                .is_some_and(|(a, b)| (a - b).abs() <= absolute + relative * a.abs().max(b.abs()))
        };
        let is_score = ["value", "mean"].contains(&column)
            && [SCORES.file, SUMMARY.file, SEEDS.file].contains(&file);
        let is_network = |side| old(side).is_some_and(|name| self.networks.contains(name));
        let has_network = ["method", "a", "b"].into_iter().any(is_network);
        let is_of_all_methods = [RANKS.file, CLAIMS.file].contains(&file)
            || ["p_adjusted", "pareto"].contains(&column)
            || matches!(old("test"), Some("friedman" | "iman-davenport" | "nemenyi"));
        let metric = old("metric").and_then(|name| name.split([':', '@']).next());
        match (column, metric) {
            ("status", _) => false,
            _ if has_network && is_score => {
                let key = ["dataset", "method", "metric"]
                    .map(|key| old(key).unwrap_or_default().to_owned());
                let (sd, splits) = self.spreads.get(&key[..]).copied().unwrap_or((0.0, 1.0));
                let spread = if column == "mean" {
                    sd / splits.sqrt()
                } else {
                    sd
                };
                is_within(spread, 0.0) || is_within(0.0, OF_NETWORK)
            }
            _ if has_network || (is_of_all_methods && !self.networks.is_empty()) => true,
            ("iterations", _) | (_, Some("iterations" | "gap" | "objective")) => true,
            ("gap", _) => is_within(OF_SOLVER, 0.0),
            ("objective", _) => is_within(0.0, OF_SOLVER),
            ("score", _) => is_within(1e-6, OF_CONTINUOUS),
            (_, Some(metric)) if CONTINUOUS.contains(&metric) => {
                // No tolerance on a score bounds the statistics that are made of it.
                !is_score || is_within(1e-6, OF_CONTINUOUS)
            }
            _ => false,
        }
    }
}

/// By the method's learner, tuned or not, or its members.
fn has_network(method: &Value) -> bool {
    let learners = [method, &method["tune"]].map(|keys| [&keys["learner"], &keys["members"]]);
    learners.as_flattened().iter().any(|value| {
        let text = value.to_string();
        let mut words = text.split(|c: char| !c.is_alphanumeric());
        words.any(|word| NETWORKS.contains(&word))
    })
}
