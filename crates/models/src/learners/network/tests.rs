use ndarray::Array2;

use super::predictor::Networks;
use super::readout::NetworkReadout;
use crate::contract::{FitError, Pipeline, Settings, SharedPredictor, Value};
use crate::data::{Dataset, Grouping, Target, TargetKind, synthetic};
use crate::learners::tests::select;
use crate::learners::tests::{Selected, all_rows as all, settings};
use crate::math::Seed;
use crate::metrics;
use crate::neural::TargetScale;
use crate::ordinal::{Ranks, Voting};
use crate::selection::Tuning;

fn network(weighting: impl Into<Value>) -> Settings {
    let small = settings("network")
        .with("hidden", vec![16])
        .with("epochs", 40);
    small.with("weighting", weighting)
}

fn fit(data: &Dataset, rows: &[usize], settings: &Settings) -> Result<Selected, FitError> {
    settings.check(data).unwrap();
    let tuning = Tuning {
        folds: 3,
        metric: metrics::find("mae").unwrap(),
    };
    let candidates = std::slice::from_ref(settings);
    select(data, rows, &[candidates], tuning, Seed::default()).remove(0)
}

fn score(name: &str, model: &Pipeline, data: &Dataset, target: usize) -> f64 {
    let prediction = &model.predict_rows(data, &all(data))[target];
    metrics::find(name)
        .unwrap()
        .score(data, target, &all(data), prediction)
        .unwrap()
}

/// The shop, with one target of five labels that cut its `seconds`. The middle label has no rows.
fn graded(kind: TargetKind, rows: usize) -> Dataset {
    let mut data = synthetic::shop(rows, 1);
    let grade = |&seconds: &f64| match seconds {
        ..2600.0 => 0.0,
        ..3100.0 => 1.0,
        ..3900.0 => 3.0,
        _ => 4.0,
    };
    data.targets = vec![Target {
        name: "grade".into(),
        kind,
        labels: ["a", "b", "c", "d", "e"].map(String::from).into(),
        values: data.targets[2].values.iter().map(grade).collect(),
    }];
    data
}

/// A target of every kind.
fn mixed(rows: usize) -> Dataset {
    let mut data = synthetic::shop(rows, 1);
    data.targets
        .extend(graded(TargetKind::Ordinal, rows).targets);
    data.targets.extend(graded(TargetKind::Class, rows).targets);
    data.targets[4].name = "kind".into();
    data
}

#[test]
fn every_kind_of_head_learns_together_or_apart() {
    let data = mixed(1500);
    for weighting in ["uncertainty", "separate"] {
        let model = fit(&data, &all(&data), &network(weighting))
            .unwrap()
            .pipeline;
        for (target, metric, least) in [
            (0, "auc", 0.8),
            (1, "r2", 0.7),
            (2, "r2", 0.6),
            (3, "qwk", 0.65),
            (4, "accuracy", 0.55),
        ] {
            let found = score(metric, &model, &data, target);
            assert!(found > least, "{metric} of target {target} is {found}");
        }
    }
}

#[test]
fn a_decomposition_has_a_head_for_each_task_and_votes() {
    let data = graded(TargetKind::Ordinal, 1000);
    let cases: [(&str, &[&str]); 3] = [
        ("oaa", &["a vs rest", "b vs rest", "d vs rest", "e vs rest"]),
        (
            "oao",
            &["b vs a", "d vs a", "d vs b", "e vs a", "e vs b", "e vs d"],
        ),
        ("threshold", &["above a", "above b", "above d"]),
    ];
    for (decomposition, tasks) in cases {
        let settings = network("uncertainty").with("decomposition", decomposition);
        let Selected {
            pipeline: mut model,
            notes,
            ..
        } = fit(&data, &all(&data), &settings).unwrap();
        assert_eq!(
            notes
                .histories
                .iter()
                .map(|h| &h.target)
                .collect::<Vec<_>>(),
            tasks
        );
        for voting in [Voting::Standard, Voting::Weighted, Voting::Posterior] {
            model.decision.voting = voting;
            assert!(
                score("qwk", &model, &data, 0) > 0.6,
                "{decomposition:?} {voting:?}"
            );
            assert!(
                !model.predict_rows(&data, &all(&data))[0]
                    .values
                    .contains(&2.0)
            );
        }
    }
}

#[test]
fn balancing_finds_more_of_the_rare_label() {
    for kind in [TargetKind::Ordinal, TargetKind::Class] {
        let data = graded(kind, 1000);
        for voting in ["weighted", "posterior"] {
            let [plain, balanced] = [false, true].map(|balanced| {
                let settings = network("equal")
                    .with("balanced", balanced)
                    .with("voting", voting);
                let model = fit(&data, &all(&data), &settings).unwrap().pipeline;
                let values = &model.predict_rows(&data, &all(&data))[0].values;
                values.iter().filter(|&&value| value == 4.0).count()
            });
            assert!(
                balanced > plain + 20,
                "{kind:?} {voting:?}: {plain}, {balanced}"
            );
        }
    }
}

#[test]
fn a_row_is_predicted_the_same_alone_and_after_reloading() {
    let data = mixed(300);
    let model = fit(&data, &all(&data), &network("separate"))
        .unwrap()
        .pipeline;
    let reloaded = crate::store::tests::reloaded(&model);
    assert!(reloaded.validate(&data.frame.columns, 0));
    let together = model.predict_rows(&data, &all(&data));
    for row in [0, 255, 256, 299] {
        for (alone, together) in reloaded.predict_rows(&data, &[row]).iter().zip(&together) {
            assert_eq!(
                (alone.values[0], alone.scores[0]),
                (together.values[row], together.scores[row])
            );
            let chances =
                |all: &Option<Array2<f64>>, row| all.as_ref().map(|p| p.row(row).to_vec());
            assert_eq!(
                chances(&alone.probabilities, 0),
                chances(&together.probabilities, row)
            );
        }
    }
    assert!(
        model
            .predict_rows(&data, &[])
            .iter()
            .all(|p| p.values.is_empty())
    );
}

#[test]
fn a_model_whose_parts_disagree_is_unsound() {
    let data = mixed(40);
    let model = fit(&data, &all(&data), &network("separate"))
        .unwrap()
        .pipeline;
    let damages: [fn(&mut Networks); 5] = [
        |all| drop(all.networks.pop()),
        |all| all.networks.clear(),
        |all| all.readouts.swap(0, 1),
        |all| {
            all.readouts[1] = NetworkReadout::Real(TargetScale {
                mean: 0.0,
                deviation: -1.0,
            })
        },
        |all| all.readouts[4] = NetworkReadout::Classes(Ranks::of([9.0], 10)),
    ];
    for damage in damages {
        let (mut networks, mut damaged) = (
            model.predictor.of::<Networks>().unwrap().clone(),
            model.clone(),
        );
        damage(&mut networks);
        damaged.predictor = SharedPredictor::new(networks);
        assert!(!damaged.validate(&data.frame.columns, 0));
    }
}

#[test]
fn test_rows_change_no_network() {
    let (mut data, train) = (mixed(200), Vec::from_iter(0..150));
    let before = fit(&data, &train, &network("uncertainty"));
    data.frame.cells.slice_mut(ndarray::s![150.., ..]).fill(9.0);
    data.targets
        .iter_mut()
        .for_each(|target| target.values[150..].fill(1.0));
    assert_eq!(fit(&data, &train, &network("uncertainty")), before);
}

#[test]
fn constant_targets_are_predicted_and_absent_ones_are_named() {
    let mut data = mixed(60);
    for (target, value) in [(0, 1.0), (1, 0.1), (3, 3.0), (4, 4.0)] {
        data.targets[target].values.fill(value);
    }
    for weighting in ["uncertainty", "separate"] {
        let model = fit(&data, &all(&data), &network(weighting))
            .unwrap()
            .pipeline;
        let predictions = model.predict_rows(&data, &all(&data));
        for target in [0, 1, 3, 4] {
            assert_eq!(predictions[target].values, data.targets[target].values);
        }
    }
    data.targets[1].values.fill(f64::NAN);
    let error = fit(&data, &all(&data), &network("equal")).unwrap_err();
    assert!(
        error
            .to_string()
            .contains("'clicks' is missing in every training row")
    );
}

#[test]
fn settings_that_do_not_suit_the_data_are_refused() {
    let refuses = |settings: &Settings, data: &Dataset, reason: &str| {
        let message = settings.check(data).unwrap_err().to_string();
        assert!(message.contains(reason), "{message}");
    };
    let fixed = |name: &str, weight| network(Value::Weights(vec![(name.into(), weight)]));
    let (mut shop, grades) = (synthetic::shop(20, 1), graded(TargetKind::Class, 20));
    refuses(&fixed("click", 2.0), &shop, "bought, clicks, seconds");
    refuses(&fixed("grade", 0.0), &grades, "weight 0");

    let decomposed = |decomposition: &'static str, settings: Settings| {
        settings.with("decomposition", decomposition)
    };
    let thresholds = decomposed("threshold", network("equal"));
    refuses(&thresholds, &shop, "no target is ordinal");
    refuses(&thresholds, &grades, "no order");
    refuses(
        &decomposed("oao", fixed("grade", 2.0)),
        &grades,
        "binary tasks",
    );

    shop.tasks = Some(Grouping {
        column: "store".into(),
        names: vec!["a".into()],
        of_row: vec![0; 20],
    });
    refuses(&network("equal"), &shop, "categorical: [store]");
}

#[test]
fn the_latest_rows_are_learned_from() {
    // The last tenth has a flag of its own, and always the top rank.
    let mut data = crate::data::examples::noisy_ranks(1000, 3, 3);
    data.times = Some((0..1000).map(f64::from).collect());
    (0..1000).for_each(|row| data.frame.cells[(row, 2)] = f64::from(row >= 900));
    data.targets[0].values[900..].fill(2.0);
    let model = fit(&data, &all(&data), &settings("network"))
        .unwrap()
        .pipeline;
    let latest = model
        .predict_rows(&data, &all(&data)[900..])
        .remove(0)
        .values;
    assert!(latest.iter().filter(|&&rank| rank == 2.0).count() > 95);
}
