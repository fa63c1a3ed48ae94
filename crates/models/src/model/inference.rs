//! The proportional-odds model as a statistician reads it: logit P(y <= j) = threshold j - x.w, with
//! each column in its own units and each category against the first.
//!
//! Every term is a linear function of the fitted weights and thresholds, so its standard error
//! follows from the inverse of the observed information in those.

use ndarray::{Array1, Array2, Axis, s};

use super::named::Model;
use crate::data::Dataset;
use crate::learners::{POM, Readout};
use crate::math::linalg::{product, symmetric_eigen};
use crate::ordinal::Cuts;

/// The information matrix takes the square of this in memory, and its cube in time.
const MOST_PARAMETERS: usize = 2000;
/// A step in a column that is large enough for no mean to cost it digits.
const STEP: f64 = (1u128 << 80) as f64;
/// Below this share of the largest eigenvalue, the data say nothing about a direction.
const UNIDENTIFIED: f64 = 1e-11;
const BLOCK_ROWS: usize = 512;

pub struct Coefficient {
    pub term: String,
    pub estimate: f64,
    pub standard_error: Option<f64>,
    pub is_threshold: bool,
}

/// A proportional-odds model that is linear in the columns.
struct Odds<'a> {
    named: &'a Model,
    cuts: &'a Cuts,
    /// The weights, and then the thresholds less the intercept.
    parameters: Array1<f64>,
    width: usize,
}

impl<'a> Odds<'a> {
    fn of(named: &'a Model) -> Option<Self> {
        let linear = named.linear()?;
        named.pipeline.inputs.preparation()?.names(&named.columns)?;
        let Readout::Cuts(cuts) = &linear.readout else {
            return None;
        };
        let thresholds = cuts
            .thresholds
            .iter()
            .map(|cut| cut - linear.map.intercepts[0]);
        (named.settings.get("learner")? == POM.name).then(|| Self {
            named,
            cuts,
            parameters: linear
                .map
                .weights
                .iter()
                .copied()
                .chain(thresholds)
                .collect(),
            width: linear.map.weights.nrows(),
        })
    }

    /// Each term's name, and its factor for each parameter.
    fn terms(&self) -> impl Iterator<Item = (String, Array1<f64>)> {
        let columns = &self.named.columns;
        let features = move |column: usize, value: f64| {
            let mut cells = Array2::zeros((1, columns.len()));
            cells[(0, column)] = value;
            let mut factors = vec![0.0; self.parameters.len()];
            (self.named.pipeline.inputs).fill(cells.view(), 0, &mut factors[..self.width]);
            Array1::from(factors)
        };
        let slopes = columns.iter().enumerate().flat_map(move |(at, column)| {
            let steps: Vec<(String, f64, f64)> = match column.labels() {
                None => vec![(column.name.clone(), STEP, STEP)],
                Some(all) => (all.iter().enumerate().skip(1))
                    .map(|(code, name)| (format!("{}={name}", column.name), code as f64, 1.0))
                    .collect(),
            };
            (steps.into_iter()).map(move |(name, value, size)| {
                (name, (features(at, value) - features(at, 0.0)) / size)
            })
        });
        let labels = &self.named.targets[0].labels;
        let thresholds = self
            .cuts
            .ranks
            .present
            .windows(2)
            .enumerate()
            .map(move |(t, pair)| {
                let mut factors = -features(0, 0.0);
                factors[self.width + t] = 1.0;
                (format!("{}|{}", labels[pair[0]], labels[pair[1]]), factors)
            });
        slopes.chain(thresholds)
    }

    /// The Hessian of the negative log-likelihood, in the form that `thresholds.rs` derives.
    fn information(&self, data: &Dataset, rows: &[usize]) -> Array2<f64> {
        let (size, width) = (self.parameters.len(), self.width);
        let (weights, cuts) = self.parameters.view().split_at(Axis(0), width);
        let index_of = self.cuts.ranks.index_of();
        let mut information = Array2::zeros((size, size));
        for block in rows.chunks(BLOCK_ROWS) {
            let x = self
                .named
                .pipeline
                .inputs
                .matrix(data.frame.cells.view(), block);
            // The information is the product of this with itself: three rows for each row of data.
            let mut roots = Array2::zeros((3 * block.len(), size));
            for (i, &row) in block
                .iter()
                .enumerate()
                .filter(|(_, row)| data.weight(**row) > 0.0)
            {
                let rank = index_of[data.targets[0].values[row] as usize];
                let (score, weight) = (x.row(i).dot(&weights), data.weight(row));
                for (side, t) in (rank.saturating_sub(1)..cuts.len().min(rank + 1)).enumerate() {
                    let root = weight.sqrt() * 0.5 / (0.5 * (score - cuts[t])).cosh();
                    roots
                        .slice_mut(s![3 * i + side, ..width])
                        .scaled_add(root, &x.row(i));
                    roots[(3 * i + side, width + t)] = -root;
                }
                if (1..cuts.len()).contains(&rank) {
                    let root = weight.sqrt() * 0.5 / (0.5 * (cuts[rank] - cuts[rank - 1])).sinh();
                    roots[(3 * i + 2, width + rank)] = root;
                    roots[(3 * i + 2, width + rank - 1)] = -root;
                }
            }
            information += &product(roots.t(), roots.view());
        }
        information
    }
}

/// The columns and then the thresholds. `None` for any other model.
pub fn coefficients(named: &Model) -> Option<Vec<Coefficient>> {
    let odds = Odds::of(named).filter(|odds| odds.width > 0)?;
    let terms = odds
        .terms()
        .enumerate()
        .map(|(at, (term, factors))| Coefficient {
            term,
            estimate: factors.dot(&odds.parameters),
            standard_error: named.standard_errors.get(at).copied().flatten(),
            is_threshold: factors.iter().skip(odds.width).any(|&factor| factor != 0.0),
        });
    Some(terms.collect())
}

/// One for each coefficient: `None` where other columns can stand in for the term. A penalty or
/// `balanced` leaves no likelihood to take them from.
pub fn standard_errors(named: &Model, data: &Dataset, rows: &[usize]) -> Option<Vec<Option<f64>>> {
    let is_likelihood = named.settings.get("gamma")?.as_f64() == Some(0.0)
        && named.settings.get("balanced")?.as_bool() == Some(false);
    let odds = Odds::of(named).filter(|odds| {
        is_likelihood && odds.width > 0 && odds.parameters.len() <= MOST_PARAMETERS
    })?;
    let information = odds.information(data, rows);
    // With a unit diagonal, one tolerance suits columns of any size.
    let scales = information
        .diag()
        .mapv(|v| if v > 0.0 { v.sqrt().recip() } else { 1.0 });
    let scaled = &information * &scales * scales.view().insert_axis(Axis(1));
    let (values, vectors) = symmetric_eigen(scaled.view())?;
    let floor = UNIDENTIFIED * values.last()?;
    let error = |(_, factors): (String, Array1<f64>)| {
        let along = (factors * &scales).dot(&vectors).pow2();
        let parts = || along.iter().zip(&values);
        let lost: f64 = parts()
            .filter(|part| *part.1 <= floor)
            .map(|part| part.0)
            .sum();
        let variance: f64 = parts()
            .filter(|part| *part.1 > floor)
            .map(|(a, v)| a / v)
            .sum();
        (lost < UNIDENTIFIED.sqrt() * along.sum()).then(|| variance.sqrt())
    };
    Some(odds.terms().map(error).collect())
}
