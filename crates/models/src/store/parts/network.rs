//! One network, and the scale of a real target.

use crate::neural;
use crate::store::packed::Packed;
use crate::store::stored::stored;

stored! {
    pub struct Network for neural::Network {
        code: Code,
        widths: Vec<usize>,
        members: usize,
        parameters: Packed<f32>,
    }
}

stored! {
    pub struct Code for neural::Code {
        features: Vec<Coded>,
        is_bounded: bool,
    }
}

stored! {
    pub struct Coded for neural::Coded {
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
    pub struct Scale for neural::Scale {
        mean: f64,
        deviation: f64,
    }
}
