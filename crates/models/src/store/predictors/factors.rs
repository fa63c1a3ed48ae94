//! A factorisation machine: its fields, their vectors, and how its score is read.

use crate::learners;
use crate::store::packed::{Array, Packed};
use crate::store::parts::encoders::Pairs;
use crate::store::parts::network::TargetScale;
use crate::store::parts::ordinal::Ranks;
use crate::store::stored::stored;

stored! {
    pub struct FactorModel for learners::FactorModel {
        embeddings: Vec<Embedding>,
        readout: FactorReadout,
    }
}

stored! {
    pub struct Embedding for learners::Embedding {
        field: Field,
        vectors: Array<f32>,
        squares: Packed<f32>,
    }
}

stored! {
    pub enum Field for learners::Field {
        Labels { column: usize, count: usize },
        Number { column: usize, scale: TargetScale },
        Days { column: usize, date: usize, known: Pairs },
    }
}

stored! {
    pub enum FactorReadout for learners::FactorReadout {
        Ranks { ranks: Ranks, thresholds: Packed<f64>, noise: f64 },
        Real(scale: TargetScale),
    }
}
