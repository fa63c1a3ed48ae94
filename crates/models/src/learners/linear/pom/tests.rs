//! Agreement with R is tested on the command, in `tests/cli/regression.rs`.

use ndarray::Array2;
use rayon::prelude::*;

use super::Cumulative;
use crate::contract::regression::Regression;
use crate::contract::{Settings, Value};
use crate::control::Status;
use crate::data::{Dataset, Grouping, Kind, TargetKind, examples};
use crate::learners::tests::{all_rows, fit, settings};
use crate::math::Random;
use crate::ordinal::Link;

const SLOPES: [f64; 2] = [0.6, -0.3];
const THRESHOLDS: [f64; 3] = [-0.8, 0.0, 0.9];
/// `scripts/benchmark_regression.py` has more, and narrower bounds.
const SAMPLES: u64 = 200;

fn unpenalised(link: &'static str) -> Settings {
    settings("pom").with("gamma", 0.0).with("link", link)
}

fn regression(data: &Dataset, settings: &Settings) -> Regression {
    let fitted = fit(data, settings);
    assert_eq!(fitted.report.status, Status::Converged);
    let predictor = fitted.pipeline.predictor.of::<Cumulative>().unwrap();
    predictor.regression.clone().unwrap()
}

/// Rows of two columns and their noise.
fn table(rows: &[[f64; 3]]) -> Dataset {
    let x = Array2::from_shape_fn((rows.len(), 2), |(row, column)| rows[row][column]);
    examples::dataset(
        x,
        TargetKind::Ordinal,
        &Vec::from_iter(rows.iter().map(rank)),
    )
}

fn rank(&[a, b, noise]: &[f64; 3]) -> f64 {
    let latent = a * SLOPES[0] + b * SLOPES[1] + noise;
    THRESHOLDS.iter().filter(|&&cut| latent > cut).count() as f64
}

fn logistic_row(random: &mut Random) -> [f64; 3] {
    let probability = random.uniform();
    [
        random.normal(),
        random.normal(),
        (probability / (1.0 - probability)).ln(),
    ]
}

fn independent(random: &mut Random) -> Dataset {
    table(&Vec::from_iter((0..800).map(|_| logistic_row(random))))
}

/// A group shares half of the variance of each column and of the noise, which stays normal.
fn clustered(random: &mut Random) -> Dataset {
    let mut rows = Vec::new();
    for _ in 0..200 {
        let shared = [(); 3].map(|()| random.normal());
        rows.extend((0..4).map(|_| shared.map(|part| (part + random.normal()) * 0.5_f64.sqrt())));
    }
    let mut data = table(&rows);
    data.groups = Some(Grouping {
        column: "clinic".into(),
        names: (0..200).map(|group| group.to_string()).collect(),
        of_row: (0..rows.len()).map(|row| row / 4).collect(),
    });
    data
}

/// The chance to be sampled depends on the rank and a column, so that unweighted fits are biased.
fn surveyed(random: &mut Random) -> Dataset {
    let (mut rows, mut weights) = (Vec::new(), Vec::new());
    while rows.len() < 1000 {
        let row = logistic_row(random);
        let probability = if row[0] > 0.0 && rank(&row) > 1.0 {
            0.25
        } else {
            1.0
        };
        if random.uniform() < probability {
            rows.push(row);
            weights.push(5000.0 / probability);
        }
    }
    let mut data = table(&rows);
    data.weights = Some(weights);
    data
}

#[test]
fn intervals_cover_and_brants_test_keeps_its_level() {
    // R: qchisq(0.95, 4), and for 200 groups qf(0.95, 4, 196) * 4 * 199 / 196.
    let designs = [
        (
            "independent",
            independent as fn(&mut Random) -> Dataset,
            "logit",
            9.4877,
        ),
        ("clustered", clustered, "probit", 9.8189),
        ("surveyed", surveyed, "logit", 9.4877),
    ];
    for (name, draw, link, critical) in designs {
        let (mut covered, mut rejected, settings) = ([0.0; 2], 0.0, unpenalised(link));
        let sample = |seed| regression(&draw(&mut Random::new(seed)), &settings);
        for fitted in (0..SAMPLES).into_par_iter().map(sample).collect::<Vec<_>>() {
            for (at, term) in fitted.terms.iter().enumerate() {
                let one = term.slopes[0].estimates[0];
                let z = (one.value.unwrap() - SLOPES[at]) / one.error.unwrap();
                covered[at] += f64::from(z.abs() < 1.96) / SAMPLES as f64;
            }
            rejected += f64::from(fitted.assumption.unwrap().chi2 > critical) / SAMPLES as f64;
        }
        println!("{name}: covered {covered:.3?}, rejected {rejected:.3}");
        assert!(covered.iter().all(|share| (0.905..0.99).contains(share)));
        assert!((0.01..0.095).contains(&rejected));
    }
}

#[test]
fn neither_the_scale_of_the_weights_nor_that_of_a_column_changes_a_z() {
    let z = |weight: f64, unit: f64| {
        let mut data = surveyed(&mut Random::new(1));
        (data.weights.iter_mut().flatten()).for_each(|own| *own *= weight);
        (data.frame.cells.column_mut(0)).mapv_inplace(|cell| (cell + 1e4) * unit);
        let one = regression(&data, &unpenalised("logit")).terms[0].slopes[0].estimates[0];
        one.value.unwrap() / one.error.unwrap()
    };
    for (weight, unit) in [(1e-12, 1.0), (1e9, 1e100), (1.0, 1e-100)] {
        assert!((z(weight, unit) / z(1.0, 1.0) - 1.0).abs() < 1e-8);
    }
}

/// With a third column, of the categories a, b and c.
fn with_category(mut data: Dataset, code: impl Fn(usize, f64) -> usize) -> Dataset {
    let ranks = data.targets[0].values.iter().enumerate();
    let codes = ndarray::Array1::from_iter(ranks.map(|(row, &rank)| code(row, rank) as f64));
    data.frame.cells.push_column(codes.view()).unwrap();
    data.frame = crate::data::Frame::of_numbers(data.frame.cells.as_standard_layout().into_owned());
    data.frame.columns[2].kind = Kind::Category(["a", "b", "c"].map(String::from).into());
    data
}

fn has_estimates(regression: &Regression) -> Vec<bool> {
    let slopes = regression.terms.iter().flat_map(|term| &term.slopes);
    slopes
        .map(|slope| slope.estimates[0].value.is_some())
        .collect()
}

#[test]
fn only_what_separates_loses_its_estimate() {
    for (link, _) in Link::NAMES {
        let plain = independent(&mut Random::new(2));
        for (only_top, expected) in [
            (2, [true, true, true, false]),
            (0, [true, true, false, false]),
        ] {
            let code = |row: usize, rank: f64| match rank == 3.0 && row < 30 {
                true => only_top,
                false => (only_top + 1 + row % 2) % 3,
            };
            let fitted = regression(&with_category(plain.clone(), code), &unpenalised(link));
            assert_eq!(has_estimates(&fitted), expected, "{link}");
            assert!(fitted.cautions[0].contains("separation"));
        }
        // An outlier makes its row certain, and leaves the slope to the others.
        let mut wild = plain.clone();
        (wild.frame.cells[(0, 0)], wild.targets[0].values[0]) = (1e9, 3.0);
        assert_eq!(
            has_estimates(&regression(&wild, &unpenalised(link))),
            [true; 2],
            "{link}"
        );
        let mut leaky = plain.clone();
        (leaky.frame.cells.column_mut(1)).assign(&ndarray::aview1(&plain.targets[0].values));
        let fitted = regression(&leaky, &unpenalised(link));
        assert_eq!(has_estimates(&fitted), [false; 2], "{link}");
        assert!(fitted.cautions[0].contains("through 'x1'"), "{link}");
    }
}

#[test]
fn a_free_category_without_a_middle_rank_is_predicted_without_it() {
    let code = |row: usize, rank: f64| row % if rank == 1.0 { 2 } else { 3 };
    let data = with_category(independent(&mut Random::new(3)), code);
    for gamma in [0.0, 0.01] {
        let free = Value::Columns(vec!["x2".into()]);
        let fitted = fit(
            &data,
            &settings("pom").with("gamma", gamma).with("free", free),
        );
        assert_eq!(fitted.report.status, Status::Converged);
        let mut rows = all_rows(&data);
        rows.retain(|&row| data.frame.cells[(row, 2)] == 2.0);
        let probabilities = fitted
            .pipeline
            .predict_rows(&data, &rows)
            .remove(0)
            .probabilities;
        for (rank, expected) in probabilities.unwrap().columns().into_iter().enumerate() {
            let seen = rows
                .iter()
                .filter(|&&row| data.targets[0].values[row] == rank as f64);
            assert!(
                (expected.sum() - seen.count() as f64).abs() < 2.0,
                "{gamma} {rank}"
            );
        }
    }
}

#[test]
fn a_penalty_means_the_same_with_and_without_free_columns() {
    // With two ranks a free column has one slope, so the two solvers have one problem.
    let data = examples::noisy_ranks(80, 3, 2);
    for standardize in [true, false] {
        let usual = settings("pom")
            .with("gamma", 3.0)
            .with("standardize", standardize);
        let free = usual.with("free", Value::Columns(vec!["x1".into()]));
        let [a, b] = [usual, free].map(|one| fit(&data, &one).report.objective.unwrap());
        assert!((a / b - 1.0).abs() < 1e-5, "{a} {b}");
    }
}

#[test]
fn a_table_listed_again_keeps_its_errors() {
    let error = |times: usize, is_coarse: bool| {
        let mut data = independent(&mut Random::new(4));
        (data.frame.cells).mapv_inplace(|cell| if is_coarse { cell.signum() } else { cell });
        let mut data = data.with_rows(&Vec::from_iter((0..800 * times).map(|row| row % 800)));
        data.find_copies(None);
        let fitted = regression(&data, &unpenalised("logit"));
        fitted.terms[0].slopes[0].estimates[0].error.unwrap()
    };
    for (times, is_coarse) in [(2, true), (4, false)] {
        assert!((error(times, is_coarse) / error(1, is_coarse) - 1.0).abs() < 1e-6);
    }
}

#[test]
fn a_term_in_few_groups_is_not_too_sure() {
    // R: qt(0.975, c(2, 4, 8, 19)). Each stands for the degrees of freedom up to its own.
    let quantile = |df: Option<f64>| match df.unwrap_or(f64::INFINITY) {
        ..=2.0 => 4.303,
        ..=4.0 => 2.776,
        ..=8.0 => 2.306,
        ..=19.0 => 2.093,
        _ => 1.96,
    };
    for treated in [1, 2, 3, 6] {
        let estimate = |seed| {
            let mut data = clustered(&mut Random::new(seed));
            (data.groups.iter_mut()).for_each(|all| all.of_row.iter_mut().for_each(|g| *g /= 5));
            let code = |row: usize, _| if row / 20 < treated { 2 } else { row % 2 };
            let fitted = regression(&with_category(data, code), &unpenalised("probit"));
            fitted.terms[2].slopes[1].estimates[0]
        };
        let all: Vec<_> = (0..40).into_par_iter().map(estimate).collect();
        let tested = all
            .iter()
            .filter_map(|e| Some(e.value? / e.error? / quantile(e.df)));
        let (count, rejected) = (
            tested.clone().count(),
            tested.filter(|z| z.abs() > 1.0).count(),
        );
        println!("{treated} groups: {count} tested, {rejected} rejected");
        assert!(rejected <= 4 && (treated > 1 || count == 0) && (treated < 3 || count > 35));
    }
}

#[test]
fn a_free_slope_beyond_a_categorys_ranks_has_no_estimate() {
    let code = |row: usize, rank: f64| row % if rank >= 2.0 { 3 } else { 2 };
    let data = with_category(independent(&mut Random::new(5)), code);
    let free = unpenalised("logit").with("free", Value::Columns(vec!["x2".into()]));
    let fitted = regression(&data, &free);
    let known = (fitted.terms[2].slopes[1].estimates.iter()).map(|one| one.value.is_some());
    assert_eq!(Vec::from_iter(known), [false, false, true]);
}

/// Groups of five rows, with an intercept of this standard deviation.
fn repeated(random: &mut Random, groups: usize, sd: f64) -> Dataset {
    let mut rows = Vec::new();
    for _ in 0..groups {
        let intercept = sd * random.normal();
        rows.extend(
            (0..5)
                .map(|_| logistic_row(random))
                .map(|[a, b, noise]| [a, b, noise + intercept]),
        );
    }
    let mut data = table(&rows);
    data.groups = Some(Grouping {
        column: "patient".into(),
        names: (0..groups).map(|group| group.to_string()).collect(),
        of_row: (0..rows.len()).map(|row| row / 5).collect(),
    });
    data
}

fn mixed() -> Settings {
    unpenalised("logit").with("random", Value::Column("patient".into()))
}

#[test]
fn with_a_random_intercept_intervals_cover_and_joint_tests_keep_their_level() {
    let sample = |seed| {
        let data = with_category(repeated(&mut Random::new(seed), 40, 1.0), |row, _| row % 3);
        let fitted = regression(&data, &mixed());
        let slope = fitted.terms[0].slopes[0].estimates[0];
        // R: qchisq(0.95, 2)
        let is_rejected = fitted.joint_tests[2].test.unwrap().chi2 > 5.9915;
        [
            (slope.value.unwrap() - SLOPES[0]).abs() > 1.96 * slope.error.unwrap(),
            is_rejected,
        ]
    };
    let errors: Vec<_> = (0..SAMPLES).into_par_iter().map(sample).collect();
    for kind in 0..2 {
        let count = errors.iter().filter(|one| one[kind]).count();
        assert!((3..=19).contains(&count), "{kind}: {count}");
    }
}

#[test]
fn an_sd_of_zero_is_the_plain_fit_and_a_large_one_converges() {
    let mut zeros = 0;
    for seed in 0..8 {
        let data = repeated(&mut Random::new(seed), 40, 0.0);
        let [with, without] = [mixed(), unpenalised("logit")].map(|one| regression(&data, &one));
        let gain = with.sample.unwrap().log_likelihood - without.sample.unwrap().log_likelihood;
        let is_zero = with.random.unwrap().sd.value == Some(0.0);
        assert!(if is_zero {
            gain.abs() < 1e-6
        } else {
            gain > 0.0
        });
        zeros += usize::from(is_zero);
        let fitted = regression(&repeated(&mut Random::new(seed), 100, 5.0), &mixed());
        assert!((3.5..7.5).contains(&fitted.random.unwrap().sd.value.unwrap()));
    }
    assert!(zeros > 1);
}

#[test]
fn brants_test_keeps_its_level_on_few_rows() {
    let sample = |seed| {
        let mut random = Random::new(seed);
        let rows = Vec::from_iter((0..60).map(|_| logistic_row(&mut random)));
        let data = with_category(table(&rows), |row, _| row % 3);
        let test = regression(&data, &unpenalised("logit")).assumption.unwrap();
        // R: qchisq(0.95, 8)
        test.df == 8 && test.chi2 > 15.507
    };
    let rejected = (0..SAMPLES)
        .into_par_iter()
        .filter(|&seed| sample(seed))
        .count();
    assert!((3..=19).contains(&rejected), "{rejected}");
}

#[test]
fn many_categories_fit_as_their_indicators_do() {
    const CATEGORIES: usize = 10;
    let plain = clustered(&mut Random::new(6));
    let code = |row: usize| row * 7 % CATEGORIES;
    let mut sparse = with_category(plain.clone(), |row, _| code(row));
    sparse.frame.columns[2].kind = Kind::Category((0..CATEGORIES).map(|c| c.to_string()).collect());
    let cell = |(row, at)| match at {
        0 | 1 => plain.frame.cells[(row, at)],
        _ => f64::from(code(row) == at - 1),
    };
    let frame = crate::data::Frame::of_numbers(Array2::from_shape_fn((800, CATEGORIES + 1), cell));
    let dense = Dataset {
        frame,
        ..plain.clone()
    };
    for settings in [
        unpenalised("logit"),
        mixed().with("random", Value::Column("clinic".into())),
    ] {
        let [a, b] = [&sparse, &dense].map(|data| regression(data, &settings));
        let margins = a.margins[0]
            .probabilities
            .iter()
            .zip(&b.margins[0].probabilities);
        for (a, b) in a
            .estimates()
            .zip(b.estimates())
            .chain(margins.map(|(a, b)| (*a, *b)))
        {
            assert!((a.value.unwrap() - b.value.unwrap()).abs() < 1e-5);
            assert!((a.error.unwrap() - b.error.unwrap()).abs() < 1e-5);
        }
    }
}
