//! Which mean ranks differ, by the studentized range.

use std::f64::consts::{SQRT_2, TAU};

use statrs::function::erf::erfc;

use super::describe::ALPHA;

#[derive(Clone, Copy, Debug)]
pub struct Nemenyi {
    methods: usize,
    /// The standard deviation that scales a difference in mean rank to a range.
    unit: f64,
}

impl Nemenyi {
    /// `None` with fewer than two methods or data sets.
    pub fn new(methods: usize, datasets: usize) -> Option<Self> {
        let k = methods as f64;
        (methods > 1 && datasets > 1).then(|| Self {
            methods,
            unit: (k * (k + 1.0) / (12.0 * datasets as f64)).sqrt(),
        })
    }

    /// For a difference in mean rank. It allows for all pairs already.
    pub fn p(self, difference: f64) -> f64 {
        range_tail(difference.abs() / self.unit, self.methods)
    }

    /// The least difference in mean rank that is significant.
    pub fn critical_difference(self) -> f64 {
        let (mut low, mut high) = (0.0, 16.0);
        for _ in 0..44 {
            let middle = f64::midpoint(low, high);
            if range_tail(middle, self.methods) > ALPHA {
                low = middle;
            } else {
                high = middle;
            }
        }
        high * self.unit
    }
}

/// The probability that the range of `count` standard normal values exceeds `q`.
fn range_tail(q: f64, count: usize) -> f64 {
    if q <= 0.0 {
        return 1.0;
    }
    // Over z, the largest value: some other lies below z - q. The trapezoid rule converges
    // geometrically on so smooth an integrand, and expm1 keeps the digits of small tails.
    const STEP: f64 = 0.1;
    let cdf = |z: f64| erfc(-z / SQRT_2) / 2.0;
    let others = count as f64 - 1.0;
    let integral: f64 = (-90..=90)
        .map(|step| {
            let z = q / 2.0 + f64::from(step) * STEP;
            let (below, far_below) = (cdf(z), cdf(z - q));
            let some_far = -(others * (-(far_below / below).min(1.0)).ln_1p()).exp_m1();
            (-z * z / 2.0).exp() / TAU.sqrt() * below.powf(others) * some_far
        })
        .sum();
    (count as f64 * STEP * integral).min(1.0)
}

#[cfg(test)]
mod tests {
    use super::super::assert_close;
    use super::*;

    #[test]
    fn the_range_matches_scipy() {
        for (count, q, tail) in [
            (2, 1.0, 0.4795001221869535),
            (3, 3.0, 0.08554257165495793),
            (8, 4.5, 0.03163483621607743),
            (20, 6.0, 0.003602433764930746),
        ] {
            assert_close(range_tail(q, count), tail, 1e-8);
        }
    }

    #[test]
    fn the_range_of_two_is_a_normal_tail_however_far_out() {
        assert_close(range_tail(20.0, 2), erfc(10.0), 1e-8);
    }

    #[test]
    fn p_and_the_critical_difference_match_scipy() {
        assert_close(
            Nemenyi::new(3, 5).unwrap().p(-1.5),
            0.046559778493208026,
            1e-8,
        );
        let critical = Nemenyi::new(8, 46).unwrap().critical_difference();
        assert_close(critical, 1.5480330445021322, 1e-8);
    }
}
