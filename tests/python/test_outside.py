"""`python:` methods, and the examples that need Python or R."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import rankbench
from sklearn.linear_model import LinearRegression

METHOD = """
import os, pathlib, time
import numpy as np

class Mine:
    def __init__(self, fault=None, random_state=None):
        self.fault, self.random_state = fault, random_state

    def fit(self, x, y):
        print("chatter")
        os.write(1, b"raw chatter")
        if self.fault == "raise":
            raise RuntimeError("no luck")
        if self.fault == "crash":
            os.abort()
        if self.fault == "hang":
            pathlib.Path(__file__).with_name(f"{os.getpid()}.pid").touch()
            time.sleep(600)
        return self

    def predict(self, x):
        rows = len(x) - (self.fault == "short")
        return np.random.default_rng(self.random_state).uniform(0, 3, rows)
"""


def write_spec(*methods):
    Path("mine.py").write_text(METHOD)
    protocol = {"split": {"holdout": 0.3, "repeats": 2}}
    spec = {"datasets": ["esl"], "protocol": protocol, "methods": methods}
    Path("spec.yaml").write_text(json.dumps(spec))


def mine(**params):
    return {"name": "mine", "python": "mine.py:Mine", "params": params}


def test_a_regressor_scores_as_in_a_loop_over_our_splits(command, root):
    write_spec({"python": "sklearn.linear_model.LinearRegression"})
    command("run", "spec.yaml", "--out", "out")
    Path("splits.csv").write_text(command("splits", "spec.yaml").stdout)
    splits = pd.read_csv("splits.csv").query("split == 0")
    table = pd.read_csv(root / "datasets/esl.csv")
    train, test = (
        table.iloc[splits.row[splits.role == r] - 1] for r in ("train", "test")
    )
    model = LinearRegression().fit(train.drop(columns="out"), train.out)
    predicted = model.predict(test.drop(columns="out")).round().clip(1, 9)
    mae = pd.read_csv("out/scores.csv").value[0]
    assert mae == pytest.approx(np.abs(predicted - test.out).mean())
    assert "scikit-learn" in Path("out/manifest.json").read_text()


PIPELINES = """
import sklearn
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

def pairwise():
    return make_pipeline(SVC(decision_function_shape="ovo"))

def routed():
    sklearn.set_config(enable_metadata_routing=True)
    return make_pipeline(Ridge().set_fit_request(sample_weight=True))
"""


def test_a_pipeline_scores_as_its_last_step(command):
    Path("mine.py").write_text(PIPELINES)
    rows = np.arange(90)
    table = {"x": rows % 3 + rows * 7 % 13 / 4, "w": 1 + rows % 4 / 2, "y": rows % 3}
    pd.DataFrame(table).to_csv("t.csv", index=False)
    methods = [
        {"python": "sklearn.svm.SVC", "params": {"decision_function_shape": "ovo"}},
        {"python": "mine.py:pairwise"},
        {"python": "sklearn.linear_model.Ridge"},
        {"python": "mine.py:routed"},
    ]
    spec = {
        "datasets": [{"path": "t.csv", "target": "y", "weight": "w"}],
        "protocol": {"split": {"holdout": 0.3, "repeats": 1}},
        "methods": methods,
        "metrics": ["c-index"],
    }
    Path("spec.yaml").write_text(json.dumps(spec))
    command("run", "spec.yaml", "--jobs", "1", "--out", "out")
    bare, pairwise, ridge, routed = pd.read_csv("out/scores.csv").value
    assert (pairwise, routed) == (bare, ridge)


def test_a_random_method_is_seeded_and_may_print(command):
    write_spec(mine())
    for jobs in "12":
        command("run", "spec.yaml", "--no-cache", "--jobs", jobs, "--out", jobs)
    assert Path("1/scores.csv").read_text() == Path("2/scores.csv").read_text()


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("raise", "no luck"), ("crash", "signal"), ("hang", "timeout"), ("short", "rows")],
)
def test_a_fault_fails_that_method_alone(fault, cause, command):
    write_spec({**mine(fault=fault), "timeout": 3}, {"name": "pom", "learner": "pom"})
    assert cause in command("run", "spec.yaml", "--out", "out", status=1).stderr
    scores = pd.read_csv("out/scores.csv")
    assert (scores.value.isna() == (scores.method == "mine")).all()


def test_a_missing_module_stops_the_run_and_check_runs_nothing(command):
    write_spec({"python": "absent_package.Ranker"})
    assert "pip install" in command("run", "spec.yaml", status=2).stderr
    write_spec(mine())
    Path("mine.py").write_text("open('ran', 'w')")
    assert "mine.py" in command("check", "spec.yaml").stdout
    assert not Path("ran").exists()


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(pid):
    try:
        return ") Z" not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


def test_ctrl_c_leaves_no_worker(program):
    write_spec(mine(fault="hang"))
    with subprocess.Popen([program, "run", "spec.yaml"]) as child:
        wait_until(lambda: list(Path().glob("*.pid")))
        os.kill(child.pid, signal.SIGINT)
    wait_until(lambda: not any(is_running(pid.stem) for pid in Path().glob("*.pid")))
    assert child.returncode != 0


def test_the_example_of_ones_own_method_runs(root):
    result = rankbench.run(root / "examples/outside/own.yaml")
    assert not result.failures
    assert set(result.table("members").member) == {"bdmt", "neighbours"}


def test_lightgbm_mord_and_r_run_beside_ours(root):
    result = rankbench.run(root / "examples/outside/peers.yaml")
    assert not result.failures
    mae = result.summary.query("metric == 'mae'").groupby("method")["mean"].mean()
    assert mae["polr"] == pytest.approx(mae["mord"], abs=0.01)
    assert mae.max() < 1.1 * mae.min()


def messy(rows=600):
    """Only the town decides the rank, and it has more values than histogram boosting has bins."""
    random = np.random.default_rng(1)
    town = np.where(
        np.arange(rows) % 2, random.integers(0, 6, rows), np.arange(rows) + 6
    )
    words = ["the quick red fox", "a slow old dog", "one more grey cat"]
    frame = pd.DataFrame(
        {
            "town [name]": [f"t{'abcdefghij'[t % 10]}{t}x" for t in town],
            "size, m2": np.where(np.arange(rows) % 5, random.normal(size=rows), np.nan),
            "kind": random.choice(["x", "z", None], rows),
            "sold": pd.Timestamp("2020")
            + pd.to_timedelta(random.integers(0, 99, rows), "D"),
            "note": [f"{words[i % 3]} ran {i * 7 % 401} times" for i in range(rows)],
            "site": np.arange(rows) // 20,
            "y": np.where(town < 6, town % 3 * 2, 2),
        }
    )
    return frame.assign(w=1 + frame.site % 3)


def mean_score(method, metric="mae", frame=None, **keys):
    data = {"frame": messy() if frame is None else frame, "target": "y", **keys}
    protocol = {"split": {"holdout": 0.1, "repeats": 1}}
    spec = {
        "datasets": [data],
        "protocol": protocol,
        "methods": [method],
        "metrics": [metric],
    }
    return rankbench.run(spec, cache=None).summary["mean"].item()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("name", "params"),
    [
        ("lightgbm.LGBMRegressor", {"min_data_per_group": 5}),
        ("xgboost.XGBClassifier", {"n_estimators": 20}),
        ("catboost.CatBoostRegressor", {"iterations": 30, "learning_rate": 0.3}),
        ("sklearn.ensemble.HistGradientBoostingRegressor", {}),
    ],
)
def test_boosters_learn_from_raw_categories_gaps_dates_and_text(name, params):
    pytest.importorskip(name.partition(".")[0])
    # The best constant is off by 2 in a third of the rows.
    assert mean_score({"python": name, "params": params}, group="site") < 0.2


@pytest.mark.filterwarnings("ignore")
def test_raw_columns_keep_their_names_and_types():
    Path("typed.py").write_text(
        "class Typed:\n"
        "    def fit(self, x, y):\n"
        "        assert x['kind'].dtype == 'category' and x['kind'].isna().any()\n"
        "        assert x['size, m2'].isna().any() and (x['sold'].dt.year == 2020).all()\n"
        "    def predict(self, x): return [1.0] * len(x)\n"
    )
    assert mean_score({"python": "typed.py:Typed", "columns": "raw"}, group="site") < 1


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("name", "params"),
    [
        ("lightgbm.LGBMRanker", {"min_data_per_group": 5}),
        ("xgboost.XGBRanker", {"n_estimators": 10}),
        ("catboost.CatBoostRanker", {"iterations": 100, "learning_rate": 0.3}),
    ],
)
def test_rankers_get_queries_and_their_kind_of_weights(name, params):
    pytest.importorskip(name.partition(".")[0])
    method = {"python": name, "params": params}
    assert mean_score(method, "ndcg@3", query="site", weight="w") > 0.9


@pytest.mark.filterwarnings("ignore")
def test_a_search_gets_the_groups_and_ranks_by_its_decision_function():
    Path("search.py").write_text(
        "from sklearn.model_selection import GridSearchCV, GroupKFold\n"
        "from sklearn.svm import LinearSVC\n"
        "def make(): return GridSearchCV(LinearSVC(), {'C': [1e-3]}, cv=GroupKFold(2))\n"
    )
    x = np.random.default_rng(1).normal(size=400)
    # The rare rank is never predicted, so only the margins can order the rows.
    frame = pd.DataFrame({"x": x, "site": np.arange(400) // 10, "y": (x > 1.2) * 1})
    assert mean_score({"python": "search.py:make"}, "c-index", frame, group="site") == 1


JOINT = """
import numpy as np

class Means:
    def __init__(self, columns=2):
        self.columns = columns

    def fit(self, x, y, tasks):
        assert y.shape == (len(x), 2) and np.isnan(y[:, 1]).any()
        self.means = np.array([np.nanmean(y[tasks == t], axis=0) for t in range(3)])
        return self

    def predict(self, x, tasks):
        return self.means[tasks, : self.columns]

class Threshold:
    def fit(self, x, y):
        return self

    def predict(self, x):
        return np.zeros(len(x), int)

    def predict_projection(self, x):
        return x[:, 0]
"""


def test_a_joint_method_gets_all_targets_and_the_tasks(command):
    Path("joint.py").write_text(JOINT)
    school = np.arange(60) % 3
    gaps = np.where(np.arange(60) % 7, 0, np.nan)
    x = np.random.default_rng(1).normal(size=60)
    columns = {"x": x, "school": school, "a": school, "b": 2.5 * school + gaps}
    pd.DataFrame(columns).to_csv("d.csv", index=False)
    targets = {"a": "ordinal", "b": "real"}
    method = {"python": "joint.py:Means", "joint": True}
    spec = {
        "datasets": [{"path": "d.csv", "targets": targets, "task": "school"}],
        "protocol": {"split": {"folds": 2}},
        "metrics": ["mae"],
    }
    Path("spec.yaml").write_text(json.dumps({**spec, "methods": [method]}))
    command("run", "spec.yaml", "--out", "out")
    assert list(pd.read_csv("out/scores.csv").value) == [0] * 4
    assert (pd.read_csv("out/timings.csv").predict_seconds > 0).all()

    narrow = {**method, "params": {"columns": 1}}
    Path("spec.yaml").write_text(json.dumps({**spec, "methods": [narrow]}))
    (failure,) = rankbench.run("spec.yaml").failures
    assert "shape (30, 1)" in failure and "shape (30, 2)" in failure


def test_a_projection_is_the_score(command):
    Path("joint.py").write_text(JOINT)
    x = np.random.default_rng(1).normal(size=60)
    pd.DataFrame({"x": x, "y": np.digitize(x, [-0.5, 0.5])}).to_csv(
        "d.csv", index=False
    )
    spec = {
        "datasets": [{"path": "d.csv", "target": "y"}],
        "methods": [{"python": "joint.py:Threshold"}],
        "metrics": ["c-index"],
    }
    Path("spec.yaml").write_text(json.dumps(spec))
    command("run", "spec.yaml", "--out", "out")
    assert set(pd.read_csv("out/scores.csv").value) == {1}


def test_the_example_of_a_joint_method_runs(root):
    result = rankbench.run(root / "examples/outside/joint.yaml")
    assert not result.failures
    assert set(result.table("trials").setting) == {"ridge", "sharing", "alpha"}
