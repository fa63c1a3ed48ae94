//! Stratified holdouts and folds.
//!
//! A split depends on the seed, on its index and on the rows' strata, and on nothing else: not on
//! the features, the labels' names or the methods that will use it.

use rayon::prelude::*;

use super::{Dataset, TargetKind};
use crate::random::{Purpose, Random, Seed};

/// A real target is stratified by at most this many quantile bins, of at least as many rows.
const QUANTILE_STRATA: usize = 10;

/// Row indices, each list ascending.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Split {
    pub train: Vec<usize>,
    pub test: Vec<usize>,
}

/// The stratum of each of `rows`, worked out from those rows alone.
///
/// It is the task for grouped data (and the class within it), else the label of the first target
/// that has labels, else a quantile bin of the first target. Missing cells make a stratum too.
pub fn strata(data: &Dataset, rows: &[usize]) -> Vec<usize> {
    let labelled = data.targets.iter().find(|t| t.kind != TargetKind::Real);
    let target = labelled.unwrap_or(&data.targets[0]);
    let label = |row: usize| match target.values[row] {
        value if value.is_nan() => target.labels.len(),
        value => value as usize,
    };
    let stratum = |row: usize| match &data.tasks {
        Some(groups) if target.kind == TargetKind::Class => {
            groups.of_row[row] * (target.labels.len() + 1) + label(row)
        }
        Some(groups) => groups.of_row[row],
        None => label(row),
    };
    if labelled.is_some() || data.tasks.is_some() {
        return rows.iter().map(|&row| stratum(row)).collect();
    }
    let values = || rows.iter().map(|&row| target.values[row]);
    let mut sorted: Vec<f64> = values().filter(|value| !value.is_nan()).collect();
    sorted.sort_by(f64::total_cmp);
    let bins = (sorted.len() / QUANTILE_STRATA).clamp(1, QUANTILE_STRATA);
    let bin = |value: f64| sorted.partition_point(|&lower| lower < value) * bins / sorted.len();
    values()
        .map(|value| if value.is_nan() { bins } else { bin(value) })
        .collect()
}

/// `count` folds, or one for each row if there are fewer rows. Their sizes differ by at most one,
/// overall and within each stratum. `strata[i]` belongs to `rows[i]`.
pub fn folds(rows: &[usize], strata: &[usize], count: usize, random: &mut Random) -> Vec<Split> {
    let count = count.min(rows.len());
    let mut order = shuffled(rows.len(), random);
    order.sort_by_key(|&i| strata[i]);
    let mut fold_of = vec![0; rows.len()];
    for (dealt, &i) in order.iter().enumerate() {
        fold_of[i] = dealt % count;
    }
    (0..count)
        .map(|fold| partition(rows, |i| fold_of[i] != fold))
        .collect()
}

/// `repeats` holdouts of a `fraction` of the rows, leaving at least one row on each side.
pub fn holdouts(data: &Dataset, fraction: f64, repeats: usize, seed: u64) -> Vec<Split> {
    let rows: Vec<usize> = (0..data.rows()).collect();
    let strata = strata(data, &rows);
    let tested = ((fraction * rows.len() as f64).round() as usize).max(1);
    let size = rows.len().saturating_sub(tested).max(1);
    (0..repeats)
        .into_par_iter()
        .map(|repeat| {
            let mut random = stream(seed, repeat, Purpose::Split);
            sample(&rows, &strata, size, &mut random)
        })
        .collect()
}

/// `repeats` rounds of cross-validation, each dealt anew.
pub fn repeated_folds(data: &Dataset, count: usize, repeats: usize, seed: u64) -> Vec<Split> {
    let rows: Vec<usize> = (0..data.rows()).collect();
    let strata = strata(data, &rows);
    (0..repeats)
        .flat_map(|repeat| {
            let mut random = stream(seed, repeat, Purpose::Split);
            folds(&rows, &strata, count, &mut random)
        })
        .collect()
}

/// Keeps at most `size` training rows in each split. The rows kept at one size are among those
/// kept at any larger size, so the points of a learning curve differ only by the rows added.
pub fn cap_training_rows(data: &Dataset, splits: &mut [Split], size: usize, seed: u64) {
    for (index, split) in splits.iter_mut().enumerate() {
        if split.train.len() > size {
            let strata = strata(data, &split.train);
            let mut random = stream(seed, index, Purpose::TrainSize);
            split.train = sample(&split.train, &strata, size, &mut random).train;
        }
    }
}

/// Draws `size` training rows: one from each stratum, then in proportion to the strata's sizes
/// (by Sainte-Laguë's divisors), with ties broken at random.
fn sample(rows: &[usize], strata: &[usize], size: usize, random: &mut Random) -> Split {
    let mut sizes = vec![0usize; strata.iter().max().map_or(0, |last| last + 1)];
    strata.iter().for_each(|&stratum| sizes[stratum] += 1);
    let mut drawn = vec![0usize; sizes.len()];
    let mut queue: Vec<(f64, usize)> = shuffled(rows.len(), random)
        .into_iter()
        .map(|i| {
            let turn = match drawn[strata[i]] {
                0 => 0.0,
                earlier => (earlier as f64 + 0.5) / sizes[strata[i]] as f64,
            };
            drawn[strata[i]] += 1;
            (turn, i)
        })
        .collect();
    queue.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut kept = vec![false; rows.len()];
    queue.iter().take(size).for_each(|&(_, i)| kept[i] = true);
    partition(rows, |i| kept[i])
}

fn partition(rows: &[usize], trains: impl Fn(usize) -> bool) -> Split {
    let side = |wanted: bool| {
        let positions = (0..rows.len()).filter(|&i| trains(i) == wanted);
        let mut side: Vec<usize> = positions.map(|i| rows[i]).collect();
        side.sort_unstable();
        side
    };
    Split {
        train: side(true),
        test: side(false),
    }
}

fn shuffled(count: usize, random: &mut Random) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    random.shuffle(&mut order);
    order
}

fn stream(value: u64, index: usize, purpose: Purpose) -> Random {
    let split = index as u64;
    Seed { value, split }.stream(purpose)
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;
    use proptest::prelude::*;

    use super::*;
    use crate::data::{Grouping, Target};

    fn with_target(kind: TargetKind, values: Vec<f64>, labels: usize) -> Dataset {
        Dataset::new(
            Vec::new(),
            Array2::zeros((values.len(), 0)),
            vec![Target {
                name: "y".into(),
                kind,
                labels: (0..labels).map(|label| label.to_string()).collect(),
                values,
            }],
        )
    }

    fn with_rank_sizes(sizes: &[usize]) -> Dataset {
        let ranks = sizes.iter().enumerate();
        let values = ranks.flat_map(|(rank, &size)| vec![rank as f64; size]);
        with_target(TargetKind::Ordinal, values.collect(), sizes.len())
    }

    fn rank_sizes(data: &Dataset, rows: &[usize]) -> Vec<usize> {
        let mut sizes = vec![0; data.targets[0].labels.len()];
        strata(data, rows).iter().for_each(|&rank| sizes[rank] += 1);
        sizes
    }

    #[test]
    fn a_holdout_keeps_the_shares_of_the_ranks() {
        let data = with_rank_sizes(&[50, 30, 20]);
        for split in holdouts(&data, 0.3, 5, 1) {
            assert_eq!(rank_sizes(&data, &split.test), [15, 9, 6]);
        }
    }

    #[test]
    fn ranks_of_one_or_two_rows_keep_a_training_row() {
        let data = with_rank_sizes(&[1, 2, 97]);
        let mut splits = holdouts(&data, 0.5, 10, 1);
        cap_training_rows(&data, &mut splits, 10, 1);
        for split in splits {
            assert_eq!(rank_sizes(&data, &split.train), [1, 1, 8]);
        }
    }

    #[test]
    fn repeats_do_not_reuse_their_folds() {
        let splits = repeated_folds(&with_rank_sizes(&[40, 30, 30]), 10, 3, 1);
        let distinct: std::collections::BTreeSet<_> = splits.iter().map(|s| &s.test).collect();
        assert_eq!(distinct.len(), 30);
    }

    #[test]
    fn more_repeats_extend_the_splits_and_another_seed_changes_them() {
        let data = with_rank_sizes(&[20, 20]);
        assert_eq!(holdouts(&data, 0.3, 5, 1)[..2], holdouts(&data, 0.3, 2, 1));
        assert_ne!(holdouts(&data, 0.3, 2, 2), holdouts(&data, 0.3, 2, 1));
    }

    #[test]
    fn grouped_data_is_split_within_each_task() {
        let mut data = with_target(TargetKind::Real, (0..60).map(f64::from).collect(), 0);
        data.tasks = Some(Grouping {
            column: "school".into(),
            names: vec!["a".into(), "b".into()],
            of_row: (0..60).map(|row| usize::from(row >= 20)).collect(),
        });
        let test = &holdouts(&data, 0.25, 1, 1)[0].test;
        assert_eq!((test.len(), test.partition_point(|&row| row < 20)), (15, 5));
    }

    #[test]
    fn a_real_target_is_stratified_by_quantiles_with_missing_cells_apart() {
        let values = (0..20).map(|i| f64::from(i).exp()).chain([f64::NAN]);
        let data = with_target(TargetKind::Real, values.collect(), 0);
        let rows: Vec<usize> = (0..21).collect();
        let expected = [vec![0; 10], vec![1; 10], vec![2]].concat();
        assert_eq!(strata(&data, &rows), expected);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]

        #[test]
        fn folds_test_each_row_once_and_share_each_rank_evenly(
            sizes in prop::collection::vec(1..30usize, 2..6),
            count in 2..8usize,
            seed: u64,
        ) {
            let data = with_rank_sizes(&sizes);
            let splits = repeated_folds(&data, count, 1, seed);
            let mut tested: Vec<usize> = splits.iter().flat_map(|s| s.test.clone()).collect();
            tested.sort_unstable();
            prop_assert!(tested.into_iter().eq(0..data.rows()));
            for split in &splits {
                prop_assert_eq!(split.train.len() + split.test.len(), data.rows());
                prop_assert!(split.train.iter().all(|row| !split.test.contains(row)));
                for (size, tested) in sizes.iter().zip(rank_sizes(&data, &split.test)) {
                    prop_assert!((size / splits.len()..=size.div_ceil(splits.len())).contains(&tested));
                }
            }
        }

        #[test]
        fn a_smaller_cap_keeps_a_subset_and_the_same_test_rows(
            sizes in prop::collection::vec(1..30usize, 2..6),
            cap in 1..40usize,
            seed: u64,
        ) {
            let data = with_rank_sizes(&sizes);
            let whole = holdouts(&data, 0.3, 1, seed);
            let (mut small, mut large) = (whole.clone(), whole.clone());
            cap_training_rows(&data, &mut small, cap, seed);
            cap_training_rows(&data, &mut large, cap + 7, seed);
            prop_assert_eq!(small[0].train.len(), cap.min(whole[0].train.len()));
            prop_assert!(small[0].train.iter().all(|row| large[0].train.contains(row)));
            prop_assert_eq!(&small[0].test, &whole[0].test);
        }
    }
}
