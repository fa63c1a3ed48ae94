"""Several targets in one model."""

import io
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import rankbench
from rankbench import BDMT, Auto, Boost, Regressor
from sklearn.base import clone
from sklearn.metrics import r2_score
from sklearn.model_selection import GridSearchCV

KINDS = {"clicks": "real"}
BLEND = {"bought": 1, "clicks": 0.1}
STARS = ["poor", "fair", "good"]


@pytest.fixture
def shop():
    random = np.random.default_rng(0)
    price, shine, noise = random.normal(size=(3, 300))
    item = random.integers(8, size=300)
    X = pd.DataFrame(
        {"item": [f"sku{n}" for n in item], "price": price, "shine": shine}
    )
    y = pd.DataFrame(
        {
            "bought": (item / 8 - price + 0.3 * noise > 0.5).astype(int),
            "clicks": 5 + 2 * shine + 0.3 * noise,
        }
    )
    return X, y


def quick(**parameters):
    return Boost(bags=1, rounds=40, **parameters)


@pytest.mark.parametrize("kind", [Auto, Boost])
def test_the_fit_and_its_blend_are_those_of_the_command(kind, shop, command, tmp_path):
    X, y = shop
    X.join(y).to_csv("shop.csv", index=False)
    X[:30].to_csv("new.csv", index=False)
    (tmp_path / "s.yaml").write_text(
        "datasets: [{path: shop.csv, targets: {bought: class, clicks: real}}]\n"
        f"methods: [{{learner: {kind._learner}}}]"
    )
    command("fit", "s.yaml", "--out", "m.json")
    printed = command("predict", "m.json", "new.csv", "--score", "bought=1,clicks=0.1")
    expected = pd.read_csv(io.StringIO(printed.stdout))
    assert list(expected.item) == list(X.item[expected.row - 1])
    fitted = kind(kinds=KINDS | {"bought": "class"}).fit(X, y)
    for model in fitted, rankbench.load("m.json"):
        found = model.predict_frame(X[:30].to_dict("records"), score=BLEND)
        pd.testing.assert_frame_equal(found.reset_index(drop=True), expected)


def test_each_method_answers_for_every_target(shop):
    X, y = shop
    model = quick().fit(X, y, kinds=KINDS)
    frame = model.predict_frame(X)
    assert frame["prediction:bought"].dtype == int
    columns = frame[["prediction:bought", "prediction:clicks"]]
    assert model.predict(X).tolist() == columns.to_numpy().tolist()
    bought, clicks = model.predict_proba(X)
    assert (
        np.array_equal(bought, frame[["p:bought:0", "p:bought:1"]]) and clicks is None
    )
    assert [list(one) for one in model.classes_] == [[0, 1], []]
    scores = frame[["score:bought", "score:clicks"]]
    assert np.array_equal(model.ranking_score(X), scores)
    assert np.array_equal(model.rank(X), scores.rank(method="first", ascending=False))
    accuracy = (frame["prediction:bought"] == y.bought).mean()
    r2 = r2_score(y.clicks, frame["prediction:clicks"])
    assert model.score(X, y) == pytest.approx((accuracy + r2) / 2) and r2 > 0.8


@pytest.mark.filterwarnings("ignore:.*(gives the target|is read as a class)")
def test_labels_with_gaps_keep_their_types_in_any_frame_file_or_pickle(shop):
    X, y = shop
    y = y.assign(
        bought=y.bought.astype(bool).astype(object).mask(y.index % 7 == 0, None),
        stars=pd.cut(X.shine, [-9, -0.5, 0.5, 9], labels=STARS),
        aisle=np.select([X.price < -0.5, X.price < 0.5], ["10", "9"], "Toys"),
        clicks=y.clicks.mask(y.index % 5 == 0),
    )
    kinds = KINDS | {"aisle": "class"}
    model = quick(kinds=kinds).fit(X, y)
    expected = model.predict_frame(X)
    assert expected["prediction:bought"].dtype == bool
    assert (expected["prediction:aisle"] == y.aisle).mean() > 0.9
    assert list(model.levels_[2]) == STARS
    chances = model.predict_proba(X)[3]
    assert (model.classes_[3][chances.argmax(axis=1)] == y.aisle).mean() > 0.9
    assert model.score(X, y) > 0.8

    model.save("m.json")
    loaded, table = rankbench.load("m.json"), pa.Table.from_pandas(y)
    copies = [loaded, pickle.loads(pickle.dumps(model)), clone(loaded).fit(X, y)]
    copies.append(quick(kinds=kinds).fit(X, table))
    copies.append(
        quick(kinds=kinds, levels={"stars": STARS}).fit(X, pl.from_arrow(table))
    )
    for copy in copies:
        pd.testing.assert_frame_equal(copy.predict_frame(X), expected)
        assert np.array_equal(copy.predict_proba(X)[3], chances)

    metrics = set(loaded.evaluate(X, y).metrics.metric)
    assert {"rmse:clicks", "mae:stars"} <= metrics
    assert {"price", "shine"} <= set(loaded.explain(X, y).importance.column)


@pytest.mark.parametrize("labels", [(False, True), (0.0, 1.0), (10, 9), ("b", "A")])
def test_classes_keep_their_meaning(labels, shop):
    X, y = shop
    y = y.assign(bought=np.array(labels)[y.bought])
    model = quick(kinds=KINDS | {"bought": "class"}).fit(X, y)
    predicted = model.predict_frame(X)["prediction:bought"]
    assert predicted.dtype == y.bought.dtype and (predicted == y.bought).mean() > 0.85


def test_gaps_leave_whole_labels_whole(shop):
    X, y = shop
    y = y.assign(bought=y.bought.mask(y.index % 7 == 0))
    model = quick(kinds=KINDS).fit(X, y)
    assert "p:bought:1" in model.predict_frame(X)
    assert "mae:bought" in set(model.evaluate(X, y).metrics.metric)


def test_an_earlier_pickle_answers_for_every_target(root):
    models = root / "crates/models/tests/fixtures/models"
    model = rankbench.load(models / "2/boost-several.json")
    model.levels_, model.classes_ = model.levels_[0], model.classes_[0]
    model = pickle.loads(pickle.dumps(model))
    passed, points = model.predict_proba(pd.read_csv(models / "pupils.csv"))
    assert list(model.classes_[0]) == ["no", "yes"]
    assert passed.shape == (36, 2) and points is None


def test_a_blend_sorts_within_queries_and_a_search_tunes_the_weighting(shop):
    X, y = shop
    y, visits = y.assign(clicks=y.clicks.abs()), pd.Series(X.index // 10, name="visit")
    model = quick(kinds=KINDS).fit(X, y, queries=visits)
    frame = model.predict_frame(X[:20].assign(visit=visits), BLEND)
    assert list(frame["rank"]) == 2 * list(range(1, 11))
    assert list(frame.item) == list(X.item[frame.index])
    grid = {"weighting": ["equal", {"clicks": 0.01}]}
    search = GridSearchCV(quick(kinds=KINDS), grid, cv=2, error_score="raise").fit(X, y)
    assert len(set(search.cv_results_["mean_test_score"])) == 2


def test_one_target_may_be_real(shop):
    X, y = shop
    for clicks in y.clicks, y[["clicks"]], y.clicks.to_numpy():
        assert quick(kinds=KINDS).fit(X, clicks).score(X, y.clicks) > 0.8


def test_bad_targets_are_refused_with_the_remedy(shop):
    X, y = shop
    fruit = np.array(["fig", "kiwi", "lime"])[X.index % 3]
    for model, targets, message in [
        (quick(), y, "'clicks'.*kinds={'clicks': 'real'}"),
        (quick(kinds=KINDS), y.assign(n=X.index), "kinds={'n': 'real'}"),
        (quick(kinds=KINDS), y.assign(f=fruit), "levels={'f': .*kinds={'f': 'class'}"),
        (quick(kinds={"clcks": "real"}), y, "clcks.*clicks"),
        (quick(kinds={"clicks": "float"}), y, "no kind 'float'"),
        (quick(kinds=["clicks"]), y, "must name each target"),
        (quick(kinds=KINDS, levels=[0, 1]), y, "must name each target"),
        (quick(kinds=KINDS, levels={"clicks": [0, 1]}), y, "has no `levels`"),
        (quick(kinds=KINDS), y.assign(clicks=fruit), "'clicks'.*float"),
        (quick(kinds=KINDS), y.assign(bought=np.nan), "'bought'.*two different"),
        (quick(kinds=KINDS), y.assign(price=y.bought), "drop them from X"),
        (quick(kinds=KINDS), y.assign(Bought=y.bought), "name of its own"),
        (quick(kinds=KINDS), y.to_numpy(), "give y as a frame"),
        (quick(kinds=KINDS), y[:9], "inconsistent numbers"),
        (quick(), y.to_numpy(), "give y as a frame"),
        (BDMT(), y, "use Auto or Boost"),
        (Regressor(), y, "use Auto or Boost"),
    ]:
        with pytest.raises(ValueError, match=message):
            model.fit(X, targets)
    model = quick(kinds=KINDS).fit(X, y)
    for score in "bought", {"bought": "1"}, {"sold": 1}:
        with pytest.raises(ValueError, match="bought"):
            model.predict_frame(X, score)
    with pytest.raises(ValueError, match="columns among"):
        model.score(X, y.bought)
