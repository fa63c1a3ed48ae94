"""`OrdinalRegression`. Its figures are the command's, which are tested against R's."""

import pickle

import numpy as np
import pandas as pd
import pytest
import rankbench
from rankbench import OrdinalRegression
from sklearn.base import clone
from sklearn.utils.estimator_checks import check_estimator

LEVELS = ["poor", "fair", "good", "excellent"]
COLUMNS = ["age", "sex", "insurance", "wait"]


@pytest.fixture
def survey(root):
    return pd.read_csv(root / "examples/survey/survey.csv")


@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_checks_pass():
    exempt = {
        "check_classifiers_train": "the prediction is the median, and not the mode"
    }
    results = check_estimator(
        OrdinalRegression(), expected_failed_checks=exempt, on_fail=None
    )
    assert results and not [r for r in results if r["status"] == "failed"]


def test_groups_give_cluster_robust_errors_that_survive_saving(survey):
    model = OrdinalRegression(levels=LEVELS, reference={"insurance": "public"})
    with pytest.warns(match="42 of 1200 rows"):
        model.fit(survey[COLUMNS], survey.rating, groups=survey.clinic)
    errors = model.coefficients_.set_index("term").se
    assert errors["insurance=uninsured"] == pytest.approx(0.180899, rel=1e-3)
    assert list(model.assumption_.term) == [*COLUMNS, "all"]
    assert "60 groups of clinic" in str(model.summary())
    model.save("model.json")
    for copy in pickle.loads(pickle.dumps(model)), rankbench.load("model.json"):
        assert copy.coefficients_.equals(model.coefficients_)


def test_a_notebook_shows_names_as_text_and_categories_in_their_order(survey):
    survey = survey.dropna()
    order = ["uninsured", "public", "private"]
    frame = pd.DataFrame(
        {
            "<b>age</b>": survey.age,
            "plan": survey.insurance.astype(pd.CategoricalDtype(order)),
        }
    )
    model = OrdinalRegression(levels=LEVELS, free=["plan"]).fit(frame, survey.rating)
    assert list(model.coefficients_.term[:2]) == ["<b>age</b>", "plan=public@1"]
    page = model.summary()._repr_html_()
    assert "<b>age" not in page and "<table>" in page and "<svg" in page
    assert "plan=uninsured (base)" in model.summary().as_latex()


def test_a_trial_has_its_covariance_tests_margins_and_contrasts(root):
    trial = pd.read_csv(root / "examples/trial/trial.csv")
    model = OrdinalRegression(
        levels=["none", "mild", "moderate", "severe"],
        reference={"drug": "placebo"},
        random="patient",
        interactions=[["drug", "week"]],
    )
    columns = ["age", "drug", "week"]
    inside = clone(model).fit(trial[["patient", *columns]], trial.severity)
    fit = model.fit(trial[columns], trial.severity, groups=trial.patient.to_numpy())
    pd.testing.assert_frame_equal(fit.coefficients_, inside.coefficients_)
    assert list(fit.covariance_) == [*fit.coefficients_.term, "random_sd"]
    assert list(fit.terms_.term) == [*columns, "drug:week"]
    sums = fit.margins_.groupby(["column", "value"]).probability.sum()
    assert sums.to_numpy() == pytest.approx(1)

    weights = pd.Series({"drug=active": 1, "drug=active:week": 6})
    estimate = fit.coefficients_.set_index("term").estimate[weights.index] @ weights
    error = (
        weights @ fit.covariance_.loc[weights.index, weights.index] @ weights
    ) ** 0.5
    row = {"age": 50, "drug": "placebo", "week": 6}
    found = fit.contrast(row | {"drug": "active"}, pd.Series(row))
    expected = np.exp(estimate + error * np.array([0, -1.959964, 1.959964]))
    assert found[["odds_ratio", "low", "high"]].to_numpy() == pytest.approx(expected)


def test_what_has_no_contrast_or_margin_is_said(root):
    trial = pd.read_csv(root / "examples/trial/trial.csv")
    trial = trial[(trial.drug != "placebo") | (trial.week != trial.week.max())]
    model = OrdinalRegression(
        levels=["none", "mild", "moderate", "severe"],
        categorical=["week"],
        interactions=[["drug", "week"]],
    )
    x = trial[["age", "drug", "week"]]
    with pytest.warns(UserWarning, match="no adjusted probabilities for 'drug' and"):
        model.fit(x, trial.severity, groups=trial.patient)
    row = x.iloc[0].to_dict()
    with pytest.raises(ValueError, match="'age' is missing"):
        model.contrast(row | {"age": None}, row)
    with pytest.raises(ValueError, match="'drug' has a value"):
        model.contrast(row | {"drug": "plcebo"}, row)
