//! Ranks, their binary tasks and their thresholds.

use crate::ordinal;
use crate::store::packed::Packed;
use crate::store::stored::stored;

stored! {
    pub struct Ranks for ordinal::Ranks {
        present: Packed<usize>,
        counts: Packed<f64>,
        total: usize,
    }
}

stored! {
    pub struct CodeMatrix for ordinal::CodeMatrix {
        decomposition: Decomposition,
        ranks: Ranks,
    }
}

stored! {
    pub enum Decomposition for ordinal::Decomposition {
        #[serde(rename = "oaa")]
        OneAgainstAll,
        #[serde(rename = "oao")]
        OneAgainstOne,
        Threshold,
    }
}

stored! {
    pub struct Cuts for ordinal::Cuts {
        ranks: Ranks,
        thresholds: Packed<f64>,
        log_odds: bool,
    }
}
