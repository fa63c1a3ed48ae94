//! Claims that one method has a better mean rank than each of some others.

use rankbench_study::spec::Side;
use rankbench_tables::fault::counted;

use super::evidence::{Breakdown, ClaimVerdict, Evidence, NO_FIGURES};
use super::sides::by_split;
use crate::findings::mean_ranks::MeanRanks;
use crate::scores::{Measure, Scores};
use crate::stats;
use crate::stats::Estimate;

pub fn judge(
    scores: &Scores,
    measure: &Measure,
    method: &Side,
    others: &[Side],
    datasets: &[usize],
) -> Evidence {
    let (mut rows, mut left_out) = (Vec::new(), Vec::new());
    for family in scores.sources(datasets.iter().copied()) {
        let mean = |side: &Side| {
            let means = family
                .iter()
                .map(|&d| stats::mean(&by_split(measure, side, d)?));
            stats::mean(&means.collect::<Option<Vec<_>>>()?)
        };
        match [method]
            .into_iter()
            .chain(others)
            .map(mean)
            .collect::<Option<Vec<f64>>>()
        {
            Some(row) => rows.push(row),
            None => left_out.push(scores.datasets[family[0]].source()),
        }
    }
    let Some(ranking) = MeanRanks::new(measure, &rows) else {
        return Evidence::inconclusive(NO_FIGURES).without(&left_out, true);
    };
    let other = ranking.best_other();
    let (own, theirs) = (ranking.mean_ranks[0], ranking.mean_ranks[other]);
    let text = format!(
        "Mean {} rank of {} among {} methods on {}: {own:.2}, against {theirs:.2} for the best of the others, {}. \
         It is the best on {}. This describes these data sets and is not a test.",
        measure.title,
        method.label,
        others.len() + 1,
        counted(rows.len(), "data set"),
        others[other - 1].label,
        ranking.firsts
    );
    let mut ranks: Vec<(String, Estimate)> = ([method].into_iter().chain(others).enumerate())
        .map(|(i, side)| {
            (
                side.label.clone(),
                Estimate::around(ranking.mean_ranks[i], ranking.errors[i]),
            )
        })
        .collect();
    ranks.sort_by(|a, b| a.1.value.total_cmp(&b.1.value));
    Evidence {
        verdict: ClaimVerdict::from(own < theirs, own >= theirs),
        datasets: rows.len(),
        estimate: Some(Estimate::point(own)),
        breakdown: Some(Breakdown {
            quantity: format!("Mean rank in {} (1 is best)", measure.title),
            caption: "Mean ranks, with one standard error across the data sets.".to_owned(),
            rows: ranks,
            ..Breakdown::default()
        }),
        ..Evidence::inconclusive(text)
    }
    .without(&left_out, true)
}
