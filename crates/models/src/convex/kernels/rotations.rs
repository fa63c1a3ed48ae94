//! Jacobi sweeps: plane rotations that make the rows of a matrix orthogonal.

use std::cell::Cell;
use std::sync::Arc;

use crate::math::Lanes;
use crate::math::simd::{Isa, LANES, Quad, vectorized};
use crate::math::{Panel, lane_dot};

type RowPair = [usize; 2];

/// Every pair of rows once, in batches of up to four that share no row. A batch's angles are
/// computed together, one in each lane.
#[derive(Clone)]
pub struct JacobiSweep(Arc<[Vec<RowPair>]>);

impl JacobiSweep {
    /// The pairs come in the order of the circle method of tournaments.
    pub fn new(rows: usize) -> Self {
        let circle = (rows + rows % 2).saturating_sub(1);
        let mut batches: Vec<Vec<RowPair>> = Vec::new();
        // For each row, the batch after its last.
        let mut free_from = vec![0; rows];
        for round in 0..circle {
            let across =
                (1..=circle / 2).map(|k| [(round + k) % circle, (round + circle - k) % circle]);
            for [i, j] in across.chain((circle < rows).then_some([round, circle])) {
                let mut open = free_from[i].max(free_from[j])..batches.len();
                let at = open
                    .find(|&at| batches[at].len() < LANES)
                    .unwrap_or_else(|| {
                        batches.push(Vec::with_capacity(LANES));
                        batches.len() - 1
                    });
                batches[at].push([i.min(j), i.max(j)]);
                (free_from[i], free_from[j]) = (at + 1, at + 1);
            }
        }
        Self(batches.into())
    }

    /// Makes each pair of rows of `matrix` orthogonal in turn, and rotates `basis` alike. Returns
    /// whether all were within `cosine` before.
    pub fn run(&self, matrix: &mut Panel, basis: &mut Panel, cosine: f64) -> bool {
        vectorized!(isa => {
            // Rows of rounding errors need not be orthogonal to each other.
            let noise = 1e-30 * lane_dot(isa, &matrix.quads, &matrix.quads).total() + 1e-150;
            let (panels, mut settled) = ([SharedRows::of(matrix), SharedRows::of(basis)], true);
            for pairs in self.0.iter() {
                settled &= match pairs.len() {
                    1 => rotate::<_, 1>(isa, panels, pairs, cosine, noise),
                    2 => rotate::<_, 2>(isa, panels, pairs, cosine, noise),
                    3 => rotate::<_, 3>(isa, panels, pairs, cosine, noise),
                    _ => rotate::<_, LANES>(isa, panels, pairs, cosine, noise),
                };
            }
            settled
        })
    }
}

/// A panel that lets several rows be written at once.
#[derive(Clone, Copy)]
struct SharedRows<'a> {
    quads: &'a [Cell<Quad>],
    stride: usize,
}

impl<'a> SharedRows<'a> {
    fn of(panel: &'a mut Panel) -> Self {
        Self {
            stride: panel.stride(),
            quads: Cell::from_mut(&mut panel.quads[..]).as_slice_of_cells(),
        }
    }

    #[inline(always)]
    fn pairs<const N: usize>(self, pairs: &[RowPair]) -> [[&'a [Cell<Quad>]; 2]; N] {
        let mut rows = [[&self.quads[..self.stride]; 2]; N];
        for n in 0..N {
            for side in 0..2 {
                rows[n][side] = &self.quads[pairs[n][side] * self.stride..][..self.stride];
            }
        }
        rows
    }
}

/// One batch of N pairs. Rows are often short, so all pairs share each loop along them.
#[inline(always)]
fn rotate<I: Isa, const N: usize>(
    isa: I,
    [matrix, basis]: [SharedRows; 2],
    pairs: &[RowPair],
    cosine: f64,
    noise: f64,
) -> bool {
    let (zero, one) = (isa.splat(0.0), isa.splat(1.0));
    let rows = matrix.pairs::<N>(pairs);
    let (mut firsts, mut seconds, mut products) = ([zero; LANES], [zero; LANES], [zero; LANES]);
    for at in 0..matrix.stride {
        for (n, [a, b]) in rows.iter().enumerate() {
            let (a, b) = (isa.load(a[at].get()), isa.load(b[at].get()));
            (firsts[n], seconds[n]) = (a.mul_add(a, firsts[n]), b.mul_add(b, seconds[n]));
            products[n] = a.mul_add(b, products[n]);
        }
    }
    let (first, second, product) = (
        isa.totals(firsts),
        isa.totals(seconds),
        isa.totals(products),
    );
    let allowed = (first * second)
        .sqrt()
        .mul_add(isa.splat(cosine), isa.splat(noise));
    let unsettled = allowed.if_below(product.abs(), one, zero);

    // The smaller root of t^2 + t (second - first) / product = 1 is the angle's tangent.
    let half = (second - first) * 0.5;
    let run = half.abs() + half.mul_add(half, product * product).sqrt() + noise;
    let rise = half.if_below(zero, zero - product, product);
    let scale = one / run.mul_add(run, rise * rise).sqrt();
    let angles = [(run * scale).quad(), (rise * scale).quad()];
    apply_rotations(isa, rows, matrix.stride, angles);
    apply_rotations(isa, basis.pairs::<N>(pairs), basis.stride, angles);
    unsettled.total() == 0.0
}

#[inline(always)]
fn apply_rotations<I: Isa, const N: usize>(
    isa: I,
    rows: [[&[Cell<Quad>]; 2]; N],
    length: usize,
    [Lanes(cosines), Lanes(sines)]: [Quad; 2],
) {
    for at in 0..length {
        for (n, [a, b]) in rows.iter().enumerate() {
            let (cos, sin) = (isa.splat(cosines[n]), isa.splat(sines[n]));
            let (x, y) = (isa.load(a[at].get()), isa.load(b[at].get()));
            a[at].set(x.mul_add(cos, y * -sines[n]).quad());
            b[at].set(x.mul_add(sin, y * cos).quad());
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn a_sweep_meets_every_pair_once_and_no_row_twice_in_a_batch() {
        for rows in 0..30 {
            let JacobiSweep(batches) = JacobiSweep::new(rows);
            for batch in batches.iter() {
                assert!((1..=LANES).contains(&batch.len()));
                assert_eq!(
                    BTreeSet::from_iter(batch.as_flattened()).len(),
                    2 * batch.len()
                );
            }
            let mut met = batches.concat();
            met.sort_unstable();
            let all = (0..rows).flat_map(|i| (i + 1..rows).map(move |j| [i, j]));
            assert_eq!(met, Vec::from_iter(all));
        }
    }
}
