//! Predicts many rows in batches.

use std::ops::Range;

use rayon::prelude::*;

use crate::metrics::Prediction;

/// Rows that are predicted together: enough to fill vectors, and few enough to stay in cache.
/// Up to this many are predicted on the calling thread alone.
pub const BATCH_ROWS: usize = 256;
/// Batches that a thread takes at once: enough to repay scheduling, and few enough to balance load.
const BATCHES_PER_TASK: Range<usize> = 4..32;

/// Calls `predict` on each batch of `rows` rows, and concatenates the results for each target.
pub fn by_batches(
    rows: usize,
    predict: &(dyn Fn(Range<usize>) -> Vec<Prediction> + Sync),
) -> Vec<Prediction> {
    let batch = |at: usize| predict(at * BATCH_ROWS..rows.min((at + 1) * BATCH_ROWS));
    // The first batch shows which targets have probabilities, and for how many labels.
    let first = batch(0);
    if rows <= BATCH_ROWS {
        return first;
    }
    let mut all: Vec<Prediction> = first.iter().map(|target| target.blank(rows)).collect();
    let mut batches: Vec<Vec<_>> = (0..rows.div_ceil(BATCH_ROWS)).map(|_| Vec::new()).collect();
    for target in &mut all {
        for (chunks, chunk) in batches.iter_mut().zip(target.chunks(BATCH_ROWS)) {
            chunks.push(chunk);
        }
    }
    let batches = batches
        .into_par_iter()
        .with_min_len(BATCHES_PER_TASK.start)
        .with_max_len(BATCHES_PER_TASK.end);
    batches.enumerate().for_each(|(at, mut chunks)| {
        let later = (at > 0).then(|| batch(at));
        for (chunk, target) in chunks.iter_mut().zip(later.as_ref().unwrap_or(&first)) {
            chunk.assign(target);
        }
    });
    all
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::*;

    #[test]
    fn blocks_join_into_what_one_call_would_give() {
        let predict = |rows: Range<usize>| {
            let target = |labels: Option<usize>| Prediction {
                values: rows.clone().map(|row| row as f64).collect(),
                scores: rows.clone().map(|row| -(row as f64)).collect(),
                probabilities: labels.map(|labels| {
                    let cell = |(at, label)| (labels * (rows.start + at) + label) as f64;
                    Array2::from_shape_fn((rows.len(), labels), cell)
                }),
                ..Prediction::default()
            };
            [Some(3), None, Some(2)].map(target).to_vec()
        };
        for rows in [
            0,
            1,
            BATCH_ROWS,
            BATCH_ROWS + 1,
            2 * BATCH_ROWS,
            100 * BATCH_ROWS + 7,
        ] {
            assert_eq!(by_batches(rows, &predict), predict(0..rows));
        }
    }
}
