//! A few rows that stand for a table. They are chosen by their content and their weight, so that
//! the table's order decides nothing.

use std::cmp::Ordering;

use ndarray::{Array1, Array3, Axis};

use crate::data::{Column, Frame, Kind};

/// Rows, each with its share of the weight.
pub(super) type Shares = Vec<(usize, f64)>;

/// The rows that have weight, sorted by `first`, then by their cells, and then by their weight.
pub(super) fn sorted_rows(
    frame: &Frame,
    weights: Option<&[f64]>,
    first: impl Fn(usize, usize) -> Ordering,
) -> Shares {
    let weight = |row: usize| weights.map_or(1.0, |weights| weights[row]);
    let mut rows = Vec::from_iter((0..frame.rows()).filter(|&row| weight(row) > 0.0));
    rows.sort_by(|&a, &b| {
        (first(a, b).then_with(|| by_cells(frame, a, b))).then(weight(a).total_cmp(&weight(b)))
    });
    // In units of the largest, so that the sum cannot overflow.
    let unit = rows.iter().map(|&row| weight(row)).fold(0.0, f64::max);
    let total: f64 = rows.iter().map(|&row| weight(row) / unit).sum();
    (rows.iter().map(|&row| (row, weight(row) / unit / total))).collect()
}

/// The same from the lowest score up, with equal rows as one.
pub(super) fn distinct_rows(frame: &Frame, weights: Option<&[f64]>, scores: &[f64]) -> Shares {
    let rows = sorted_rows(frame, weights, |a, b| scores[a].total_cmp(&scores[b]));
    merged(&rows, |a, b| by_cells(frame, a, b).is_eq())
}

fn by_cells(frame: &Frame, a: usize, b: usize) -> Ordering {
    let mut orders = frame.columns.iter().enumerate().map(|(at, column)| {
        let (a, b) = (frame.cells[(a, at)], frame.cells[(b, at)]);
        match &column.kind {
            _ if a.is_nan() || b.is_nan() => a.is_nan().cmp(&b.is_nan()),
            // Texts are numbered in the order of their file.
            Kind::Text(texts) => texts[a as usize].cmp(&texts[b as usize]),
            _ => a.total_cmp(&b),
        }
    });
    orders
        .find(|order| order.is_ne())
        .unwrap_or(Ordering::Equal)
}

fn merged(rows: &[(usize, f64)], are_equal: impl Fn(usize, usize) -> bool) -> Shares {
    let runs = rows.chunk_by(|a, b| are_equal(a.0, b.0));
    (runs.map(|run| (run[0].0, run.iter().map(|one| one.1).sum()))).collect()
}

/// Systematic sampling: the items in the middle of `count` equal shares of the weight.
pub(super) fn at_even_quantiles<T: Copy>(items: &[(T, f64)], count: usize) -> Vec<T> {
    /// An exact half often falls between two items, where rounding would decide.
    const MIDDLE: f64 = 0.499_987;
    let total: f64 = items.iter().map(|item| item.1).sum();
    let (mut at, mut below) = (0, 0.0);
    let item = |share: usize| {
        let quantile = total * (share as f64 + MIDDLE) / count as f64;
        while at + 1 < items.len() && below + items[at].1 < quantile {
            below += items[at].1;
            at += 1;
        }
        items[at].0
    };
    (0..count).map(item).collect()
}

/// All of `rows`, or a systematic sample if they are more than `most`.
pub(super) fn thinned(rows: &Shares, most: usize) -> Shares {
    if rows.len() <= most {
        return rows.clone();
    }
    let drawn = at_even_quantiles(rows, most).into_iter();
    let drawn = Vec::from_iter(drawn.map(|row| (row, 1.0 / most as f64)));
    merged(&drawn, |a, b| a == b)
}

/// One of each `stratum` consecutive rows, such that their mean is near that of all rows, by
/// coordinate descent. `effects` is rows by scores by columns, and each score counts alike.
pub(super) fn balanced(mut effects: Array3<f64>, stratum: usize) -> Vec<usize> {
    const PASSES: usize = 4;
    effects -= &effects.mean_axis(Axis(0)).expect("there are rows");
    for mut score in effects.axis_iter_mut(Axis(1)) {
        score /= score.pow2().sum().sqrt().max(f64::MIN_POSITIVE);
    }
    let (rows, scores, columns) = effects.dim();
    let effects = effects.into_shape_with_order((rows, scores * columns));
    let effects = effects.expect("it is row-major");
    let mut chosen = Vec::from_iter((stratum / 2..rows).step_by(stratum));
    let mut error: Array1<f64> = effects.select(Axis(0), &chosen).sum_axis(Axis(0));
    for _ in 0..PASSES {
        for (at, chosen) in chosen.iter_mut().enumerate() {
            error -= &effects.row(*chosen);
            let with = |row: usize| {
                let own = effects.row(row);
                (row, own.dot(&own) + 2.0 * own.dot(&error))
            };
            let best = (at * stratum..)
                .take(stratum)
                .map(with)
                .min_by(|a, b| a.1.total_cmp(&b.1));
            *chosen = best.expect("a stratum has rows").0;
            error += &effects.row(*chosen);
        }
    }
    chosen
}

/// These rows, with no texts but their own.
pub(super) fn select(frame: &Frame, rows: &[usize]) -> Frame {
    let mut cells = frame.cells.select(Axis(0), rows);
    let mut columns = Vec::new();
    for (column, mut cells) in frame.columns.iter().zip(cells.columns_mut()) {
        let Kind::Text(texts) = &column.kind else {
            columns.push(column.clone());
            continue;
        };
        let mut kept: Vec<String> = Vec::new();
        for cell in cells.iter_mut().filter(|cell| !cell.is_nan()) {
            *cell = intern(&mut kept, &texts[*cell as usize]);
        }
        columns.push(Column {
            name: column.name.clone(),
            kind: Kind::Text(kept),
        });
    }
    Frame {
        columns,
        cells: cells.as_standard_layout().into_owned(),
    }
}

/// The position of `text` among `texts`, which gain it if it is new.
fn intern(texts: &mut Vec<String>, text: &str) -> f64 {
    let position = texts.iter().position(|other| other == text);
    texts.extend(position.is_none().then(|| text.to_owned()));
    position.unwrap_or(texts.len() - 1) as f64
}
