//! Scores by metric, data set, method and split, stored compactly.

use std::collections::HashMap;

/// The signed-rank interval sorts every pair of data sets, for each pair of methods.
const MOST_DATASETS: usize = 2000;
/// Over all metrics, gaps included.
const MOST_SCORES: usize = 20_000_000;
/// Each has its own tables and plots.
const MOST_METRICS: usize = 200;

/// By data set, method and split. A data set without the metric has no splits.
pub type ScoreValues = Vec<Vec<Vec<Option<f64>>>>;

/// NameIndex numbered in order of first appearance.
#[derive(Default)]
pub struct NameIndex {
    pub all: Vec<String>,
    positions: HashMap<String, usize>,
}

impl NameIndex {
    pub fn position(&mut self, name: &str) -> usize {
        self.positions.get(name).copied().unwrap_or_else(|| {
            self.positions.insert(name.to_owned(), self.all.len());
            self.all.push(name.to_owned());
            self.all.len() - 1
        })
    }
}

/// A short key for a split's name. Names only pair the scores, and there may be millions.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct SplitKey([u8; 12]);

impl SplitKey {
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
pub struct GridIndex {
    pub metric: usize,
    pub dataset: usize,
    pub method: usize,
    pub split: SplitKey,
}

/// A score and where it was read. It is as large as the `Option<f64>` that takes its place.
#[derive(Clone, Copy)]
pub struct GridCell {
    /// NaN for a missing score.
    pub value: f64,
    pub table: u32,
    pub row: u32,
}

impl GridCell {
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
struct DatasetScores {
    splits: HashMap<SplitKey, u32>,
    /// By metric, method and split; each list only as long as it has had to be.
    cells: Vec<Vec<Vec<GridCell>>>,
    metrics: usize,
}

#[derive(Default)]
pub struct ScoreGrid {
    pub metrics: NameIndex,
    pub datasets: NameIndex,
    pub methods: NameIndex,
    by_dataset: Vec<DatasetScores>,
    /// How many scores each method has room for.
    depth: usize,
}

impl ScoreGrid {
    /// The cell of a score, or the limit that adding it would exceed.
    pub fn cell(&mut self, at: GridIndex) -> Result<&mut GridCell, String> {
        let scores = get_or_grow(&mut self.by_dataset, at.dataset, DatasetScores::default);
        let methods = get_or_grow(&mut scores.cells, at.metric, Vec::new);
        self.depth -= scores.metrics * scores.splits.len();
        scores.metrics += usize::from(methods.is_empty());
        let next = scores.splits.len() as u32;
        let split = *scores.splits.entry(at.split).or_insert(next);
        self.depth += scores.metrics * scores.splits.len();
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
        let splits = get_or_grow(methods, at.method, Vec::new);
        Ok(get_or_grow(splits, split as usize, || GridCell::VACANT))
    }

    /// The values of each metric. The names stay.
    pub fn take_values(&mut self) -> Vec<ScoreValues> {
        let mut all = vec![ScoreValues::new(); self.metrics.all.len()];
        for scores in self.by_dataset.drain(..) {
            let (splits, mut cells) = (scores.splits.len(), scores.cells.into_iter());
            drop(scores.splits);
            for values in &mut all {
                let mut methods = cells.next().unwrap_or_default();
                let length = if methods.is_empty() { 0 } else { splits };
                methods.resize_with(self.methods.all.len(), Vec::new);
                let padded = methods.into_iter().map(|cells| {
                    let values = cells.into_iter().map(|cell| cell.value);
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
fn get_or_grow<T>(list: &mut Vec<T>, index: usize, fill: impl FnMut() -> T) -> &mut T {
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
        let mut grid = ScoreGrid::default();
        for method in 0..MOST_SCORES / 1000 {
            grid.methods.position(&method.to_string());
        }
        let at = |split: usize| GridIndex {
            metric: split % 2,
            dataset: 0,
            method: 0,
            split: SplitKey::default().and(&format!("repeat {split}, fold 1")),
        };
        assert!((0..500).all(|split| grid.cell(at(split)).is_ok()));
        assert!(
            grid.cell(at(500))
                .is_err_and(|cause| cause.contains("20000000"))
        );
    }
}
