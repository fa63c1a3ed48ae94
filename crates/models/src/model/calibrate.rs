//! Calibrates a model's ranges on its own training rows, each predicted by a fit that left it out.

use std::time::Duration;

use ndarray::Array2;

use super::named::Model;
use super::select::{FitContext, select};
use crate::contract::{OutOfFold, Settings};
use crate::data::{Dataset, Splitter, TargetKind};
use crate::decide::{DecideOptions, RawPrediction, choose_cheapest};
use crate::math::Purpose;
use crate::metrics::{Calibration, Prediction};
use crate::ordinal::Ranks;

const FOLDS: usize = 5;

/// When a model gets ranges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Calibrate {
    Never,
    /// Unless that would double a lone fit to more than [`Self::MOST_ROWS`] rows.
    IfCheap,
    Always,
}

impl Calibrate {
    pub const MOST_ROWS: usize = 50_000;

    pub(super) fn may_refit(self, context: FitContext, candidates: &[Settings]) -> bool {
        match self {
            Self::Never => false,
            Self::IfCheap => candidates.len() > 1 || context.rows.len() <= Self::MOST_ROWS,
            Self::Always => true,
        }
    }

    /// The estimated share of all fitting that goes to calibration folds, for reporting progress.
    pub(super) fn share_of_work(self, context: FitContext, methods: &[&[Settings]]) -> f64 {
        match methods {
            [grid] if self.may_refit(context, grid) && !grid[0].predicts_out_of_fold() => {
                let folds = (FOLDS * OutOfFold::ENOUGH).div_ceil(context.rows.len().max(1));
                let refits = folds.min(FOLDS) as f64 * (1.0 - 1.0 / FOLDS as f64);
                refits / (refits + 1.0 + ((grid.len() - 1) * context.tuning.folds) as f64)
            }
            _ => 0.0,
        }
    }
}

/// Rows that a fit left out, and its prediction of them for each target.
pub(super) type Tested = (Vec<usize>, Vec<Prediction>);

/// A learner's own out-of-fold predictions, put through its model's decision rule.
pub(super) fn decided(model: &Model, context: FitContext, own: OutOfFold) -> Tested {
    let (data, rows) = (context.data, context.rows);
    let options = DecideOptions {
        decision: &model.pipeline.decision,
        probabilities: true,
        scores_by_gain: model.pipeline.scores_by_gain,
    };
    let decide = |(at, means): (usize, Array2<f64>)| {
        let (shape, values) = (model.pipeline.targets[at], &data.targets[at].values);

        let weighted = rows.iter().map(|&row| (values[row], data.weight(row)));
        let is_real = shape.kind == TargetKind::Real;
        let ranks = (!is_real).then(|| Ranks::weighted(weighted, shape.labels));
        RawPrediction::from_means(ranks.as_ref(), means).decide(shape, options)
    };
    let predictions = own.means.into_iter().enumerate().map(decide);
    (own.rows, predictions.collect())
}

/// Fits `settings` to as many folds as give enough rows: on a large table, to one. The model itself
/// `took` this long, and no fold is begun with less time left. `None` if there was none for any.
pub(super) fn cross_validated(
    context: FitContext,
    settings: &Settings,
    took: Duration,
) -> Option<Vec<Tested>> {
    let random = &mut context.seed.stream(Purpose::Calibration);
    let folds = Splitter::new(context.data, context.rows).folds(FOLDS, random);
    let (mut tested, mut count) = (Vec::new(), 0);
    let wanted = OutOfFold::ENOUGH.min(context.rows.len());
    // The last fold first, since with a time split it is the most like the final model.
    for fold in folds.into_iter().rev() {
        let is_late =
            (context.progress.seconds_left()).is_some_and(|left| left < took.as_secs_f64());
        if count >= wanted || is_late {
            return (count > 0).then_some(tested);
        }
        let part = FitContext {
            rows: &fold.train,
            test_rows: &fold.test,
            progress: &context
                .progress
                .part((fold.test.len() as f64 / wanted as f64).min(1.0)),
            ..context
        };
        // A fold that fails only leaves fewer rows to calibrate on.
        if let Ok((fit, _)) = select(part, &[std::slice::from_ref(settings)]).remove(0) {
            let predictions = fit.model.pipeline.predict_rows(context.data, &fold.test);
            count += fold.test.len();
            tested.push((fold.test, predictions));
        }
    }
    Some(tested)
}

/// Each of `targets` has probabilities, unless it is real.
pub(super) fn on_folds(
    model: &mut Model,
    data: &Dataset,
    targets: &[usize],
    tested: &mut [Tested],
) {
    for (_, predictions) in &mut *tested {
        choose_cheapest(predictions, model.costs.as_ref());
    }
    for &target in targets {
        model.calibrations[target] = Some(calibration(data, target, tested));
    }
}

fn calibration(data: &Dataset, target: usize, tested: &[Tested]) -> Calibration {
    let truths = &data.targets[target].values;
    let mut scored = Vec::new();
    for (rows, predictions) in tested {
        let known = rows
            .iter()
            .enumerate()
            .filter(|(_, row)| !truths[**row].is_nan());
        scored.extend(known.map(|(at, &row)| {
            let score = predictions[target].nonconformity(at, truths[row]);
            (truths[row], (score, data.weight(row)))
        }));
    }
    scored.retain(|&(_, (score, weight))| score.is_finite() && weight > 0.0);
    let of_rank = |rank: usize| {
        let own = scored.iter().filter(|row| row.0 == rank as f64);
        Calibration::of(own.map(|row| row.1).collect())
    };
    Calibration {
        by_rank: (0..data.targets[target].labels.len())
            .map(of_rank)
            .collect(),
        ..Calibration::of(scored.iter().map(|row| row.1).collect())
    }
}
