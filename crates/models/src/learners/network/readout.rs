//! Which heads a target gets, and how their outputs become its prediction.

use ndarray::{Array2, ArrayView2, Axis, array};

use crate::contract::Training;
use crate::data::{TargetKind, TargetShape};
use crate::decide::RawPrediction;
use crate::math::softmax;
use crate::neural::{Head, TargetScale};
use crate::ordinal::{CodeMatrix, Decomposition, Ranks};

#[derive(Clone, Debug, PartialEq)]
pub enum NetworkReadout {
    Real(TargetScale),
    /// A logit for each label; of two labels, for the later alone.
    Classes(Ranks),
    /// A margin for each binary task.
    Votes(CodeMatrix),
}

impl NetworkReadout {
    /// The readout for the target at `index`, and its heads with their names.
    pub fn new(
        training: &Training,
        index: usize,
        decomposition: Option<Decomposition>,
    ) -> (Self, Vec<(String, Head)>) {
        let target = &training.data.targets[index];
        let has_siblings = training.data.targets.len() > 1;
        let whole = |head| vec![(target.name.clone(), head)];
        if target.kind == TargetKind::Real {
            let scale = TargetScale::of(&Vec::from_iter(training.values(index)));
            return (Self::Real(scale), whole(Head::Real(scale)));
        }
        let ranks = training.ranks(index);
        let votes = decomposition.is_some() || target.kind == TargetKind::Ordinal;
        if !votes || ranks.present.len() < 2 {
            let head = match ranks.total {
                2 => Head::Logistic {
                    code: array![[-1], [1]],
                },
                classes => Head::Softmax { classes },
            };
            return (Self::Classes(ranks), whole(head));
        }

        let code_matrix = CodeMatrix::new(decomposition.unwrap_or(Decomposition::Threshold), ranks);
        let mut code = Array2::zeros((code_matrix.ranks.total, code_matrix.tasks()));
        for (&label, sides) in code_matrix
            .ranks
            .present
            .iter()
            .zip(code_matrix.code().rows())
        {
            code.row_mut(label).assign(&sides);
        }
        if decomposition.is_none() {
            return (Self::Votes(code_matrix), whole(Head::Logistic { code }));
        }
        let tasks = code_matrix.task_names(&target.labels);
        let heads = code.columns().into_iter().zip(tasks).map(|(sides, task)| {
            let name = if has_siblings {
                format!("{}: {task}", target.name)
            } else {
                task
            };
            let code = sides.insert_axis(Axis(1)).to_owned();
            (name, Head::Logistic { code })
        });
        (Self::Votes(code_matrix), heads.collect())
    }

    pub fn ranks(&self) -> Option<&Ranks> {
        match self {
            Self::Real(_) => None,
            Self::Classes(ranks) | Self::Votes(CodeMatrix { ranks, .. }) => Some(ranks),
        }
    }

    pub fn outputs(&self) -> usize {
        match self {
            Self::Real(_) | Self::Classes(Ranks { total: 2, .. }) => 1,
            Self::Classes(ranks) => ranks.total,
            Self::Votes(code_matrix) => code_matrix.tasks(),
        }
    }

    pub fn validate(&self, target: TargetShape) -> bool {
        match self {
            Self::Real(scale) => target.kind == TargetKind::Real && scale.validate(),
            Self::Classes(ranks) => ranks.validate(target.labels),
            Self::Votes(code_matrix) => {
                code_matrix.validate(target.labels) && code_matrix.ranks.present.len() > 1
            }
        }
    }

    /// `outputs` are rows by this readout's outputs.
    pub fn predict(&self, outputs: ArrayView2<f64>) -> RawPrediction<'_> {
        match self {
            Self::Real(scale) => {
                RawPrediction::Numbers(outputs.iter().map(|&z| scale.restore(z)).collect())
            }
            Self::Classes(ranks) => RawPrediction::Classes(ranks, by_softmax(ranks.total, outputs)),
            Self::Votes(code_matrix) => {
                RawPrediction::Margins(code_matrix, outputs.t().as_standard_layout().into_owned())
            }
        }
    }
}

fn by_softmax(labels: usize, logits: ArrayView2<f64>) -> Array2<f64> {
    let mut probabilities = Array2::zeros((logits.nrows(), labels));
    let implicit = labels - logits.ncols();
    probabilities
        .slice_mut(ndarray::s![.., implicit..])
        .assign(&logits);
    for mut row in probabilities.rows_mut() {
        softmax(row.as_slice_mut().expect("the layout is standard"));
    }
    probabilities
}
