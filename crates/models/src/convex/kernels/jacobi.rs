//! The singular value decomposition of a slowly changing matrix, by one-sided Jacobi rotations.
//!
//! The matrix is taken along its shorter side, M = Q'B with Q orthogonal and the rows of B
//! orthogonal. Q is kept between calls, so one sweep usually restores the decomposition. Unlike
//! the eigenvalues of a Gram matrix, small singular values keep their accuracy.

use super::rotations::JacobiSweep;
use crate::math::simd::{Isa, LANES, Quad, flat, vectorized};
use crate::math::{Panel, add_dots, combine, lane_dot};

const MAX_SWEEPS: usize = 30;

#[derive(Clone)]
pub struct Jacobi {
    basis: Panel,
    rotated: Panel,
    /// The matrix along its shorter side, where that is its columns.
    transposed: Option<Panel>,
    sweep: JacobiSweep,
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
            sweep: JacobiSweep::new(short),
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
        for _ in 0..MAX_SWEEPS {
            if self.sweep.run(&mut self.rotated, &mut self.basis, cosine) {
                break;
            }
        }
        let (rotated, values) = (&self.rotated, &mut self.values);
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
        for _ in 0..MAX_SWEEPS {
            self.sweep.run(&mut self.rotated, &mut self.basis, 0.0);
            let (rotated, products) = (&self.rotated, &mut self.products);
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

    /// Takes over the singular vectors of a matrix that is close to the next one.
    pub fn follow(&mut self, other: &Self) {
        self.basis.quads.copy_from_slice(&other.basis.quads);
    }

    fn load(&mut self, matrix: &Panel) {
        let (basis, rotated) = (&self.basis, &mut self.rotated);
        let matrix = match &mut self.transposed {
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

    /// Writes the last matrix, with each singular value multiplied by its `factor`, to the top
    /// rows of `out`.
    pub fn recompose(&mut self, factor: impl Fn(f64) -> f64, out: &mut Panel) {
        let (basis, rotated, transposed) = (&self.basis, &self.rotated, &mut self.transposed);
        let (scales, factors) = (&mut self.values, &mut self.factors);
        scales.iter_mut().for_each(|value| *value = factor(*value));
        let target = transposed.as_mut().unwrap_or(out);
        let (width, basis) = (basis.stride() * LANES, flat(&basis.quads));
        vectorized!(isa => for row in 0..factors.len() {
            for (at, (factor, scale)) in factors.iter_mut().zip(&*scales).enumerate() {
                *factor = basis[at * width + row] * scale;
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Random;
    use crate::math::linalg::{product, symmetric_eigen};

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
