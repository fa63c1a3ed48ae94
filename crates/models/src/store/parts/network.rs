//! One network, and the scale of a real target.

use crate::neural;
use crate::store::packed::Packed;
use crate::store::stored::stored;

stored! {
    pub struct Network for neural::Network {
        #[serde(rename = "code")]
        encoding: PiecewiseLinear,
        widths: Vec<usize>,
        members: usize,
        parameters: Packed<f32>,
    }
}

stored! {
    pub struct PiecewiseLinear for neural::PiecewiseLinear {
        features: Vec<FeatureBins>,
        is_bounded: bool,
    }
}

stored! {
    pub struct FeatureBins for neural::FeatureBins {
        centre: f64,
        spread: f64,
        edges: Packed<f32>,
    }
}

stored! {
    pub struct Perceptron for neural::Perceptron {
        widths: Vec<usize>,
        parameters: Packed<f64>,
    }
}

stored! {
    pub struct TargetScale for neural::TargetScale {
        mean: f64,
        deviation: f64,
    }
}
