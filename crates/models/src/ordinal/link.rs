//! The distribution of the noise in a cumulative link model: P(y <= j) = F(threshold j - score).
//!
//! Everything is in logarithms, so that a row far out in a tail keeps its slope.

use std::f64::consts::{SQRT_2, TAU};

use serde::Serialize;

/// Beyond this, a tail is its leading term to the last bit, or would underflow.
const FAR: f64 = 36.0;
/// The square of its exponential is still finite.
const LARGEST_EXPONENT: f64 = 300.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Link {
    Logit,
    Probit,
    Cloglog,
    Loglog,
}

/// The negative log of F(upper) - F(lower), and its derivatives. Each pair is (lower, upper).
#[derive(Clone, Copy, Debug, Default)]
pub struct Interval {
    pub loss: f64,
    pub slopes: [f64; 2],
    pub curvatures: [[f64; 2]; 2],
}

impl Link {
    pub const NAMES: [(&str, Self); 4] = [
        ("logit", Self::Logit),
        ("probit", Self::Probit),
        ("cloglog", Self::Cloglog),
        ("loglog", Self::Loglog),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    /// ln F(z).
    pub fn ln_below(self, z: f64) -> f64 {
        match self {
            Self::Logit => z.min(0.0) - (-z.abs()).exp().ln_1p(),
            Self::Probit if z < -FAR => {
                let series = (3.0 / (z * z) - 1.0) / (z * z);
                self.density(z).0 - (-z).ln() + series.ln_1p()
            }
            Self::Probit => (0.5 * libm::erfc(-z / SQRT_2)).ln(),
            Self::Cloglog if z < -FAR => z,
            Self::Cloglog => (-(-z.exp()).exp_m1()).ln(),
            Self::Loglog => -(-z).min(LARGEST_EXPONENT).exp(),
        }
    }

    /// ln (1 - F(z)).
    pub fn ln_above(self, z: f64) -> f64 {
        let mirrored = match self {
            Self::Cloglog => Self::Loglog,
            Self::Loglog => Self::Cloglog,
            symmetric => symmetric,
        };
        mirrored.ln_below(-z)
    }

    /// The log of the density, and that log's derivative.
    fn density(self, z: f64) -> (f64, f64) {
        match self {
            Self::Logit => unreachable!("its intervals have a closed form"),
            Self::Probit => (-0.5 * (z * z + TAU.ln()), -z),
            Self::Cloglog => {
                let z = z.min(LARGEST_EXPONENT);
                (z - z.exp(), -z.exp_m1())
            }
            Self::Loglog => {
                let (log, slope) = Self::Cloglog.density(-z);
                (log, -slope)
            }
        }
    }

    /// The best thresholds for scores of 0, given the total weight of each rank.
    pub fn thresholds(self, weights: &[f64]) -> impl Iterator<Item = f64> {
        (1..weights.len()).map(move |cut| {
            let [below, above] =
                [&weights[..cut], &weights[cut..]].map(|side| side.iter().sum::<f64>());
            match self {
                Self::Logit => (below / above).ln(),
                _ => self.quantile(below / (below + above)),
            }
        })
    }

    /// The z at which F reaches `share`, by bisection.
    fn quantile(self, share: f64) -> f64 {
        let (mut low, mut high) = (-FAR, FAR);
        for _ in 0..f64::MANTISSA_DIGITS {
            let middle = low.midpoint(high);
            match self.ln_below(middle) < share.ln() {
                true => low = middle,
                false => high = middle,
            }
        }
        low
    }

    /// The lowest rank has no lower end, and the highest no upper. The loss is not finite unless
    /// the ends are in order.
    #[inline]
    pub fn interval(self, ends: [Option<f64>; 2]) -> Interval {
        if self == Self::Logit {
            return logistic_interval(ends);
        }
        let less = |larger: f64, smaller: f64| larger + (-(smaller - larger).exp_m1()).ln();
        let log = match ends {
            [Some(lower), Some(upper)] if lower + upper < 0.0 => {
                less(self.ln_below(upper), self.ln_below(lower))
            }
            [Some(lower), Some(upper)] => less(self.ln_above(lower), self.ln_above(upper)),
            [Some(lower), None] => self.ln_above(lower),
            [None, Some(upper)] => self.ln_below(upper),
            [None, None] => 0.0,
        };
        let [(lower, lower_log_slope), (upper, upper_log_slope)] = ends.map(|end| {
            let density = end.map(|z| self.density(z));
            density.map_or((0.0, 0.0), |(own, log_slope)| {
                ((own - log).exp(), log_slope)
            })
        });
        Interval {
            loss: -log,
            slopes: [lower, -upper],
            curvatures: [
                [lower * (lower + lower_log_slope), -lower * upper],
                [-lower * upper, upper * (upper - upper_log_slope)],
            ],
        }
    }
}

/// F(b) - F(a) = F(b) F(-a) (1 - exp(a - b)): a logistic loss at each end, and a barrier that keeps
/// the ends apart. It takes a third of the general formula's exponentials and logarithms.
#[inline]
fn logistic_interval([lower, upper]: [Option<f64>; 2]) -> Interval {
    let barrier = (lower.zip(upper)).map_or(0.0, |(a, b)| (b - a).exp_m1().recip());
    let coupling = barrier * (1.0 + barrier);
    // The loss is `linear` + ln(1 + `excess`).
    let (mut linear, mut excess) = (0.0, barrier);
    let [lower, upper] = [lower, upper.map(|b| -b)].map(|end| {
        let Some(z) = end else { return (0.0, 0.0) };
        let tail = (-z.abs()).exp();
        let likelier = 1.0 / (1.0 + tail);
        (linear, excess) = (linear + z.max(0.0), excess + tail + excess * tail);
        let slope = if z > 0.0 { likelier } else { tail * likelier };
        (slope + barrier, tail * likelier * likelier + coupling)
    });
    Interval {
        loss: linear + excess.ln_1p(),
        slopes: [lower.0, -upper.0],
        curvatures: [[lower.1, -coupling], [-coupling, upper.1]],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn derivatives_are_those_of_the_loss_also_far_out_in_a_tail() {
        const STEP: f64 = 1e-5;
        let cases = [
            [Some(-0.7), Some(0.2)],
            [Some(0.5), Some(2.0)],
            [None, Some(-1.0)],
            [Some(8.0), None],
            [Some(-8.0), Some(-7.0)],
        ];
        for (_, link) in Link::NAMES {
            for (ends, side) in cases.into_iter().flat_map(|ends| [(ends, 0), (ends, 1)]) {
                let [before, at, after] = [-STEP, 0.0, STEP].map(|step| {
                    let mut moved = ends;
                    moved[side] = moved[side].map(|end| end + step);
                    link.interval(moved)
                });
                let agrees = |exact: f64, rise: f64| {
                    (exact - rise / (2.0 * STEP)).abs() < 1e-4 * (1.0 + exact.abs())
                };
                assert!(agrees(at.slopes[side], after.loss - before.loss));
                for other in 0..2 {
                    let rise = after.slopes[other] - before.slopes[other];
                    assert!(
                        agrees(at.curvatures[side][other], rise),
                        "{link:?} {ends:?}"
                    );
                }
            }
        }
        // R: pnorm(-40, log.p = TRUE)
        assert!((Link::Probit.ln_below(-40.0) + 804.608_442_013_754).abs() < 1e-7);
    }
}
