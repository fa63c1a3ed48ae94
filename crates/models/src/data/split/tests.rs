use ndarray::Array2;
use proptest::prelude::*;

use super::strata::strata;
use super::*;
use crate::data::dataset::{Grouping, Target, TargetKind};
use crate::data::examples::assert_no_leak;

fn with_target(kind: TargetKind, values: Vec<f64>, labels: usize) -> Dataset {
    Dataset::new(
        crate::data::Frame::of_numbers(Array2::zeros((values.len(), 0))),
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
fn data_with_tasks_is_split_within_each_task() {
    let mut data = with_target(TargetKind::Real, (0..60).map(f64::from).collect(), 0);
    data.tasks = Some(Grouping {
        column: "school".into(),
        names: vec!["a".into(), "b".into()],
        of_row: (0..60).map(|row| usize::from(row >= 20)).collect(),
    });
    let test = &holdouts(&data, 0.25, 1, 1)[0].test;
    assert_eq!((test.len(), test.partition_point(|&row| row < 20)), (15, 5));
}

/// Each user has so many rows, of the items 0, 1, 2, ..., which start again after `items`.
fn with_user_sizes(sizes: &[usize], items: usize) -> Dataset {
    let pairs = sizes
        .iter()
        .enumerate()
        .flat_map(|(user, &size)| (0..size).map(move |at| [user as f64, (at % items) as f64]));
    let cells = Array2::from(Vec::from_iter(pairs));
    let values = (0..cells.nrows()).map(|row| (row % 3) as f64).collect();
    let mut data = with_target(TargetKind::Ordinal, values, 3);
    let column = |name, count: usize| {
        crate::data::Column::category(name, (0..count).map(|at| at.to_string()).collect())
    };
    let columns = vec![column("user", sizes.len()), column("item", items)];
    data.frame = crate::data::Frame { columns, cells };
    data.set_user_and_item(Some("user".into()), Some("item".into()));
    data.find_copies(None);
    data
}

fn user_sizes(data: &Dataset, rows: &[usize]) -> Vec<usize> {
    let users = data.users.as_ref().unwrap();
    let mut sizes = vec![0; users.names.len()];
    rows.iter().for_each(|&row| sizes[users.of_row[row]] += 1);
    sizes
}

#[test]
fn every_kind_of_split_is_drawn_within_each_user() {
    let data = with_user_sizes(&[40, 20, 10, 30], 40);
    let mut splits = holdouts(&data, 0.2, 5, 1);
    for split in splits.iter().chain(&repeated_folds(&data, 5, 2, 1)) {
        assert_eq!(user_sizes(&data, &split.test), [8, 4, 2, 6]);
    }
    assert_ne!(splits[0], splits[1]);
    cap_training_rows(&data, &mut splits, 20, 1);
    assert_eq!(user_sizes(&data, &splits[0].train), [8, 4, 2, 6]);
}

#[test]
fn users_of_few_rows_keep_one_to_train_on_and_still_spare_some_for_early_stopping() {
    let data = with_user_sizes(&[1, 2, 3, 4].repeat(25), 4);
    let split = &holdouts(&data, 0.4, 1, 1)[0];
    assert_eq!(split.test.len(), 100);
    assert!(!user_sizes(&data, &split.train).contains(&0));
    let rows = Vec::from_iter(0..250);
    let split = Splitter::new(&data, &rows).early_stopping(0.1, &mut Random::new(1));
    assert_eq!(split.test.len(), 25);
}

#[test]
fn a_repeated_pair_of_user_and_item_stays_on_one_side() {
    let data = with_user_sizes(&[30, 25, 20, 20], 10);
    let pairs = |rows: &[usize]| {
        let pair = |&row: &usize| [0, 1].map(|at| data.frame.cells[(row, at)] as usize);
        std::collections::BTreeSet::from_iter(rows.iter().map(pair))
    };
    let (mut splits, rows) = (repeated_folds(&data, 5, 1, 1), Vec::from_iter(0..95));
    splits.extend(holdouts(&data, 0.3, 5, 1));
    splits.push(Splitter::new(&data, &rows).early_stopping(0.2, &mut Random::new(1)));
    for Split { train, test } in &splits {
        assert!(pairs(train).is_disjoint(&pairs(test)));
        assert_eq!(train.len() + test.len(), 95);
        assert!(!user_sizes(&data, test).contains(&0));
    }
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
    #![proptest_config(ProptestConfig::with_cases(64))]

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

fn grouped(mut data: Dataset, of_row: Vec<usize>) -> Dataset {
    let count = of_row.iter().max().map_or(0, |last| last + 1);
    data.groups = Some(Grouping {
        column: "patient".into(),
        names: (0..count).map(|group| group.to_string()).collect(),
        of_row,
    });
    data
}

fn timed(times: &[f64]) -> Dataset {
    let mut data = with_rank_sizes(&[times.len()]);
    data.times = Some(times.to_vec());
    data
}

/// Sixty patients of one rank each, with 2 to 9 rows. A tenth of them have the last rank.
fn patients() -> Dataset {
    let of_row: Vec<usize> = (0..60).flat_map(|p| vec![p; 2 + p * 5 % 8]).collect();
    let rank = |&patient: &usize| f64::from(patient >= 30) + f64::from(patient >= 54);
    let ranks = of_row.iter().map(rank).collect();
    grouped(with_target(TargetKind::Ordinal, ranks, 3), of_row)
}

#[test]
fn grouped_splits_keep_the_shares_of_the_ranks_and_differ_between_repeats() {
    let data = patients();
    let all: Vec<usize> = (0..data.rows()).collect();
    let schemes = [
        (repeated_folds(&data, 3, 4, 1), 1.0 / 3.0),
        (holdouts(&data, 0.3, 12, 1), 0.3),
    ];
    for (splits, share) in schemes {
        let distinct: std::collections::BTreeSet<_> = splits.iter().map(|s| &s.test).collect();
        assert_eq!(distinct.len(), 12);
        for split in &splits {
            let sizes = rank_sizes(&data, &all).into_iter();
            for (size, tested) in sizes.zip(rank_sizes(&data, &split.test)) {
                assert!(
                    (tested as f64 - share * size as f64).abs() <= 3.0,
                    "{tested} of {size}"
                );
            }
        }
    }
}

#[test]
fn a_large_group_is_matched_by_many_small_ones() {
    let of_row = (0..200usize).map(|row| row.saturating_sub(99)).collect();
    let data = grouped(with_rank_sizes(&[200]), of_row);
    let folds = repeated_folds(&data, 2, 1, 1);
    assert_eq!((folds[0].test.len(), folds[1].test.len()), (100, 100));
}

#[test]
fn a_holdout_keeps_its_size_where_each_group_is_a_stratum() {
    let data = grouped(
        with_rank_sizes(&[5; 20]),
        (0..100).map(|row| row / 5).collect(),
    );
    assert_eq!(holdouts(&data, 0.3, 1, 1)[0].test.len(), 30);
}

#[test]
fn folds_of_distinct_times_are_those_of_scikit_learn() {
    // TimeSeriesSplit(3) on 11 rows tests rows 5 and 6, 7 and 8, 9 and 10.
    let data = timed(&(0..11).map(f64::from).collect::<Vec<_>>());
    let expected = [5, 7, 9].map(|start| Split {
        train: (0..start).collect(),
        test: vec![start, start + 1],
    });
    assert_eq!(repeated_folds(&data, 3, 1, 1), expected);
}

#[test]
fn a_fold_in_time_leaves_out_its_gap_and_tests_on_new_groups() {
    let times = Vec::from_iter((0..9).map(f64::from));
    let mut data = grouped(timed(&times), vec![0, 1, 2, 0, 3, 2, 4, 3, 1]);
    data.gap = 1.0;
    let split = |train: &[usize], test: &[usize]| Split {
        train: train.into(),
        test: test.into(),
    };
    let expected = [split(&[0, 1], &[4, 5]), split(&[0, 1, 2, 3, 4], &[6])];
    assert_eq!(repeated_folds(&data, 2, 1, 1), expected);
}

#[test]
fn groups_that_share_a_copy_stay_together() {
    let mut data = grouped(with_rank_sizes(&[12]), (0..12).map(|row| row / 2).collect());
    data.copies = Some((0..12).map(|row| if row == 11 { 0 } else { row }).collect());
    for split in repeated_folds(&data, 3, 10, 1) {
        assert_no_leak(&data, &split.train, &split.test);
    }
}

#[test]
fn a_cap_keeps_the_latest_rows() {
    let data = timed(&[5., 4., 3., 2., 1., 0.]);
    let mut splits = repeated_folds(&data, 2, 1, 1);
    cap_training_rows(&data, &mut splits, 3, 1);
    assert_eq!(splits[1].train, [2, 3, 4]);
}

#[test]
fn one_group_or_one_time_cannot_be_split() {
    let one_group = grouped(with_rank_sizes(&[4, 4]), vec![0; 8]);
    let zeros = timed(&[0.0, -0.0, 0.0, -0.0, 0.0, 0.0, 0.0, 0.0]);
    let rows: Vec<usize> = (0..8).collect();
    for (data, rows) in [(&one_group, &rows[..]), (&zeros, &rows), (&zeros, &[])] {
        let (splitter, random) = (Splitter::new(data, rows), &mut Random::new(1));
        assert_eq!(splitter.folds(3, random), []);
        assert_eq!(splitter.holdout(0.3, random), None);
        let stopping = splitter.early_stopping(0.15, random);
        assert_eq!((&stopping.train[..], stopping.test.len()), (rows, 0));
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(256))]

    #[test]
    fn no_split_parts_a_group_or_trains_on_a_later_time(
        cells in prop::collection::vec((0..3u8, 0..12usize, 0..9u8), 2..60),
        (has_groups, has_times) in any::<(bool, bool)>(),
        (has_copies, gap) in (any::<bool>(), 0..3u8),
        (count, cap) in (2..6usize, 1..30usize),
        seed: u64,
    ) {
        let ranks = cells.iter().map(|cell| f64::from(cell.0)).collect();
        let mut data = with_target(TargetKind::Ordinal, ranks, 3);
        if has_groups {
            data = grouped(data, cells.iter().map(|cell| cell.1).collect());
        }
        data.times = has_times.then(|| cells.iter().map(|cell| f64::from(cell.2)).collect());
        data.gap = f64::from(gap);
        data.copies = (has_copies && !has_groups).then(|| (0..cells.len()).map(|row| row - row % 2).collect());
        let rows: Vec<usize> = (0..data.rows()).rev().collect();
        let (splitter, random) = (Splitter::new(&data, &rows), &mut Random::new(seed));

        let mut splits = splitter.folds(count, random);
        let most = splitter.most_folds();
        prop_assert!(splits.len() == count.min(most) || has_times);
        let mut tested: Vec<usize> = splits.iter().flat_map(|s| s.test.clone()).collect();
        tested.sort_unstable();
        prop_assert!(tested.is_sorted_by(|a, b| a < b));
        prop_assert!(has_times || most == 0 || tested.len() == rows.len());

        splits.extend(splitter.holdout(0.3, random));
        prop_assert!(splits.len() == count.min(most) + most.min(1) || has_times);
        let mut capped = splits.clone();
        cap_training_rows(&data, &mut capped, cap, seed);
        for split in &capped {
            let one_group = has_groups && split.train.iter().all(|&r| cells[r].1 == cells[split.train[0]].1);
            prop_assert!(split.train.len() <= cap.max(2) || one_group);
        }
        for split in splits.iter().chain(&capped) {
            prop_assert!(!split.train.is_empty() && !split.test.is_empty());
            assert_no_leak(&data, &split.train, &split.test);
        }
        let stopping = splitter.early_stopping(0.15, random);
        let [train, test] = [stopping.train, stopping.test]
            .map(|side| side.into_iter().map(|i| rows[i]).collect::<Vec<_>>());
        prop_assert!(train.len() + test.len() == rows.len() || has_times);
        assert_no_leak(&data, &train, &test);
    }
}
