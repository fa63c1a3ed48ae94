//! One epoch of Adam over the mini-batches, and the test for divergence.

use super::adam::Adam;
use super::head::Tally;
use super::history::Epoch;
use super::network::{Layer, Network};
use super::settings::NetworkSettings;
use super::total::{Point, TotalLoss};

/// Standardised errors and cross-entropies start near 1, so a mean above this has blown up.
const DIVERGED_LOSS: f64 = 100.0;
/// The running mean is mostly of the latest one in this many steps (Shamir and Zhang, 2013).
const RECENCY: f64 = 9.0;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Diverged {
    #[error(
        "training diverged in epoch {epoch}: the loss of '{objective}' blew up; \
         lower `learning_rate`, and keep `standardize: true`"
    )]
    Loss { epoch: usize, objective: String },
    #[error(
        "training diverged in epoch {epoch}: the gradient overflowed; \
         use `scale_targets: true`, smaller weights or a lower `learning_rate`"
    )]
    Gradient { epoch: usize },
}

/// The state that changes with every mini-batch.
pub(super) struct Descent<'a> {
    pub loss: TotalLoss<'a>,
    pub point: Point,
    /// The running mean of the points, where that is the model.
    mean: Option<Point>,
    /// What weight decay leaves of a weight after one step.
    kept_share: f64,
    layers: Vec<Layer>,
    gradient: Point,
    parameter_steps: Adam,
    log_variance_steps: Adam,
    learning_rate: f64,
    batch_size: usize,
}

impl<'a> Descent<'a> {
    pub fn new(loss: TotalLoss<'a>, network: &Network, settings: &NetworkSettings) -> Self {
        let point = Point {
            parameters: network.parameters.clone(),
            log_variances: loss.parts.iter().map(|part| part.term.start).collect(),
        };
        Self {
            parameter_steps: Adam::new(point.parameters.len()),
            log_variance_steps: Adam::new(loss.parts.len()),
            gradient: point.clone(),
            mean: settings.averaging.then(|| point.clone()),
            kept_share: (1.0 - settings.learning_rate * settings.weight_decay).max(0.0),
            layers: network.layers(),
            point,
            loss,
            learning_rate: settings.learning_rate,
            batch_size: settings.batch_size,
        }
    }

    /// The point that is validated, and kept if it is the best.
    pub fn model(&self) -> &Point {
        self.mean.as_ref().unwrap_or(&self.point)
    }

    pub fn epoch(&mut self, order: &[usize], validation_rows: &[usize]) -> Epoch {
        let Self {
            loss,
            point,
            gradient,
            ..
        } = self;
        let mut training = vec![Tally::default(); loss.parts.len()];
        let mut validation = training.clone();
        let mut total = 0.0;
        for batch in even_batches(order, self.batch_size) {
            crate::control::cancel::checkpoint();
            let estimate = loss.evaluate(point, batch, &mut training, Some(gradient));
            total += estimate * batch.len() as f64 / order.len() as f64;
            self.parameter_steps.step(
                &mut point.parameters,
                &gradient.parameters,
                self.learning_rate,
            );
            let rate = log_variance_rate(self.log_variance_steps.steps());
            self.log_variance_steps
                .step(&mut point.log_variances, &gradient.log_variances, rate);
            for (s, part) in point.log_variances.iter_mut().zip(&loss.parts) {
                *s = part.term.bound(*s);
            }
            for layer in self.layers.iter().filter(|_| self.kept_share < 1.0) {
                let weights = &mut point.parameters[layer.weights.clone()];
                weights
                    .iter_mut()
                    .for_each(|weight| *weight *= self.kept_share);
            }
            if let Some(mean) = &mut self.mean {
                let share = RECENCY / (self.parameter_steps.steps() + RECENCY - 1.0);
                let pairs = mean.parameters.iter_mut().zip(&point.parameters);
                pairs.for_each(|(mean, latest)| *mean += share * (latest - *mean));
            }
        }
        for batch in validation_rows.chunks(self.batch_size) {
            loss.evaluate(
                self.mean.as_ref().unwrap_or(point),
                batch,
                &mut validation,
                None,
            );
        }
        Epoch {
            total,
            training,
            validation,
            log_variances: point.log_variances.clone(),
        }
    }

    pub fn check(&self, measured: &Epoch, epoch: usize) -> Result<(), Diverged> {
        if self.parameter_steps.overflowed() {
            return Err(Diverged::Gradient { epoch });
        }
        for (index, part) in self.loss.parts.iter().enumerate() {
            let training = measured.training[index];
            let sound = training.loss <= DIVERGED_LOSS * training.mass
                && measured.validation[index].loss.is_finite();
            if !sound {
                let objective = part.objective.name.clone();
                return Err(Diverged::Loss { epoch, objective });
            }
        }
        Ok(())
    }
}

/// Adam's rate for log sigma^2. It starts high, to keep up while the losses fall by orders of
/// magnitude, and ends where it jitters sigma by only a percent or two.
fn log_variance_rate(steps: f64) -> f64 {
    (0.1 / (1.0 + steps / 25.0).sqrt()).max(0.01)
}

/// Batches of `size` rows. A remainder of under half that shares the rows of the batch before
/// it, since a step on a row or two, just before validation, would be mostly noise.
fn even_batches(rows: &[usize], size: usize) -> impl Iterator<Item = &[usize]> {
    let remainder = rows.len() % size;
    let shared = if rows.len() > size && remainder > 0 && remainder < size / 2 {
        size + remainder
    } else {
        0
    };
    let (whole, tail) = rows.split_at(rows.len() - shared);
    whole
        .chunks(size)
        .chain(tail.chunks(shared.div_ceil(2).max(1)))
}
