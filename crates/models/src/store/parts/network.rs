//! One network, and the scale of a real target.

use crate::neural;
use crate::store::packed::Packed;
use crate::store::stored::stored;

stored! {
    pub struct Network for neural::Network {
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
