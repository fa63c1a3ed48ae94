//! The heads of a network, and their targets.

use ndarray::Array2;

use super::scale::TargetScale;

/// How some of a network's outputs are read and scored.
#[derive(Clone, Debug)]
pub enum Head {
    /// One output, scored by its squared error from the standardised value.
    Real(TargetScale),
    /// An output for each class, scored by the cross-entropy of their softmax.
    Softmax { classes: usize },
    /// An output for each column of a code matrix (labels by outputs, in {-1, 0, +1}), scored
    /// by their mean logistic loss: two classes, thresholds, or one task of a decomposition.
    Logistic { code: Array2<i8> },
}

/// A head and its target values.
#[derive(Clone, Debug)]
pub struct Objective<'a> {
    pub name: String,
    pub head: Head,
    /// For each row, a real value or a label's position. NaN is masked out of the loss.
    pub values: &'a [f64],
    /// The weight of each row, where they differ.
    pub weights: Option<Vec<f64>>,
}

/// A weighted sum of losses, and the sum of its weights.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LossSum {
    pub loss: f64,
    pub mass: f64,
}

impl LossSum {
    pub fn add(&mut self, other: LossSum) {
        self.loss += other.loss;
        self.mass += other.mass;
    }

    pub fn mean(self) -> Option<f64> {
        (self.mass > 0.0).then(|| self.loss / self.mass)
    }
}

impl Head {
    pub fn outputs(&self) -> usize {
        match self {
            Self::Real(_) => 1,
            Self::Softmax { classes } => *classes,
            Self::Logistic { code } => code.ncols(),
        }
    }

    pub(super) fn is_real(&self) -> bool {
        matches!(self, Self::Real(_))
    }

    /// What one standardised unit is in the target's own units.
    pub(super) fn unit(&self) -> f64 {
        match self {
            Self::Real(scale) => scale.deviation,
            _ => 1.0,
        }
    }
}

impl Objective<'_> {
    pub(super) fn weight(&self, row: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row])
    }

    /// The total weight of each label.
    fn label_masses(&self, labels: usize) -> Vec<f64> {
        let mut masses = vec![0.0; labels];
        for (row, &value) in self.values.iter().enumerate().filter(|(_, v)| !v.is_nan()) {
            masses[value as usize] += self.weight(row);
        }
        masses
    }

    /// The weight on the -1 and the +1 side of each column.
    fn side_masses(&self, code: &Array2<i8>) -> Vec<[f64; 2]> {
        let masses = self.label_masses(code.nrows());
        let sides = code.columns().into_iter().map(|column| {
            [-1, 1].map(|side| {
                let members = column.iter().zip(&masses).filter(|(c, _)| **c == side);
                members.map(|(_, mass)| mass).sum()
            })
        });
        sides.collect()
    }

    /// A constant target is not trained on: its loss can reach 0 and its weight infinity.
    pub(super) fn varies(&self) -> bool {
        match &self.head {
            Head::Real(scale) => scale.deviation > 0.0,
            Head::Softmax { classes } => {
                let masses = self.label_masses(*classes);
                masses.iter().filter(|&&mass| mass > 0.0).count() > 1
            }
            Head::Logistic { code } => {
                let sides = self.side_masses(code);
                sides
                    .iter()
                    .any(|&[below, above]| below > 0.0 && above > 0.0)
            }
        }
    }

    /// The outputs that ignore the features. Half a row on each side keeps them finite.
    pub(super) fn prior(&self) -> Vec<f64> {
        let log = |mass: f64| (mass + 0.5).ln();
        match &self.head {
            Head::Real(_) => vec![0.0],
            Head::Softmax { classes } => self.label_masses(*classes).into_iter().map(log).collect(),
            Head::Logistic { code } => {
                let sides = self.side_masses(code).into_iter();
                sides
                    .map(|[below, above]| log(above) - log(below))
                    .collect()
            }
        }
    }
}
