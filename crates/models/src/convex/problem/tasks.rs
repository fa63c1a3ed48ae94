//! A set of tasks over one matrix.
//!
//! Rows that every task treats alike (a rank, or one side of a task) form a group. A task is a
//! list of groups with signs, so no row is copied for a task.

use std::ops::Range;

use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;

use crate::convex::kernels::{CELLS_FOR_THREADS, CHUNK_ROWS, Chunk, RowLabel, RowSource};
use crate::math::dot;
use crate::math::simd::flat;

#[derive(Clone, Debug)]
pub struct RowGroup {
    pub chunks: Vec<Chunk>,
    /// The tasks that hold this group, ascending, each with the sign of its label there.
    pub uses: Vec<(usize, f64)>,
}

#[derive(Clone, Debug)]
pub struct Tasks {
    pub(crate) features: usize,
    pub(crate) count: usize,
    pub(crate) groups: Vec<RowGroup>,
}

impl Tasks {
    /// The binary tasks of a code matrix (ranks by tasks). `fill` writes the features of a row.
    pub fn from_code(
        rows: usize,
        width: usize,
        fill: impl Fn(usize, &mut [f64]) + Sync,
        ranks: &[usize],
        code: ArrayView2<i8>,
        weights: Option<&[f64]>,
    ) -> Self {
        let uses = code.rows().into_iter().map(|signs| {
            let used = signs.iter().enumerate().filter(|(_, sign)| **sign != 0);
            used.map(|(task, &sign)| (task, f64::from(sign))).collect()
        });
        let label = |row: usize| RowLabel {
            group: ranks[row],
            weight: weights.map_or(1.0, |weights| weights[row]),
            target: 1.0,
        };
        let rows = RowSource {
            count: rows,
            features: width,
            fill: &fill,
            label: &label,
        };
        Self::pack(&rows, uses.collect(), code.ncols())
    }

    /// Tasks that have rows of their own. `y` is real for the squared loss, and else -1 or 1.
    pub fn from_rows(
        rows: usize,
        width: usize,
        fill: impl Fn(usize, &mut [f64]) + Sync,
        task_of: &[usize],
        count: usize,
        y: &[f64],
        weights: Option<&[f64]>,
    ) -> Self {
        let uses = (0..count).flat_map(|task| [vec![(task, -1.0)], vec![(task, 1.0)]]);
        let label = |row: usize| RowLabel {
            group: 2 * task_of[row] + usize::from(y[row] > 0.0),
            weight: weights.map_or(1.0, |weights| weights[row]),
            target: y[row].abs(),
        };
        let rows = RowSource {
            count: rows,
            features: width,
            fill: &fill,
            label: &label,
        };
        Self::pack(&rows, uses.collect(), count)
    }

    fn pack(rows: &RowSource, uses: Vec<Vec<(usize, f64)>>, count: usize) -> Self {
        let groups = rows.pack(uses.len()).into_iter().zip(uses);
        Self {
            features: rows.features,
            count,
            groups: groups
                .map(|(chunks, uses)| RowGroup { chunks, uses })
                .collect(),
        }
    }

    pub(crate) fn chunks(&self) -> impl Iterator<Item = &Chunk> {
        self.groups.iter().flat_map(|group| &group.chunks)
    }

    pub(crate) fn chunk_count(&self) -> usize {
        self.groups.iter().map(|group| group.chunks.len()).sum()
    }

    /// Each chunk with each of the `wanted` tasks that holds it, and its sign there.
    pub(crate) fn visits(
        &self,
        wanted: Range<usize>,
    ) -> impl Iterator<Item = (&Chunk, usize, f64)> {
        self.visits_in(0..usize::MAX, wanted)
    }

    /// The same for a stripe: a range of positions in [`Self::chunks`].
    pub(crate) fn visits_in(
        &self,
        stripe: Range<usize>,
        wanted: Range<usize>,
    ) -> impl Iterator<Item = (&Chunk, usize, f64)> {
        let chunks = self.uses_in(stripe, wanted);
        chunks.flat_map(|(chunk, uses)| uses.iter().map(move |&(task, sign)| (chunk, task, sign)))
    }

    /// Each chunk of a stripe, with all of those tasks and signs.
    pub(crate) fn uses_in(
        &self,
        stripe: Range<usize>,
        wanted: Range<usize>,
    ) -> impl Iterator<Item = (&Chunk, &[(usize, f64)])> {
        let mut passed = 0;
        self.groups.iter().flat_map(move |group| {
            let within = |bound: usize| bound.saturating_sub(passed).min(group.chunks.len());
            let chunks = group.chunks[within(stripe.start)..within(stripe.end)].iter();
            passed += group.chunks.len();
            let position = |bound| group.uses.partition_point(|&(task, _)| task < bound);
            let uses = &group.uses[position(wanted.start)..position(wanted.end)];
            chunks.map(move |chunk| (chunk, uses))
        })
    }

    /// The rows of all tasks together.
    pub(crate) fn visited_rows(&self) -> usize {
        let rows = |group: &RowGroup| group.chunks.iter().map(Chunk::rows).sum::<usize>();
        self.groups
            .iter()
            .map(|group| rows(group) * group.uses.len())
            .sum()
    }

    pub(crate) fn distinct_rows(&self) -> usize {
        self.chunks().map(Chunk::rows).sum()
    }

    /// The mean squares of the first `count` columns.
    pub(crate) fn mean_squares(&self, count: usize) -> Vec<f64> {
        let rows = self.distinct_rows() as f64;
        let shares = |chunks: &[&Chunk]| {
            let mut sums = vec![0.0; count];
            for chunk in chunks {
                for (at, sum) in sums.iter_mut().enumerate() {
                    *sum += dot(chunk.column(at), chunk.column(at)) / rows;
                }
            }
            sums
        };
        let chunks: Vec<&Chunk> = self.chunks().collect();
        let run = CELLS_FOR_THREADS.div_ceil(CHUNK_ROWS * count.max(1));
        let runs: Vec<Vec<f64>> = chunks.par_chunks(run).map(shares).collect();
        let total = |at: usize| runs.iter().map(|sums| sums[at]).sum();
        (0..count).map(total).collect()
    }

    /// Every `step`-th chunk of each group, weighted to stand for the whole group. `None` if the
    /// groups are too short for that to drop most of the rows.
    pub(crate) fn subsampled(&self, step: usize) -> Option<Self> {
        let weight = |chunks: &[Chunk]| {
            chunks
                .iter()
                .flat_map(|chunk| flat(chunk.weights()))
                .sum::<f64>()
        };
        let subsample = |group: &RowGroup| {
            let mut chunks: Vec<Chunk> = group.chunks.iter().step_by(step).cloned().collect();
            let scale = weight(&group.chunks) / weight(&chunks);
            chunks
                .iter_mut()
                .for_each(|chunk| chunk.scale_weights(scale));
            RowGroup {
                chunks,
                uses: group.uses.clone(),
            }
        };
        let kept = self
            .groups
            .iter()
            .flat_map(|group| group.chunks.iter().step_by(step));
        let worthwhile = 4 * kept.map(Chunk::rows).sum::<usize>() < self.distinct_rows();
        worthwhile.then(|| Self {
            groups: self.groups.par_iter().map(subsample).collect(),
            ..*self
        })
    }

    /// The distinct rows by features, in the order of [`Self::chunks`].
    pub(crate) fn matrix(&self) -> Array2<f64> {
        let rows = self
            .chunks()
            .flat_map(|chunk| (0..chunk.rows()).map(move |at| (chunk, at)));
        let mut cells = Vec::with_capacity(self.distinct_rows() * self.features);
        for (chunk, at) in rows {
            cells.extend((0..self.features).map(|feature| flat(chunk.column(feature))[at]));
        }
        Array2::from_shape_vec((self.distinct_rows(), self.features), cells)
            .expect("a cell for each")
    }

    /// The same tasks on other features, whose rows are those of [`Self::matrix`].
    pub(crate) fn with_features(&self, matrix: ArrayView2<f64>) -> Self {
        let mut rows = matrix.rows().into_iter();
        let mut replace = |old: &Chunk| {
            Chunk::new(matrix.ncols(), old.rows(), |at, cells| {
                cells
                    .iter_mut()
                    .zip(rows.next().into_iter().flatten())
                    .for_each(|(to, &x)| *to = x);
                [flat(old.weights())[at], flat(old.targets())[at]]
            })
        };
        let groups = self.groups.iter().map(|group| RowGroup {
            chunks: group.chunks.iter().map(&mut replace).collect(),
            uses: group.uses.clone(),
        });
        Self {
            features: matrix.ncols(),
            count: self.count,
            groups: groups.collect(),
        }
    }
}
