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
    parts: Vec<StackMember<P>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StackMember<P> {
    weights: Packed<f64>,
    #[serde(rename = "odds")]
    calibrators: Vec<Option<P>>,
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

impl<P: Stored<Pipeline>> Stored<learners::StackMember> for StackMember<P> {
    fn of(part: &learners::StackMember) -> Self {
        Self {
            weights: Stored::of(&part.weights),
            calibrators: Stored::of(&part.calibrators),
            models: Stored::of(&part.models),
        }
    }

    fn restore(self) -> Option<learners::StackMember> {
        Some(learners::StackMember {
            weights: self.weights.restore()?,
            calibrators: self.calibrators.restore()?,
            models: self.models.restore()?,
        })
    }
}
