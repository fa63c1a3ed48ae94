//! Solves (H + shift I) x = b for every task, one task in each vector lane.
//!
//! The tasks' systems are small and alike, so the scalar algorithm on four of them at once keeps
//! the vector units full where a blocked factorisation of one would not.

use rayon::prelude::*;

use crate::convex::problem::{Curvature, TaskDerivatives, WORK_FOR_THREADS};
use crate::math::Lanes;
use crate::math::simd::{Isa, LANES, Quad, Vector, flat, vectorized};
use crate::math::{Panel, lane_dot};

/// Pivots are kept above this share of their diagonal, so singular Hessians give finite steps.
const MIN_PIVOT: f64 = 1e-13;

/// The shift on an intercept, whose curvature vanishes when its task is separable.
pub const INTERCEPT_SHIFT: f64 = 1e-12;

/// Quads of tasks that share the short loops of a substitution.
const BATCH: usize = 4;

pub struct BatchedCholesky {
    size: usize,
    /// For each four tasks, the rows of L end to end, with reciprocals on the diagonal.
    factors: Vec<Quad>,
    column: Vec<[Quad; BATCH]>,
}

#[inline(always)]
fn row_start(row: usize) -> usize {
    row * (row + 1) / 2
}

impl BatchedCholesky {
    pub fn new(size: usize, tasks: usize) -> Self {
        let factors = vec![Quad::ZERO; row_start(size) * tasks.div_ceil(LANES)];
        Self {
            size,
            factors,
            column: vec![[Quad::ZERO; BATCH]; size],
        }
    }

    /// The shift falls on the first `features` coefficients.
    pub fn factorise(&mut self, derivatives: &[TaskDerivatives], features: usize, shift: f64) {
        let size = self.size;
        let four = |(factor, tasks): (&mut [Quad], &[TaskDerivatives])| {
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
        let (length, column) = (row_start(self.size), &mut self.column[..]);
        vectorized!(isa => for (batch, factors) in self.factors.chunks(BATCH * length).enumerate() {
            let first = batch * BATCH;
            match BATCH.min(right.stride() - first) {
                1 => substitute::<_, 1>(isa, factors, first, right, column, solution),
                2 => substitute::<_, 2>(isa, factors, first, right, column, solution),
                3 => substitute::<_, 3>(isa, factors, first, right, column, solution),
                _ => substitute::<_, BATCH>(isa, factors, first, right, column, solution),
            }
        })
    }
}

/// Forward and back substitution for N quads of tasks, from quad `first` on.
#[inline(always)]
fn substitute<I: Isa, const N: usize>(
    isa: I,
    factors: &[Quad],
    first: usize,
    right: &Panel,
    column: &mut [[Quad; BATCH]],
    solution: &mut Panel,
) {
    for row in 0..column.len() {
        let rows = factor_rows::<N>(factors, row);
        let (known, unknown) = column.split_at_mut(row);
        let mut sums = [isa.splat(0.0); N];
        for at in 0..row {
            for n in 0..N {
                sums[n] = isa
                    .load(rows[n][at])
                    .mul_add(isa.load(known[at][n]), sums[n]);
            }
        }
        let given = &right.row(row)[first..][..N];
        for n in 0..N {
            unknown[0][n] = ((isa.load(given[n]) - sums[n]) * isa.load(rows[n][row])).quad();
        }
    }
    for row in (0..column.len()).rev() {
        let rows = factor_rows::<N>(factors, row);
        let (found, mut minus) = (
            &mut solution.row_mut(row)[first..][..N],
            [isa.splat(0.0); N],
        );
        for n in 0..N {
            let value = isa.load(column[row][n]) * isa.load(rows[n][row]);
            (found[n], minus[n]) = (value.quad(), minus[n] - value);
        }
        for at in 0..row {
            for n in 0..N {
                column[at][n] = isa
                    .load(rows[n][at])
                    .mul_add(minus[n], isa.load(column[at][n]))
                    .quad();
            }
        }
    }
}

/// The same row of each of N factors.
#[inline(always)]
fn factor_rows<const N: usize>(factors: &[Quad], row: usize) -> [&[Quad]; N] {
    let mut rows = [&factors[..row + 1]; N];
    for (n, slot) in rows.iter_mut().enumerate() {
        *slot = &factors[n * (factors.len() / N) + row_start(row)..][..row + 1];
    }
    rows
}

/// Interleaves the Hessians of up to four tasks. A spare lane repeats the last.
fn gather(factor: &mut [Quad], tasks: &[TaskDerivatives]) {
    let hessians = [0, 1, 2, 3].map(|lane| match &tasks[lane.min(tasks.len() - 1)].curvature {
        Curvature::Hessian(hessian) => hessian,
        Curvature::Rows(_) => unreachable!("row curvatures go to conjugate gradients"),
    });
    let [a, b, c, d] = hessians.map(|hessian| flat(&hessian.quads));
    let (b, c, d) = (&b[..a.len()], &c[..a.len()], &d[..a.len()]);
    let (width, mut row, mut at) = (hessians[0].stride() * LANES, 0, 0);
    for cell in factor {
        *cell = Lanes([a[at], b[at], c[at], d[at]]);
        at += 1;
        if at > row * width + row {
            (row, at) = (row + 1, (row + 1) * width);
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
        let pivot = (original - lane_dot(isa, pivot_row, pivot_row)).max(original * MIN_PIVOT);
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
