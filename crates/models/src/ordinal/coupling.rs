//! Pairwise coupling (Wu, Lin and Weng 2004, second method): the p that sums to 1 and minimises
//! p'Qp, the sum over pairs of (r_ji p_i - r_ij p_j)^2.
//!
//! That p is proportional to the solution of (Q + 11')p = 1, whose matrix is positive definite
//! even when some r is exactly 0 or 1. So elimination needs no pivots and r no clipping, and each
//! vector lane can take a row of its own.

use ndarray::Array2;

use crate::math::Panel;
use crate::math::simd::{Isa, LANES, Quad, vectorized};

/// Ranks by rows, not yet scaled to sum to 1. `probabilities` are the one-against-one tasks by rows.
pub fn couple(probabilities: &Array2<f64>, ranks: usize) -> Panel {
    let rows = probabilities.ncols();
    let mut pairs = Panel::zeros(probabilities.nrows(), rows);
    pairs.set_top(probabilities.view());
    let mut masses = Panel::zeros(ranks, rows);
    let (mut system, mut p) = (vec![Quad::ZERO; ranks * ranks], vec![Quad::ZERO; ranks]);
    vectorized!(isa => for quad in 0..rows.div_ceil(LANES) {
        assemble(isa, &pairs, quad, &mut system, ranks);
        solve(isa, &mut system, &mut p);
        for (rank, &mass) in p.iter().enumerate() {
            masses.row_mut(rank)[quad] = mass;
        }
    });
    masses
}

/// The upper triangle of Q + 11', for the rows in quad `quad`.
#[inline(always)]
fn assemble<I: Isa>(isa: I, pairs: &Panel, quad: usize, system: &mut [Quad], k: usize) {
    let (one, mut task) = (isa.splat(1.0), 0);
    for high in 0..k {
        let mut diagonal = one;
        for low in 0..high {
            let r = isa.load(pairs.row(task)[quad]);
            diagonal = diagonal + (one - r) * (one - r);
            system[low * k + low] = (isa.load(system[low * k + low]) + r * r).quad();
            system[low * k + high] = (one - r * (one - r)).quad();
            task += 1;
        }
        system[high * k + high] = diagonal.quad();
    }
}

/// Gaussian elimination on the upper triangle, with ones on the right.
#[inline(always)]
fn solve<I: Isa>(isa: I, system: &mut [Quad], p: &mut [Quad]) {
    let (k, zero, one) = (p.len(), isa.splat(0.0), isa.splat(1.0));
    p.fill(one.quad());
    for pivot in 0..k {
        let (done, rest) = system.split_at_mut((pivot + 1) * k);
        let pivot_row = &done[pivot * k..];
        let inverse = one / isa.load(pivot_row[pivot]);
        for i in pivot + 1..k {
            let factor = isa.load(pivot_row[i]) * inverse;
            let row = &mut rest[(i - pivot - 1) * k..][i..k];
            for (entry, &above) in row.iter_mut().zip(&pivot_row[i..]) {
                *entry = (isa.load(*entry) - factor * isa.load(above)).quad();
            }
            p[i] = (isa.load(p[i]) - factor * isa.load(p[pivot])).quad();
        }
    }
    for i in (0..k).rev() {
        let (row, mut known) = (&system[i * k..][..k], zero);
        for j in i + 1..k {
            known = known + isa.load(row[j]) * isa.load(p[j]);
        }
        let mass = (isa.load(p[i]) - known) / isa.load(row[i]);
        p[i] = mass.max(zero).quad();
    }
}
