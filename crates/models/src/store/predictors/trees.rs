//! Ensembles of trees, and how their outputs are read.

use crate::learners;
use crate::store::parts::ensemble::Ensemble;
use crate::store::parts::network::TargetScale;
use crate::store::parts::ordinal::Ranks;
use crate::store::stored::stored;

stored! {
    pub struct Trees for learners::Trees {
        readouts: Vec<TreesReadout>,
        #[serde(rename = "teams")]
        groups: Vec<Vec<Ensemble>>,
    }
}

stored! {
    pub enum TreesReadout for learners::TreesReadout {
        Thresholds(ranks: Ranks),
        Classes(ranks: Ranks),
        Real(scale: TargetScale),
    }
}
