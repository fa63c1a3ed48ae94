//! What trees predict along walks. A leaf's steps are added where a run enters it and taken away
//! where the run leaves it, so that a running total gives each row's sums.

use ndarray::{Array2, ArrayView2};

use super::fitted::Ensemble;
use crate::contract::Walk;
use crate::math::simd::unrolled;
use crate::trees::binning::BinnedRuns;
use crate::trees::grow::{RunRouter, Tree};

/// The steps of so many trees add up within an `i32`.
const TREES_AT_ONCE: usize = 1 << 15;
/// The outputs that one instruction adds.
const LANES: usize = 8;

impl Ensemble {
    /// As [`predict`](Self::predict), for the rows of the walks. `starts` has the start of each.
    pub fn predict_walks(&self, walks: &[Walk], starts: ArrayView2<f64>) -> Array2<f64> {
        let (runs, outputs) = (
            BinnedRuns::new(&self.features, walks, starts),
            self.outputs(),
        );
        let mut sums = vec![0; runs.lengths.iter().sum::<usize>() * outputs];
        for trees in self.trees.chunks(TREES_AT_ONCE) {
            let differences = differences(trees, &runs, outputs);
            let mut differences = differences.chunks(outputs.div_ceil(LANES));
            let (mut rows, mut totals) = (sums.chunks_mut(outputs), vec![0i32; outputs]);
            for &length in &runs.lengths {
                totals.fill(0);
                for (row, differences) in rows.by_ref().take(length).zip(&mut differences) {
                    for ((sum, total), difference) in row
                        .iter_mut()
                        .zip(&mut totals)
                        .zip(differences.as_flattened())
                    {
                        *total = total.wrapping_add(*difference);
                        *sum += i64::from(*total);
                    }
                }
                differences.next();
            }
        }
        self.link(&sums)
    }
}

/// For each row, how its sums differ from those of the row before. Each run has one more place,
/// for what is taken away after its last row.
fn differences(trees: &[(Tree, Vec<i16>)], runs: &BinnedRuns, outputs: usize) -> Vec<[i32; LANES]> {
    let (width, mut firsts) = (outputs.div_ceil(LANES), vec![0]);
    (runs.lengths.iter()).for_each(|length| firsts.push(firsts[firsts.len() - 1] + length + 1));
    let mut all = vec![[0; LANES]; firsts[runs.lengths.len()] * width];
    let (mut router, mut own) = (RunRouter::new(runs), vec![[0; LANES]; width]);
    unrolled!(width => for (tree, steps) in trees {
        router.start(tree);
        while let Some((leaf, reached)) = router.next_leaf(tree) {
            for (own, &step) in own.as_flattened_mut().iter_mut().zip(&steps[leaf * outputs..][..outputs]) {
                *own = i32::from(step);
            }
            for &(run, mut rows) in reached {
                while rows != 0 {
                    // Adding the lowest bit carries it to the end of its stretch of ones.
                    let carried = rows.wrapping_add(rows & rows.wrapping_neg());
                    let enters = firsts[run] + rows.trailing_zeros() as usize;
                    let leaves = firsts[run] + carried.trailing_zeros() as usize;
                    apply(&mut all[enters * width..][..width], &own[..width], i32::wrapping_add);
                    apply(&mut all[leaves * width..][..width], &own[..width], i32::wrapping_sub);
                    rows &= carried;
                }
            }
        }
    });
    all
}

#[inline(always)]
fn apply(sums: &mut [[i32; LANES]], steps: &[[i32; LANES]], operation: impl Fn(i32, i32) -> i32) {
    for (sums, &steps) in sums.iter_mut().zip(steps) {
        let mut results = *sums;
        for lane in 0..LANES {
            results[lane] = operation(results[lane], steps[lane]);
        }
        *sums = results;
    }
}
