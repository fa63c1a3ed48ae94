//! A fitted factorisation machine: the posterior mean of each value's parameters.

use ndarray::Array2;

use super::field::Field;
use super::rows::Layout;
use crate::contract::{ModelShape, Predictor, RowBatch, WalkBatch};
use crate::data::TargetKind;
use crate::decide::RawPrediction;
use crate::neural::TargetScale;
use crate::ordinal::Ranks;

#[derive(Debug, PartialEq)]
pub struct FactorModel {
    pub embeddings: Vec<Embedding>,
    pub readout: FactorReadout,
}

#[derive(Debug, PartialEq)]
pub struct Embedding {
    pub field: Field,
    /// A row for each value: its factors, its bias, the variance of its part in a score, and the
    /// precision of its rows' noise.
    pub vectors: Array2<f32>,
    /// For each factor and the bias, the mean square of what it is multiplied by.
    pub squares: Vec<f32>,
}

#[derive(Debug, PartialEq)]
pub enum FactorReadout {
    Ranks {
        ranks: Ranks,
        thresholds: Vec<f64>,
        /// The variance of a typical row's noise.
        noise: f64,
    },
    Real(TargetScale),
}

/// Sums over a row's values, from which its score follows.
struct Sums {
    layout: Layout,
    factors: Vec<f64>,
    /// The biases, less half the squares of the factors.
    linear: f64,
    variance: f64,
    precision: f64,
}

impl Sums {
    fn reset(&mut self) {
        self.factors.fill(0.0);
        (self.linear, self.variance, self.precision) = (0.0, 0.0, 1.0);
    }

    /// Adds a value with the `sign` 1, or takes it away with -1.
    #[inline]
    fn add(&mut self, embedding: &Embedding, (value, amount): (usize, f32), sign: f64) {
        let vector = embedding.vectors.row(value);
        let vector = vector.to_slice().expect("it is row-major");
        let (layout, amount, mut squares) = (self.layout, f64::from(amount), 0.0);
        for (sum, &factor) in self.factors.iter_mut().zip(vector) {
            let factor = amount * f64::from(factor);
            *sum += sign * factor;
            squares += factor * factor;
        }
        self.linear += sign * (amount * f64::from(vector[layout.bias()]) - 0.5 * squares);
        self.variance += sign * amount * amount * f64::from(vector[layout.residual()]);
        self.precision *= f64::from(vector[layout.precision()]).powi(sign as i32);
    }

    /// The score, the variance of that estimate, and the relative precision of the noise.
    fn finish(&self) -> [f64; 3] {
        let squares: f64 = self.factors.iter().map(|sum| sum * sum).sum();
        let score = self.linear + 0.5 * squares;
        [score, self.variance.max(0.0), self.precision]
    }
}

impl FactorModel {
    pub(super) fn layout(&self) -> Layout {
        let parameters = self.embeddings.first().map(|one| one.squares.len());
        Layout::new(parameters.unwrap_or(0).saturating_sub(1))
    }

    pub(super) fn is_finite(&self) -> bool {
        let numbers =
            (self.embeddings.iter()).flat_map(|one| one.vectors.iter().chain(&one.squares));
        numbers.into_iter().all(|number| number.is_finite())
            && match &self.readout {
                FactorReadout::Ranks {
                    thresholds, noise, ..
                } => thresholds.iter().all(|one| one.is_finite()) && noise.is_finite(),
                FactorReadout::Real(scale) => scale.validate(),
            }
    }

    fn sums(&self) -> Sums {
        let layout = self.layout();
        Sums {
            layout,
            factors: vec![0.0; layout.dimensions],
            linear: 0.0,
            variance: 0.0,
            precision: 1.0,
        }
    }

    fn read_out(&self, rows: Vec<[f64; 3]>) -> Vec<RawPrediction<'_>> {
        let (ranks, thresholds, noise) = match &self.readout {
            FactorReadout::Real(scale) => {
                let values = rows.iter().map(|&[score, ..]| scale.restore(score));
                return vec![RawPrediction::Numbers(values.collect())];
            }
            FactorReadout::Ranks {
                ranks,
                thresholds,
                noise,
            } => (ranks, thresholds, noise),
        };
        let mut all = Array2::zeros((rows.len(), ranks.total));
        for (mut out, [score, variance, precision]) in all.rows_mut().into_iter().zip(rows) {
            let spread = (2.0 * (noise / precision + variance)).sqrt();
            let up_to = |threshold: &f64| 0.5 * libm::erfc((score - threshold) / spread);
            let mut below = 0.0;
            for (&rank, up_to) in
                (ranks.present.iter()).zip(thresholds.iter().map(up_to).chain([1.0]))
            {
                out[rank] = (up_to - below).max(0.0);
                below = up_to;
            }
        }
        vec![RawPrediction::Probabilities(ranks, all)]
    }
}

impl Predictor for FactorModel {
    fn predict(&self, batch: RowBatch) -> Vec<RawPrediction<'_>> {
        let mut sums = self.sums();
        let of_row = |row: ndarray::ArrayView1<f64>| {
            let row = row.to_slice().expect("it is row-major");
            sums.reset();
            (self.embeddings.iter()).for_each(|one| sums.add(one, one.field.read(row), 1.0));
            sums.finish()
        };
        self.read_out(batch.x.rows().into_iter().map(of_row).collect())
    }

    fn predict_walks(&self, batch: WalkBatch) -> Option<Vec<RawPrediction<'_>>> {
        let mut readers = vec![Vec::new(); batch.walks[0].start.len()];
        for one in &self.embeddings {
            let [first, second] = one.field.columns();
            readers[first].push(one);
            readers[second].extend((second != first).then_some(one));
        }
        let (mut sums, mut rows) = (self.sums(), Vec::with_capacity(batch.rows()));
        for walk in batch.walks {
            let mut row = walk.start.clone();
            sums.reset();
            (self.embeddings.iter()).for_each(|one| sums.add(one, one.field.read(&row), 1.0));
            for changes in walk.steps() {
                for change in changes {
                    let readers = &readers[change.column];
                    (readers.iter()).for_each(|one| sums.add(one, one.field.read(&row), -1.0));
                    row[change.column] = change.value;
                    (readers.iter()).for_each(|one| sums.add(one, one.field.read(&row), 1.0));
                }
                rows.push(sums.finish());
            }
        }
        Some(self.read_out(rows))
    }

    fn mark_read(&self, is_read: &mut [bool]) {
        let columns = self.embeddings.iter().flat_map(|one| one.field.columns());
        columns.for_each(|column| is_read[column] = true);
    }

    fn validate(&self, shape: ModelShape) -> bool {
        let layout = self.layout();
        let fits = |one: &Embedding| {
            one.field.validate(shape.columns)
                && one.squares.len() == layout.parameters()
                && one.vectors.dim() == (one.field.values(), layout.precision() + 1)
                && (one.vectors.column(layout.precision()).iter()).all(|&own| own > 0.0)
        };
        let suits = match (shape.targets, &self.readout) {
            ([target], FactorReadout::Real(_)) => target.kind == TargetKind::Real,
            (
                [target],
                FactorReadout::Ranks {
                    ranks,
                    thresholds,
                    noise,
                },
            ) => {
                ranks.validate(target.labels)
                    && thresholds.len() + 1 == ranks.present.len()
                    && thresholds.is_sorted()
                    && *noise > 0.0
            }
            _ => false,
        };
        suits
            && shape.width == shape.columns.len()
            && self.is_finite()
            && self.embeddings.iter().all(fits)
    }
}
