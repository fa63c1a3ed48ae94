//! Networks, and how their outputs are read.

use crate::learners;
use crate::store::parts::network::{Network, Perceptron, Scale};
use crate::store::parts::ordinal::{CodeMatrix, Ranks};
use crate::store::stored::stored;

stored! {
    pub struct Networks for learners::Networks {
        #[serde(rename = "ensembles", default)]
        networks: Vec<Network>,
        #[serde(rename = "networks", default, skip_serializing_if = "Vec::is_empty")]
        perceptrons: Vec<Perceptron>,
        readouts: Vec<Readout>,
    }
}

stored! {
    pub enum Readout for learners::NetworkReadout {
        Real(scale: Scale),
        Classes(ranks: Ranks),
        Votes(ballot: CodeMatrix),
    }
}
