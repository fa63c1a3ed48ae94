//! Whether a column says something of a target, and so whether its reading matters.

use std::collections::{BTreeMap, BTreeSet};

use rankbench_models::data::{Dataset, Kind, TargetKind};

/// Enough rows for a verdict, so that its cost does not grow with the table.
const MOST_ROWS: usize = 10_000;
/// A column that explains a smaller share of a target's variance changes no conclusion.
const LEAST_SHARE: f64 = 0.02;
/// In standard errors: for a column's own effect, and for each of its many words and interactions.
const SIGNIFICANT: f64 = 3.3;
const SIGNIFICANT_AMONG_MANY: f64 = 4.5;
/// So many classes, words and other columns are tried.
const MOST_TRIED: usize = 20;

pub fn sampled_rows(rows: usize) -> Vec<usize> {
    (0..rows).step_by(rows.div_ceil(MOST_ROWS).max(1)).collect()
}

/// On these rows: each target, or an indicator of each of its first classes. NaN is missing.
pub fn responses(data: &Dataset, rows: &[usize]) -> Vec<Vec<f64>> {
    let mut all = Vec::new();
    for target in &data.targets {
        let values = || rows.iter().map(|&row| target.values[row]);
        if target.kind == TargetKind::Class {
            let indicator = |class| {
                values().map(move |v| {
                    if v.is_nan() {
                        v
                    } else {
                        f64::from(v == class as f64)
                    }
                })
            };
            all.extend(
                (1..target.labels.len().min(MOST_TRIED)).map(|class| indicator(class).collect()),
            );
        } else {
            all.push(values().collect());
        }
    }
    all
}

/// Whether the feature `at` predicts a target: by itself, by one of its words, or together with
/// another column.
pub fn predicts(data: &Dataset, at: usize) -> bool {
    let (frame, mut rows) = (&data.frame, sampled_rows(data.rows()));
    rows.retain(|&row| !frame.cells[(row, at)].is_nan());
    let column = |at: usize| Vec::from_iter(rows.iter().map(|&row| frame.cells[(row, at)]));
    let (cells, kind) = (column(at), &frame.columns[at].kind);
    let (bins, words) = (bins(&cells, kind), word_indicators(&cells, kind));
    let others = (0..frame.columns.len())
        .filter(|&other| other != at && frame.columns[other].labels().is_none_or(|l| l.len() == 2));
    let others = Vec::from_iter(others.take(MOST_TRIED).map(|other| centred(column(other))));
    responses(data, &rows)
        .into_iter()
        .map(centred)
        .any(|response| {
            let times =
                |other: &Vec<f64>| Vec::from_iter(other.iter().zip(&response).map(|(a, b)| a * b));
            differs(&response, &bins, SIGNIFICANT)
                || (words.iter()).any(|word| differs(&response, word, SIGNIFICANT_AMONG_MANY))
                || (others.iter())
                    .any(|other| differs(&times(other), &bins, SIGNIFICANT_AMONG_MANY))
        })
}

fn centred(mut values: Vec<f64>) -> Vec<f64> {
    let known = || values.iter().filter(|value| !value.is_nan());
    let mean = known().sum::<f64>() / known().count() as f64;
    values.iter_mut().for_each(|value| *value -= mean);
    values
}

/// Each cell's category if they recur, and else its quantile bin. Texts go by the alphabet.
fn bins(cells: &[f64], kind: &Kind) -> Vec<usize> {
    let mut order = Vec::from_iter(0..cells.len());
    match kind {
        Kind::Category(labels) if 2 * labels.len() <= cells.len() => {
            return cells.iter().map(|&cell| cell as usize).collect();
        }
        Kind::Text(texts) => order.sort_by_key(|&row| &texts[cells[row] as usize]),
        _ => order.sort_by(|&a, &b| cells[a].total_cmp(&cells[b])),
    }
    let (count, mut bins, mut start) = ((cells.len() / 15).clamp(2, 10), vec![0; cells.len()], 0);
    for equal in order.chunk_by(|&a, &b| cells[a] == cells[b]) {
        equal
            .iter()
            .for_each(|&row| bins[row] = start * count / cells.len());
        start += equal.len();
    }
    bins
}

/// For each of the commonest words, whether each cell has it.
fn word_indicators(cells: &[f64], kind: &Kind) -> Vec<Vec<usize>> {
    let Kind::Text(texts) = kind else {
        return Vec::new();
    };
    let mut rows_of = BTreeMap::<_, Vec<usize>>::new();
    for (row, &cell) in cells.iter().enumerate() {
        let words = texts[cell as usize].split(|c: char| !c.is_alphanumeric());
        (BTreeSet::from_iter(words).into_iter())
            .for_each(|word| rows_of.entry(word).or_default().push(row));
    }
    let mut common = Vec::from_iter(rows_of.into_values());
    common.sort_by_key(|rows| std::cmp::Reverse(rows.len().min(cells.len() - rows.len())));
    let indicator = |rows: Vec<usize>| {
        (0..cells.len())
            .map(|row| usize::from(rows.binary_search(&row).is_ok()))
            .collect()
    };
    common.into_iter().take(MOST_TRIED).map(indicator).collect()
}

/// A one-way analysis of variance: whether the mean differs among the bins, by `z` standard errors
/// and by enough to matter.
fn differs(response: &[f64], bins: &[usize], z: f64) -> bool {
    let mut of_bin = vec![(0.0, 0.0); bins.iter().max().map_or(0, |last| last + 1)];
    let (mut rows, mut sum, mut squares) = (0.0, 0.0, 0.0);
    for (&value, &bin) in response.iter().zip(bins).filter(|row| !row.0.is_nan()) {
        of_bin[bin] = (of_bin[bin].0 + 1.0, of_bin[bin].1 + value);
        (rows, sum, squares) = (rows + 1.0, sum + value, squares + value * value);
    }
    of_bin.retain(|bin| bin.0 > 0.0);
    let between = of_bin
        .iter()
        .map(|(rows, sum)| sum * sum / rows)
        .sum::<f64>()
        - sum * sum / rows;
    let (share, df) = (
        between / (squares - sum * sum / rows),
        of_bin.len() as f64 - 1.0,
    );
    // Wilson and Hilferty's normal approximation of the chi-squared statistic.
    let spread = 2.0 / (9.0 * df);
    let normal = ((rows * share / df).cbrt() - 1.0 + spread) / spread.sqrt();
    normal > z && share - df / rows > LEAST_SHARE
}

/// The least-squares slope of y on x, and its standard error. Pairs with a NaN are left out.
pub fn slope(pairs: impl Iterator<Item = (f64, f64)>) -> (f64, f64) {
    let (x, y): (Vec<_>, Vec<_>) = pairs.filter(|(x, y)| !x.is_nan() && !y.is_nan()).unzip();
    let (x, y) = (centred(x), centred(y));
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let slope = dot(&x, &y) / dot(&x, &x);
    let residual = (dot(&y, &y) - slope * dot(&x, &y)).max(0.0);
    (
        slope,
        (residual / (x.len() as f64 - 2.0) / dot(&x, &x)).sqrt(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// By hand: Sxy / Sxx is 5.5 / 5, and the residuals sum to 2.7 on two degrees of freedom.
    #[test]
    fn the_slope_is_that_of_least_squares() {
        let (value, error) = slope(
            [
                (1.0, 1.0),
                (2.0, 3.0),
                (f64::NAN, 9.0),
                (3.0, 2.0),
                (4.0, 5.0),
            ]
            .into_iter(),
        );
        assert!((value - 1.1).abs() < 1e-12 && (error - 0.27f64.sqrt()).abs() < 1e-12);
    }
}
