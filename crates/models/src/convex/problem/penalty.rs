//! The penalties' norms, dual norms and proximal maps.
//!
//! Each norm is the sum of a matrix's parts: the whole, its singular values, or its rows' norms.
//! The dual norm is the largest part, and the proximal map takes one amount off every part.

use super::options::Penalty;
use crate::convex::kernels::Jacobi;
use crate::math::{Panel, dot, mix};

/// For the norm in the objective, whose error is about the fourth power of this.
const EXACT: f64 = 1e-3;
/// For proximal maps: one sweep. Each refines the last, so the error shrinks as iterates settle.
const ROUGH: f64 = 2.0;

/// Acts on the first `features` rows of a panel, which leaves out the intercepts.
#[derive(Clone)]
pub struct Norm {
    features: usize,
    kind: NormKind,
    parts: Vec<f64>,
}

#[derive(Clone)]
enum NormKind {
    Whole,
    SingularValues(Box<Jacobi>),
    Rows,
}

impl Norm {
    pub fn new(penalty: Penalty, features: usize, tasks: usize) -> Self {
        let kind = match penalty {
            Penalty::Frobenius => NormKind::Whole,
            Penalty::Trace => NormKind::SingularValues(Box::new(Jacobi::new(features, tasks))),
            Penalty::RowSum => NormKind::Rows,
        };
        Self {
            features,
            kind,
            parts: Vec::new(),
        }
    }

    fn measure(&mut self, matrix: &Panel, cosine: f64) -> &[f64] {
        let length = |quads| dot(quads, quads).sqrt();
        self.parts.clear();
        match &mut self.kind {
            NormKind::Whole => self.parts.push(length(matrix.top(self.features))),
            NormKind::SingularValues(jacobi) => self.parts.extend(jacobi.decompose(matrix, cosine)),
            NormKind::Rows => self
                .parts
                .extend((0..self.features).map(|row| length(matrix.row(row)))),
        }
        &self.parts
    }

    pub fn of(&mut self, matrix: &Panel) -> f64 {
        self.measure(matrix, EXACT).iter().sum()
    }

    /// Starts the next decomposition from the last one of `other`.
    pub fn follow(&mut self, other: &Self) {
        if let (NormKind::SingularValues(own), NormKind::SingularValues(other)) =
            (&mut self.kind, &other.kind)
        {
            own.follow(other);
        }
    }

    /// Of the order of the norm, without a decomposition.
    pub fn estimate(&mut self, matrix: &Panel) -> f64 {
        match self.kind {
            NormKind::Rows => self.of(matrix),
            _ => dot(matrix.top(self.features), matrix.top(self.features)).sqrt(),
        }
    }

    /// Never less than the dual norm, and above it by little beside its distance from `reference`.
    pub fn dual_of(&mut self, matrix: &Panel, reference: Option<f64>) -> f64 {
        if let NormKind::SingularValues(jacobi) = &mut self.kind {
            return jacobi.largest(matrix, reference);
        }
        self.measure(matrix, EXACT)
            .iter()
            .copied()
            .max_by(f64::total_cmp)
            .unwrap_or(0.0)
    }

    /// Writes the minimiser of |W - matrix|^2 / 2 + strength norm(W)^2, and returns its norm.
    pub fn prox(&mut self, matrix: &Panel, strength: f64, out: &mut Panel) -> f64 {
        let parts = self.measure(matrix, ROUGH);
        let cut = cut(parts, strength);
        let factor = |part: f64| if part > cut { 1.0 - cut / part } else { 0.0 };
        if let NormKind::SingularValues(jacobi) = &mut self.kind {
            jacobi.recompose(factor, out);
        } else {
            for row in 0..self.features {
                let part = self.parts[row.min(self.parts.len() - 1)];
                mix(
                    out.row_mut(row),
                    (factor(part), matrix.row(row)),
                    (0.0, matrix.row(row)),
                );
            }
        }
        cut / (2.0 * strength)
    }
}

/// The amount c that solves c = 2 strength sum(max(part - c, 0)), by Newton's method from below.
fn cut(parts: &[f64], strength: f64) -> f64 {
    let mut cut = 0.0;
    loop {
        let kept = parts.iter().filter(|&&part| part > cut);
        let (sum, count) = kept.fold((0.0, 0.0), |(sum, count), part| (sum + part, count + 1.0));
        let next = sum / (count + 0.5 / strength);
        if next > cut {
            cut = next;
        } else {
            return cut;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn norms_and_the_proximal_map_of_a_diagonal_matrix() {
        let matrix = Panel::from_fn(3, 3, |i, j| if i == j { [3.0, -4.0, 0.5][i] } else { 0.0 });
        for penalty in [Penalty::Trace, Penalty::RowSum] {
            let (mut norm, mut proximal) = (Norm::new(penalty, 3, 3), Panel::zeros(3, 3));
            assert_eq!((norm.of(&matrix), norm.dual_of(&matrix, None)), (7.5, 4.0));
            // c = (3 - c) + (4 - c) gives c = 7/3, which removes the third part.
            assert!((norm.prox(&matrix, 0.5, &mut proximal) - 7.0 / 3.0).abs() < 1e-14);
            for (i, expected) in [2.0 / 3.0, -5.0 / 3.0, 0.0].into_iter().enumerate() {
                assert!((proximal[(i, i)] - expected).abs() < 1e-14);
            }
        }
    }
}
