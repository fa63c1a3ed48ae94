use ndarray::{Array2, Axis, s};
use proptest::prelude::*;

use crate::contract::{Params, Settings, Value};
use crate::data::{Dataset, Kind, TargetKind, examples};
use crate::learners::tests::{all_rows, fit, fit_rows, settings};
use crate::math::Random;
use crate::metrics;

/// The first column up, and the second down.
fn monotone(settings: Settings, data: &Dataset) -> Settings {
    let rule = |(at, word): (usize, &str)| (data.frame.columns[at].name.clone(), word.into());
    let rules = Params::default().with([(0, "up"), (1, "down")].map(rule));
    settings.with("monotone", Value::Params(rules))
}

/// Three columns of numbers with gaps, one of categories, and a target that follows `merit`.
fn table(seed: u64, rows: usize, kind: TargetKind, merit: fn([f64; 4]) -> f64) -> Dataset {
    let random = &mut Random::new(seed);
    let mut x = Array2::from_shape_fn((rows, 4), |(_, at)| match at {
        3 => random.below(4) as f64,
        _ => random.normal(),
    });
    let value = |row: usize| {
        let merit = merit([0, 1, 2, 3].map(|at| x[(row, at)])) + 0.5 * random.normal();
        match kind {
            TargetKind::Real => merit,
            _ => (merit + 2.0).round().clamp(0.0, 4.0),
        }
    };
    let y = Vec::from_iter((0..rows).map(value));
    (x.slice_mut(s![.., ..3]))
        .mapv_inplace(|cell| if random.below(9) == 0 { f64::NAN } else { cell });
    let mut data = examples::dataset(x, kind, &y);
    data.frame.columns[3].kind = Kind::Category(["a", "b", "c", "d"].map(String::from).into());
    data
}

/// The most that any P(y > j), or a real prediction, moves against the rule in one small step.
fn worst_breach(data: &Dataset, settings: &Settings) -> f64 {
    let (model, rows) = (fit(data, settings).pipeline, all_rows(data));
    let mut worst = 0f64;
    for (column, sign) in [(0, 1.0), (1, -1.0)] {
        let above = |step: i32| {
            let mut moved = data.clone();
            (moved.frame.cells.column_mut(column)).fill(sign * f64::from(step) / 10.0);
            let prediction = model.predict_rows(&moved, &rows[..64]).remove(0);
            let Some(mut all) = prediction.probabilities else {
                return Array2::from_shape_vec((64, 1), prediction.values).unwrap();
            };
            all.invert_axis(Axis(1));
            all.accumulate_axis_inplace(Axis(1), |&higher, own| *own += higher);
            all
        };
        for pair in Vec::from_iter((-25..=25).map(above)).windows(2) {
            worst = (&pair[0] - &pair[1]).fold(worst, |worst, &fall| worst.max(fall));
        }
    }
    worst
}

/// It goes against the rule in places, and its columns interact.
fn wavy([a, b, c, kind]: [f64; 4]) -> f64 {
    a * c + (3.0 * a).sin() + a / 2.0 - b * (kind - 0.8) / 2.0
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(4))]

    #[test]
    fn no_chance_of_a_higher_rank_ever_moves_against_the_rule(seed: u64) {
        let boost = settings("boost").with("bags", 2).with("rounds", 30).with("learning_rate", 0.5);
        let methods = [
            boost.with("cuts", "best"),
            boost.with("cuts", "random").with("depth", 12),
            boost.with("trees", "separate"),
            boost,
            settings("forest").with("rounds", 3),
        ];
        for kind in [TargetKind::Ordinal, TargetKind::Real] {
            let data = table(seed, 400, kind, wavy);
            for method in &methods {
                prop_assert!(worst_breach(&data, method) > 1e-3, "{method:?}");
                prop_assert!(worst_breach(&data, &monotone(method.clone(), &data)) < 1e-12, "{method:?}");
            }
        }
    }
}

#[test]
fn neither_an_encoder_nor_a_member_of_auto_carries_a_column_past_the_rule() {
    let mut data = table(1, 400, TargetKind::Ordinal, wavy);
    // A date has hours and weekdays, and many categories are scored together with the numbers.
    data.frame.columns[0].kind = Kind::Date;
    data.frame.columns[3].kind = Kind::Category((0..40).map(|at| format!("shop {at}")).collect());
    for (row, cell) in data.frame.cells.column_mut(3).iter_mut().enumerate() {
        *cell += 4.0 * (row % 10) as f64;
    }
    for name in ["boost", "auto"] {
        assert!(
            worst_breach(&data, &monotone(settings(name), &data)) < 1e-12,
            "{name}"
        );
    }
}

#[test]
fn a_rule_that_is_true_costs_no_accuracy() {
    let merit = |[a, b, c, kind]: [f64; 4]| a - b.max(0.0) + c.abs() - kind / 3.0;
    let data = table(2, 5000, TargetKind::Ordinal, merit);
    let rows = all_rows(&data);
    let (train, test) = rows.split_at(1000);
    for name in ["boost", "forest"] {
        let [free, bound] = [settings(name), monotone(settings(name), &data)].map(|method| {
            let model = fit_rows(&data, train, &method).pipeline;
            let prediction = model.predict_rows(&data, test).remove(0);
            let rps = metrics::find("rps").unwrap();
            rps.score(&data, 0, test, &prediction).unwrap()
        });
        assert!(bound <= free, "{name}: {bound} against {free}");
    }
}

#[test]
fn a_rule_needs_an_order_on_both_sides() {
    let data = table(3, 50, TargetKind::Ordinal, wavy);
    let method = monotone(settings("boost"), &data);
    let fault = |change: fn(&mut Dataset)| {
        let mut data = data.clone();
        change(&mut data);
        method.check(&data).unwrap_err().cause
    };
    assert!(fault(|data| data.frame.columns[0].name.push('!')).contains("not among the features"));
    assert!(
        fault(|data| data.frame.columns[1].kind = Kind::Category(Vec::new())).contains("no order")
    );
    assert!(fault(|data| data.targets[0].kind = TargetKind::Class).contains("have none"));
}
