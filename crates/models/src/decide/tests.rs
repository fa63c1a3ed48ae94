use ndarray::Array2;
use proptest::prelude::*;

use super::choose_cheapest;
use crate::data::Costs;
use crate::metrics::Prediction;

/// One row, whose probabilities are in proportion to `counts`.
fn believing(counts: &[u32]) -> Prediction {
    let total = f64::from(counts.iter().sum::<u32>());
    let share = |(_, rank): (usize, usize)| f64::from(counts[rank]) / total;
    Prediction {
        values: vec![0.0],
        scores: vec![0.0],
        probabilities: Some(Array2::from_shape_fn((1, counts.len()), share)),
        ..Prediction::default()
    }
}

fn chosen(counts: &[u32], costs: Costs) -> usize {
    let mut predictions = [believing(counts)];
    choose_cheapest(&mut predictions, Some(&costs));
    predictions[0].values[0] as usize
}

fn counts() -> impl Strategy<Value = Vec<u32>> {
    prop::collection::vec(0..6u32, 2..=7).prop_filter("no mass", |all| all.iter().any(|&n| n > 0))
}

proptest! {
    // Whole numbers make the expected answers exact, ties included.
    #[test]
    fn the_chosen_rank_is_the_lowest_of_the_cheapest(
        counts in counts(),
        cells in prop::collection::vec(0..9u32, 49),
    ) {
        let ranks = 0..counts.len();
        let cost = |truth: usize, choice: usize| cells[7 * truth + choice];
        let total = |&choice: &usize| ranks.clone().map(|y| counts[y] * cost(y, choice)).sum::<u32>();
        let row = |truth| ranks.clone().map(|choice| 0.1 * f64::from(cost(truth, choice))).collect();
        let table = Costs::Table(ranks.clone().map(row).collect());
        prop_assert_eq!(Some(chosen(&counts, table)), ranks.clone().min_by_key(total));
    }

    #[test]
    fn under_and_over_choose_a_quantile(counts in counts(), under in 0..9u32, over in 1..9u32) {
        let total: u32 = counts.iter().sum();
        let reaches = |&rank: &usize| counts[..=rank].iter().sum::<u32>() * (under + over) >= under * total;
        let costs = Costs::PerRank { under: under.into(), over: over.into() };
        prop_assert_eq!(Some(chosen(&counts, costs)), (0..counts.len()).find(reaches));
    }

    #[test]
    fn a_range_is_the_ranks_within_its_limit_and_holds_the_median_and_the_prediction(
        counts in counts(),
        predicted in 0..7usize,
        limit in 0.0..1.0,
    ) {
        let (ranks, total) = (0..counts.len(), counts.iter().sum::<u32>());
        let below = |rank: usize| counts[..rank].iter().sum::<u32>();
        let median = ranks.clone().find(|&rank| 2 * below(rank + 1) >= total).unwrap();
        let tail = |rank: usize| f64::from(below(rank).max(total - below(rank + 1))) / f64::from(total);
        let mut prediction = believing(&counts);
        prediction.values[0] = (predicted % counts.len()) as f64;
        let mut within = Vec::from_iter(ranks.filter(|&rank| tail(rank) <= f64::max(limit, 0.5)));
        // A rank whose tail is one half exactly may fall either way by rounding.
        prop_assume!(within.iter().all(|&rank| tail(rank) != 0.5) || limit > 0.501);
        within.extend([median, predicted % counts.len()]);
        let ends = [within.iter().min(), within.iter().max()].map(|end| *end.unwrap() as f64);
        prop_assert_eq!(prediction.range(0, limit), ends);
    }
}
