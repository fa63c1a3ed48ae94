//! What a tree's splits are chosen on.

use crate::math::Random;
use crate::trees::grow::Growth;
use crate::trees::objective::{Channel, Head, Outcome};

/// Each tree is shaped by at most this many of a target's classes, drawn anew.
const MOST_CLASSES: usize = 4;

pub struct Channels {
    pub all: Vec<Channel>,
    /// Room for those of each training row.
    derivatives: Vec<[f32; 2]>,
}

impl Channels {
    pub fn new(trained: usize) -> Self {
        Self {
            all: Vec::new(),
            derivatives: vec![[0.0; 2]; trained],
        }
    }

    /// `worths` has the factor on each head's gains, or `None` for one that learns no more.
    pub fn refill(
        &mut self,
        heads: &[Head],
        worths: &[Option<f64>],
        growth: Growth,
        random: &mut Random,
    ) {
        let mut earlier = std::mem::take(&mut self.all);
        let largest = (worths.iter().flatten()).fold(f64::MIN_POSITIVE, |a, &b| a.max(b));
        for (head, worth) in heads.iter().zip(worths) {
            let Some(worth) = worth else { continue };
            for (direction, factor) in directions(head, random) {
                head.derivatives_along(&direction, &mut self.derivatives);
                let mut channel = earlier.pop().unwrap_or_default();
                channel.refill(
                    &self.derivatives,
                    growth.ridge as f32,
                    factor * worth / largest,
                );
                self.all.push(channel);
            }
        }
    }
}

/// The ways in which a split may move a head's outputs, each with a factor on its gain. Thresholds
/// move together, so their gradients are summed. Classes do not, so their gains are.
fn directions(head: &Head, random: &mut Random) -> Vec<(Vec<f32>, f64)> {
    let outputs = head.outcome.outputs();
    if let Outcome::Classes(_) = head.outcome {
        let mut classes = Vec::from_iter(0..outputs);
        random.shuffle(&mut classes);
        classes.truncate(MOST_CLASSES);
        let factor = outputs as f64 / classes.len() as f64;
        let alone = |class| (0..outputs).map(|at| f32::from(at == class)).collect();
        return classes
            .iter()
            .map(|&class| (alone(class), factor))
            .collect();
    }
    vec![(vec![1.0; outputs], 1.0)]
}
