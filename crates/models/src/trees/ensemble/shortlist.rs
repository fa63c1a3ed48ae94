//! The numeric features that trees have split on most. Trees that try only these cost less, and
//! take fewer splits on noise.

use std::cmp::Reverse;

use crate::trees::binning::{BUNDLE, BinnedData, Bundle};
use crate::trees::grow::Tree;

/// Trees that must have had the choice of every feature before there is a list.
const FIRST_TREES: usize = 8;
/// On fewer rows, weak effects are indistinguishable from noise, and all features cost little
/// anyway.
const MIN_ROWS: usize = 50_000;

pub struct Shortlist {
    trees: usize,
    /// For each numeric feature.
    splits: Vec<usize>,
    /// Those on which the last such tree gained more than noise could.
    significant: Vec<usize>,
    bundle: Option<Bundle>,
}

impl Shortlist {
    pub fn new(codes: &BinnedData) -> Self {
        Self {
            trees: 0,
            splits: vec![0; codes.numeric],
            significant: Vec::new(),
            bundle: None,
        }
    }

    /// Counts a tree that could choose any feature.
    pub fn note(&mut self, tree: &Tree, is_significant: impl Iterator<Item = bool>) {
        let numeric = (0..self.splits.len()).zip(is_significant);
        self.significant = numeric
            .filter_map(|(at, is_it)| is_it.then_some(at))
            .collect();
        for (feature, _) in tree.preorder().flatten() {
            if let Some(splits) = self.splits.get_mut(feature as usize) {
                *splits += 1;
            }
        }
        self.trees += 1;
        if self.trees.is_multiple_of(2 * FIRST_TREES) {
            self.bundle = None;
        }
    }

    /// Whether the features that it lacks would only have fitted noise.
    pub fn suffices(&mut self, codes: &BinnedData) -> bool {
        let significant = self.significant.clone();
        matches!(self.bundles(codes), [list] if list.rows.len() >= MIN_ROWS
            && significant.iter().all(|feature| list.features.contains(feature)))
    }

    /// All features, if they are few or there is no list yet.
    pub fn bundles<'a>(&'a mut self, codes: &'a BinnedData) -> &'a [Bundle] {
        if codes.numeric <= BUNDLE || self.trees < FIRST_TREES {
            return &codes.bundles;
        }
        std::slice::from_ref(self.bundle.get_or_insert_with(|| {
            let mut features = Vec::from_iter(0..codes.numeric);
            features.sort_by_key(|&feature| Reverse(self.splits[feature]));
            Bundle::new(
                &codes.columns,
                &features[..BUNDLE],
                codes.bundles[0].rows.len(),
            )
        }))
    }
}
