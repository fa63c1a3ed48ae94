//! Predicts many rows a block at a time.

use std::ops::Range;

use rayon::prelude::*;

use crate::metrics::Prediction;

/// Rows that are predicted together: enough to fill vectors, and few enough to stay in cache.
/// Up to this many are predicted on the calling thread alone.
pub const BLOCK: usize = 256;
/// Blocks that a thread takes at once: enough to be worth it, and too few to keep others waiting.
const BLOCKS_AT_ONCE: Range<usize> = 4..32;

/// For each target, what `predict` says of the blocks of `rows` rows, end to end.
pub fn by_blocks(
    rows: usize,
    predict: &(dyn Fn(Range<usize>) -> Vec<Prediction> + Sync),
) -> Vec<Prediction> {
    let block = |at: usize| predict(at * BLOCK..rows.min((at + 1) * BLOCK));
    // The first block shows which targets have probabilities, and for how many labels.
    let first = block(0);
    if rows <= BLOCK {
        return first;
    }
    let mut all: Vec<Prediction> = first.iter().map(|target| target.blank(rows)).collect();
    let mut blocks: Vec<Vec<_>> = (0..rows.div_ceil(BLOCK)).map(|_| Vec::new()).collect();
    for target in &mut all {
        for (parts, part) in blocks.iter_mut().zip(target.parts(BLOCK)) {
            parts.push(part);
        }
    }
    let blocks = blocks
        .into_par_iter()
        .with_min_len(BLOCKS_AT_ONCE.start)
        .with_max_len(BLOCKS_AT_ONCE.end);
    blocks.enumerate().for_each(|(at, mut parts)| {
        let later = (at > 0).then(|| block(at));
        for (part, target) in parts.iter_mut().zip(later.as_ref().unwrap_or(&first)) {
            part.assign(target);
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
        for rows in [0, 1, BLOCK, BLOCK + 1, 2 * BLOCK, 100 * BLOCK + 7] {
            assert_eq!(by_blocks(rows, &predict), predict(0..rows));
        }
    }
}
