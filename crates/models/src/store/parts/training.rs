//! What a model keeps of its training rows.

use std::collections::BTreeMap;

use super::encoders::Lexicon;
use crate::store::packed::Packed;
use crate::store::stored::stored;
use crate::{drift, model};

stored! {
    pub struct TrainingSummary for model::TrainingSummary {
        rows: usize,
        is_weighted: bool,
        columns: Vec<ColumnProfile>,
        targets: Vec<TargetSummary>,
    }
}

stored! {
    pub struct TargetSummary for model::TargetSummary {
        counts: Packed<usize>,
        scored_rows: usize,
        scores: BTreeMap<String, f64>,
    }
}

stored! {
    pub struct ColumnProfile for drift::ColumnProfile {
        bins: ColumnBins,
        counts: Packed<usize>,
        clustering: Clustering,
        reliance: Option<f64>,
    }
}

stored! {
    pub struct Clustering for drift::Clustering {
        others: f64,
        correlation: f64,
    }
}

stored! {
    pub enum ColumnBins for drift::ColumnBins {
        Numbers { low: f64, edges: Packed<f64>, high: f64 },
        Labels(common: Lexicon),
        Words,
        Filled,
    }
}
