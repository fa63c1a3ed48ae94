//! A predictor's raw output, and the one step from there to a prediction.

use ndarray::Array2;

use super::decision::Decision;
use crate::data::{TargetKind, TargetShape};
use crate::math::sigmoid_in_place;
use crate::metrics::Prediction;
use crate::ordinal::distribution::{expectation, median, mode};
use crate::ordinal::{CodeMatrix, Cuts, Ranks, Voting};

/// The output for one target, before any label is chosen.
pub enum RawPrediction<'a> {
    /// Real values, or positions that are still to be rounded.
    Numbers(Vec<f64>),
    /// Rows by labels. Ranks are read at the median.
    Probabilities(&'a Ranks, Array2<f64>),
    /// The same from a model that ignores the order, whose prediction is the most probable label.
    Classes(&'a Ranks, Array2<f64>),
    /// Binary tasks by rows.
    Margins(&'a CodeMatrix, Array2<f64>),
    /// A score for each row, and where to cut it.
    Scores(&'a Cuts, Vec<f64>),
    /// The log-odds of the second of two labels.
    LogOdds(Vec<f64>),
    /// From a method that chooses its own labels.
    Chosen(Prediction),
}

/// How a raw prediction is turned into a prediction.
#[derive(Clone, Copy)]
pub struct DecideOptions<'a> {
    pub decision: &'a Decision,
    /// Whether the caller needs probabilities. If not, they may be left out.
    pub probabilities: bool,
    /// Whether the score is to be the expected gain, as it is within queries.
    pub scores_by_gain: bool,
}

impl<'a> RawPrediction<'a> {
    /// `means` is rows by the labels' probabilities or, without `ranks`, by one real value.
    pub fn from_means(ranks: Option<&'a Ranks>, means: Array2<f64>) -> Self {
        match ranks {
            Some(ranks) => Self::Probabilities(ranks, means),
            None => Self::Numbers(means.into_iter().collect()),
        }
    }

    pub fn decide(self, target: TargetShape, options: DecideOptions) -> Prediction {
        let (decision, kind) = (options.decision, target.kind);
        let with_probabilities = options.probabilities || options.scores_by_gain;
        let balances = decision.balanced && !decision.weights_rows();
        let mut prediction = match self {
            Self::Numbers(scores) => rounded(scores, target),
            Self::Probabilities(ranks, all) => posterior(ranks, all, balances, kind),
            Self::Classes(ranks, all) => posterior(ranks, all, balances, TargetKind::Class),
            Self::Margins(code_matrix, margins) => {
                vote(code_matrix, margins, decision, with_probabilities, kind)
            }
            Self::Scores(cuts, scores) => Prediction {
                values: scores
                    .iter()
                    .map(|&score| cuts.rank(score) as f64)
                    .collect(),
                probabilities: with_probabilities
                    .then(|| cuts.probabilities(&scores))
                    .flatten(),
                scores,
                ..Prediction::default()
            },
            Self::LogOdds(scores) => signs(scores),
            Self::Chosen(prediction) => prediction,
        };
        if options.scores_by_gain {
            prediction.score_by_expected_gain(kind);
        }
        prediction
    }
}

/// Scores as they are for a real target, and otherwise rounded to the nearest label.
fn rounded(scores: Vec<f64>, target: TargetShape) -> Prediction {
    let highest = target.labels as f64 - 1.0;
    let value = |&score: &f64| match target.kind {
        TargetKind::Real => score,
        // A half goes to the lower rank, as every other tie does.
        _ => (score - 0.5).ceil().min(highest).max(0.0) + 0.0,
    };
    Prediction {
        values: scores.iter().map(value).collect(),
        scores,
        ..Prediction::default()
    }
}

fn signs(scores: Vec<f64>) -> Prediction {
    let mut both: Vec<f64> = scores.iter().flat_map(|&score| [-score, score]).collect();
    sigmoid_in_place(&mut both);
    Prediction {
        values: scores.iter().map(|&score| f64::from(score > 0.0)).collect(),
        probabilities: Array2::from_shape_vec((scores.len(), 2), both).ok(),
        scores,
        ..Prediction::default()
    }
}

fn vote(
    code_matrix: &CodeMatrix,
    margins: Array2<f64>,
    decision: &Decision,
    with_probabilities: bool,
    kind: TargetKind,
) -> Prediction {
    let kept_margins = (decision.voting == Voting::Standard).then(|| margins.clone());
    let mut by_task = margins;
    sigmoid_in_place(by_task.as_slice_memory_order_mut().expect("it is whole"));
    if decision.voting == Voting::Posterior {
        return posterior(
            &code_matrix.ranks,
            code_matrix.probabilities(&by_task),
            decision.balanced,
            kind,
        );
    }
    let values = match kept_margins {
        Some(margins) => code_matrix.standard(&margins, &by_task),
        None => code_matrix.weighted(&by_task),
    };
    let is_class = kind == TargetKind::Class;
    let probabilities =
        (with_probabilities || is_class).then(|| code_matrix.probabilities(&by_task));
    Prediction {
        scores: (probabilities.as_ref().filter(|_| is_class))
            .map_or_else(|| values.clone(), expectations),
        values,
        probabilities,
        ..Prediction::default()
    }
}

/// The median rank or, where the labels have no order, the likeliest class.
fn posterior(
    ranks: &Ranks,
    probabilities: Array2<f64>,
    balanced: bool,
    kind: TargetKind,
) -> Prediction {
    let present = &ranks.present;
    let weights = match balanced {
        true => ranks.balanced_weights(),
        false => vec![1.0; present.len()],
    };
    let choose = |row: ndarray::ArrayView1<f64>| {
        let masses = present.iter().zip(&weights).map(|(&rank, w)| row[rank] * w);
        let index = match kind {
            TargetKind::Class => mode(masses),
            _ => median(masses),
        };
        present[index] as f64
    };
    Prediction {
        values: probabilities.rows().into_iter().map(choose).collect(),
        scores: expectations(&probabilities),
        probabilities: Some(probabilities),
        ..Prediction::default()
    }
}

fn expectations(probabilities: &Array2<f64>) -> Vec<f64> {
    let rows = probabilities.rows().into_iter();
    rows.map(|row| expectation(row.iter().copied())).collect()
}
