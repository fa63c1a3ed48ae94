"""Users and items: the page on recommending, and the two keys as parameters."""

import re
import shutil
import warnings

import pandas as pd
import pytest
import rankbench
from sklearn.base import clone


@pytest.fixture
def log(root):
    return pd.read_csv(root / "examples/ratings/ratings.csv")


def test_the_page_runs(root, run_page, log, monkeypatch):
    shutil.copytree(root / "examples/ratings", "ratings")
    monkeypatch.chdir("ratings")
    text = (root / "docs/recommending.md").read_text()
    session = run_page(text)
    spec = (root / "examples/ratings/ratings.yaml").read_text()
    assert re.findall(r"```yaml\n(.*?)```", text, re.DOTALL) == [spec]

    scores = pd.read_csv("results/ratings/subgroups.csv")
    errors = scores[scores.metric == "rank-rmse"].set_index(["method", "value"])["mean"]
    assert errors["factors", "known"] < errors["factors", "new"]
    assert errors["factors", "known"] < errors["majority", "known"]

    lists = pd.read_csv("lists.csv")
    assert len(lists) == 120 * 60 - len(log) and lists.merge(log).empty
    by_score = lists.groupby("user").score.rank(ascending=False, method="first")
    assert (lists["rank"] == by_score).all()
    columns = ["user", "film", "rank"]
    assert session["lists"][columns].values.tolist() == lists[columns].values.tolist()


@pytest.mark.parametrize("kind", [rankbench.Boost, rankbench.BDMT, rankbench.Regressor])
def test_the_keys_are_parameters(kind, log):
    log = log.head(600)
    pairs = log[["user", "film"]]
    model = kind(user="user", item="film").fit(pairs, log.stars)
    by_user = pd.Series(model.ranking_score(pairs)).groupby(pairs.user)
    places = by_user.rank(ascending=False, method="first")
    assert (model.rank(pairs) == places).all()
    frame = model.predict_frame(pairs)
    assert frame[["user", "film"]].equals(pairs) and (frame["rank"] == places).all()

    model.save("model.json")
    again = clone(rankbench.load("model.json"))
    assert (again.user, again.item) == ("user", "film")


def test_crossing_columns_are_asked_about_and_groups_make_users_new(log):
    pairs = log[["user", "film"]]
    with pytest.raises(ValueError, match="user.*item.*film"):
        rankbench.Boost().fit(pairs, log.stars)
    with pytest.raises(ValueError, match="'viewer'"):
        rankbench.Boost(user="viewer").fit(pairs, log.stars)
    model = rankbench.Boost(user="user", item="film")
    model.fit(pairs, log.stars, groups=log.user)
    strangers = pairs.assign(user=pairs.user + 1000)
    assert (model.ranking_score(pairs) == model.ranking_score(strangers)).all()


def test_long_ids_are_refused_as_floats_and_a_fit_warns_of_no_metric(log):
    pairs = log[["user", "film"]].assign(user=log.user + 2**60)
    with warnings.catch_warnings(action="error"):
        model = rankbench.Factors(user="user", item="film").fit(pairs, log.stars)
    with pytest.raises(ValueError, match="lost its last digits"):
        model.predict(pairs.astype(float))
    with pytest.raises(ValueError, match="names of columns"):
        model.evaluate(pairs, log.stars, by=pairs.film)
