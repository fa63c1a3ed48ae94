//! Every learner honours groups, times and weights.

use ndarray::Axis;
use proptest::prelude::*;

use super::{all_rows, convex_learners, every_learner, fit, tuning};
use crate::contract::Settings;
use crate::data::split::split_log;
use crate::data::{Grouping, TargetKind, examples};
use crate::learners::tests::select;
use crate::math::{Random, Seed};

/// Two candidates, so that there are inner folds around whatever the learner splits itself.
fn candidates(learner: &Settings) -> [Settings; 2] {
    [learner.clone(), learner.with("balanced", true)]
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(6))]

    #[test]
    fn no_split_at_any_level_parts_a_group_or_trains_on_a_later_time(
        seed: u64,
        groups in 25..60usize,
    ) {
        let random = &mut Random::new(seed);
        for (has_groups, has_times) in [(true, false), (false, true), (true, true)] {
            let mut data = examples::noisy_ranks(150, 3, 3);
            let mut draw = |count| Vec::from_iter((0..150).map(|_| random.below(count)));
            data.targets[0].name = split_log::WATCHED.into();
            data.groups = has_groups.then(|| Grouping {
                column: "patient".into(),
                names: (0..groups).map(|group| group.to_string()).collect(),
                of_row: draw(groups),
            });
            data.times = has_times.then(|| draw(90).iter().map(|&day| day as f64).collect());
            let mut inner = 0;
            for learner in every_learner() {
                let method = candidates(&learner);
                select(&data, &all_rows(&data), &[&method], tuning("mae"), Seed::default())
                    .remove(0)
                    .unwrap();
                let seen = split_log::take();
                // In time, a fold without new groups has nothing to test on.
                let folds = if has_groups && has_times { 1 } else { 3 };
                prop_assert!(seen.len() >= folds, "{learner:?} {has_groups} {has_times}");
                inner += seen.len().saturating_sub(3);
                for split in seen {
                    examples::assert_no_leak(&data, &split.train, &split.test);
                }
            }
            prop_assert!(inner > 0, "no bag or early stop was seen");
        }
    }

    #[test]
    fn a_weight_of_two_is_a_repeated_row_for_the_convex_learners(
        counts in prop::collection::vec(1..=3usize, 60),
    ) {
        let mut weighted = examples::noisy_ranks(60, 3, 4);
        weighted.weights = Some(counts.iter().map(|&count| count as f64).collect());
        let copies = counts.iter().enumerate().flat_map(|(row, &count)| vec![row; count]);
        let copies = Vec::from_iter(copies);
        let values = Vec::from_iter(copies.iter().map(|&row| weighted.targets[0].values[row]));
        let x = weighted.frame.cells.select(Axis(0), &copies);
        let repeated = examples::dataset(x, TargetKind::Ordinal, &values);
        for learner in convex_learners() {
            for balanced in [false, true] {
                let learner = learner.with("gamma", 1.0).with("tol", 1e-10).with("balanced", balanced);
                let [one, other] = [&weighted, &repeated].map(|data| {
                    let model = fit(data, &learner).pipeline;
                    model.predict_rows(&weighted, &all_rows(&weighted)).remove(0).scores
                });
                let apart = one.iter().zip(&other).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
                prop_assert!(apart < 1e-3, "{apart} {learner:?}");
            }
        }
    }
}
