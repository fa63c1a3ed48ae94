//! The gradient channels that a tree's splits are chosen on.

use crate::math::Random;
use crate::trees::grow::TreeParams;
use crate::trees::objective::{Channel, Outcome, TargetState};

/// Each tree is shaped by at most this many of a target's classes, drawn anew.
const MAX_CLASSES: usize = 4;

pub struct Channels {
    pub all: Vec<Channel>,
    train_len: usize,
    /// A buffer for the derivatives of each training row in one class.
    derivatives: Vec<[f32; 2]>,
}

impl Channels {
    pub fn new(train_len: usize) -> Self {
        Self {
            all: Vec::new(),
            train_len,
            derivatives: Vec::new(),
        }
    }

    /// `gain_weights` has the factor on each head's gains, or `None` for one that learns no more.
    pub fn refill(
        &mut self,
        heads: &[TargetState],
        gain_weights: &[Option<f64>],
        params: TreeParams,
        random: &mut Random,
    ) {
        let mut earlier = std::mem::take(&mut self.all);
        let largest = (gain_weights.iter().flatten()).fold(f64::MIN_POSITIVE, |a, &b| a.max(b));
        for (head, gain_weight) in heads.iter().zip(gain_weights) {
            let Some(gain_weight) = gain_weight else {
                continue;
            };
            let mut add = |derivatives: &[[f32; 2]], factor: f64| {
                let mut channel = earlier.pop().unwrap_or_default();
                channel.refill(
                    derivatives,
                    params.l2 as f32,
                    factor * gain_weight / largest,
                );
                self.all.push(channel);
            };
            // Thresholds move together, so their gradients are summed. Classes do not, so their gains are.
            let Outcome::Classes(count) = head.outcome else {
                add(&head.summed, 1.0);
                continue;
            };
            let mut classes = Vec::from_iter(0..count);
            random.shuffle(&mut classes);
            classes.truncate(MAX_CLASSES);
            self.derivatives.resize(self.train_len, [0.0; 2]);
            for &class in &classes {
                let alone = Vec::from_iter((0..count).map(|at| f32::from(at == class)));
                head.derivatives_along(&alone, &mut self.derivatives);
                add(&self.derivatives, count as f64 / classes.len() as f64);
            }
        }
    }
}
