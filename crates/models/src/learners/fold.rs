//! The one way to fit on some rows: inner folds, a stack's folds and the final fit all use it.

use std::rc::Rc;

use super::paths::fit_path;
use crate::contract::{Fit, FitError, Pipeline, Settings, Training};
use crate::control::Progress;
use crate::data::{Dataset, TargetShape};
use crate::decide::Decision;
use crate::math::Seed;
use crate::prepare::Inputs;

/// A [`Training`] whose preprocessing is still to be fitted. `data` is encoded already.
#[derive(Clone, Copy)]
pub struct Fold<'a> {
    pub data: &'a Dataset,
    pub rows: &'a [usize],
    pub validation: &'a [usize],
    pub test_rows: &'a [usize],
    pub seed: Seed,
    pub progress: &'a Progress<'a>,
}

/// A fit, and the fitted preprocessing that it reads its features through.
#[derive(Clone)]
pub struct FoldFit {
    pub inputs: Rc<Inputs>,
    pub fit: Fit,
}

impl<'a> Fold<'a> {
    pub fn fit(self, settings: &Settings) -> Result<FoldFit, FitError> {
        let mut paths = self.fit_paths([std::slice::from_ref(settings)].into_iter());
        paths.next().expect("there is a path").remove(0)
    }

    /// Fits one regularisation path at a time, each with an equal share of the time that is left.
    /// Consecutive paths with the same preprocessing share it.
    pub fn fit_paths<'p>(
        self,
        paths: impl ExactSizeIterator<Item = &'p [Settings]>,
    ) -> impl Iterator<Item = Vec<Result<FoldFit, FitError>>> {
        let (count, mut latest) = (paths.len(), None);
        paths.enumerate().map(move |(at, path)| {
            let wanted = path[0].preprocessing();
            latest.take_if(|(preprocessing, _)| *preprocessing != wanted);
            let fit_inputs = || Inputs::fit(self.data, self.rows, wanted, self.seed).map(Rc::new);
            let (_, Some(inputs)) = latest.get_or_insert_with(|| (wanted, fit_inputs())) else {
                return vec![Err(FitError::Overflow); path.len()];
            };
            let training = Training {
                data: self.data,
                rows: self.rows,
                validation: self.validation,
                test_rows: self.test_rows,
                inputs,
                seed: self.seed,
                progress: &self.progress.step(at, count),
            };
            let with_inputs = |fit| FoldFit {
                inputs: Rc::clone(inputs),
                fit,
            };
            fit_path(&training, path)
                .into_iter()
                .map(|fit| fit.map(with_inputs))
                .collect()
        })
    }
}

impl FoldFit {
    /// A pipeline that predicts rows of the encoded `data`.
    pub fn pipeline(&self, data: &Dataset, decision: Decision) -> Pipeline {
        Pipeline {
            targets: TargetShape::all(data),
            encoders: Default::default(),
            inputs: Inputs::clone(&self.inputs),
            predictor: self.fit.predictor.clone(),
            decision,
            scores_by_gain: false,
        }
    }
}
