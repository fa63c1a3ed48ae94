mod brute_force;
mod lightgbm;

use ndarray::{Array2, array};
use proptest::prelude::*;

use super::binning::Bins;
use super::objective::newton_step;
use super::*;
use crate::control::Progress;
use crate::math::Random;

fn stump(cuts: CutStrategy) -> Boosting {
    Boosting {
        rounds: 1,
        depth: 1,
        learning_rate: 1.0,
        row_share: 1.0,
        cuts,
        smoothing: 0.0,
        ..Boosting::default()
    }
}

fn fit(
    settings: &Boosting,
    x: &Array2<f64>,
    is_category: &[bool],
    outcome: Outcome,
    values: Vec<f64>,
) -> Ensemble {
    let problem = Problem {
        table: Table {
            x: x.view(),
            is_category,
            monotone: &[],
        },
        objectives: &[TreeTarget {
            outcome,
            values,
            weight: None,
        }],
        rows: &Vec::from_iter(0..x.nrows()),
        train_len: x.nrows(),
        weights: &vec![1.0; x.nrows()],
        progress: &Progress::new(None),
    };
    settings.fit(problem, &mut Random::new(1)).0
}

#[test]
fn a_stump_takes_the_newton_step_of_the_logistic_loss() {
    // The start is p = 1/2. A side has gradient 10 / 2 and Hessian 10 / 4, and the ridge is 1.
    let x = Array2::from_shape_fn((20, 2), |(row, column)| [row % 3, row][column] as f64);
    let y = (0..20).map(|row| f64::from(row >= 10)).collect();
    let found = fit(
        &stump(CutStrategy::Best),
        &x,
        &[false; 2],
        Outcome::Ranks(2),
        y,
    );
    let above = found.predict(array![[0.0, 9.4], [0.0, 9.6]].view());
    let expected = 1.0 / (1.0 + f64::exp(-5.0 / 3.5));
    assert!((above[(1, 0)] - expected).abs() + (above[(0, 0)] - 1.0 + expected).abs() < 1e-3);
}

#[test]
fn one_split_sends_missing_cells_either_way_and_divides_categories_freely() {
    let cell = |row: usize| {
        if row.is_multiple_of(5) {
            f64::NAN
        } else {
            (row % 5) as f64
        }
    };
    let x = Array2::from_shape_fn((100, 1), |(row, _)| cell(row));
    for (is_category, high) in [
        (false, [0, 4]),
        (false, [0, 1]),
        (false, [0, 0]),
        (true, [1, 3]),
    ] {
        let y: Vec<f64> = (0..100)
            .map(|row| f64::from(high.contains(&(row % 5))))
            .collect();
        let found = fit(
            &stump(CutStrategy::Best),
            &x,
            &[is_category],
            Outcome::Real,
            y.clone(),
        );
        let errors = found.predict(x.view()).column(0).to_owned() - ndarray::aview1(&y);
        assert!(errors.iter().all(|error| error.abs() < 0.05), "{high:?}");
    }
}

#[test]
fn a_column_of_many_meaningless_categories_does_not_win_the_split() {
    let mut random = Random::new(3);
    let x = Array2::from_shape_fn((600, 2), |(row, column)| {
        [random.below(200), row % 2][column] as f64
    });
    let y = (0..600)
        .map(|row| 0.8 * (row % 2) as f64 + random.normal())
        .collect();
    let found = fit(
        &stump(CutStrategy::Best),
        &x,
        &[true, false],
        Outcome::Real,
        y,
    );
    let means = found.predict(array![[0.0, 0.0], [0.0, 1.0]].view());
    assert!(means[(1, 0)] - means[(0, 0)] > 0.5);
}

/// CI also runs this on the portable kernels, which must give the same bits.
#[test]
fn large_fits_give_the_same_trees_on_any_threads_and_kernels() {
    let mut random = Random::new(5);
    let x = Array2::from_shape_fn((40_000, 20), |_| random.uniform());
    let rank = |row: ndarray::ArrayView1<f64>| (5.0 * row[0] * row[17] + 5.0 * row[3]).floor();
    let y: Vec<f64> = x.rows().into_iter().map(rank).collect();
    let settings = Boosting {
        rounds: 18,
        ..Boosting::default()
    };
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| fit(&settings, &x, &[false; 20], Outcome::Ranks(10), y.clone()))
    });
    assert!(one == three);
    let steps = one.trees.iter().flat_map(|(_, steps)| steps);
    let digest = steps.fold(0u64, |sum, &step| Random::new(sum ^ step as u64).next_u64());
    assert_eq!(digest, 10_768_112_331_826_828_121);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn a_leaf_solves_its_system(
        sums in prop::collection::vec((-9.0..9.0f64, 0.0..9.0f64), 1..12),
        smoothing in 0.0..100.0f64,
    ) {
        let mut solved: Vec<[f64; 2]> = sums.iter().map(|&(g, h)| [g, h]).collect();
        newton_step(&mut solved, 0.1, smoothing);
        for (at, (gradient, hessian)) in sums.iter().enumerate() {
            let step = solved[at][0];
            let neighbours = [at.wrapping_sub(1), at + 1].into_iter().filter_map(|i| solved.get(i));
            let pull: f64 = neighbours.map(|other| step - other[0]).sum();
            prop_assert!(((hessian + 0.1) * step + smoothing * pull + gradient).abs() < 1e-8);
        }
    }

    #[test]
    fn bins_keep_the_order_and_give_no_cell_away(
        values in prop::collection::vec(-400..400i32, 1..2000),
        kinds in prop::sample::select(vec![3, 10, 100, 400]),
        scale in prop::sample::select(vec![1e-320, 0.001, 1.0, 4e305]),
    ) {
        let mut values = Vec::from_iter(values.iter().map(|&v| f64::from(v % kinds) * scale));
        values.sort_by(f64::total_cmp);
        let (bins, mut codes) = (Bins::of_numbers(values.iter().copied()), vec![0; values.len()]);
        bins.encode(&values, &mut codes);
        let Bins::Edges(edges) = &bins else { unreachable!() };
        for (value, &code) in values.iter().zip(&codes) {
            prop_assert_eq!(usize::from(code), 1 + edges.iter().filter(|&edge| edge < value).count());
            prop_assert!(!edges.contains(value));
        }
        let (mut sizes, distinct) = (codes.chunk_by(u8::eq), values.chunk_by(f64::eq).count());
        prop_assert_eq!(sizes.clone().count(), bins.max_code());
        if distinct <= 20 {
            prop_assert_eq!(bins.max_code(), distinct);
        } else {
            prop_assert!((distinct / 4..=254).contains(&bins.max_code()));
            prop_assert!(sizes.all(|bin| bin.len() >= 3));
        }
    }
}

#[test]
fn an_edge_is_near_the_middle_of_its_gap_but_does_not_tell_its_ends() {
    for most in [52_310.0, 52_311.5, 60_000.0] {
        let bins = Bins::of_numbers([0.0, most].into_iter());
        assert_eq!(bins, Bins::Edges(vec![32_768.0]));
    }
}

#[test]
fn best_cuts_keep_to_the_shortlist_only_while_the_other_features_are_noise() {
    let random = &mut Random::new(4);
    let x = Array2::from_shape_simple_fn((50_000, 24), || random.normal());
    let settings = Boosting {
        rounds: 12,
        depth: 7,
        learning_rate: 0.3,
        ..stump(CutStrategy::Best)
    };
    let mut used_late = |useful: usize| {
        let merits = x
            .outer_iter()
            .map(|row| row.iter().take(useful).sum::<f64>());
        let y = merits
            .map(|merit| merit / (useful as f64).sqrt() + random.normal())
            .collect();
        let trees = fit(&settings, &x, &[false; 24], Outcome::Real, y).trees;
        let forks = trees[9..]
            .iter()
            .flat_map(|(tree, _)| tree.preorder().flatten());
        std::collections::BTreeSet::from_iter(forks.map(|(feature, _)| feature)).len()
    };
    assert_eq!((used_late(1), used_late(24)), (16, 24));
}
