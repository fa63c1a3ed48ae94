//! How a rank or a range is chosen.

use crate::store::packed::Packed;
use crate::store::stored::stored;
use crate::{data, decide, metrics, ordinal};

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

stored! {
    pub enum Costs for data::Costs {
        PerRank { under: f64, over: f64 },
        Table(table: Vec<Vec<f64>>),
    }
}

stored! {
    pub struct Calibration for metrics::Calibration {
        rows: usize,
        quantiles: Packed<(f64, f64)>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        by_rank: Vec<Calibration>,
    }
}

stored! {
    pub struct Relevance for data::Relevance {
        gains: Option<Vec<f64>>,
        least: Option<f64>,
    }
}
