//! Weighted members. `P` is the stored pipeline, which in turn may hold a stack.

use serde::{Deserialize, Serialize};

use crate::contract::Pipeline;
use crate::learners;
use crate::store::packed::Packed;
use crate::store::parts::ordinal::Ranks;
use crate::store::stored::Stored;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stacked<P> {
    ranks: Vec<Option<Ranks>>,
    parts: Vec<Part<P>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Part<P> {
    weights: Packed<f64>,
    odds: Vec<Option<P>>,
    models: Vec<P>,
}

impl<P: Stored<Pipeline>> Stored<learners::Stacked> for Stacked<P> {
    fn of(stacked: &learners::Stacked) -> Self {
        Self {
            ranks: Stored::of(&stacked.ranks),
            parts: Stored::of(&stacked.parts),
        }
    }

    fn restore(self) -> Option<learners::Stacked> {
        Some(learners::Stacked {
            ranks: self.ranks.restore()?,
            parts: self.parts.restore()?,
        })
    }
}

impl<P: Stored<Pipeline>> Stored<learners::Part> for Part<P> {
    fn of(part: &learners::Part) -> Self {
        Self {
            weights: Stored::of(&part.weights),
            odds: Stored::of(&part.odds),
            models: Stored::of(&part.models),
        }
    }

    fn restore(self) -> Option<learners::Part> {
        Some(learners::Part {
            weights: self.weights.restore()?,
            odds: self.odds.restore()?,
            models: self.models.restore()?,
        })
    }
}
