"""The factorisation machine, as an estimator."""

import pickle

import numpy as np
import pandas as pd
import pytest
import rankbench
from sklearn.base import clone


@pytest.fixture
def ratings():
    """Only the pair of a user and a film tells the rating."""
    random = np.random.default_rng(0)
    tastes, traits = random.normal(size=(2, 60, 2))
    user, film = np.divmod(random.permutation(3600)[:2400], 60)
    liking = (tastes[user] * traits[film]).sum(axis=1) + 0.2 * random.normal(size=2400)
    return pd.DataFrame({"user": user, "film": film}), liking


@pytest.mark.parametrize("edges", [[-1, 0, 1], [0], None])
def test_factors_learn_who_likes_what_and_are_saved(edges, ratings):
    X, liking = ratings
    y = pd.Series(np.digitize(liking, edges) if edges else liking, name="stars")
    kinds = None if edges else {"stars": "real"}
    model = rankbench.Factors(user="user", item="film", kinds=kinds)
    scores = model.fit(X[:2000], y[:2000]).ranking_score(X[2000:])
    assert np.corrcoef(scores, liking[2000:])[0, 1] > 0.7
    additive = clone(model).set_params(dimensions=0).fit(X[:2000], y[:2000])
    assert model.score(X[2000:], y[2000:]) > additive.score(X[2000:], y[2000:]) + 0.15

    model.save("m.json")
    loaded = rankbench.load("m.json")
    assert isinstance(loaded, rankbench.Factors) and loaded.dimensions == 10
    for copy in loaded, pickle.loads(pickle.dumps(model)):
        assert np.array_equal(copy.ranking_score(X[2000:]), scores)
    assert (loaded.user, loaded.item) == ("user", "film")
    lists = loaded.predict_frame(X[2000:], {"stars": 1})
    best = pd.Series(scores, X.index[2000:]).groupby(X.user).idxmax()
    assert set(lists.index[lists["rank"] == 1]) == set(best)
    assert lists.film.equals(X.film[lists.index])


def test_factors_take_one_target(ratings):
    X, liking = ratings
    y = pd.DataFrame({"liked": liking > 0, "loved": liking > 1})
    with pytest.raises(ValueError, match="target"):
        rankbench.Factors(user="user", item="film").fit(X, y)
