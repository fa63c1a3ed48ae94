//! Metrics of the order of the items within each query, or of each user.
//!
//! Each is its expected value when tied items are put in a random order (McSherry and Najork,
//! 2008), so the order of the rows in a file never matters.

use super::gain::{self, RelevanceKind};
use crate::data::Dataset;

/// One query's part in a mean over queries.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct QueryScore {
    /// A position in the names of the data set's queries.
    pub query: usize,
    /// The mean of its rows' weights, which differ only for a user.
    pub weight: f64,
    pub value: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Item {
    query: usize,
    weight: f64,
    score: f64,
    /// Its [`RelevanceKind`].
    gain: f64,
}

/// `formula` is given items from the highest score down, of which at least one has a gain.
/// `None` without queries or gains, or if a score is NaN.
pub(super) fn score_each(
    data: &Dataset,
    target: usize,
    rows: &[usize],
    scores: &[f64],
    measure: RelevanceKind,
    formula: impl Fn(&[Item]) -> f64,
) -> Option<Vec<QueryScore>> {
    let queries = data.ranked_lists()?;
    let gain = gain::of_rows(data, target, measure)?;
    let item = |(&row, &score): (&usize, &f64)| Item {
        query: queries.of_row[row],
        weight: data.weight(row),
        // Adding zero sorts -0 with 0.
        score: score + 0.0,
        gain: gain(row),
    };
    let items = rows.iter().zip(scores).map(item);
    let mut items: Vec<Item> = items
        .filter(|item| !item.gain.is_nan() && item.weight > 0.0)
        .collect();
    if items
        .iter()
        .any(|item| item.score.is_nan() || item.gain < 0.0)
    {
        return None;
    }
    items.sort_unstable_by(|a, b| {
        let within = || b.score.total_cmp(&a.score).then(b.gain.total_cmp(&a.gain));
        a.query.cmp(&b.query).then_with(within)
    });
    let lists = items.chunk_by(|a, b| a.query == b.query);
    let scored = lists
        .filter(|list| relevant(list) > 0.0)
        .map(|list| QueryScore {
            query: list[0].query,
            weight: mean_weight(list),
            value: formula(list),
        });
    Some(scored.collect())
}

/// From the first, so that equal weights give exactly that weight.
fn mean_weight(items: &[Item]) -> f64 {
    let (first, count) = (items[0].weight, items.len() as f64);
    first
        + items
            .iter()
            .map(|item| (item.weight - first) / count)
            .sum::<f64>()
}

pub(super) fn mean(scores: &[QueryScore]) -> Option<f64> {
    let total: f64 = scores.iter().map(|score| score.weight * score.value).sum();
    let mean = total / scores.iter().map(|score| score.weight).sum::<f64>();
    mean.is_finite().then_some(mean)
}

pub(super) fn ndcg(items: &[Item], places: usize) -> f64 {
    let discounted = |(place, gain): (usize, f64)| gain / (place as f64 + 2.0).log2();
    let mut ideal: Vec<f64> = items.iter().map(|item| item.gain).collect();
    ideal.sort_unstable_by(|a, b| b.total_cmp(a));
    let best: f64 = ideal
        .into_iter()
        .take(places)
        .enumerate()
        .map(discounted)
        .sum();
    let gains = expected_at_each_place(items, |item| item.gain);
    gains.take(places).enumerate().map(discounted).sum::<f64>() / best
}

/// Divided by `places` even if the list is shorter.
pub(super) fn precision(items: &[Item], places: usize) -> f64 {
    let probabilities = expected_at_each_place(items, |item| f64::from(item.gain > 0.0));
    probabilities.take(places).sum::<f64>() / places as f64
}

pub(super) fn average_precision(items: &[Item], _places: usize) -> f64 {
    let (mut sum, mut place, mut found) = (0.0, 0.0, 0.0);
    for tie in ties(items) {
        let (size, hits) = (tie.len() as f64, relevant(tie));
        // Given that one place of the tie holds a relevant item, the chance that another does.
        let fellow = (hits - 1.0) / (size - 1.0).max(1.0);
        for earlier in 0..tie.len() {
            place += 1.0;
            sum += hits / size * (found + 1.0 + earlier as f64 * fellow) / place;
        }
        found += hits;
    }
    sum / found
}

pub(super) fn reciprocal_rank(items: &[Item], _places: usize) -> f64 {
    let mut passed = 0;
    let tie = ties(items).find(|tie| {
        let is_found = relevant(tie) > 0.0;
        passed += if is_found { 0 } else { tie.len() };
        is_found
    });
    let tie = tie.expect("an item has a gain");
    let (hits, mut none_yet, mut sum) = (relevant(tie), 1.0, 0.0);
    for earlier in 0..=tie.len() - hits as usize {
        let first_here = none_yet * hits / (tie.len() - earlier) as f64;
        sum += first_here / (passed + earlier + 1) as f64;
        none_yet -= first_here;
    }
    sum
}

fn expected_at_each_place(
    items: &[Item],
    value: impl Fn(&Item) -> f64,
) -> impl Iterator<Item = f64> {
    ties(items).flat_map(move |tie| {
        let mean = tie.iter().map(&value).sum::<f64>() / tie.len() as f64;
        std::iter::repeat_n(mean, tie.len())
    })
}

fn ties(items: &[Item]) -> impl Iterator<Item = &[Item]> {
    items.chunk_by(|a, b| a.score == b.score)
}

fn relevant(items: &[Item]) -> f64 {
    items.iter().filter(|item| item.gain > 0.0).count() as f64
}
