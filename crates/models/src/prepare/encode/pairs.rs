//! The pairs of two columns' values that a model may hold.

use rustc_hash::FxHashMap;

use crate::data::MinSupport;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pairs {
    keys: Vec<[u32; 2]>,
    positions: FxHashMap<[u32; 2], u32>,
}

impl Pairs {
    pub fn new(keys: Vec<[u32; 2]>) -> Self {
        let positions = keys.iter().copied().zip(0..).collect();
        Self { keys, positions }
    }

    /// From each training row's pair. Also gives how many of the rows have one that is held.
    pub fn fit(of_row: &[Option<[u32; 2]>], rule: &MinSupport) -> (Self, usize) {
        let mut all = FxHashMap::default();
        let position = |key: &Option<[u32; 2]>| {
            let next = all.len();
            key.map(|key| *all.entry(key).or_insert(next))
        };
        let positions = Vec::from_iter(of_row.iter().map(position));
        let supports = rule.count(all.len(), positions.into_iter());
        all.retain(|_, at| rule.allows(&supports[*at]));
        let covered = all.values().map(|&at| supports[at].rows).sum();
        let mut keys = Vec::from_iter(all.into_keys());
        keys.sort_unstable();
        (Self::new(keys), covered)
    }

    pub fn keys(&self) -> &[[u32; 2]] {
        &self.keys
    }

    pub fn count(&self) -> usize {
        self.keys.len()
    }

    #[inline]
    pub fn position(&self, key: [u32; 2]) -> Option<u32> {
        self.positions.get(&key).copied()
    }

    /// Whether some value of the first column is in several pairs.
    pub fn splits(&self) -> bool {
        self.keys.windows(2).any(|two| two[0][0] == two[1][0])
    }
}

/// A date's day, as one side of a pair.
pub fn day(days: f64) -> Option<u32> {
    (!days.is_nan()).then(|| days.floor() as i32 as u32)
}
