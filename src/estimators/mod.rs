//! Estimators with linfa's traits.

mod ensembles;
mod fit;
mod ranker;

pub use ensembles::{Auto, AutoParams, Boost, BoostParams};
pub use ranker::{Ranker, RankerParams, Sharing};

/// linfa's traits, for parameters that have `fit_arrays` and a model that has the field `model`.
macro_rules! estimator {
    ($params:ty => $model:ty) => {
        const _: () = {
            use linfa::dataset::DatasetBase;
            use ndarray::{Array1, Array2, ArrayBase, Data, Ix1, Ix2};

            impl<X, Y> linfa::traits::Fit<ArrayBase<X, Ix2>, ArrayBase<Y, Ix1>, Error> for $params
            where
                X: Data<Elem = f64>,
                Y: Data<Elem = usize>,
            {
                type Object = $model;

                /// The ranks are the distinct labels, in order. NaN is a missing cell, and a row
                /// of weight 2 counts twice.
                fn fit(
                    &self,
                    data: &DatasetBase<ArrayBase<X, Ix2>, ArrayBase<Y, Ix1>>,
                ) -> Result<$model, Error> {
                    let (x, y) = (data.records.view(), data.targets.view());
                    let weights = data.weights();
                    self.fit_arrays(Arrays { x, y, weights })
                }
            }

            impl $model {
                /// The distinct training labels, ascending.
                pub fn ranks(&self) -> &[usize] {
                    &self.model.ranks
                }

                /// Rows by [`ranks`](Self::ranks).
                pub fn probabilities(
                    &self,
                    x: &ArrayBase<impl Data<Elem = f64>, Ix2>,
                ) -> Array2<f64> {
                    let prediction = self.model.predict(x.view());
                    prediction.probabilities.expect("these learners give them")
                }
            }

            impl<X: Data<Elem = f64>>
                linfa::traits::PredictInplace<ArrayBase<X, Ix2>, Array1<usize>> for $model
            {
                fn predict_inplace(&self, x: &ArrayBase<X, Ix2>, y: &mut Array1<usize>) {
                    let positions = Array1::from(self.model.predict(x.view()).values);
                    y.zip_mut_with(&positions, |label, &at| *label = self.ranks()[at as usize]);
                }

                fn default_target(&self, x: &ArrayBase<X, Ix2>) -> Array1<usize> {
                    Array1::zeros(x.nrows())
                }
            }
        };
    };
}
use estimator;
