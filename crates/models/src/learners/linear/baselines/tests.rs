use ndarray::Array2;

use crate::contract::Settings;
use crate::control::Status;
use crate::data::{Dataset, TargetKind, examples};
use crate::learners::tests::Selected;
use crate::learners::tests::{all_rows, bundled, fit, settings};

/// A learner, whether it is balanced, its optimum on all of `esl` with gamma 1, and the sum of its
/// absolute errors there. The sources are:
///
/// - `pom`: statsmodels 0.15 `OrderedModel.loglikeobs` plus the penalty, minimised by SciPy
/// - `logistic-at`: mord 0.7 `LogisticAT(alpha=2)`
/// - the others: scikit-learn 1.9 `LogisticRegression(C=0.5)`, `"ridge"(alpha=1)`, and
///   `LinearSVC(C=0.5)` on the differences of all pairs, cut by exhaustive search
const REFERENCES: [(&str, bool, f64, f64); 10] = [
    ("pom", false, 374.7584798346548, 145.0),
    ("pom", true, 491.45439133791297, 203.0),
    ("logistic-at", false, 391.6173013864664, 143.0),
    ("logistic-at", true, 524.8089030862649, 203.0),
    ("multinomial", false, 482.42024078808265, 160.0),
    ("multinomial", true, 497.42738969526204, 195.0),
    ("ridge", false, 135.4123961122953, 151.0),
    ("ridge", true, 226.88973992641576, 208.0),
    ("rank-svm", false, 11905.196432935922, 131.0),
    ("rank-svm", true, 14859.935683245383, 192.0),
];

fn total_error(data: &Dataset, fitted: &Selected) -> f64 {
    let prediction = fitted
        .pipeline
        .predict_rows(data, &all_rows(data))
        .remove(0);
    let pairs = prediction.values.iter().zip(&data.targets[0].values);
    pairs
        .map(|(predicted, truth)| (predicted - truth).abs())
        .sum()
}

fn unpenalised_pom() -> Settings {
    settings("pom").with("gamma", 0.0)
}

#[test]
fn each_baseline_agrees_with_an_independent_implementation() {
    let data = bundled("esl");
    for (learner, balanced, optimum, error) in REFERENCES {
        for tol in [1e-2, 1e-5, 1e-11] {
            let settings = settings(learner)
                .with("balanced", balanced)
                .with("tol", tol);
            let fitted = fit(&data, &settings);
            let report = &fitted.report;
            let (excess, gap) = (
                1.0 - optimum / report.objective.unwrap(),
                report.gap.unwrap(),
            );
            let context = format!("{learner:?}, balanced {balanced}: {report:?}");
            assert_eq!(report.status, Status::Converged, "{context}");
            assert!(
                gap <= tol && (-1e-7..gap + 1e-9).contains(&excess),
                "{context}"
            );
            if tol < 1e-9 {
                assert_eq!(total_error(&data, &fitted), error, "{context}");
            }
        }
    }
}

#[test]
fn unpenalised_pom_is_the_maximum_likelihood_fit_of_statsmodels() {
    let data = bundled("esl");
    let fitted = fit(&data, &unpenalised_pom());
    assert!((fitted.report.objective.unwrap() - 362.6782950921243).abs() < 1e-7);
    assert_eq!(
        (fitted.report.gap, total_error(&data, &fitted)),
        (None, 147.0)
    );
    let first = fitted.pipeline.predict_rows(&data, &[0]).remove(0);
    let expected = [0.0872925, 0.7560504, 0.1553502, 0.0012977];
    let mut pairs = expected.into_iter().zip(first.probabilities.unwrap());
    assert!(pairs.all(|(a, b)| (a - b).abs() < 1e-6));
}

#[test]
fn unpenalised_pom_ends_on_separable_rows() {
    let data = examples::noisy_ranks(15, 30, 3);
    let fitted = fit(&data, &unpenalised_pom());
    assert_eq!(fitted.report.status, Status::Converged);
    assert!(fitted.report.objective.unwrap() < 1e-8);
    assert_eq!(total_error(&data, &fitted), 0.0);
}

#[test]
fn unpenalised_pom_learns_nothing_from_a_redundant_column() {
    let data = examples::noisy_ranks(50, 2, 3);
    let mut redundant = examples::noisy_ranks(50, 3, 3);
    redundant.frame.cells = data
        .frame
        .cells
        .dot(&ndarray::array![[1., 0., 0.3], [0., 1., 0.7]])
        .as_standard_layout()
        .into_owned();
    let [a, b] = [data, redundant].map(|data| fit(&data, &unpenalised_pom()).report.objective);
    assert!((a.unwrap() - b.unwrap()).abs() < 1e-8);
}

#[test]
fn an_outlier_and_large_unscaled_columns_do_not_stop_convergence() {
    let mut data = examples::noisy_ranks(90, 3, 3);
    data.frame
        .cells
        .column_mut(0)
        .mapv_inplace(|value| 1e4 * value + 1e6);
    data.frame.cells[(0, 1)] = 1e4;
    for learner in ["pom", "logistic-at", "multinomial", "ridge", "rank-svm"] {
        let settings = settings(learner).with("standardize", false);
        let report = fit(&data, &settings).report;
        assert_eq!(report.status, Status::Converged, "{learner:?} {report:?}");
    }
}

#[test]
fn majority_predicts_the_commonest_rank_with_the_training_frequencies() {
    let y = [0., 1., 2., 2.];
    let data = examples::dataset(Array2::zeros((4, 1)), TargetKind::Ordinal, &y);
    let fitted = fit(&data, &settings("majority"));
    let prediction = fitted.pipeline.predict_rows(&data, &[0]).remove(0);
    assert_eq!((prediction.values[0], fitted.report.gap), (2.0, None));
    let frequencies = ndarray::array![[0.25, 0.25, 0.5]];
    assert_eq!(prediction.probabilities, Some(frequencies));
}
