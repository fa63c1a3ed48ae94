//! Networks, and how their outputs are read.

use crate::learners;
use crate::store::parts::network::{Network, Scale};
use crate::store::parts::ordinal::{Ballot, Ranks};
use crate::store::stored::stored;

stored! {
    pub struct Networks for learners::Networks {
        networks: Vec<Network>,
        readouts: Vec<Readout>,
    }
}

stored! {
    pub enum Readout for learners::NetworkReadout {
        Real(scale: Scale),
        Classes(ranks: Ranks),
        Votes(ballot: Ballot),
    }
}
