//! An outside method's output, and the checks that make a prediction of it.

use ndarray::Array2;
use rankbench_models::data::Target;
use rankbench_models::metrics::Prediction;
use rankbench_models::ordinal::distribution::expectation;
use rankbench_tables::fault::{counted, quoted};

use super::error::OutsideError;
use super::request::FitRequest;

/// How far from 1 a row of probabilities may sum: enough for a few that were printed to two places.
const SUM_TOLERANCE: f64 = 0.025;
/// The error of a difference of single-precision probabilities.
const ROUNDING: f64 = 1e-6;

/// At least one of `predictions` and `scores` is there.
#[derive(Debug, Default)]
pub struct RawOutput {
    pub predictions: Option<Vec<f64>>,
    pub scores: Option<Vec<f64>>,
    /// Rows by labels.
    pub probabilities: Option<Array2<f64>>,
}

impl RawOutput {
    /// For `rows` rows of a target with `labels` labels, or with none if it is real.
    ///
    /// Without predictions, the scores are rounded and clipped. Without scores, rows are ranked by
    /// their expected position, or else by their prediction.
    pub fn check(self, rows: usize, labels: usize) -> Result<Prediction, OutsideError> {
        let columns = [("prediction", &self.predictions), ("score", &self.scores)];
        for (what, values) in columns {
            if let Some(values) = values {
                check_length(what, values.len(), rows)?;
                check_each(what, values, "a finite number", f64::is_finite)?;
            }
        }
        let last = labels.saturating_sub(1) as f64;
        let values = match (self.predictions, &self.scores) {
            (Some(values), _) => values,
            (None, Some(scores)) if labels == 0 => scores.clone(),
            // Adding zero turns -0 into 0. Halves go to the even side, as in NumPy and R.
            (None, Some(scores)) => (scores.iter())
                .map(|score| score.round_ties_even().clamp(0.0, last) + 0.0)
                .collect(),
            (None, None) => return Err(OutsideError::new("it gave no predictions")),
        };
        if labels > 0 {
            let is_position = |value: f64| value.fract() == 0.0 && (0.0..=last).contains(&value);
            let wanted = format!("a whole number from 0 to {last}");
            check_each("prediction", &values, &wanted, is_position).map_err(|error| {
                error.remedy("predict positions, as y holds them, and not labels or scores")
            })?;
        }
        let probabilities = self.probabilities.map(|all| distributions(all, rows));
        let probabilities = probabilities.transpose()?;
        let expected = |all: &Array2<f64>| {
            let rows = all.rows().into_iter();
            rows.map(|row| expectation(row.iter().copied())).collect()
        };
        Ok(Prediction {
            scores: (self.scores.or_else(|| probabilities.as_ref().map(expected)))
                .unwrap_or_else(|| values.clone()),
            values,
            probabilities,
            ..Prediction::default()
        })
    }
}

/// The predictions of a request's targets, whose outputs `output` gives by their positions.
pub fn check_all(
    request: &FitRequest,
    mut output: impl FnMut(usize) -> Result<RawOutput, OutsideError>,
) -> Result<Vec<Prediction>, OutsideError> {
    let check = |(at, target): (usize, &Target)| {
        let checked = output(at)?.check(request.test.x.nrows(), target.labels.len());
        checked.map_err(|mut error| {
            if request.joint {
                error.cause += &format!(" (target {})", quoted(&target.name));
            }
            error
        })
    };
    request.targets.iter().enumerate().map(check).collect()
}

fn check_length(what: &str, given: usize, rows: usize) -> Result<(), OutsideError> {
    if given == rows {
        return Ok(());
    }
    let (given, rows) = (counted(given, what), counted(rows, "test row"));
    Err(OutsideError::new(format!("it gave {given} for {rows}"))
        .remedy("give one for each test row, in their order"))
}

fn check_each(
    what: &str,
    values: &[f64],
    wanted: &str,
    valid: impl Fn(f64) -> bool,
) -> Result<(), OutsideError> {
    match values.iter().position(|&value| !valid(value)) {
        None => Ok(()),
        Some(row) => Err(OutsideError::new(format!(
            "the {what} for test row {} is {}, and must be {wanted}",
            row + 1,
            values[row]
        ))),
    }
}

/// Removes what rounding did, and refuses anything more.
fn distributions(mut all: Array2<f64>, rows: usize) -> Result<Array2<f64>, OutsideError> {
    check_length("probability row", all.nrows(), rows)?;
    for (index, mut row) in all.rows_mut().into_iter().enumerate() {
        let refuse = |fault| {
            let cause = format!("the probabilities for test row {} {fault}", index + 1);
            Err(OutsideError::new(cause).remedy("give numbers from 0 to 1 that sum to 1"))
        };
        let range = -ROUNDING..=1.0 + ROUNDING;
        if let Some(stray) = row.iter().find(|&probability| !range.contains(probability)) {
            return refuse(format!("include {stray}"));
        }
        row.mapv_inplace(|probability| probability.max(0.0));
        let sum = row.sum();
        if (sum - 1.0).abs() > SUM_TOLERANCE {
            return refuse(format!("sum to {sum:.3}"));
        }
        row /= sum;
    }
    Ok(all)
}
