//! Adam (Kingma and Ba, 2015), with the paper's constants.

use crate::math::simd::widest;

const FIRST_DECAY: f64 = 0.9;
const SECOND_DECAY: f64 = 0.999;
const EPSILON: f64 = 1e-8;
/// Added to each slope, so that a dead unit's moments never decay into slow subnormal numbers.
const TRICKLE: f64 = 1e-100;

pub(super) struct Adam {
    first: Vec<f64>,
    second: Vec<f64>,
    steps: f64,
}

impl Adam {
    pub fn new(parameters: usize) -> Self {
        Self {
            first: vec![0.0; parameters],
            second: vec![0.0; parameters],
            steps: 0.0,
        }
    }

    pub fn steps(&self) -> f64 {
        self.steps
    }

    pub fn step(&mut self, parameters: &mut [f64], gradient: &[f64], rate: f64) {
        self.steps += 1.0;
        // Both bias corrections, moved out of the loop.
        let correction = (1.0 - SECOND_DECAY.powf(self.steps)).sqrt();
        let rate = rate * correction / (1.0 - FIRST_DECAY.powf(self.steps));
        let epsilon = EPSILON * correction;
        let (first, second) = (self.first.as_mut_slice(), self.second.as_mut_slice());
        widest(
            #[inline(always)]
            move || {
                let moments = first.iter_mut().zip(second);
                for ((value, slope), (first, second)) in
                    parameters.iter_mut().zip(gradient).zip(moments)
                {
                    let slope = slope + TRICKLE;
                    *first = FIRST_DECAY * *first + (1.0 - FIRST_DECAY) * slope;
                    *second = SECOND_DECAY * *second + (1.0 - SECOND_DECAY) * slope * slope;
                    *value -= rate * *first / (second.sqrt() + epsilon);
                }
            },
        );
    }

    /// A squared slope that overflows freezes its parameter and leaves the loss looking healthy.
    pub fn overflowed(&self) -> bool {
        !self.second.iter().all(|moment| moment.is_finite())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_steps_follow_the_published_rule() {
        let (mut adam, mut value) = (Adam::new(1), [1.0]);
        adam.step(&mut value, &[2.0], 0.1);
        let after_one = 1.0 - 0.1 * 2.0 / (2.0 + 1e-8);
        assert!((value[0] - after_one).abs() < 1e-14);

        adam.step(&mut value, &[-1.0], 0.1);
        let first = (0.9 * 0.2 - 0.1) / (1.0 - 0.81);
        let second: f64 = (0.999 * 0.004 + 0.001) / (1.0 - 0.998001);
        assert!((value[0] - (after_one - 0.1 * first / (second.sqrt() + 1e-8))).abs() < 1e-12);
    }
}
