//! Scores by metric, data set, method and split, gathered in little more room than they need.

use std::collections::HashMap;

/// The signed-rank interval sorts every pair of data sets, for each pair of methods.
const MOST_DATASETS: usize = 2000;
/// Over all metrics, gaps included.
const MOST_SCORES: usize = 20_000_000;
/// Each has its own tables and plots.
const MOST_METRICS: usize = 200;

/// By data set, method and split. A data set without the metric has no splits.
pub type Values = Vec<Vec<Vec<Option<f64>>>>;

/// Names numbered in order of first appearance.
#[derive(Default)]
pub struct Names {
    pub all: Vec<String>,
    positions: HashMap<String, usize>,
}

impl Names {
    pub fn position(&mut self, name: &str) -> usize {
        self.positions.get(name).copied().unwrap_or_else(|| {
            self.positions.insert(name.to_owned(), self.all.len());
            self.all.push(name.to_owned());
            self.all.len() - 1
        })
    }
}

/// Stands for a split's name, which only serves to pair scores and may come by the million.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Split([u8; 12]);

impl Split {
    /// This split, told apart further by `name`, as a fold is by its repeat.
    pub fn and(self, name: &str) -> Self {
        let mut key = [0; 12];
        if self == Self::default() && name.len() < key.len() {
            key[..name.len()].copy_from_slice(name.as_bytes());
            key[11] = 1 + name.len() as u8;
        } else {
            let mut hasher = blake3::Hasher::new();
            hasher.update(&self.0).update(name.as_bytes());
            key.copy_from_slice(&hasher.finalize().as_bytes()[..12]);
        }
        Self(key)
    }
}

#[derive(Clone, Copy)]
pub struct Address {
    pub metric: usize,
    pub dataset: usize,
    pub method: usize,
    pub split: Split,
}

/// A score and where it was read. It is as large as the `Option<f64>` that takes its place.
#[derive(Clone, Copy)]
pub struct Entry {
    /// NaN for a missing score.
    pub value: f64,
    pub table: u32,
    pub row: u32,
}

impl Entry {
    const VACANT: Self = Self {
        value: f64::NAN,
        table: u32::MAX,
        row: 0,
    };

    pub fn is_vacant(&self) -> bool {
        self.table == Self::VACANT.table
    }
}

#[derive(Default)]
struct Block {
    splits: HashMap<Split, u32>,
    /// By metric, method and split; each list only as long as it has had to be.
    entries: Vec<Vec<Vec<Entry>>>,
    metrics: usize,
}

#[derive(Default)]
pub struct Grid {
    pub metrics: Names,
    pub datasets: Names,
    pub methods: Names,
    blocks: Vec<Block>,
    /// How many scores each method has room for.
    depth: usize,
}

impl Grid {
    /// The place of a score, or else which limit it would pass.
    pub fn entry(&mut self, at: Address) -> Result<&mut Entry, String> {
        let block = grown(&mut self.blocks, at.dataset, Block::default);
        let methods = grown(&mut block.entries, at.metric, Vec::new);
        self.depth -= block.metrics * block.splits.len();
        block.metrics += usize::from(methods.is_empty());
        let next = block.splits.len() as u32;
        let split = *block.splits.entry(at.split).or_insert(next);
        self.depth += block.metrics * block.splits.len();
        for (count, most, what) in [
            (at.dataset + 1, MOST_DATASETS, "data sets"),
            (at.metric + 1, MOST_METRICS, "metrics"),
            (
                self.depth * self.methods.all.len(),
                MOST_SCORES,
                "scores, gaps included",
            ),
        ] {
            if count > most {
                return Err(format!("there are too many {what}: the limit is {most}"));
            }
        }
        let splits = grown(methods, at.method, Vec::new);
        Ok(grown(splits, split as usize, || Entry::VACANT))
    }

    /// The values of each metric. The names stay.
    pub fn take_values(&mut self) -> Vec<Values> {
        let mut all = vec![Values::new(); self.metrics.all.len()];
        for block in self.blocks.drain(..) {
            let (splits, mut entries) = (block.splits.len(), block.entries.into_iter());
            drop(block.splits);
            for values in &mut all {
                let mut methods = entries.next().unwrap_or_default();
                let length = if methods.is_empty() { 0 } else { splits };
                methods.resize_with(self.methods.all.len(), Vec::new);
                let padded = methods.into_iter().map(|entries| {
                    let values = entries.into_iter().map(|entry| entry.value);
                    let mut values: Vec<_> = values.map(|v| (!v.is_nan()).then_some(v)).collect();
                    values.reserve_exact(length - values.len());
                    values.resize(length, None);
                    values
                });
                values.push(padded.collect());
            }
        }
        all
    }
}

/// The item at `index`, for which the list grows if need be: by a quarter, where `Vec` would double.
fn grown<T>(list: &mut Vec<T>, index: usize, fill: impl FnMut() -> T) -> &mut T {
    if index >= list.capacity() {
        list.reserve_exact(index + 1 + index / 4 - list.len());
    }
    if index >= list.len() {
        list.resize_with(index + 1, fill);
    }
    &mut list[index]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_score_past_a_limit_is_refused() {
        let mut grid = Grid::default();
        for method in 0..MOST_SCORES / 1000 {
            grid.methods.position(&method.to_string());
        }
        let at = |split: usize| Address {
            metric: split % 2,
            dataset: 0,
            method: 0,
            split: Split::default().and(&format!("repeat {split}, fold 1")),
        };
        assert!((0..500).all(|split| grid.entry(at(split)).is_ok()));
        assert!(
            grid.entry(at(500))
                .is_err_and(|cause| cause.contains("20000000"))
        );
    }
}
