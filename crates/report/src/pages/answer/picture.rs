//! The answer as a plot: how far each method is behind the one that all are held against.

use super::ranking;
use crate::draw::{Intervals, Plot};
use crate::findings::field::{Basis, Field, Rival, Standing};
use crate::text::{exact, listed};

/// A method that is surely this many times as far behind as those before it may be would squash them.
const FAR: f64 = 3.0;

pub fn plot(field: &Field) -> Option<Plot> {
    let (scores, measure) = (field.analysis.scores, field.analysis.measure);
    let (anchor, mut rivals) = (field.name(field.anchor), ranking::shown(field));
    rivals.first()?;
    let far = rivals.split_off(near(&rivals, measure.rope));
    let (legend, where_) = match &field.basis {
        Basis::Each(all) if rivals.iter().any(|r| r.standing != Standing::Untested) => (
            all.iter()
                .map(|&d| scores.datasets[d].name.clone())
                .collect(),
            " on each data set",
        ),
        _ => (Vec::new(), ""),
    };
    let row = |rival: &&Rival| {
        let leads = match legend.is_empty() {
            true => vec![Some(rival.lead)],
            false => (rival.tests.iter().map(|test| Some(test.as_ref()?.gain))).collect(),
        };
        (field.name(rival.method).to_owned(), leads)
    };
    let rows: Vec<_> = rivals.iter().map(row).collect();
    let mut caption = format!("How far each method is behind {anchor}{where_}");
    if (rows.iter().flat_map(|row| &row.1).flatten()).any(|lead| lead.interval.is_some()) {
        caption += &format!(", with the 95% interval of the {}", field.test_name());
    }
    caption += &format!(
        ". In the band, within {}, a difference does not matter.",
        exact(measure.rope)
    );
    if !far.is_empty() {
        let names = listed(far.iter().map(|rival| field.name(rival.method)));
        caption += &format!(" Far behind, and not drawn: {names}.");
    }
    let chart = Intervals {
        legend,
        rows,
        reference: Some(0.0),
        band: Some((-measure.rope, measure.rope)),
        ..Intervals::single(&format!("Behind {anchor} in {}", measure.title), [])
    };
    Some(Plot::new(
        format!("ranking-{}", measure.slug),
        caption,
        chart,
    ))
}

/// How many of the first rivals share an axis well: at least half of them.
fn near(rivals: &[&Rival], rope: f64) -> usize {
    let ends = |rival: &&Rival| {
        rival
            .lead
            .interval
            .unwrap_or((rival.lead.value, rival.lead.value))
    };
    let is_cut = |&count: &usize| {
        let reach = (rivals[..count].iter().map(ends))
            .fold(rope, |most, (low, high)| most.max(high).max(-low));
        rivals[count..]
            .iter()
            .all(|rival| rival.lead.value > FAR * reach && ends(rival).0 > reach)
    };
    (rivals.len().div_ceil(2)..rivals.len())
        .find(is_cut)
        .unwrap_or(rivals.len())
}
