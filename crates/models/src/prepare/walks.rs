//! Scaling and linear maps, which follow the changes of a walk one column at a time.

use std::borrow::Cow;

use ndarray::{Array2, ArrayView1, Axis};

use super::affine::Affine;
use super::inputs::Inputs;
use crate::contract::{Walk, WalkBatch};

impl Inputs {
    /// The same walks through the features. `None` with a kernel, of which every feature changes
    /// with any cell.
    pub fn of_walks<'a>(&self, walks: &'a [Walk]) -> Option<Cow<'a, [Walk]>> {
        let preprocessor = match self.preprocessor() {
            None => return Some(walks.into()),
            Some(preprocessor) if preprocessor.kernel.is_some() => return None,
            Some(preprocessor) => preprocessor,
        };
        let mut firsts = vec![0];
        for width in preprocessor.scaling.widths() {
            firsts.push(firsts[firsts.len() - 1] + width);
        }
        let mut values = vec![0.0; preprocessor.width()];
        let of_walk = |walk: &Walk| {
            let cells = ArrayView1::from(&walk.start).insert_axis(Axis(0));
            preprocessor.fill(cells, 0, &mut values);
            walk.map(values.clone(), |cells, column, derived| {
                let features = firsts[column]..firsts[column + 1];
                let values = &mut values[features.clone()];
                preprocessor.scaling.fill_column(
                    column,
                    cells[column],
                    &preprocessor.imputed,
                    values,
                );
                derived.extend(features.zip(values.iter().copied()));
            })
        };
        Some(walks.iter().map(of_walk).collect())
    }
}

impl Affine {
    /// Outputs by the rows of the walks.
    pub fn apply_to_walks(&self, batch: WalkBatch) -> Array2<f64> {
        let starts = self.apply(batch.starts().view());
        let (mut margins, mut row) = (Array2::zeros((self.outputs(), batch.rows())), 0);
        for (walk, start) in batch.walks.iter().zip(starts.columns()) {
            let (mut features, mut sums) = (walk.start.clone(), start.to_vec());
            for changes in walk.steps() {
                for change in changes {
                    let rise = change.value
                        - std::mem::replace(&mut features[change.column], change.value);
                    for (output, sum) in sums.iter_mut().enumerate() {
                        *sum += rise * self.weights[(change.column, output)];
                    }
                }
                (sums.iter().enumerate()).for_each(|(output, &sum)| margins[(output, row)] = sum);
                row += 1;
            }
        }
        margins
    }
}
