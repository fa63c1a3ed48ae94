//! Each head's loss and its gradient, on sixteen rows at a time.

use super::head::{Head, LossSum, Objective};
use crate::math::Lanes;
use crate::math::simd::vectorized;
use crate::math::strip::{Singles, Strip};

/// The targets of one objective's head for a block of rows.
pub(super) struct BatchTargets<'a> {
    objective: &'a Objective<'a>,
    /// For each label, the expected outputs of a row that has it.
    of_label: Vec<f32>,
    /// For each output: a standardised value, 1 for the right class, or a side of a binary task.
    expected: Vec<Strip>,
    /// 0 for a missing value and for a spare lane.
    weights: Strip,
}

impl<'a> BatchTargets<'a> {
    pub fn new(objective: &'a Objective<'a>) -> Self {
        let of_label = match &objective.head {
            Head::Logistic { code } => code.iter().map(|&side| f32::from(side)).collect(),
            _ => Vec::new(),
        };
        Self {
            objective,
            of_label,
            expected: vec![Strip::ZERO; objective.head.outputs()],
            weights: Strip::ZERO,
        }
    }

    pub fn load(&mut self, rows: &[usize]) {
        self.weights = Strip::ZERO;
        self.expected.fill(Strip::ZERO);
        for (lane, &row) in (0..Strip::ROWS).zip(rows) {
            let value = self.objective.values[row];
            if value.is_nan() {
                continue;
            }
            self.weights.0[lane] = self.objective.weight(row) as f32;
            match &self.objective.head {
                Head::Real(scale) => self.expected[0].0[lane] = scale.standardise(value) as f32,
                Head::Softmax { .. } => self.expected[value as usize].0[lane] = 1.0,
                Head::Logistic { .. } => {
                    let sides = &self.of_label[value as usize * self.expected.len()..];
                    (self.expected.iter_mut().zip(sides))
                        .for_each(|(target, &side)| target.0[lane] = side);
                }
            }
        }
    }

    /// Scores `outputs`, and overwrites them with `factor` times the loss's gradient.
    pub fn score(&self, outputs: &mut [Strip], factor: f32) -> LossSum {
        let (loss, mass) = vectorized!(isa => match self.objective.head {
            Head::Real(_) => self.squared(isa, &mut outputs[0], factor),
            Head::Softmax { .. } => self.softmax(isa, outputs, factor),
            Head::Logistic { .. } => self.logistic(isa, outputs, factor),
        });
        LossSum {
            loss: loss.into(),
            mass: mass.into(),
        }
    }

    #[inline(always)]
    fn squared<I: Singles>(&self, isa: I, output: &mut Strip, factor: f32) -> (f32, f32) {
        let error = isa.read(*output) - isa.read(self.expected[0]);
        let weights = isa.read(self.weights);
        *output = (weights * error * (2.0 * factor)).strip();
        ((weights * error * error).total(), weights.total())
    }

    #[inline(always)]
    fn softmax<I: Singles>(&self, isa: I, outputs: &mut [Strip], factor: f32) -> (f32, f32) {
        let mut largest = isa.read(outputs[0]);
        for &output in &*outputs {
            largest = largest.max(isa.read(output));
        }
        let (mut sum, mut shortfall, weights) =
            (isa.all(0.0), isa.all(0.0), isa.read(self.weights));
        for (output, &target) in outputs.iter_mut().zip(&self.expected) {
            let gap = largest - isa.read(*output);
            shortfall = gap.mul_add(isa.read(target), shortfall);
            *output = gap.decay().strip();
            sum = sum + isa.read(*output);
        }
        for (output, &target) in outputs.iter_mut().zip(&self.expected) {
            *output = ((isa.read(*output) / sum - isa.read(target)) * weights * factor).strip();
        }
        let losses = isa.read(Lanes(sum.strip().0.map(f32::ln))) + shortfall;
        ((losses * weights).total(), weights.total())
    }

    #[inline(always)]
    fn logistic<I: Singles>(&self, isa: I, outputs: &mut [Strip], factor: f32) -> (f32, f32) {
        let (mut losses, mut tasks, weights) = (isa.all(0.0), isa.all(0.0), isa.read(self.weights));
        for (output, &side) in outputs.iter_mut().zip(&self.expected) {
            let side = isa.read(side);
            let margin = side * isa.read(*output);
            let tail = margin.abs().decay();
            let wrong = margin.if_negative(isa.all(1.0), tail) / (tail + 1.0);
            *output = (side * wrong * weights * -factor).strip();
            let loss = tail.ln_one_plus() + (margin.abs() - margin) * 0.5;
            (losses, tasks) = (loss.mul_add(side.abs(), losses), tasks + side.abs());
        }
        ((losses * weights).total(), (tasks * weights).total())
    }
}
