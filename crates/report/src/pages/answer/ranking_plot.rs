//! The answer as a plot: how far each method is behind the baseline.

use crate::draw::{Intervals, Plot};
use crate::findings::leaderboard::{Comparison, Leaderboard, TestBasis, Verdict};
use crate::text::{exact, listed};

/// A method this many times further behind than the better ones' intervals extend is not drawn.
const FAR: f64 = 3.0;
/// The table beside it has the rest.
const MOST_ROWS: usize = 12;

pub fn plot(board: &Leaderboard) -> Option<Plot> {
    let (scores, measure) = (board.analysis.scores, board.analysis.measure);
    let (baseline, mut comparisons) = (board.name(board.baseline), shown(board));
    comparisons.first()?;
    let far = comparisons.split_off(near(&comparisons, measure.rope));
    let (legend, where_) = match &board.basis {
        TestBasis::Each(all) if comparisons.iter().any(|r| r.verdict != Verdict::Untested) => (
            all.iter()
                .map(|&d| scores.datasets[d].name.clone())
                .collect(),
            " on each data set",
        ),
        _ => (Vec::new(), ""),
    };
    let row = |comparison: &&Comparison| {
        let leads = match legend.is_empty() {
            true => vec![Some(comparison.lead)],
            false => (comparison
                .tests
                .iter()
                .map(|test| Some(test.as_ref()?.gain)))
            .collect(),
        };
        (board.name(comparison.method).to_owned(), leads)
    };
    let rows: Vec<_> = comparisons.iter().map(row).collect();
    let mut caption = format!("How far each method is behind {baseline}{where_}");
    if (rows.iter().flat_map(|row| &row.1).flatten()).any(|lead| lead.interval.is_some()) {
        caption += &format!(", with the 95% interval of the {}", board.test_name());
    }
    caption += &format!(
        ". In the band, within {}, a difference does not matter.",
        exact(measure.rope)
    );
    if !far.is_empty() {
        let names = listed(far.iter().map(|comparison| board.name(comparison.method)));
        caption += &format!(" Far behind, and not drawn: {names}.");
    }
    let chart = Intervals {
        legend,
        rows,
        reference: Some(0.0),
        band: Some((-measure.rope, measure.rope)),
        ..Intervals::single(&format!("Behind {baseline} in {}", measure.title), [])
    };
    Some(Plot::new(
        format!("ranking-{}", measure.slug),
        caption,
        chart,
    ))
}

/// How many of the best methods fit one axis: at least half of them.
fn near(comparisons: &[&Comparison], rope: f64) -> usize {
    let is_cut = |&count: &usize| {
        let extent = (comparisons[..count]
            .iter()
            .map(|comparison| comparison.lead.ends()))
        .fold(rope, |most, (low, high)| most.max(high).max(-low));
        comparisons[count..].iter().all(|comparison| {
            comparison.lead.value > FAR * extent && comparison.lead.ends().0 > extent
        })
    };
    (comparisons.len().div_ceil(2)..comparisons.len())
        .find(is_cut)
        .unwrap_or(comparisons.len())
}

/// The comparisons of the best methods, always including the chosen one.
fn shown<'a>(board: &'a Leaderboard) -> Vec<&'a Comparison> {
    let is_shown = |&(place, comparison): &(usize, &Comparison)| {
        place + 1 < MOST_ROWS || comparison.method == board.choice
    };
    let shown = board.comparisons.iter().enumerate().filter(is_shown);
    shown.map(|(_, comparison)| comparison).collect()
}
