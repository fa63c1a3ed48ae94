//! A set of tasks over one matrix.
//!
//! Rows that every task treats alike (a rank, or one side of a group) form a block. A task is a
//! list of blocks with signs, so no row is copied for a task. Equal rows of a block are stored
//! once, with their count as a weight.

use std::ops::Range;

use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;

use super::distinct::distinct_rows;
use super::kernels::{dot, vector};
use super::panel::Panel;
use super::simd::{Quad, flat, flat_mut};

/// Enough rows to amortise a kernel's set-up, and few enough to stay in cache between kernels.
pub const CHUNK_ROWS: usize = 256;

/// Below this many cells, a job is quicker on one thread.
const CELLS_FOR_THREADS: usize = 1 << 18;

/// Writes the features of a row.
pub(super) type Fill<'a> = &'a (dyn Fn(usize, &mut [f64]) + Sync);

/// Up to [`CHUNK_ROWS`] rows of one block, column by column: the features, a column of ones, the
/// weights and the targets. Padding rows have no weight.
#[derive(Clone, Debug)]
pub struct Chunk(Panel);

impl Chunk {
    fn new(
        features: usize,
        rows: usize,
        mut row: impl FnMut(usize, &mut [f64]) -> [f64; 2],
    ) -> Self {
        let mut columns = Panel::zeros(features + 3, rows);
        let mut cells = vec![1.0; features + 3];
        let stride = flat(columns.row(0)).len();
        for at in 0..rows {
            [cells[features + 1], cells[features + 2]] = row(at, &mut cells[..features]);
            for (column, &cell) in flat_mut(&mut columns.quads)
                .chunks_exact_mut(stride)
                .zip(&cells)
            {
                column[at] = cell;
            }
        }
        Self(columns)
    }

    pub fn rows(&self) -> usize {
        self.0.columns()
    }

    /// The length of a column, in quads.
    pub fn length(&self) -> usize {
        self.0.stride()
    }

    /// The features and the ones, end to end.
    pub fn design(&self) -> &[Quad] {
        self.0.top(self.0.rows() - 2)
    }

    pub fn column(&self, index: usize) -> &[Quad] {
        vector(self.design(), self.length(), index)
    }

    pub fn weights(&self) -> &[Quad] {
        self.0.row(self.0.rows() - 2)
    }

    /// What the signed margin should be under the squared loss: |y|.
    pub fn targets(&self) -> &[Quad] {
        self.0.row(self.0.rows() - 1)
    }
}

#[derive(Clone, Debug)]
pub struct Block {
    pub chunks: Vec<Chunk>,
    /// The tasks that hold this block, ascending, each with the sign of its label there.
    pub uses: Vec<(usize, f64)>,
}

#[derive(Clone, Debug)]
pub struct Tasks {
    pub(super) features: usize,
    pub(super) count: usize,
    pub(super) blocks: Vec<Block>,
}

/// What a row brings besides its features.
#[derive(Clone, Copy)]
pub(super) struct Label {
    block: usize,
    pub weight: f64,
    pub target: f64,
}

impl Tasks {
    /// The binary tasks of a code matrix (ranks by tasks). `fill` writes the features of a row.
    pub fn from_code(
        rows: usize,
        width: usize,
        fill: impl Fn(usize, &mut [f64]) + Sync,
        ranks: &[usize],
        code: ArrayView2<i8>,
        rank_weights: Option<&[f64]>,
    ) -> Self {
        let uses = code.rows().into_iter().map(|signs| {
            let used = signs.iter().enumerate().filter(|(_, sign)| **sign != 0);
            used.map(|(task, &sign)| (task, f64::from(sign))).collect()
        });
        let label = |row: usize| Label {
            block: ranks[row],
            weight: rank_weights.map_or(1.0, |weights| weights[ranks[row]]),
            target: 1.0,
        };
        Self::pack((rows, width), &fill, &label, uses.collect(), code.ncols())
    }

    /// A task for each group of rows. `y` is real for the squared loss, and else -1 or 1.
    pub fn from_groups(
        rows: usize,
        width: usize,
        fill: impl Fn(usize, &mut [f64]) + Sync,
        groups: &[usize],
        group_count: usize,
        y: &[f64],
    ) -> Self {
        let uses = (0..group_count).flat_map(|task| [vec![(task, -1.0)], vec![(task, 1.0)]]);
        let label = |row: usize| Label {
            block: 2 * groups[row] + usize::from(y[row] > 0.0),
            weight: 1.0,
            target: y[row].abs(),
        };
        Self::pack((rows, width), &fill, &label, uses.collect(), group_count)
    }

    fn pack(
        (rows, features): (usize, usize),
        fill: Fill,
        label: &(dyn Fn(usize) -> Label + Sync),
        uses: Vec<Vec<(usize, f64)>>,
        count: usize,
    ) -> Self {
        let mut members = vec![Vec::new(); uses.len()];
        (0..rows).for_each(|row| members[label(row).block].push(row));
        let least = if rows * features < CELLS_FOR_THREADS {
            usize::MAX
        } else {
            1
        };
        let block = |(rows, uses): (Vec<usize>, Vec<(usize, f64)>)| {
            let distinct = distinct_rows(&rows, features, fill, label);
            let chunk = |rows: &[(usize, f64)]| {
                Chunk::new(features, rows.len(), |at, cells| {
                    let (row, weight) = rows[at];
                    fill(row, cells);
                    [weight, label(row).target]
                })
            };
            let chunks = distinct
                .par_chunks(CHUNK_ROWS)
                .with_min_len(least)
                .map(chunk)
                .collect();
            Block { chunks, uses }
        };
        let blocks = members
            .into_par_iter()
            .zip(uses)
            .with_min_len(least)
            .map(block)
            .collect();
        Self {
            features,
            count,
            blocks,
        }
    }

    pub(super) fn chunks(&self) -> impl Iterator<Item = &Chunk> {
        self.blocks.iter().flat_map(|block| &block.chunks)
    }

    /// Each chunk with each of the `wanted` tasks that holds it, and its sign there.
    pub(super) fn visits(
        &self,
        wanted: Range<usize>,
    ) -> impl Iterator<Item = (&Chunk, usize, f64)> {
        self.blocks.iter().flat_map(move |block| {
            let position = |bound| block.uses.partition_point(|&(task, _)| task < bound);
            let uses = &block.uses[position(wanted.start)..position(wanted.end)];
            let chunks = block.chunks.iter();
            chunks.flat_map(move |chunk| uses.iter().map(move |&(task, sign)| (chunk, task, sign)))
        })
    }

    pub(super) fn rows_by_task(&self) -> Vec<usize> {
        let mut rows = vec![0; self.count];
        for block in &self.blocks {
            let size: usize = block.chunks.iter().map(Chunk::rows).sum();
            block.uses.iter().for_each(|&(task, _)| rows[task] += size);
        }
        rows
    }

    pub(super) fn distinct_rows(&self) -> usize {
        self.chunks().map(Chunk::rows).sum()
    }

    /// The mean squares of the first `count` columns.
    pub(super) fn spreads(&self, count: usize) -> Vec<f64> {
        let rows = self.distinct_rows();
        let spread = |at: usize| {
            let share = |chunk: &Chunk| dot(chunk.column(at), chunk.column(at)) / rows as f64;
            self.chunks().map(share).sum()
        };
        let least = CELLS_FOR_THREADS.div_ceil(rows.max(1));
        (0..count)
            .into_par_iter()
            .with_min_len(least)
            .map(spread)
            .collect()
    }

    /// Every `step`-th chunk of each block, weighted to stand for the whole block. `None` if the
    /// blocks are too short for that to drop most of the rows.
    pub(super) fn thinned(&self, step: usize) -> Option<Self> {
        let weight = |chunks: &[Chunk]| {
            chunks
                .iter()
                .flat_map(|chunk| flat(chunk.weights()))
                .sum::<f64>()
        };
        let thin = |block: &Block| {
            let mut chunks: Vec<Chunk> = block.chunks.iter().step_by(step).cloned().collect();
            let scale = weight(&block.chunks) / weight(&chunks);
            for Chunk(columns) in &mut chunks {
                flat_mut(columns.row_mut(self.features + 1))
                    .iter_mut()
                    .for_each(|cell| *cell *= scale);
            }
            Block {
                chunks,
                uses: block.uses.clone(),
            }
        };
        let kept = self
            .blocks
            .iter()
            .flat_map(|block| block.chunks.iter().step_by(step));
        let worthwhile = 4 * kept.map(Chunk::rows).sum::<usize>() < self.distinct_rows();
        worthwhile.then(|| Self {
            blocks: self.blocks.par_iter().map(thin).collect(),
            ..*self
        })
    }

    /// The distinct rows by features, in the order of [`Self::chunks`].
    pub(super) fn matrix(&self) -> Array2<f64> {
        let rows = self
            .chunks()
            .flat_map(|chunk| (0..chunk.rows()).map(move |at| (chunk, at)));
        let mut cells = Vec::with_capacity(self.distinct_rows() * self.features);
        for (chunk, at) in rows {
            cells.extend((0..self.features).map(|feature| chunk.0[(feature, at)]));
        }
        Array2::from_shape_vec((self.distinct_rows(), self.features), cells)
            .expect("a cell for each")
    }

    /// The same tasks on other features, whose rows are those of [`Self::matrix`].
    pub(super) fn with_features(&self, matrix: ArrayView2<f64>) -> Self {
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
        let blocks = self.blocks.iter().map(|block| Block {
            chunks: block.chunks.iter().map(&mut replace).collect(),
            uses: block.uses.clone(),
        });
        Self {
            features: matrix.ncols(),
            count: self.count,
            blocks: blocks.collect(),
        }
    }
}
