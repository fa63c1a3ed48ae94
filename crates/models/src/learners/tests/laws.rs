//! Changes to a table that must leave every learner's error the same, or about the same.

use std::ops::Range;

use ndarray::{Array2, Axis};

use super::tables::{grouped, push_labels, words};
use super::{every_learner, select, settings, tuning};
use crate::contract::{Member, Settings, Value};
use crate::data::{Copies, Dataset, Kind, Target, TargetKind, examples};
use crate::math::{Random, Seed};

const TRAINED: usize = 400;
const TESTED: usize = 600;
const DOSE: usize = 1;
const ARM: usize = 2;
const GENE: usize = 3;
const REVIEW: usize = 4;

/// Four ranks, from a number, an arm that few are in, the words of a review, and a dose that helps
/// with some genes and harms with the others. The first rows are for testing. The last gene takes
/// its rows from the third last, so that one gene more changes no rank.
fn trial(trained: usize, genes: usize) -> Dataset {
    let (rows, random) = (TESTED + trained, &mut Random::new(11));
    let (mut x, mut ranks, mut drawn) = (Array2::zeros((rows, 2)), Vec::new(), Vec::new());
    for row in 0..rows {
        let (arm, gene, mood) = (
            random.below(6) / 5,
            random.below(genes / 2 * 2),
            random.below(4),
        );
        (x[(row, 0)], x[(row, DOSE)]) = (random.normal(), random.normal());
        let effect = x[(row, DOSE)] * if gene % 2 == 0 { 1.0 } else { -1.0 };
        let score = x[(row, 0)] + effect + 2.0 * arm as f64 + 0.8 * mood as f64;
        let score = score + 0.5 * random.normal();
        ranks.push(
            [0.2, 1.5, 2.8]
                .map(|cut| f64::from(score > cut))
                .iter()
                .sum(),
        );
        let moves = genes % 2 == 1 && gene == genes - 3 && row % 2 == 0;
        drawn.push((arm, if moves { genes - 1 } else { gene }, mood));
    }
    let mut data = examples::dataset(x, TargetKind::Ordinal, &ranks);
    push_labels(&mut data, "arm", Kind::Category, |row| {
        format!("arm {}", drawn[row].0)
    });
    push_labels(&mut data, "gene", Kind::Category, |row| {
        format!("g{:02}", drawn[row].1)
    });
    let moods = ["broke at once", "rather flimsy", "does the job", "love it"];
    push_labels(&mut data, "review", Kind::Text, |row| {
        format!("{} {}", words(1, random), moods[drawn[row].2])
    });
    data
}

/// The mean absolute error of a target on the test rows, with the method tuned over `grid`.
fn error_of_grid(data: &Dataset, trained: Range<usize>, grid: &[Settings], target: usize) -> f64 {
    let (train, test) = (Vec::from_iter(trained), Vec::from_iter(0..TESTED));
    let mut fits = select(data, &train, &[grid], tuning("mae"), Seed::default());
    let model = fits.remove(0).unwrap().pipeline;
    let prediction = model.predict_rows(data, &test).remove(target);
    let truths = &data.targets[target].values;
    let errors = prediction
        .values
        .iter()
        .zip(truths)
        .map(|(a, b)| (a - b).abs());
    errors.sum::<f64>() / TESTED as f64
}

fn error(data: &Dataset, learner: &Settings) -> f64 {
    error_of_grid(data, TESTED..data.rows(), std::slice::from_ref(learner), 0)
}

/// Every learner's error on each of `changed`, over its error on `data`, lies in `ratios`.
#[track_caller]
fn assert_law(data: &Dataset, changed: &[Dataset], ratios: Range<f64>) {
    let mut faults = Vec::new();
    for learner in every_learner() {
        let before = error(data, &learner);
        for (at, after) in changed.iter().map(|one| error(one, &learner)).enumerate() {
            if !ratios.contains(&(after / before)) && (after - before).abs() > NOISE {
                faults.push(format!("{} {at}: {before:.3} {after:.3}", learner.name()));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// Other random folds, cuts and starts move an error on these few rows by up to about a tenth.
const ABOUT_THE_SAME: Range<f64> = 0.85..1.15;
/// Or by this much of a rank, where the error is small.
const NOISE: f64 = 0.05;
const NO_WORSE: Range<f64> = 0.0..ABOUT_THE_SAME.end;

#[test]
fn the_scale_of_the_weights_decides_nothing() {
    let (data, random) = (trial(150, 4), &mut Random::new(2));
    let weights = Vec::from_iter((0..data.rows()).map(|_| 0.5 + random.uniform()));
    // A lone gamma is meant as it is written, so each is tuned.
    let grid = |one: &Settings| match one.gamma() {
        Some(_) => vec![one.with("gamma", 10.0), one.with("gamma", 1.0)],
        None => vec![one.clone()],
    };
    let member = |name: &str| Member {
        name: name.into(),
        candidates: grid(&settings(name)),
    };
    for learner in every_learner() {
        let learner = learner.with(
            "members",
            Value::Members(vec![member("pom"), member("ridge")]),
        );
        let [plain, tiny, huge] = [1.0, 1e-4, 1e5].map(|scale| {
            let mut data = data.clone();
            data.weights = Some(weights.iter().map(|weight| weight * scale).collect());
            error_of_grid(&data, TESTED..data.rows(), &grid(&learner), 0)
        });
        let most = (tiny - plain).abs().max((huge - plain).abs());
        assert!(most < 0.005, "{}: {plain} {tiny} {huge}", learner.name());
    }
}

#[test]
fn the_order_of_the_columns_hardly_matters() {
    let data = trial(TRAINED, 4);
    let mut reversed = data.clone();
    reversed.frame.columns.reverse();
    reversed.frame.cells.invert_axis(Axis(1));
    reversed.frame.cells = reversed.frame.cells.as_standard_layout().into_owned();
    assert_law(&data, &[reversed], ABOUT_THE_SAME);
}

#[test]
fn the_order_of_the_targets_hardly_matters() {
    let mut data = trial(TRAINED, 10);
    data.targets.push(Target {
        name: "kind".into(),
        kind: TargetKind::Class,
        labels: data.frame.columns[GENE].labels().unwrap().to_vec(),
        values: data.frame.cells.column(GENE).to_vec(),
    });
    let mut reversed = data.clone();
    reversed.targets.reverse();
    for learner in every_learner()
        .into_iter()
        .filter(|one| one.check(&data).is_ok())
    {
        let (grid, rows) = (std::slice::from_ref(&learner), TESTED..data.rows());
        let first = error_of_grid(&data, rows.clone(), grid, 0);
        let last = error_of_grid(&reversed, rows, grid, 1);
        assert!(
            ABOUT_THE_SAME.contains(&(last / first)),
            "{}: {first} {last}",
            learner.name()
        );
    }
}

#[test]
fn a_twenty_first_category_changes_little() {
    assert_law(&trial(800, 20), &[trial(800, 21)], ABOUT_THE_SAME);
}

#[test]
fn few_groups_or_times_lose_no_text() {
    let data = trial(TRAINED, 4);
    let in_groups = [1, 2, 6].map(|count| grouped(&data, |row| row % count));
    let in_time = [1, 2].map(|count| Dataset {
        times: Some((0..data.rows()).map(|row| (row % count) as f64).collect()),
        ..data.clone()
    });
    // A fold of two groups or times learns from half of the rows.
    assert_law(&data, &[&in_groups[..], &in_time].concat(), 0.0..1.35);
}

/// Only these two change their plan with the rows.
#[test]
fn one_more_row_changes_little() {
    for (name, rows) in [("auto", 1_000), ("auto", 5_000), ("boost", 5_000)] {
        let (data, grid) = (trial(rows, 4), [settings(name)]);
        let [before, after] =
            [1, 0].map(|fewer| error_of_grid(&data, TESTED..data.rows() - fewer, &grid, 0));
        assert!(
            ABOUT_THE_SAME.contains(&(after / before)),
            "{name} {rows}: {before} {after}"
        );
    }
}

#[test]
fn a_column_of_noise_costs_little() {
    let (data, random) = (trial(TRAINED, 4), &mut Random::new(4));
    let [mut coded, mut worded] = [data.clone(), data.clone()];
    push_labels(&mut coded, "code", Kind::Category, |_| {
        format!("c{}", random.below(60))
    });
    push_labels(&mut worded, "note", Kind::Text, |_| words(12, random));
    assert_law(&data, &[coded, worded], NO_WORSE);
}

#[test]
fn a_feature_that_new_rows_lack_costs_no_more_than_never_having_it() {
    for column in [0, ARM, REVIEW] {
        let blank = |rows: usize| {
            let mut data = trial(TRAINED, 4);
            let rows = rows.min(data.rows());
            (data.frame.cells.slice_mut(ndarray::s![..rows, column])).fill(f64::NAN);
            data
        };
        assert_law(&blank(usize::MAX), &[blank(TESTED)], NO_WORSE);
    }
}

#[test]
fn a_table_that_is_listed_twice_scores_about_the_same() {
    let data = trial(TRAINED, 4);
    let rows = Vec::from_iter((0..data.rows()).chain(TESTED..data.rows()));
    let mut twice = data.clone().with_rows(&rows);
    twice.find_copies(Some(Copies::Together));
    assert_law(&data, &[twice], ABOUT_THE_SAME);
}
