//! From a coverage to the limits of a model's ranges, or the reason that it has none.

use super::calibrate::Calibrate;
use super::named::{Model, NamedTarget};
use crate::contract::{OutOfFold, Unsupported};
use crate::data::TargetKind;
use crate::metrics::Calibration;

impl Model {
    /// For each target, what [`Prediction::range`](crate::metrics::Prediction::range) takes, so
    /// that this share of new rows lies within. Classes without an order have `None`.
    pub fn limits(&self, coverage: f64) -> Result<Vec<Option<f64>>, Unsupported> {
        if !(coverage > 0.0 && coverage < 1.0) {
            return Err(Unsupported::new(
                format!("the coverage must lie between 0 and 1, and is {coverage}"),
                "give a share, such as 0.9 for 90%",
            ));
        }
        let shapes = &self.pipeline.targets;
        if !shapes.iter().any(|shape| shape.is_ordered()) {
            return Err(Unsupported::new(
                format!(
                    "a range needs an order, and the classes of '{}' have none",
                    self.targets[0].name
                ),
                "read their probabilities, or fit it as an ordinal target",
            ));
        }
        let limit = |at: usize| shapes[at].is_ordered().then(|| self.limit(at, coverage));
        (0..shapes.len()).map(|at| limit(at).transpose()).collect()
    }

    /// For each target, a limit for each of its ranks, so that this share of the new rows of every
    /// true rank lies within. A target without ranks has none.
    pub fn limits_by_rank(&self, coverage: f64) -> Result<Vec<Vec<f64>>, Unsupported> {
        self.limits(coverage)?;
        let calibrated = self.calibrations.iter().zip(&self.targets);
        if !(calibrated.clone()).any(|(one, target)| one.is_some() && !target.labels.is_empty()) {
            return Err(Unsupported::new(
                format!(
                    "'{}' is a real target, which has no ranks to cover",
                    self.targets[0].name
                ),
                "ask for the coverage alone, or fit it with `bins`",
            ));
        }
        let limits = |(calibration, target): (&Option<Calibration>, &NamedTarget)| match calibration
        {
            Some(one) if one.by_rank.len() != target.labels.len() => Err(Unsupported::new(
                "the model is too old to hold a calibration for each rank",
                "fit it again with this release",
            )),
            Some(one) => Ok(one.limits_by_rank(coverage)),
            None => Ok(Vec::new()),
        };
        calibrated.map(limits).collect()
    }

    fn limit(&self, target: usize, coverage: f64) -> Result<f64, Unsupported> {
        match self.calibrations.get(target) {
            Some(Some(calibration)) => {
                (calibration.limit(coverage)).ok_or_else(|| too_few_rows(calibration, coverage))
            }
            _ if self.pipeline.targets[target].kind != TargetKind::Real
                && !self.has_probabilities(target) =>
            {
                Err(self.lacks_probabilities("a range of ranks"))
            }
            Some(None) => Err(Unsupported::new(
                format!(
                    "the model has no calibration for ranges, which would have taken a second fit \
                     (to more than {} rows, or past its time limit)",
                    Calibrate::MOST_ROWS
                ),
                format!(
                    "fit it again with `coverage@{coverage}` among the spec's `metrics`, or use \
                     `auto`, or `boost` with several `bags`"
                ),
            )),
            None => Err(Unsupported::new(
                "the model is too old to hold a calibration for ranges",
                "fit it again with this release",
            )),
        }
    }

    /// `what` names the feature that needs them.
    pub(super) fn lacks_probabilities(&self, what: &str) -> Unsupported {
        let learner = self.settings.get("learner").and_then(|name| name.as_str());
        Unsupported::new(
            format!(
                "{what} needs probabilities, and `{}` gives none",
                learner.unwrap_or_default()
            ),
            "use a learner that does, such as `auto`, `boost` or `pom`",
        )
    }
}

fn too_few_rows(calibration: &Calibration, coverage: f64) -> Unsupported {
    let (rows, needed) = (calibration.rows, Calibration::rows_needed(coverage));
    let cause = match rows < needed {
        true => format!("it takes {needed}, and the model had {rows} out of fold"),
        false => format!("a few of the model's {rows} have most of the weight"),
    };
    let decimals = if calibration.max_coverage() < 0.99 {
        1e2
    } else {
        1e4
    };
    let max_coverage = (calibration.max_coverage() * decimals).floor() / decimals;
    Unsupported::new(
        format!("there were too few rows to calibrate a coverage of {coverage}: {cause}"),
        match max_coverage > 0.0 {
            true if rows >= OutOfFold::ENOUGH => format!("ask for at most {max_coverage}"),
            true => format!("fit it on more rows, or ask for at most {max_coverage}"),
            false => "fit it on more rows, of several groups or times if it has those".to_owned(),
        },
    )
}
