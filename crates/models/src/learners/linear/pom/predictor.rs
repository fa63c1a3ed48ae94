//! A fitted cumulative link model.

use ndarray::{Array2, ArrayView2};

use super::contrasts::Contrasts;
use super::design::Design;
use super::random_intercept::averaging_points;
use crate::contract::regression::{Estimate, Regression};
use crate::contract::{ModelShape, Predictor, RowBatch, WalkBatch};
use crate::decide::RawPrediction;
use crate::ordinal::{CodeMatrix, Cuts, Decomposition, Link};
use crate::prepare::Affine;

#[derive(Clone, Debug, PartialEq)]
pub struct Cumulative {
    pub design: Design,
    pub link: Link,
    /// From the design's features to one score or, if any is free, to one for each threshold.
    pub map: Affine,
    pub cuts: Cuts,
    /// Of the random intercept, over which predictions are averaged. Without one it is 0.
    pub random_sd: f64,
    /// Of a model that is kept, if its features are the table's own columns.
    pub regression: Option<Regression>,
}

impl Cumulative {
    pub(crate) fn contrast(&self, rows: ArrayView2<f64>) -> Option<Vec<Estimate>> {
        Some(Contrasts::new(&self.design, self.regression.as_ref()?).between(rows))
    }

    /// `scores` are the map's outputs by rows.
    fn read_out(&self, scores: Array2<f64>) -> Vec<RawPrediction<'_>> {
        let Cuts {
            ranks, thresholds, ..
        } = &self.cuts;
        if self.cuts.log_odds && scores.nrows() == 1 && self.random_sd == 0.0 {
            return vec![RawPrediction::Scores(
                &self.cuts,
                scores.into_iter().collect(),
            )];
        }
        let points = averaging_points(self.random_sd);
        let above = Array2::from_shape_fn((thresholds.len(), scores.ncols()), |(cut, row)| {
            let end = thresholds[cut] - scores[(cut % scores.nrows(), row)];
            let above = |v: f64| self.link.ln_above(end - self.random_sd * v).exp();
            points
                .iter()
                .map(|&(v, weight)| weight * above(v))
                .sum::<f64>()
                .min(1.0)
        });
        // This also repairs curves that cross.
        let code_matrix = CodeMatrix::new(Decomposition::Threshold, ranks.clone());
        vec![RawPrediction::Probabilities(
            ranks,
            code_matrix.probabilities(&above),
        )]
    }
}

impl Predictor for Cumulative {
    fn predict(&self, batch: RowBatch) -> Vec<RawPrediction<'_>> {
        self.read_out(self.map.apply(self.design.matrix(batch.x).view()))
    }

    fn predict_walks(&self, batch: WalkBatch) -> Option<Vec<RawPrediction<'_>>> {
        let walks = &self.design.of_walks(batch);
        Some(self.read_out(self.map.apply_to_walks(WalkBatch { walks, ..batch })))
    }

    fn validate(&self, shape: ModelShape) -> bool {
        let cuts = self.cuts.thresholds.len();
        matches!(shape.targets, [target] if self.cuts.validate(target.labels))
            && self.design.validate(shape.width)
            && self.map.validate(self.design.width())
            && cuts > 0
            && self.random_sd >= 0.0
            && [1, cuts].contains(&self.map.outputs())
            && self.regression.as_ref().is_none_or(Regression::validate)
    }
}
