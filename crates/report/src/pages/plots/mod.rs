//! What goes into each plot.

mod claims;
mod errors;
mod fitting;
mod outliers;
mod ranks;
mod results;
mod sweeps;
mod timing;
mod training;

pub use errors::{of_errors, reliability_of};
pub use timing::against_time;

use crate::draw::Plot;
use crate::findings::analysis::Analysis;
use crate::scores::Run;

/// The plots of one measure. Only a `leading` one gets more than its critical-difference diagrams.
pub fn of_scores(analysis: &Analysis, leading: bool, traits: &[&[(String, String)]]) -> Vec<Plot> {
    let mut plots = Vec::new();
    if leading && !analysis.methods.is_empty() {
        let pairs = results::featured_pairs(analysis, traits);
        plots.push(results::comparison(analysis));
        plots.extend(sweeps::curves(analysis, &pairs));
        plots.extend(results::gains(analysis, &pairs));
        plots.extend(results::scatter(analysis, &pairs));
    }
    plots.extend(ranks::diagrams(analysis));
    plots
}

/// The plots of how the models were fitted.
pub fn of_fits(run: Run) -> Vec<Plot> {
    let mut plots = Vec::new();
    plots.extend(fitting::best_by_trial(run));
    plots.extend(fitting::gamma_path(run));
    plots.extend(fitting::convergence(run));
    plots.extend(training::sigmas(run));
    plots.extend(training::losses(run));
    plots
}
