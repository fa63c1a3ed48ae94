//! The training rows and then the held-out ones, in the two layouts that growing needs.

use std::ops::Range;

use super::bins::Bins;
use super::bundle::{BLOCK, Bundle};
use super::columns::Columns;
use super::features::{Features, Table};

pub struct Codes {
    pub columns: Columns,
    /// The numeric features, in their order.
    pub bundles: Vec<Bundle>,
    /// The other features, which are categories.
    pub category_bundles: Vec<Bundle>,
    /// The highest code of each feature.
    pub tops: Vec<usize>,
    /// For each numeric feature: 1 or -1 if it is monotone, and else 0.
    pub trends: Vec<f32>,
    /// How many features are numbers.
    pub numeric: usize,
}

impl Codes {
    pub fn new(features: &Features, table: Table, rows: &[usize], trained: usize) -> Self {
        let columns = Columns::new(features, table.x, rows);
        let is_numeric = |bins: &&Bins| matches!(bins, Bins::Edges(_));
        let numeric = features.bins().filter(is_numeric).count();
        let bundles = |features: Range<usize>| {
            let bundle = |some: &[usize]| Bundle::new(&columns, some, trained);
            Vec::from_iter(features).chunks(BLOCK).map(bundle).collect()
        };
        let mut trends = vec![0.0; numeric];
        for &(column, trend) in table.trends {
            if let Some(at) = features.0[..numeric].iter().position(|one| one.0 == column) {
                trends[at] = trend;
            }
        }
        Self {
            trends,
            bundles: bundles(0..numeric),
            category_bundles: bundles(numeric..features.count()),
            tops: features.bins().map(Bins::top).collect(),
            columns,
            numeric,
        }
    }
}
