use ndarray::Array2;

use super::{all_rows, bdmt, fit, fit_rows, settings};
use crate::data::{Dataset, Grouping, TargetKind, examples};

/// Three tasks with rows at x = -1 and x = 1. All are listed twice, so that no task is rare.
fn schools(kind: TargetKind, y: [f64; 6]) -> Dataset {
    let x = Array2::from_shape_fn((6, 1), |(row, _)| [-1.0, 1.0][row % 2]);
    let tasks = Grouping {
        column: "school".into(),
        names: vec!["a".into(), "b".into(), "c".into()],
        of_row: vec![0, 0, 1, 1, 2, 2],
    };
    let once = Dataset {
        tasks: Some(tasks),
        ..examples::dataset(x, kind, &y)
    };
    once.with_rows(&Vec::from_iter((0..6).chain(0..6)))
}

#[test]
fn each_task_is_its_own_ridge_regression_and_an_untrained_one_is_their_mean() {
    let data = schools(TargetKind::Real, [7., 13., 0., 0., 6., -6.]);
    // With one feature the trace norm is the Frobenius norm. The slopes are sum(xy) / (4 + 2).
    for learner in ["single-task", "mtl-feat", "mtl-select"] {
        let settings = settings(learner).with("loss", "squared").with("tol", 1e-12);
        let fitted = fit_rows(
            &data,
            &[0, 1, 4, 5, 6, 7, 10, 11],
            &settings.with("gamma", 2.0),
        );
        assert!(fitted.pipeline.validate(&data.frame.columns, 3));
        let values = &fitted.pipeline.predict_rows(&data, &all_rows(&data))[0].values;
        let expected = [8., 12., 6., 4., 4., -4.];
        assert!(
            values
                .iter()
                .zip(expected)
                .all(|(a, b)| (a - b).abs() < 1e-4)
        );
        assert!((fitted.report.objective.unwrap() - 60.0).abs() < 1e-8);
    }
}

#[test]
fn tasks_with_two_classes_learn_opposite_rules() {
    let y = [0., 1., 1., 0., 0., 1.];
    let data = schools(TargetKind::Class, y);
    let model = fit(&data, &bdmt()).pipeline;
    let prediction = model.predict_rows(&data, &all_rows(&data)).remove(0);
    assert_eq!(prediction.values[..6], y);
    assert!(prediction.probabilities.unwrap()[(1, 1)] > 0.5);
}
