//! Where a data set comes from and how its columns are read.

use std::path::PathBuf;
use std::sync::Arc;

use rankbench_models::data::synthetic::Ratings;
use rankbench_models::data::{Copies, TargetKind};

use super::role::Role;
use super::types::Level;
use crate::fault::InputError;
use crate::formats::{self, Format, NamedFrame, Reading, Table, sidecars};

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Bundled(String),
    File(PathBuf),
    Frame(Arc<NamedFrame>),
    /// A folder of `train_NAME.N` and `test_NAME.N` files.
    Partitions(PathBuf),
    Synthetic(Synthetic),
}

impl Origin {
    /// For a file or a frame.
    pub(crate) fn open(&self, reading: &Reading, expected: &[&str]) -> Result<Table, InputError> {
        match self {
            Self::File(path) => formats::open_with_repeats(path, reading, expected),
            Self::Frame(table) => Ok(table.clone().open()),
            _ => unreachable!("other origins have readers of their own"),
        }
    }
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
    Shop {
        rows: usize,
        seed: u64,
        #[serde(skip_serializing_if = "Option::is_none")]
        query_size: Option<usize>,
        #[serde(skip_serializing_if = "Option::is_none")]
        conflict: Option<f64>,
    },
    Ratings(Ratings),
}

/// One entry of `datasets:`, with sweeps resolved. A bundled set fills in what is left empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub origin: Origin,
    /// `target: NAME` is one ordinal target.
    pub targets: Vec<(String, TargetKind)>,
    /// The ranks in order, for each named ordinal target; `None` names the only one.
    pub levels: Vec<(Option<String>, Vec<Level>)>,
    pub bins: Option<usize>,
    /// In place of `bins`: the highest value of each rank but the last.
    pub edges: Vec<f64>,
    pub ordered: Vec<(String, Vec<Level>)>,
    /// The codes for a missing cell, in a named column or in all.
    pub missing: Vec<(Option<String>, Vec<String>)>,
    /// A column, and the category that its others are held against.
    pub reference: Vec<(String, String)>,
    pub drop: Vec<String>,
    /// From `use`: the only features, unless it is empty.
    pub used: Vec<String>,
    /// Features that the survey is to leave alone.
    pub keep: Vec<String>,
    pub categorical: Vec<String>,
    /// Columns that are read as words.
    pub text: Vec<String>,
    /// Columns of dates, each with its `strftime` format.
    pub dates: Vec<(String, String)>,
    pub task: Option<String>,
    /// From `split: {column: NAME}`.
    pub split_column: Option<String>,
    /// The values of that column that are tested on. With none, each is in turn.
    pub test_values: Vec<String>,
    /// Those whose rows are neither trained nor tested on.
    pub validation_values: Vec<String>,
    pub group: Option<String>,
    pub query: Option<String>,
    pub user: Option<String>,
    pub item: Option<String>,
    pub weight: Option<String>,
    /// The column that says how many cases each row stands for.
    pub counts: Option<String>,
    /// Left open, the rows decide.
    pub copies: Option<Copies>,
    /// The columns whose values are subgroups, each of which is scored by itself too.
    pub by: Vec<String>,
    /// From `split: {time: NAME}`.
    pub time: Option<String>,
    /// A second table, of the test rows.
    pub test: Option<Origin>,
    /// A third, whose rows are on neither side of the split.
    pub validation: Option<Origin>,
    pub headerless: bool,
    pub format: Option<Format>,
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
            edges: Vec::new(),
            ordered: Vec::new(),
            missing: Vec::new(),
            reference: Vec::new(),
            drop: Vec::new(),
            used: Vec::new(),
            keep: Vec::new(),
            categorical: Vec::new(),
            text: Vec::new(),
            dates: Vec::new(),
            task: None,
            split_column: None,
            test_values: Vec::new(),
            validation_values: Vec::new(),
            group: None,
            query: None,
            user: None,
            item: None,
            weight: None,
            counts: None,
            copies: None,
            by: Vec::new(),
            time: None,
            test: None,
            validation: None,
            headerless: false,
            format: None,
            encoding: None,
            sheet: None,
            decimal: None,
        }
    }

    pub(crate) fn reading(&self) -> Reading {
        Reading {
            encoding: self.encoding.clone(),
            sheet: self.sheet.clone(),
            decimal: self.decimal,
            headerless: self.headerless,
            format: self.format,
            ..Reading::default()
        }
    }

    pub(crate) fn design(&self) -> impl Iterator<Item = (Role, &String)> {
        let roles = [
            (Role::Task, &self.task),
            (Role::Group, &self.group),
            (Role::Query, &self.query),
            (Role::Weight, &self.weight),
            (Role::Counts, &self.counts),
            (Role::Split, &self.split_column),
            (Role::Time, &self.time),
        ];
        roles
            .into_iter()
            .filter_map(|(role, name)| Some((role, name.as_ref()?)))
    }

    pub(crate) fn user_and_item(&self) -> impl Iterator<Item = (Role, &String)> {
        let user = self.user.iter().map(|name| (Role::User, name));
        user.chain(self.item.iter().map(|name| (Role::Item, name)))
    }

    /// The columns that the header must have.
    pub(crate) fn named_columns(&self) -> Vec<&str> {
        let targets = self.targets.iter().map(|(name, _)| name);
        let names = targets
            .chain(
                self.design()
                    .chain(self.user_and_item())
                    .map(|(_, name)| name),
            )
            .chain(self.ordered.iter().map(|(name, _)| name))
            .chain(&self.by)
            .chain(&self.drop)
            .chain(&self.used)
            .chain(&self.keep)
            .chain(&self.categorical)
            .chain(&self.text)
            .chain(self.dates.iter().map(|(name, _)| name));
        names.map(String::as_str).collect()
    }

    /// For LIBSVM files, if LightGBM's weights lie beside one and the spec says nothing of weights.
    pub(crate) fn with_weights_beside(&self) -> Option<Self> {
        let mut origins = [&self.origin]
            .into_iter()
            .chain(&self.test)
            .chain(&self.validation);
        let has_weights = origins.any(
            |origin| matches!(origin, Origin::File(path) if sidecars::weight_file(path).exists()),
        );
        let is_open = self.weight.is_none() && !self.named_columns().contains(&sidecars::WEIGHT);
        (has_weights && is_open).then(|| Self {
            weight: Some(sidecars::WEIGHT.to_owned()),
            ..self.clone()
        })
    }

    /// The files and folders that it reads.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let origins = [&self.origin]
            .into_iter()
            .chain(&self.test)
            .chain(&self.validation);
        origins.flat_map(|origin| match origin {
            Origin::File(path) => vec![
                path.clone(),
                sidecars::query_file(path),
                sidecars::weight_file(path),
            ],
            Origin::Partitions(folder) => vec![folder.clone()],
            _ => Vec::new(),
        })
    }
}
