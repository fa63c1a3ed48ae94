//! Weights on the features, and how their outputs are read.

use crate::store::packed::Array;
use crate::store::parts::ordinal::{CodeMatrix, Cuts, Ranks};
use crate::store::stored::stored;
use crate::{learners, prepare};

stored! {
    pub struct Linear for learners::Linear {
        map: Affine,
        readout: Readout,
    }
}

stored! {
    pub struct Affine for prepare::Affine {
        weights: Array<f64>,
        intercepts: Array<f64>,
    }
}

stored! {
    pub enum Readout for learners::Readout {
        Votes(code_matrix: CodeMatrix),
        Softmax(ranks: Ranks),
        Cuts(cuts: Cuts),
        Number,
        OwnNumber,
        OwnSign,
    }
}
