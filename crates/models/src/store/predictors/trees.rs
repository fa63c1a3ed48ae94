//! Ensembles of trees, and how their outputs are read.

use crate::learners;
use crate::store::parts::ensemble::Ensemble;
use crate::store::parts::network::Scale;
use crate::store::parts::ordinal::Ranks;
use crate::store::stored::stored;

stored! {
    pub struct Trees for learners::Trees {
        readouts: Vec<Readout>,
        teams: Vec<Vec<Ensemble>>,
    }
}

stored! {
    pub enum Readout for learners::TreesReadout {
        Thresholds(ranks: Ranks),
        Classes(ranks: Ranks),
        Real(scale: Scale),
    }
}
