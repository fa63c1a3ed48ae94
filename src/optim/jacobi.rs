//! The singular value decomposition of a slowly changing matrix, by one-sided Jacobi rotations.
//!
//! The matrix is taken along its shorter side, M = Q'B with Q orthogonal and the rows of B
//! orthogonal. Q is kept between calls, so one sweep usually restores the decomposition. Unlike
//! the eigenvalues of a Gram matrix, small singular values keep their accuracy.

use super::kernels::{add_dots, combine, lane_dot};
use super::panel::Panel;
use super::simd::{Isa, LANES, Quad, flat, vectorized};

const MOST_SWEEPS: usize = 30;

#[derive(Clone)]
pub struct Jacobi {
    basis: Panel,
    rotated: Panel,
    /// The matrix along its shorter side, where that is its columns.
    transposed: Option<Panel>,
    /// Rounds of up to four disjoint pairs of rows, whose angles are computed together.
    rounds: Vec<Vec<(usize, usize)>>,
    values: Vec<f64>,
    factors: Vec<f64>,
    products: Vec<Quad>,
}

impl Jacobi {
    pub fn new(rows: usize, columns: usize) -> Self {
        let (short, long) = (rows.min(columns), rows.max(columns));
        Self {
            basis: Panel::from_fn(short, short, |i, j| f64::from(i == j)),
            rotated: Panel::zeros(short, long),
            transposed: (rows > columns).then(|| Panel::zeros(short, long)),
            rounds: round_robin(short),
            values: vec![0.0; short],
            factors: vec![0.0; short],
            products: vec![Quad::ZERO; short.div_ceil(LANES)],
        }
    }

    /// The singular values, unsorted, of as many top rows as `new` was given. Sweeps go on until
    /// one meets no cosine above `cosine`, which leaves errors of about its square. However
    /// rough, the values' sum is never below the trace norm.
    pub fn decompose(&mut self, matrix: &Panel, cosine: f64) -> &[f64] {
        self.load(matrix);
        for _ in 0..MOST_SWEEPS {
            if self.sweep(cosine) {
                break;
            }
        }
        let Self {
            rotated, values, ..
        } = self;
        vectorized!(isa => for (row, value) in values.iter_mut().enumerate() {
            *value = lane_dot(isa, rotated.row(row), rotated.row(row)).total().sqrt();
        });
        &self.values
    }

    /// An upper bound on the largest singular value, whose excess is small beside that value's
    /// distance from `reference`. Near an optimum the largest values coincide, and separating
    /// them would take many sweeps; Gershgorin's discs bound them after one or two. Without a
    /// reference the bound is exact.
    pub fn largest(&mut self, matrix: &Panel, reference: Option<f64>) -> f64 {
        self.load(matrix);
        let mut upper = 0.0;
        for _ in 0..MOST_SWEEPS {
            self.sweep(0.0);
            let Self {
                rotated, products, ..
            } = self;
            let (mut longest, mut widest) = (0.0, 0.0);
            vectorized!(isa => for row in 0..rotated.rows() {
                products.fill(Quad::ZERO);
                add_dots(isa, products, rotated.row(row), &rotated.quads, rotated.rows());
                let mut disc = isa.splat(0.0);
                for &quad in products.iter() {
                    disc = disc + isa.load(quad).abs();
                }
                longest = flat(products)[row].max(longest);
                widest = std::cmp::max_by(disc.total(), widest, f64::total_cmp);
            });
            let lower = longest.sqrt();
            upper = widest.sqrt();
            let allowed = reference.map_or(0.0, |reference| 0.25 * (lower - reference).abs());
            if upper - lower <= allowed + 1e-14 * lower {
                break;
            }
        }
        upper
    }

    fn load(&mut self, matrix: &Panel) {
        let Self {
            basis,
            rotated,
            transposed,
            ..
        } = self;
        let matrix = match transposed {
            Some(transposed) => {
                matrix.transpose_into(transposed);
                &transposed.quads
            }
            None => matrix.top(basis.rows()),
        };
        vectorized!(isa => for row in 0..basis.rows() {
            combine(isa, rotated.row_mut(row), &flat(basis.row(row))[..basis.rows()], matrix);
        });
    }

    /// Rotates every pair of rows once. Returns whether all were within `cosine` before.
    fn sweep(&mut self, cosine: f64) -> bool {
        let Self {
            basis,
            rotated,
            rounds,
            ..
        } = self;
        vectorized!(isa => {
            // Rows of rounding errors need not be orthogonal to each other.
            let noise = 1e-30 * lane_dot(isa, &rotated.quads, &rotated.quads).total() + 1e-150;
            let mut settled = true;
            for pairs in rounds.iter() {
                settled &= rotate(isa, rotated, basis, pairs, cosine, noise);
            }
            settled
        })
    }

    /// Writes the last matrix, with each singular value multiplied by its `factor`, to the top
    /// rows of `out`.
    pub fn recompose(&mut self, factor: impl Fn(f64) -> f64, out: &mut Panel) {
        let Self {
            basis,
            rotated,
            transposed,
            values,
            factors,
            ..
        } = self;
        let scales: &mut [f64] = values;
        scales.iter_mut().for_each(|value| *value = factor(*value));
        let target = transposed.as_mut().unwrap_or(out);
        vectorized!(isa => for row in 0..factors.len() {
            for (at, factor) in factors.iter_mut().enumerate() {
                *factor = basis[(at, row)] * scales[at];
            }
            combine(isa, target.row_mut(row), factors, &rotated.quads);
        });
        if let Some(transposed) = transposed {
            transposed.transpose_into(out);
        }
    }

    /// Entry `row` of the left singular vector of value `index`; zero if that value is.
    pub fn left(&self, row: usize, index: usize) -> f64 {
        match self.transposed {
            None => self.basis[(index, row)],
            Some(_) if self.values[index] > 0.0 => self.rotated[(index, row)] / self.values[index],
            Some(_) => 0.0,
        }
    }
}

/// Every pair once, by the circle method of tournaments.
fn round_robin(count: usize) -> Vec<Vec<(usize, usize)>> {
    let circle = (count + count % 2).saturating_sub(1);
    let mut rounds = Vec::new();
    for round in 0..circle {
        let across =
            (1..=circle / 2).map(|k| ((round + k) % circle, (round + circle - k) % circle));
        let all = across.chain((circle < count).then_some((round, circle)));
        let pairs: Vec<_> = all.map(|(a, b)| (a.min(b), a.max(b))).collect();
        rounds.extend(pairs.chunks(LANES).map(<[_]>::to_vec));
    }
    rounds
}

/// Makes each pair of rows orthogonal. Returns whether all were within `cosine` before.
#[inline(always)]
fn rotate<I: Isa>(
    isa: I,
    rotated: &mut Panel,
    basis: &mut Panel,
    pairs: &[(usize, usize)],
    cosine: f64,
    noise: f64,
) -> bool {
    let (zero, one) = (isa.splat(0.0), isa.splat(1.0));
    let (mut firsts, mut seconds, mut products) = ([zero; LANES], [zero; LANES], [zero; LANES]);
    for (lane, &(i, j)) in pairs.iter().enumerate().take(LANES) {
        let (mut first, mut second, mut product) = (zero, zero, zero);
        for (&a, &b) in rotated.row(i).iter().zip(rotated.row(j)) {
            let (a, b) = (isa.load(a), isa.load(b));
            (first, second) = (a.mul_add(a, first), b.mul_add(b, second));
            product = a.mul_add(b, product);
        }
        (firsts[lane], seconds[lane], products[lane]) = (first, second, product);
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
    let (Quad(cosines), Quad(sines)) = ((run * scale).quad(), (rise * scale).quad());
    for (lane, &(i, j)) in pairs.iter().enumerate().take(LANES) {
        let (cos, sin) = (isa.splat(cosines[lane]), isa.splat(sines[lane]));
        for panel in [&mut *rotated, &mut *basis] {
            let stride = panel.stride();
            let (above, below) = panel.quads.split_at_mut(j * stride);
            for (a, b) in above[i * stride..][..stride].iter_mut().zip(below) {
                let (x, y) = (isa.load(*a), isa.load(*b));
                (*a, *b) = ((x * cos - y * sin).quad(), x.mul_add(sin, y * cos).quad());
            }
        }
    }
    unsettled.total() == 0.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::optim::linalg::{product, symmetric_eigen};
    use crate::random::Random;

    #[test]
    fn matches_the_eigenvalues_of_the_gram_matrix_and_recomposes() {
        let mut random = Random::new(3);
        for (rows, columns) in [(1, 1), (1, 5), (6, 1), (4, 36), (11, 21), (30, 9), (10, 10)] {
            let cells = ndarray::Array2::from_shape_simple_fn((rows, columns), || random.normal());
            let matrix = Panel::from_fn(rows, columns, |i, j| cells[(i, j)]);
            let mut jacobi = Jacobi::new(rows, columns);
            let mut values = jacobi.decompose(&matrix, 1e-8).to_vec();
            values.sort_by(|a, b| b.total_cmp(a));
            let (squares, _) = symmetric_eigen(product(cells.view(), cells.t()).view()).unwrap();
            for (value, square) in values.iter().zip(squares.iter().rev()) {
                assert!((value * value - square).abs() < 1e-11);
            }
            let mut doubled = Panel::zeros(rows, columns);
            jacobi.recompose(|_| 2.0, &mut doubled);
            assert!(
                (doubled.to_array(rows) - 2.0 * cells)
                    .iter()
                    .all(|error| error.abs() < 1e-13)
            );
        }
    }
}
