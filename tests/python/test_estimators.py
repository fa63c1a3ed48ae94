import io
import pickle
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
import rankbench
from rankbench import BDMT, Auto, Boost
from sklearn.impute import SimpleImputer
from sklearn.metrics import ndcg_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

LEVELS = ["low", "mid", "high"]
EXEMPTIONS = {
    "check_classifiers_train": "the prediction is the median, and not the mode",
    "check_sample_weight_equivalence_on_dense_data": "repeated rows get other folds",
}
each_estimator = pytest.mark.parametrize("kind", [BDMT, Boost, Auto])


@each_estimator
@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_checks_pass(kind):
    results = check_estimator(kind(), expected_failed_checks=EXEMPTIONS, on_fail=None)
    failed = {
        r["check_name"]: r["exception"] for r in results if r["status"] == "failed"
    }
    assert results and not failed


@each_estimator
def test_pandas_polars_and_pickle_give_one_model(kind, pupils):
    y = pupils.pop("grade")
    model = kind().fit(pupils, y)
    assert list(model.levels_) == LEVELS
    assert list(model.classes_) == sorted(LEVELS)
    assert model.score(pupils, y) > 0.75
    expected = model.predict_proba(pupils)
    assert expected[y == "high", 0].mean() > 0.6

    frame = pl.DataFrame(pupils.to_dict("list")).fill_nan(None)
    labels = pl.Series("grade", list(y), dtype=pl.Enum(LEVELS))
    assert (kind().fit(frame, labels).predict_proba(frame) == expected).all()
    copy = pickle.loads(pickle.dumps(model))
    assert (copy.predict_proba(pupils[["track", "hours"]]) == expected).all()


def test_a_pipeline_is_tuned_by_grid_search(pupils):
    pipeline = make_pipeline(SimpleImputer(), Boost(bags=1, levels=LEVELS))
    search = GridSearchCV(pipeline, {"boost__rounds": [1, 40]}, scoring="neg_log_loss")
    search.fit(pupils[["hours"]], pupils.grade.astype(str))
    assert search.best_params_ == {"boost__rounds": 40}


def test_labels_without_levels_need_a_known_scale_and_no_missing_code(pupils):
    x, y = pupils[["hours"]], pupils.grade.astype(str)
    assert list(BDMT().fit(x, y).levels_) == LEVELS
    for labels, cause in [
        (["seed", "bud", "fruit"], "no known scale"),
        (["low", "high", "Don't know"], "no answer"),
        ([1, 2, 99], "'99'"),
    ]:
        with pytest.raises(ValueError, match=f"{cause}.*levels="):
            BDMT().fit(x, y.map(dict(zip(LEVELS, labels, strict=True))))


def test_a_weight_of_two_is_the_row_twice(pupils):
    y, weights = pupils.pop("grade"), np.arange(240) % 2 + 1
    rows = pupils.index.repeat(weights)
    weighted = BDMT(gamma=1, tol=1e-10).fit(pupils, y, sample_weight=weights)
    repeated = BDMT(gamma=1, tol=1e-10).fit(pupils.loc[rows], y[rows])
    np.testing.assert_allclose(
        weighted.predict_proba(pupils), repeated.predict_proba(pupils), atol=1e-4
    )


def test_groups_keep_boosting_from_learning_a_patient_by_heart():
    random = np.random.default_rng(1)
    groups = np.repeat(np.arange(60), 6)
    x, y = random.normal(size=(60, 4))[groups], random.integers(3, size=60)[groups]
    # Exact copies would be kept together anyway.
    x += random.normal(size=x.shape) / 1000
    assert Boost().fit(x, y).predict_proba(x).max(axis=1).mean() > 0.9
    assert Boost().fit(x, y, groups=groups).predict_proba(x).max(axis=1).mean() < 0.7


def test_items_are_ranked_within_their_queries(pupils):
    y, queries = pupils.pop("grade"), np.arange(240) // 8
    model = Boost().fit(pupils, y, queries=queries)
    scores = model.ranking_score(pupils).reshape(-1, 8)
    assert ndcg_score(y.cat.codes.to_numpy().reshape(-1, 8), scores) > 0.95
    places = np.argsort(-scores, kind="stable").argsort() + 1
    assert (model.rank(pupils, queries) == places.ravel()).all()


@each_estimator
def test_models_pass_to_and_from_the_command_line(kind, pupils, command):
    pupils.to_csv("pupils.csv", index=False)
    y = pupils.pop("grade")
    ours = kind().fit(pupils, y)
    ours.save("ours.json")
    printed = pd.read_csv(
        io.StringIO(command("predict", "ours.json", "pupils.csv").stdout)
    )
    assert list(printed.prediction) == list(ours.predict(pupils))

    Path("spec.yaml").write_text(
        f"datasets: [{{path: pupils.csv, target: grade, levels: {LEVELS}}}]\n"
        f"methods: [{{learner: {kind._learner}}}]"
    )
    command("fit", "spec.yaml", "--out", "theirs.json")
    theirs = rankbench.load("theirs.json")
    assert type(theirs) is kind
    np.testing.assert_allclose(theirs.predict_proba(pupils), ours.predict_proba(pupils))


def test_a_model_of_the_first_format_loads(root):
    models = root / "crates/models/tests/fixtures/models"
    new, expected = pd.read_csv(models / "new.csv"), pd.read_csv(models / "1/pom.csv")
    with pytest.warns(UserWarning):
        found = rankbench.load(models / "1/pom.json").predict(new)
    assert list(found) == list(expected.prediction)


def test_a_pickle_of_the_released_package_loads_and_can_be_saved(root, tmp_path):
    models = root / "crates/models/tests/fixtures/models"
    new = pd.read_csv(models / "new.csv")
    expected = pd.read_csv(models / "2/estimator.csv")
    model = pickle.loads((models / "2/estimator.pickle").read_bytes())
    model.save(tmp_path / "model.json")
    for one in model, rankbench.load(tmp_path / "model.json"):
        with pytest.warns(UserWarning, match="music"):
            found, chances = one.predict(new), one.predict_proba(new)
        assert list(found) == list(expected.prediction)
        np.testing.assert_allclose(chances, expected[list(one.classes_)], rtol=1e-12)


@pytest.mark.filterwarnings("ignore:.*has not seen")
def test_a_pickle_of_the_third_format_predicts_what_it_did(root):
    models = root / "crates/models/tests/fixtures/models/3"
    new = pd.read_parquet(models / "new-frame.parquet")
    expected = pd.read_csv(models / "estimator.csv")
    pickled = pickle.loads((models / "estimator.pickle").read_bytes())
    assert pickled.get_params()["missing"] is None
    for model in pickled, rankbench.load(models / "python.json"):
        assert list(model.predict(new)) == list(expected.prediction)
        np.testing.assert_allclose(
            model.predict_proba(new), expected[["1", "2", "3", "5"]], rtol=1e-12
        )
        assert model.predict_range(new, 0.8).equals(expected[["low", "high"]])


@pytest.mark.parametrize(
    ("labels", "levels"),
    [
        ([3, 5, 70], None),
        ([1.0, 2.0, 3.0], None),
        ([0.5, 1.0, 1.5], [0.5, 1.0, 1.5]),
        ([False, True, True], None),
        (["1", "2", "10"], ["1", "2", "10"]),
        ([3, 2, 0], [3, 2, 1, 0]),
    ],
)
def test_labels_keep_their_type_and_their_columns(labels, levels, pupils, tmp_path):
    x, y = pupils[["hours"]], np.array(labels)[pupils.grade.cat.codes]
    saved = Boost(bags=1, rounds=20, levels=levels).fit(x, y)
    saved.save(tmp_path / "model.json")
    loaded = rankbench.load(tmp_path / "model.json")
    for read in lambda m: m.classes_, lambda m: m.levels_, lambda m: m.predict(x):
        assert repr(read(loaded).tolist()) == repr(read(saved).tolist())
    assert (loaded.predict_proba(x) == saved.predict_proba(x)).all()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("names", [["a", "b"], [2019, 2020], [0, 1], [1, 0]])
def test_columns_go_by_name_wherever_they_have_names(names, tmp_path):
    x = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 2)), columns=names)
    saved = BDMT(gamma=1).fit(x, x[names[0]] > np.sin(np.arange(60)))
    saved.save(tmp_path / "model.json")
    expected, moved = saved.predict_proba(x), x[names[::-1]]
    for model in saved, rankbench.load(tmp_path / "model.json"):
        assert (model.predict_proba(moved) == expected).all()
        if 0 not in names:
            with pytest.warns(UserWarning, match="by position"):
                assert (model.predict_proba(x.to_numpy()) == expected).all()


def test_an_arrow_table_goes_by_name(pupils):
    table = pytest.importorskip("pyarrow").Table.from_pandas(pupils[["track", "hours"]])
    model = BDMT(gamma=1).fit(pupils[["hours", "track"]], pupils.grade)
    assert (model.predict_proba(table) == model.predict_proba(pupils)).all()


@pytest.mark.skipif(sys.platform != "linux", reason="it counts threads in /proc")
def test_a_small_prediction_starts_no_thread_and_builds_no_frame():
    script = """
import os, sys, numpy as np, pandas as pd, rankbench
x = np.random.default_rng(0).normal(size=(60, 2))
models = [kind().fit(x, x[:, 0] > 0) for kind in (rankbench.Auto, rankbench.Boost)]
before, pd.DataFrame.__init__ = set(os.listdir("/proc/self/task")), None
for model in models:
    model.predict(x[:1]), model.predict_proba(x)
assert set(os.listdir("/proc/self/task")) <= before
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("model", "options", "cause"),
    [
        (Boost(depth=0), {}, "depth"),
        (BDMT(loss="hinge"), {}, "svm"),
        (Auto(levels=["low", "mid"]), {}, "high"),
        (Boost(), {"sample_weight": -np.ones(240)}, "negative"),
        (Boost(), {"groups": [1, 2]}, "240 rows"),
    ],
)
def test_bad_input_is_a_value_error(model, options, cause, pupils):
    with pytest.raises(ValueError, match=cause):
        model.fit(pupils[["hours"]], pupils.grade, **options)


def test_other_threads_run_during_a_fit_and_ctrl_c_stops_it():
    script = """
import threading, numpy as np, rankbench
x = np.random.default_rng(0).normal(size=(50_000, 20))
model = rankbench.Boost(bags=1, rounds=100_000)
threading.Timer(1, lambda: print("fitting", flush=True)).start()
model.fit(x, np.arange(50_000) % 5)
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    prelude = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    with subprocess.Popen([sys.executable, "-c", prelude + script], **pipes) as child:
        try:
            assert child.stdout.readline() == "fitting\n"
            child.send_signal(signal.SIGINT)
            assert "KeyboardInterrupt" in child.communicate(timeout=120)[1]
        finally:
            child.kill()
