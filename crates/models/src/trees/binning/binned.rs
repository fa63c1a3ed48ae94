//! The training rows and then the held-out ones, in the two layouts that growing needs.

use std::ops::Range;

use super::bins::Bins;
use super::bundle::{BUNDLE, Bundle};
use super::columns::BinnedColumns;
use super::features::{Features, Table};

pub struct BinnedData {
    pub columns: BinnedColumns,
    /// The numeric features, in their order.
    pub bundles: Vec<Bundle>,
    /// The other features, which are categories.
    pub category_bundles: Vec<Bundle>,
    /// The highest code of each feature.
    pub max_codes: Vec<usize>,
    /// For each numeric feature: 1 or -1 if it is monotone, and else 0.
    pub monotone: Vec<f32>,
    /// How many features are numbers.
    pub numeric: usize,
}

impl BinnedData {
    pub fn new(features: &Features, table: Table, rows: &[usize], train_len: usize) -> Self {
        let columns = BinnedColumns::new(features, table.x, rows);
        let is_numeric = |bins: &&Bins| matches!(bins, Bins::Edges(_));
        let numeric = features.bins().filter(is_numeric).count();
        let bundles = |features: Range<usize>| {
            let bundle = |some: &[usize]| Bundle::new(&columns, some, train_len);
            Vec::from_iter(features)
                .chunks(BUNDLE)
                .map(bundle)
                .collect()
        };
        let mut monotone = vec![0.0; numeric];
        for &(column, sign) in table.monotone {
            if let Some(at) = features.0[..numeric].iter().position(|one| one.0 == column) {
                monotone[at] = sign;
            }
        }
        Self {
            monotone,
            bundles: bundles(0..numeric),
            category_bundles: bundles(numeric..features.count()),
            max_codes: features.bins().map(Bins::max_code).collect(),
            columns,
            numeric,
        }
    }
}
