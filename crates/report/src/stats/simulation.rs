//! How often each test rejects when no method is better. `docs/statistics.md` quotes the rates.

use rankbench_models::math::Random;

use super::*;

const TRIALS: usize = 4000;
/// The nominal rate and three standard errors of the simulation.
const ABOUT_NOMINAL: f64 = 0.0604;

/// The share of trials in which each of `N` tests rejects.
fn rates<const N: usize>(label: &str, mut trial: impl FnMut(&mut Random) -> [bool; N]) -> [f64; N] {
    let mut random = Random::new(1);
    let outcomes: Vec<[bool; N]> = (0..TRIALS).map(|_| trial(&mut random)).collect();
    let rates =
        std::array::from_fn(|i| outcomes.iter().filter(|o| o[i]).count() as f64 / TRIALS as f64);
    println!("{label}: {rates:.3?}");
    rates
}

/// Friedman, Iman-Davenport, any pair by Nemenyi, one pair by Wilcoxon, any pair by Wilcoxon-Holm,
/// and some method ahead of each other by Wilcoxon.
fn across(methods: usize, datasets: usize) -> [f64; 6] {
    let critical = Nemenyi::new(methods, datasets)
        .unwrap()
        .critical_difference();
    rates(
        &format!("{methods} methods, {datasets} data sets"),
        |random| {
            // Scores of two decimals tie, as published ones do.
            let mut score = || (10.0 * random.normal()).round() / 100.0;
            let scores: Vec<Vec<f64>> = (0..datasets)
                .map(|_| (0..methods).map(|_| score()).collect())
                .collect();
            let ranks: Vec<Vec<f64>> = scores.iter().map(|row| ranks(row)).collect();
            let friedman = Friedman::test(&ranks).unwrap();
            let mean_rank =
                |j: usize| ranks.iter().map(|row| row[j]).sum::<f64>() / datasets as f64;
            let pairs = || (0..methods).flat_map(|a| (0..a).map(move |b| (a, b)));
            let test = |(a, b): (usize, usize)| {
                let both = Vec::from_iter(scores.iter().map(|row| (row[a], row[b])));
                Wilcoxon::test(&differences(&both)).unwrap()
            };
            let (mut p, mut wins) = (Vec::new(), vec![0; methods]);
            for ((a, b), test) in pairs().zip(pairs().map(test)) {
                wins[if test.effect > 0.0 { a } else { b }] += usize::from(test.p < ALPHA);
                p.push(test.p);
            }
            [
                friedman.p < ALPHA,
                friedman.f_p < ALPHA,
                pairs().any(|(a, b)| (mean_rank(a) - mean_rank(b)).abs() >= critical),
                p[0] < ALPHA,
                holm(&p).iter().any(|&p| p < ALPHA),
                wins.contains(&(methods - 1)),
            ]
        },
    )
}

#[test]
fn tests_across_data_sets_keep_their_level() {
    for (methods, datasets) in [(4, 16), (6, 10)] {
        assert!(
            across(methods, datasets)
                .iter()
                .all(|&rate| rate < ABOUT_NOMINAL)
        );
    }
}

#[test]
fn on_a_small_table_only_wilcoxon_is_sure_to() {
    for (methods, datasets) in [(2, 4), (2, 8), (3, 4), (3, 6)] {
        let [approximate @ .., wilcoxon, holm, winner] = across(methods, datasets);
        assert!(wilcoxon < ABOUT_NOMINAL && holm < ABOUT_NOMINAL && winner < ABOUT_NOMINAL);
        assert!(approximate.iter().all(|&rate| rate < 0.13));
    }
}

/// The corrected and the plain t-test on holdouts of a fresh data set. Each method predicts a
/// real target by a line through the origin on one of two equally useful features.
fn within(repeats: usize) -> [f64; 2] {
    const ROWS: usize = 60;
    const TEST: usize = 18;
    rates(&format!("{repeats} holdouts"), |random| {
        let mut rows: Vec<[f64; 3]> = (0..ROWS)
            .map(|_| [random.normal(), random.normal(), random.normal()])
            .map(|[a, b, noise]| [a, b, a + b + noise])
            .collect();
        let gains: Vec<f64> = (0..repeats)
            .map(|_| {
                random.shuffle(&mut rows);
                let (test, train) = rows.split_at(TEST);
                let error = |x: usize| {
                    let product = |y: usize| train.iter().map(|row| row[x] * row[y]).sum::<f64>();
                    let slope = product(2) / product(x);
                    test.iter()
                        .map(|row| (row[2] - slope * row[x]).abs())
                        .sum::<f64>()
                };
                error(0) - error(1)
            })
            .collect();
        [TEST as f64 / (ROWS - TEST) as f64, 0.0]
            .map(|ratio| PairedT::corrected(&gains, ratio).unwrap().p() < ALPHA)
    })
}

#[test]
fn the_corrected_t_test_keeps_its_level_where_the_plain_one_does_not() {
    for repeats in [5, 20] {
        let [corrected, plain] = within(repeats);
        assert!(corrected < ABOUT_NOMINAL && plain > 2.0 * ALPHA);
    }
}
