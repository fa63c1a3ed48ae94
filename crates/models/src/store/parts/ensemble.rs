//! Trees that add up, with the bins that they split on.

use super::tree::Tree;
use crate::store::packed::Packed;
use crate::store::stored::stored;
use crate::trees;

stored! {
    pub struct Ensemble for trees::Ensemble {
        features: Features,
        outcomes: Vec<Outcome>,
        is_linear: bool,
        start: Packed<f64>,
        unit: f64,
        trees: Vec<Tree>,
    }
}

stored! {
    pub struct Features(Vec<(usize, Bins)>) for trees::Features;
}

stored! {
    pub enum Bins for trees::Bins {
        Edges(edges: Packed<f64>),
        Categories(categories: Packed<u32>),
    }
}

stored! {
    pub enum Outcome for trees::Outcome {
        Ranks(ranks: usize),
        Classes(classes: usize),
        Real,
    }
}
