//! `learner: factors`: a Bayesian factorisation machine (Rendle, 2010), fitted by Gibbs sampling.
//!
//! Each value of each column has a bias and a vector of factors. A row's score is the sum of its
//! values' biases, and of the dot products of each two of their vectors.

mod draw;
mod field;
mod gibbs;
mod latents;
mod neighbours;
pub(super) mod predictor;
mod rows;
#[cfg(test)]
mod tests;

use serde::Serialize;

pub(crate) use field::Field;
pub use neighbours::Neighbours;

use crate::contract::requirements::{can_balance, needs_order, only_kind};
use crate::contract::{Fit, FitError, Key, Learner, Size, Training, Unsupported, register};
use crate::data::{Dataset, TargetKind};
use crate::decide::Decision;
use crate::prepare::Preprocessing;
use crate::prepare::encode::{EncoderOptions, EncodingMode};
use rows::Layout;

register!(|_| Factors {
    dimensions: 10,
    balanced: false,
});

#[derive(Clone, Debug, Serialize)]
struct Factors {
    dimensions: usize,
    balanced: bool,
}

impl Learner for Factors {
    fn name(&self) -> &'static str {
        "factors"
    }

    fn keys(&mut self) -> Vec<Key<'_>> {
        vec![
            Key::count("dimensions", &mut self.dimensions, 0..=100),
            Key::flag("balanced", &mut self.balanced),
        ]
    }

    fn check(&self, data: &Dataset) -> Result<(), Unsupported> {
        match only_kind(data)? {
            TargetKind::Real => can_balance(self.balanced, data),
            _ => needs_order(data),
        }
    }

    fn encoder_options(&self) -> EncoderOptions {
        EncoderOptions {
            clips: true,
            ..EncodingMode::Factors.into()
        }
    }

    fn preprocessing(&self) -> Option<Preprocessing> {
        None
    }

    fn fit(&self, training: &Training) -> Result<Fit, FitError> {
        training.needs_values()?;
        gibbs::fit(training, Layout::new(self.dimensions))
    }

    fn decision(&self) -> Decision {
        Decision::posterior(self.balanced)
    }

    fn forget_decision(&mut self) {
        self.balanced = false;
    }

    fn cost(&self, size: Size) -> f64 {
        let lanes = Layout::new(self.dimensions).lanes() as f64;
        let of_row = 150.0 + (100.0 + lanes * lanes / 2.0) * fields(size);
        gibbs::SWEEPS as f64 * (size.rows * of_row + lanes.powi(3) * values(size))
    }

    fn memory(&self, size: Size) -> f64 {
        let vector = (size_of::<f32>() * Layout::new(self.dimensions).lanes()) as f64;
        size.rows * (vector + 8.0 + 12.0 * fields(size)) + 4.0 * vector * values(size)
    }
}

/// About how many fields there are: the user's columns, and the scores of each text.
fn fields(size: Size) -> f64 {
    let (data, columns) = (size.data, &size.data.frame.columns);
    (columns.len() - data.label_encodings.len()) as f64
}

/// About how many values they have together.
fn values(size: Size) -> f64 {
    let columns = size.data.frame.columns.iter();
    let counts = columns.map(|column| column.labels().map_or(2, <[_]>::len) as f64);
    counts.map(|count| count.min(size.rows / 3.0)).sum()
}
