//! How a rank is chosen.

use crate::store::stored::stored;
use crate::{decide, ordinal};

stored! {
    pub struct Decision for decide::Decision {
        voting: Voting,
        balanced: bool,
    }
}

stored! {
    pub enum Voting for ordinal::Voting {
        Standard,
        Weighted,
        Posterior,
    }
}
