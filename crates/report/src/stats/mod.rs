//! Significance tests, effect sizes and intervals.
//!
//! Paired tests take *gains*: one method's advantage over another, made by [`differences`] so that
//! rounding neither makes nor breaks a tie. Every input is finite.

mod bayes;
mod describe;
mod friedman;
mod holm;
mod jackknife;
mod nemenyi;
#[cfg(test)]
mod properties;
mod ranks;
mod resampled;
#[cfg(test)]
mod simulation;
mod variance;
mod wilcoxon;

pub use bayes::{Posterior, bayesian_signed_rank};
pub use describe::{ALPHA, Estimate, WinTieLoss, mean, sd, standard_error, t_quantile};
pub use friedman::Friedman;
pub use holm::holm;
pub use jackknife::{SamplingError, effective_size};
pub use nemenyi::Nemenyi;
pub use ranks::{ROUNDING, differences, equalise, ranks};
pub use resampled::PairedT;
pub use variance::VarianceComponents;
pub use wilcoxon::{Wilcoxon, fewest_pairs};

#[cfg(test)]
#[track_caller]
fn assert_close(actual: f64, expected: f64, relative: f64) {
    assert!(
        (actual - expected).abs() <= relative * expected.abs(),
        "{actual} is not {expected}"
    );
}
