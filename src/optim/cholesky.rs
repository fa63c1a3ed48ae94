//! Solves (H + shift I) x = b for every task, one task in each vector lane.
//!
//! The tasks' systems are small and alike, so the scalar algorithm on four of them at once keeps
//! the vector units full where a blocked factorisation of one would not.

use rayon::prelude::*;

use super::kernels::lane_dot;
use super::panel::Panel;
use super::pass::{Curvature, Derivatives, WORK_FOR_THREADS};
use super::simd::{Isa, LANES, Quad, Vector, flat, vectorized};

/// Pivots are kept above this share of their diagonal, so singular Hessians give finite steps.
const LEAST_PIVOT: f64 = 1e-13;

/// The shift on an intercept, whose curvature vanishes when its task is separable.
pub const INTERCEPT_SHIFT: f64 = 1e-12;

pub struct Cholesky {
    size: usize,
    /// For each four tasks, the rows of L end to end, with reciprocals on the diagonal.
    factors: Vec<Quad>,
    column: Vec<Quad>,
}

#[inline(always)]
fn row_start(row: usize) -> usize {
    row * (row + 1) / 2
}

impl Cholesky {
    pub fn new(size: usize, tasks: usize) -> Self {
        let factors = vec![Quad::ZERO; row_start(size) * tasks.div_ceil(LANES)];
        Self {
            size,
            factors,
            column: vec![Quad::ZERO; size],
        }
    }

    /// The shift falls on the first `features` coefficients.
    pub fn factorise(&mut self, derivatives: &[Derivatives], features: usize, shift: f64) {
        let size = self.size;
        let four = |(factor, tasks): (&mut [Quad], &[Derivatives])| {
            gather(factor, tasks);
            for row in 0..size {
                let shift = if row < features {
                    shift.max(f64::MIN_POSITIVE.sqrt())
                } else {
                    INTERCEPT_SHIFT
                };
                factor[row_start(row) + row]
                    .0
                    .iter_mut()
                    .for_each(|cell| *cell += shift);
            }
            vectorized!(isa => factorise(isa, factor, size));
        };
        if derivatives.len() * size.pow(3) / 6 < WORK_FOR_THREADS {
            self.factors
                .chunks_mut(row_start(size))
                .zip(derivatives.chunks(LANES))
                .for_each(four);
        } else {
            let factors = self.factors.par_chunks_mut(row_start(size));
            factors.zip(derivatives.par_chunks(LANES)).for_each(four);
        }
    }

    /// Both panels are coefficients by tasks.
    pub fn solve(&mut self, right: &Panel, solution: &mut Panel) {
        let (stride, column) = (right.stride(), &mut self.column[..]);
        let factors = self.factors.chunks(row_start(self.size));
        vectorized!(isa => for (four, factor) in factors.enumerate() {
            for row in 0..column.len() {
                let (below, diagonal) = factor[row_start(row)..][..=row].split_at(row);
                let rest = isa.load(right.quads[row * stride + four]) - lane_dot(isa, below, column);
                column[row] = (rest * isa.load(diagonal[0])).quad();
            }
            for row in (0..column.len()).rev() {
                let (below, diagonal) = factor[row_start(row)..][..=row].split_at(row);
                let value = isa.load(column[row]) * isa.load(diagonal[0]);
                solution.quads[row * stride + four] = value.quad();
                let minus = isa.splat(0.0) - value;
                for (cell, &entry) in column.iter_mut().zip(below) {
                    *cell = isa.load(entry).mul_add(minus, isa.load(*cell)).quad();
                }
            }
        })
    }
}

/// Interleaves the Hessians of up to four tasks. A spare lane repeats the last.
fn gather(factor: &mut [Quad], tasks: &[Derivatives]) {
    let hessians = [0, 1, 2, 3].map(|lane| match &tasks[lane.min(tasks.len() - 1)].curvature {
        Curvature::Hessian(hessian) => hessian,
        Curvature::Rows(_) => unreachable!("row curvatures go to conjugate gradients"),
    });
    for row in 0..hessians[0].rows() {
        let [a, b, c, d] = hessians.map(|hessian| &flat(hessian.row(row))[..=row]);
        for (at, cell) in factor[row_start(row)..][..=row].iter_mut().enumerate() {
            *cell = Quad([a[at], b[at], c[at], d[at]]);
        }
    }
}

/// Crout's order: a column at a time, whose entries do not wait for each other.
#[inline(always)]
fn factorise<I: Isa>(isa: I, factor: &mut [Quad], size: usize) {
    for column in 0..size {
        let (done, later) = factor.split_at_mut(row_start(column + 1));
        let (pivot_row, diagonal) = done[row_start(column)..].split_at_mut(column);
        let original = isa.load(diagonal[0]);
        let pivot = (original - lane_dot(isa, pivot_row, pivot_row)).max(original * LEAST_PIVOT);
        let reciprocal = isa.splat(1.0) / pivot.sqrt();
        diagonal[0] = reciprocal.quad();
        let (mut later, mut row) = (later, column + 1);
        while row < size {
            let rows = if size - row >= 4 {
                eliminate::<I, 4>(isa, later, row, pivot_row, reciprocal)
            } else {
                eliminate::<I, 1>(isa, later, row, pivot_row, reciprocal)
            };
            later = &mut later[row_start(row + rows) - row_start(row)..];
            row += rows;
        }
    }
}

/// Finishes the pivot's column in N rows, which start with row `first` at the head of `rows`.
#[inline(always)]
fn eliminate<I: Isa, const N: usize>(
    isa: I,
    rows: &mut [Quad],
    first: usize,
    pivot_row: &[Quad],
    reciprocal: Vector<I>,
) -> usize {
    let column = pivot_row.len();
    let (mut known, mut sums) = ([pivot_row; N], [isa.splat(0.0); N]);
    for n in 0..N {
        known[n] = &rows[row_start(first + n) - row_start(first)..][..column];
    }
    for at in 0..column {
        for n in 0..N {
            sums[n] = isa
                .load(known[n][at])
                .mul_add(isa.load(pivot_row[at]), sums[n]);
        }
    }
    for (n, sum) in sums.into_iter().enumerate() {
        let cell = &mut rows[row_start(first + n) - row_start(first) + column];
        *cell = ((isa.load(*cell) - sum) * reciprocal).quad();
    }
    N
}
