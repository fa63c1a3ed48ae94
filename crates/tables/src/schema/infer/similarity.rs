//! How alike pairs of rows are, beside pairs taken by chance.

use std::collections::HashMap;

use ndarray::{ArrayView1, aview1};
use rankbench_models::data::{Dataset, Target, TargetKind};

/// Enough rows, pairs or columns for a verdict, so that its cost does not grow with the table.
const SAMPLE: usize = 500;
/// Fewer pairs than this may be alike by chance.
const FEWEST: usize = 30;

/// Up to `SAMPLE` of the numbers below `count`, in an order that owes nothing to the file's.
pub fn sample(count: usize) -> Vec<usize> {
    let mut all = Vec::from_iter((0..count).step_by(count.div_ceil(SAMPLE).max(1)));
    all.sort_by_key(|&at| {
        (at as u64)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
            .rotate_left(32)
            .wrapping_mul(0xbf58_476d_1ce4_e5b9)
    });
    all
}

/// Over the pairs that have both cells. Labels differ by 0 or 1.
fn distance(
    cells: ArrayView1<f64>,
    are_labels: bool,
    pairs: impl Iterator<Item = (usize, usize)>,
) -> f64 {
    let gaps = pairs
        .map(|(a, b)| (cells[a] - cells[b]).abs())
        .filter(|gap| !gap.is_nan());
    gaps.map(|gap| if are_labels { gap.min(1.0) } else { gap })
        .sum()
}

/// Whether the target hardly changes from one of the sampled `rows` to the next, once they are
/// sorted by the feature, more than it must to pass through its values.
pub fn gives_away(feature: ArrayView1<f64>, target: &Target, rows: &[usize]) -> bool {
    let (values, are_labels) = (aview1(&target.values), target.kind != TargetKind::Real);
    let mut rows = rows.to_vec();
    rows.retain(|&row| !feature[row].is_nan() && !values[row].is_nan());
    let sorted_by = |cells: ArrayView1<f64>| {
        let mut rows = rows.clone();
        rows.sort_by(|&a, &b| cells[a].total_cmp(&cells[b]));
        rows
    };
    let path = |rows: &[usize]| {
        distance(
            values,
            are_labels,
            rows.windows(2).map(|two| (two[0], two[1])),
        )
    };
    let (by_chance, by_feature) = (path(&rows), path(&sorted_by(feature)));
    if rows.len() < FEWEST || 4.0 * by_feature > by_chance {
        return false;
    }
    let least = path(&sorted_by(values));
    let slack = if are_labels { 0.05 } else { 0.01 };
    by_chance > FEWEST as f64 / 2.0 * least.min(1.0)
        && least > 0.0
        && by_feature - least <= slack * by_chance
}

/// For rows that share a value of one column: 1 if they are the same, and 0 if like any others.
pub struct Similarity {
    /// The mean over the other features.
    pub features: f64,
    pub target: f64,
}

impl Similarity {
    pub fn within(data: &Dataset, column: usize) -> Option<Self> {
        let mut last = HashMap::new();
        let cells = data.frame.cells.column(column).into_iter().enumerate();
        let known = cells.filter(|(_, cell)| !cell.is_nan());
        let pairs = Vec::from_iter(
            known.filter_map(|(row, cell)| Some((last.insert(cell.to_bits(), row)?, row))),
        );
        let pairs = Vec::from_iter(sample(pairs.len()).into_iter().map(|at| pairs[at]));
        let strangers = || {
            pairs
                .iter()
                .zip(pairs.iter().cycle().skip(1))
                .map(|(a, b)| (a.0, b.1))
        };
        let similarity = |cells: ArrayView1<f64>, are_labels| {
            let by_chance = distance(cells, are_labels, strangers());
            (by_chance > 0.0)
                .then(|| 1.0 - distance(cells, are_labels, pairs.iter().copied()) / by_chance)
        };
        let others = sample(data.frame.columns.len())
            .into_iter()
            .filter(|&at| at != column);
        let of_feature = |at: usize| {
            similarity(
                data.frame.cells.column(at),
                data.frame.columns[at].labels().is_some(),
            )
        };
        let features = Vec::from_iter(others.filter_map(of_feature));
        let target = &data.targets[0];
        (pairs.len() >= FEWEST).then_some(Self {
            features: features.iter().sum::<f64>() / features.len().max(1) as f64,
            target: similarity(aview1(&target.values), target.kind == TargetKind::Class)?,
        })
    }
}
