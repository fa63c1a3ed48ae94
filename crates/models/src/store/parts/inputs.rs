//! From a row's cells to its features.

use crate::prepare;
use crate::store::packed::{Array, Packed};
use crate::store::stored::stored;

stored! {
    pub struct Inputs(Option<Preprocessor>) for prepare::Inputs;
}

stored! {
    pub struct Preprocessor for prepare::Preprocessor {
        scaling: Scaling,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        imputed: Vec<usize>,
        kernel: Option<Nystrom>,
    }
}

stored! {
    pub struct Scaling(Vec<Encoding>) for prepare::Scaling;
}

stored! {
    pub enum Encoding for prepare::Encoding {
        Number { mean: f64, scale: Scale },
        Flagged { mean: f64, scale: Scale, flag: Scale },
        Indicators(indicators: Packed<(usize, Scale)>),
    }
}

stored! {
    pub struct Scale for prepare::Scale {
        centre: f64,
        factor: f64,
    }
}

stored! {
    pub struct Nystrom for prepare::Nystrom {
        rate: f64,
        #[serde(default)]
        reach: Option<f64>,
        landmarks: Array<f64>,
        projection: Array<f64>,
    }
}
