//! The one splitter: outer splits, `train_size`, inner folds, bags and early-stopping rows.
//!
//! A split depends on the seed, on its index and on the rows' strata or users, groups, copies and times, and
//! on nothing else: not on the weights, the labels' names or the methods that use it.

mod balance;
mod linked_rows;
#[cfg(test)]
pub mod split_log;
mod splitter;
mod strata;
#[cfg(test)]
mod tests;
mod timeline;
mod units;

pub(crate) use linked_rows::linked_rows;
use rayon::prelude::*;
pub use splitter::Splitter;

use super::dataset::{Dataset, Split};
use crate::math::{Purpose, Random, Seed};

/// `repeats` holdouts of a `fraction` of the rows, or none if the rows cannot be split.
pub fn holdouts(data: &Dataset, fraction: f64, repeats: usize, seed: u64) -> Vec<Split> {
    let rows: Vec<usize> = (0..data.rows()).collect();
    let splitter = Splitter::new(data, &rows);
    (0..repeats)
        .into_par_iter()
        .filter_map(|repeat| splitter.holdout(fraction, &mut stream(seed, repeat, Purpose::Split)))
        .collect()
}

/// `repeats` rounds of cross-validation, each shuffled anew. Time folds are not random, so they
/// have one round.
pub fn repeated_folds(data: &Dataset, count: usize, repeats: usize, seed: u64) -> Vec<Split> {
    let rows: Vec<usize> = (0..data.rows()).collect();
    let splitter = Splitter::new(data, &rows);
    let rounds = if data.times.is_some() { 1 } else { repeats };
    (0..rounds)
        .flat_map(|round| splitter.folds(count, &mut stream(seed, round, Purpose::Split)))
        .collect()
}

/// Keeps at most `size` training rows in each split, by [`Splitter::subsample`].
pub fn cap_training_rows(data: &Dataset, splits: &mut [Split], size: usize, seed: u64) {
    for (index, split) in splits.iter_mut().enumerate() {
        if split.train.len() > size {
            let mut random = stream(seed, index, Purpose::TrainSize);
            split.train = Splitter::new(data, &split.train).subsample(size, &mut random);
        }
    }
}

fn stream(value: u64, index: usize, purpose: Purpose) -> Random {
    let split = index as u64;
    Seed { value, split }.stream(purpose)
}
