//! The rank of least expected cost.

use ndarray::{Array2, ArrayView1};

use crate::data::Costs;
use crate::metrics::Prediction;

/// The relative tolerance within which expected costs are tied.
const TIE: f64 = 1e-12;

/// With `costs`, each target that has probabilities gets its cheapest labels for predictions. A tie
/// goes to the lower rank. The probabilities and the scores stay as they are.
pub fn choose_cheapest(predictions: &mut [Prediction], costs: Option<&Costs>) {
    for prediction in predictions {
        let (Some(costs), Some(probabilities)) = (costs, &prediction.probabilities) else {
            continue;
        };
        let labels = probabilities.ncols();
        let by_choice = Array2::from_shape_fn((labels, labels), |(to, truth)| costs.of(truth, to));
        for (value, row) in prediction.values.iter_mut().zip(probabilities.rows()) {
            *value = cheapest(&by_choice, row) as f64;
        }
    }
}

fn cheapest(by_choice: &Array2<f64>, probabilities: ArrayView1<f64>) -> usize {
    let mut best = (0, f64::INFINITY);
    for (choice, costs) in by_choice.rows().into_iter().enumerate() {
        let expected: f64 = costs.iter().zip(probabilities).map(|(c, p)| c * p).sum();
        if expected < best.1 * (1.0 - TIE) {
            best = (choice, expected);
        }
    }
    best.0
}
