//! Networks, and how their outputs are read.

use crate::learners;
use crate::store::parts::network::{Network, Perceptron, TargetScale};
use crate::store::parts::ordinal::{CodeMatrix, Ranks};
use crate::store::stored::stored;

stored! {
    pub struct Networks for learners::Networks {
        #[serde(rename = "ensembles", default)]
        networks: Vec<Network>,
        #[serde(rename = "networks", default, skip_serializing_if = "Vec::is_empty")]
        perceptrons: Vec<Perceptron>,
        readouts: Vec<NetworkReadout>,
    }
}

stored! {
    pub enum NetworkReadout for learners::NetworkReadout {
        Real(scale: TargetScale),
        Classes(ranks: Ranks),
        Votes(code_matrix: CodeMatrix),
    }
}
