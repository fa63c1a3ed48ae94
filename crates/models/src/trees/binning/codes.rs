//! The training rows and then the held-out ones, in the two layouts that growing needs.

use rayon::prelude::*;

use super::bins::{Bins, MISSING};
use super::columns::Columns;
use super::features::{Features, Table};
use crate::trees::chunk::CHUNK;

/// Numeric features that are searched at once.
pub const BLOCK: usize = 16;
/// Something for each of them.
pub type Block<T> = [T; BLOCK];

pub struct Codes {
    pub columns: Columns,
    /// For each block of numeric features, the training rows. The last is padded with missing cells.
    pub blocks: Vec<Vec<Block<u8>>>,
    /// The highest code of each feature.
    pub tops: Vec<usize>,
    /// For each numeric feature, padded like the blocks: 1 or -1 if it is monotone, and else 0.
    pub trends: Vec<f32>,
    /// How many features are numbers.
    pub numeric: usize,
}

impl Codes {
    pub fn new(features: &Features, table: Table, rows: &[usize], trained: usize) -> Self {
        let columns = Columns::new(features, table.x, rows);
        let is_numeric = |bins: &&Bins| matches!(bins, Bins::Edges(_));
        let numeric = features.bins().filter(is_numeric).count();
        let block = |first: usize| {
            let mut all = vec![[MISSING; BLOCK]; trained];
            let chunks = all.par_chunks_mut(CHUNK / 4).enumerate();
            chunks.for_each(|(chunk, rows)| {
                for at in 0..BLOCK.min(numeric - first) {
                    let codes = &columns.of(first + at)[chunk * CHUNK / 4..];
                    (rows.iter_mut().zip(codes)).for_each(|(row, &code)| row[at] = code);
                }
            });
            all
        };
        let mut trends = vec![0.0; numeric.next_multiple_of(BLOCK)];
        for &(column, trend) in table.trends {
            if let Some(at) = features.0[..numeric].iter().position(|one| one.0 == column) {
                trends[at] = trend;
            }
        }
        Self {
            trends,
            blocks: (0..numeric).step_by(BLOCK).map(block).collect(),
            tops: features.bins().map(Bins::top).collect(),
            columns,
            numeric,
        }
    }
}
