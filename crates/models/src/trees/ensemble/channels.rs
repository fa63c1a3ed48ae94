//! What a tree's splits are chosen on.

use crate::math::Random;
use crate::trees::grow::Growth;
use crate::trees::objective::{Channel, Head, Outcome};

/// Each tree is shaped by at most this many of a target's classes, drawn anew.
const MOST_CLASSES: usize = 4;

pub struct Channels {
    pub all: Vec<Channel>,
    trained: usize,
    /// Room for those of each training row in one class.
    derivatives: Vec<[f32; 2]>,
}

impl Channels {
    pub fn new(trained: usize) -> Self {
        Self {
            all: Vec::new(),
            trained,
            derivatives: Vec::new(),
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
            let mut add = |derivatives: &[[f32; 2]], factor: f64| {
                let mut channel = earlier.pop().unwrap_or_default();
                channel.refill(derivatives, growth.ridge as f32, factor * worth / largest);
                self.all.push(channel);
            };
            // Thresholds move together, so their gradients are summed. Classes do not, so their gains are.
            let Outcome::Classes(count) = head.outcome else {
                add(&head.summed, 1.0);
                continue;
            };
            let mut classes = Vec::from_iter(0..count);
            random.shuffle(&mut classes);
            classes.truncate(MOST_CLASSES);
            self.derivatives.resize(self.trained, [0.0; 2]);
            for &class in &classes {
                let alone = Vec::from_iter((0..count).map(|at| f32::from(at == class)));
                head.derivatives_along(&alone, &mut self.derivatives);
                add(&self.derivatives, count as f64 / classes.len() as f64);
            }
        }
    }
}
