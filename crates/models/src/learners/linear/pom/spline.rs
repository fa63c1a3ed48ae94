//! A natural cubic spline, in the basis of R's `ns`, so that the coefficients are R's too.

use ndarray::{Array1, Array2, Axis, s};

const ORDER: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct Spline {
    /// Ascending, the two boundary knots among them.
    pub knots: Vec<f64>,
    /// Knots by basis functions: their values, and their second derivatives on a range of 1. These
    /// determine a natural spline.
    values: Array2<f64>,
    curvatures: Array2<f64>,
}

impl Spline {
    pub const MAX_DF: usize = 20;

    /// With knots at quantiles of the ascending `cells`, or of their distinct values where ties
    /// would merge knots. Fewer values than `df` needs give fewer knots, and under three none.
    pub fn at_quantiles(cells: &[f64], df: usize) -> Option<Self> {
        let knots = |cells: &[f64], df: usize| {
            Vec::from_iter((0..=df).map(|at| quantile(cells, at as f64 / df as f64)))
        };
        let mut distinct = cells.to_vec();
        distinct.dedup();
        let df = Some(df.min(distinct.len().saturating_sub(1))).filter(|&df| df > 1)?;
        Self::new(knots(cells, df)).or_else(|| Self::new(knots(&distinct, df)))
    }

    /// `None` unless there are three knots or more, and they ascend.
    pub fn new(knots: Vec<f64>) -> Option<Self> {
        let (low, high) = (*knots.first()?, *knots.last()?);
        let unit = Vec::from_iter(knots.iter().map(|knot| (knot - low) / (high - low)));
        (unit.len() > 2 && unit.windows(2).all(|pair| pair[0] < pair[1])).then_some(())?;
        let padded = [&[0.0; ORDER - 1], &unit[..], &[1.0; ORDER - 1]].concat();
        // The first B-spline is left out, as the thresholds stand for a constant.
        let [mut values, mut curvatures] = [0, 2].map(|derivative| {
            Array2::from_shape_fn((unit.len(), unit.len() + 1), |(knot, at)| {
                b_spline(&padded[at + 1..=at + 1 + ORDER], unit[knot], derivative)
            })
        });
        // Two Householder reflections leave all curvature at the ends to the first two functions.
        for (at, end) in [0, unit.len() - 1].into_iter().enumerate() {
            let mut normal = curvatures.row(end).to_owned();
            normal.slice_mut(s![..at]).fill(0.0);
            normal /= normal.dot(&normal).sqrt().copysign(normal[at] + 0.0);
            normal[at] += 1.0;
            for matrix in [&mut values, &mut curvatures] {
                let along = matrix.dot(&normal) / normal[at];
                *matrix -= &(along.insert_axis(Axis(1)) * &normal);
            }
        }
        let [values, curvatures] =
            [values, curvatures].map(|all| all.slice(s![.., 2..]).to_owned());
        Some(Self {
            knots,
            values,
            curvatures,
        })
    }

    pub fn width(&self) -> usize {
        self.knots.len() - 1
    }

    /// Each basis function at `cell`. Beyond the boundary knots they are straight.
    pub fn basis(&self, cell: f64) -> impl Iterator<Item = f64> {
        let next = (self.knots.partition_point(|&knot| knot <= cell)).clamp(1, self.width());
        let (low, high) = (self.knots[next - 1], self.knots[next]);
        let length = (high - low) / (self.knots[self.width()] - self.knots[0]);
        let share = (cell - low) / (high - low);
        let bend = move |share: f64| {
            let within = share.clamp(0.0, 1.0);
            let slope = 3.0 * within * within - 1.0;
            (within.powi(3) - within + slope * (share - within)) * length * length / 6.0
        };
        let ends = [(next - 1, 1.0 - share), (next, share)];
        (0..self.width()).map(move |at| {
            let part = |(knot, share): (usize, f64)| {
                share * self.values[(knot, at)] + bend(share) * self.curvatures[(knot, at)]
            };
            part(ends[0]) + part(ends[1])
        })
    }

    /// Sums of the coefficients that are all 0 where the curve is a line: its curvature at each
    /// inner knot.
    pub fn nonlinear_parts(&self) -> impl Iterator<Item = Array1<f64>> {
        (1..self.width()).map(|knot| self.curvatures.row(knot).to_owned())
    }
}

/// By linear interpolation among ascending cells, as R's default.
pub fn quantile(cells: &[f64], share: f64) -> f64 {
    let place = share * (cells.len() - 1) as f64;
    let (low, high) = (cells[place.floor() as usize], cells[place.ceil() as usize]);
    low + place.fract() * (high - low)
}

/// A derivative of the B-spline on these knots, by the recursion of Cox and de Boor.
fn b_spline(knots: &[f64], x: f64, derivative: usize) -> f64 {
    let degree = knots.len() - 2;
    if degree == 0 {
        return f64::from(knots[0] <= x && (x < knots[1] || (knots[0] < 1.0 && knots[1] == 1.0)));
    }
    let half = |knots: &[f64], distance: f64, sign: f64| {
        let (length, lower) = (knots[degree] - knots[0], derivative.saturating_sub(1));
        let factor = if derivative == 0 {
            distance
        } else {
            sign * degree as f64
        };
        match length > 0.0 {
            true => factor / length * b_spline(knots, x, lower),
            false => 0.0,
        }
    };
    half(&knots[..=degree], x - knots[0], 1.0) + half(&knots[1..], knots[degree + 1] - x, -1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_basis_is_that_of_r_also_beyond_the_knots() {
        // R: predict(splines::ns(c(0, 1, 2, 4, 7, 11, 16), df = 3), c(-2, 3, 16, 20))
        let expected = [
            [0.2063083, -0.5272324, 0.3209241],
            [-0.1101552, 0.5697023, -0.3461542],
            [-0.1563275, 0.3995037, 0.7568238],
            [-0.7071960, 0.4739454, 1.2332506],
        ];
        let spline = Spline::at_quantiles(&[0.0, 1.0, 2.0, 4.0, 7.0, 11.0, 16.0], 3).unwrap();
        for (cell, expected) in [-2.0, 3.0, 16.0, 20.0].into_iter().zip(expected) {
            let mut pairs = spline.basis(cell).zip(expected);
            assert!(
                pairs.all(|(a, b): (f64, f64)| (a - b).abs() < 1e-6),
                "{cell}"
            );
        }
    }

    #[test]
    fn ties_move_the_knots_and_few_values_lessen_them() {
        let cells = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 5.0];
        assert_eq!(
            Spline::at_quantiles(&cells, 4).unwrap().knots,
            [0.0, 1.0, 5.0]
        );
        assert_eq!(Spline::at_quantiles(&cells[..7], 4), None);
    }
}
