//! Where a data set comes from and how its columns are read.

use std::path::PathBuf;

use super::Reading;
use crate::data::TargetKind;

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Bundled(String),
    File(PathBuf),
    /// A folder of `train_NAME.N` and `test_NAME.N` files.
    Partitions(PathBuf),
    Synthetic(Synthetic),
}

/// A seeded generator.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub enum Synthetic {
    /// Ranks that depend, nonlinearly, on a few shared directions.
    Subspace {
        rows: usize,
        features: usize,
        dimensions: usize,
        ranks: usize,
        noise: f64,
        seed: u64,
    },
    /// A shop with known noise: bought, clicks and seconds.
    Shop { rows: usize, seed: u64 },
}

/// The labels that make one rank: several when ranks are merged.
pub type Level = Vec<String>;

/// One entry of `datasets:`, with sweeps resolved. A bundled set fills in what is left empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub origin: Origin,
    /// `target: NAME` is one ordinal target.
    pub targets: Vec<(String, TargetKind)>,
    /// The ranks in order, for each named ordinal target; `None` names the only one.
    pub levels: Vec<(Option<String>, Vec<Level>)>,
    pub bins: Option<usize>,
    pub drop: Vec<String>,
    pub categorical: Vec<String>,
    pub task: Option<String>,
    /// From `split: {column: NAME}`.
    pub split_column: Option<String>,
    pub encoding: Option<String>,
    pub sheet: Option<String>,
    /// The decimal mark, where the file leaves it open.
    pub decimal: Option<char>,
}

impl Source {
    /// With nothing said about the columns.
    pub fn new(origin: Origin) -> Self {
        Self {
            origin,
            targets: Vec::new(),
            levels: Vec::new(),
            bins: None,
            drop: Vec::new(),
            categorical: Vec::new(),
            task: None,
            split_column: None,
            encoding: None,
            sheet: None,
            decimal: None,
        }
    }

    pub(super) fn reading(&self) -> Reading {
        Reading {
            encoding: self.encoding.clone(),
            sheet: self.sheet.clone(),
            decimal: self.decimal,
        }
    }

    /// The columns that the header must have.
    pub(super) fn named_columns(&self) -> Vec<&str> {
        let targets = self.targets.iter().map(|(name, _)| name);
        let groups = self.task.iter().chain(&self.split_column);
        let names = targets
            .chain(groups)
            .chain(&self.drop)
            .chain(&self.categorical);
        names.map(String::as_str).collect()
    }
}
