//! Arithmetic on eight of a row's outputs at once.

pub const LANES: usize = 8;
/// Some of a row's outputs. Spare lanes stay at or next to 0.
pub type Lanes = [f32; LANES];

/// Probabilities stay where `f32` can still move them.
const LEAST: f32 = 1e-9;
const MOST: f32 = 1.0 - 1e-6;

/// exp(step), by its Padé approximant for the small steps that nearly all are.
pub fn factor(step: f32) -> f32 {
    const SMALL: f32 = 0.2;
    const LARGEST: f32 = 30.0;
    if step.abs() > SMALL {
        return f64::from(step.clamp(-LARGEST, LARGEST)).exp() as f32;
    }
    let even = 12.0 + step * step;
    (even + 6.0 * step) / (even - 6.0 * step)
}

/// Multiplies the odds. `mass` is the new total of a softmax.
#[inline(always)]
pub fn reweighed(mut means: Lanes, factors: Lanes, mass: Option<f32>) -> Lanes {
    for at in 0..LANES {
        let raised = means[at] * factors[at];
        let mean = raised / mass.unwrap_or(raised + (1.0 - means[at]));
        let mean = if mean > LEAST { mean } else { LEAST };
        means[at] = if mean < MOST { mean } else { MOST };
    }
    means
}

pub fn fill(lanes: &mut [Lanes], values: impl Iterator<Item = f32>) {
    (lanes.as_flattened_mut().iter_mut().zip(values)).for_each(|(lane, value)| *lane = value);
}

#[inline(always)]
pub fn multiply_add(mut sum: Lanes, a: Lanes, b: Lanes) -> Lanes {
    for at in 0..LANES {
        sum[at] += a[at] * b[at];
    }
    sum
}

#[inline(always)]
pub fn total([a, b, c, d, e, f, g, h]: Lanes) -> f32 {
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}
