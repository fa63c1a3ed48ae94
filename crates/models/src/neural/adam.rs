//! Adam (Kingma and Ba, 2015) with decoupled weight decay, and the running mean of its steps.

use crate::math::simd::widest;

const FIRST_DECAY: f32 = 0.9;
const SECOND_DECAY: f32 = 0.999;
const EPSILON: f32 = 1e-8;
/// Added to each gradient, so that an idle unit's moments never decay into slow subnormal numbers.
const GRADIENT_FLOOR: f32 = 1e-15;

pub(super) struct Adam {
    first: Vec<f32>,
    second: Vec<f32>,
    steps: i32,
    /// For each parameter, the factor on the learning rate.
    pub rate_factors: Vec<f32>,
    /// For each parameter, the share that a step takes off it, over the learning rate.
    pub decays: Vec<f32>,
}

impl Adam {
    pub fn new(parameters: usize) -> Self {
        Self {
            first: vec![0.0; parameters],
            second: vec![0.0; parameters],
            steps: 0,
            rate_factors: vec![1.0; parameters],
            decays: vec![0.0; parameters],
        }
    }

    pub fn steps(&self) -> f32 {
        self.steps as f32
    }

    pub fn step(&mut self, parameters: &mut [f32], gradient: &[f32], rate: f32) {
        self.steps = self.steps.saturating_add(1);
        // Both bias corrections, moved out of the loop.
        let correction = (1.0 - SECOND_DECAY.powi(self.steps)).sqrt();
        let corrected = rate * correction / (1.0 - FIRST_DECAY.powi(self.steps));
        let epsilon = EPSILON * correction;
        let (first, second) = (self.first.as_mut_slice(), self.second.as_mut_slice());
        let (rate_factors, decays) = (self.rate_factors.as_slice(), self.decays.as_slice());
        widest(
            #[inline(always)]
            move || {
                let states = (first.iter_mut().zip(second)).zip(rate_factors.iter().zip(decays));
                for ((value, slope), ((first, second), (factor, decay))) in
                    parameters.iter_mut().zip(gradient).zip(states)
                {
                    let slope = slope + GRADIENT_FLOOR;
                    *first = FIRST_DECAY * *first + (1.0 - FIRST_DECAY) * slope;
                    *second = SECOND_DECAY * *second + (1.0 - SECOND_DECAY) * slope * slope;
                    *value = *value * (1.0 - rate * decay)
                        - corrected * factor * *first / (second.sqrt() + epsilon);
                }
            },
        );
    }

    /// A squared gradient that overflows freezes its parameter and leaves the loss looking healthy.
    pub fn overflowed(&self) -> bool {
        !self.second.iter().all(|moment| moment.is_finite())
    }
}

/// Moves each of `means` this `share` of the way to its `latest` value.
pub(super) fn update_mean(means: &mut [f32], latest: &[f32], share: f32) {
    widest(
        #[inline(always)]
        move || {
            for (mean, latest) in means.iter_mut().zip(latest) {
                *mean += share * (latest - *mean);
            }
        },
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_steps_follow_the_published_rule() {
        let (mut adam, mut value) = (Adam::new(1), [1.0]);
        adam.step(&mut value, &[2.0], 0.1);
        assert!((value[0] - 0.9).abs() < 1e-5);

        adam.decays[0] = 0.5;
        adam.step(&mut value, &[-1.0], 0.1);
        let first = (0.9 * 0.2 - 0.1) / (1.0 - 0.81);
        let second: f32 = (0.999 * 0.004 + 0.001) / (1.0 - 0.998001);
        assert!((value[0] - (0.9 * 0.95 - 0.1 * first / second.sqrt())).abs() < 1e-5);
    }
}
