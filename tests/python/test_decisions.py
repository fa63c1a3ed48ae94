import io

import numpy as np
import pandas as pd
import pytest
import rankbench
import sklearn
from rankbench import BDMT, Auto, Boost, QueryRanker, Regressor
from sklearn.ensemble import VotingClassifier
from sklearn.metrics import ndcg_score
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_predict
from sklearn.utils.estimator_checks import check_estimator

LEVELS = ["low", "mid", "high"]
COSTS = [[0, 1, 2], [5, 0, 1], [20, 5, 0]]
EXEMPTIONS = {
    "check_sample_weight_equivalence_on_dense_data": "repeated rows get other folds"
}


def noisy(rows, seed):
    random = np.random.default_rng(seed)
    x = pd.DataFrame(random.normal(size=(rows, 2)), columns=["a", "b"])
    return x, x.a - x.b / 2 + random.normal(size=rows)


@pytest.mark.parametrize("kind", [Regressor, QueryRanker])
@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_checks_pass(kind):
    results = check_estimator(kind(), expected_failed_checks=EXEMPTIONS, on_fail=None)
    failed = {
        r["check_name"]: r["exception"] for r in results if r["status"] == "failed"
    }
    assert results and not failed


def test_costs_choose_the_rank_and_the_score_and_are_saved(pupils):
    y = pupils.pop("grade")
    model = Boost(costs=np.array(COSTS)).fit(pupils[["hours"]], y)
    model.save("model.json")
    for one in model, rankbench.load("model.json"):
        chances = pd.DataFrame(one.predict_proba(pupils), columns=one.classes_)[LEVELS]
        cheapest = (chances.to_numpy() @ COSTS).argmin(axis=1)
        assert list(one.predict(pupils)) == [LEVELS[at] for at in cheapest]
        paid = np.array(COSTS)[y.cat.codes, cheapest].mean()
        assert one.score(pupils, y) == pytest.approx(-paid)


def test_ranges_and_reasons_are_those_of_the_command_line(pupils, command):
    pupils.index += 1000
    pupils.to_csv("pupils.csv", index=False)
    model = Auto().fit(pupils[["hours", "track"]], pupils.grade)
    model.save("model.json")
    flags = "--coverage", "0.95", "--why", "pupils.csv"
    printed = command("predict", "model.json", "pupils.csv", *flags).stdout
    printed = pd.read_csv(io.StringIO(printed)).set_index(pupils.index)
    ranges, why = model.predict_range(pupils, 0.95), model.why(pupils, pupils)
    assert (ranges == printed[["low", "high"]]).all(axis=None)
    assert list(why) == ["base", "hours", "track", "grade"]
    assert (why.pop("grade") == 0).all()
    np.testing.assert_allclose(why, printed.filter(like="why:"), atol=1e-12)
    np.testing.assert_allclose(why.sum(axis=1), model.ranking_score(pupils), atol=1e-12)


def test_a_regressors_intervals_cover_new_rows():
    Regressor().fit(*noisy(1000, 0)).save("model.json")
    model, (x, y) = rankbench.load("model.json"), noisy(4000, 1)
    assert type(model) is Regressor and model.score(x, y) > 0.5
    ranges = model.predict_range(x, coverage=0.8)
    assert y.between(ranges.low, ranges.high).mean() == pytest.approx(0.8, abs=0.04)


@pytest.mark.parametrize(
    ("coverage", "cause"), [(90, "between 0 and 1"), (0.999, "too few rows")]
)
def test_a_range_that_cannot_be_had_is_a_value_error(coverage, cause, pupils):
    model = BDMT(gamma=1).fit(pupils[["hours"]], pupils.grade)
    with pytest.raises(ValueError, match=cause):
        model.predict_range(pupils, coverage)


def test_a_search_tunes_a_query_ranker_by_ndcg():
    (x, merit), queries = noisy(1200, 0), np.arange(1200) // 20
    y = np.digitize(merit, [0, 1, 2])
    grid = {"rounds": [1, 60]}
    search = GridSearchCV(QueryRanker(bags=1, depth=1), grid, cv=GroupKFold(3))
    with sklearn.config_context(enable_metadata_routing=True):
        model = search.fit(x, y, groups=queries, queries=queries).best_estimator_
    assert model.rounds == 60
    lists = (2.0**y - 1).reshape(-1, 20), model.predict(x).reshape(-1, 20)
    assert model.score(x, y, queries=queries) == pytest.approx(ndcg_score(*lists, k=10))
    with pytest.raises(ValueError, match="enable_metadata_routing"):
        model.score(x, y)


def test_half_stars_are_ranks():
    x, merit = noisy(300, 0)
    stars = ((2 * merit).round() / 2 + 3).clip(0.5, 5)
    model = Boost().fit(x, stars)
    assert list(model.levels_) == list(np.arange(1, 11) / 2)
    assert model.score(x, stars) == (model.predict(x) == stars).mean()


def test_wrappers_that_encode_labels_are_told_the_remedy_and_it_works(pupils):
    x, y, model = pupils[["hours"]], pupils.grade.astype(str), BDMT(levels=LEVELS)
    with pytest.raises(ValueError, match=r"Categorical\(y, levels\)\.codes"):
        VotingClassifier([("ours", model)]).fit(x, y)
    codes = pd.Categorical(y, LEVELS).codes
    chances = cross_val_predict(BDMT(), x, codes, method="predict_proba")
    assert chances[y == "high"].mean(axis=0).argmax() == LEVELS.index("high")


def test_a_query_ranker_ranks_and_scores_by_the_users_gains():
    (x, merit), queries = noisy(400, 0), np.arange(400) // 20
    y = np.digitize(merit, [0, 1])
    keys = {"bags": 1, "rounds": 10, "gains": [0, 0, 1]}
    ranker = QueryRanker(**keys, relevant=2).fit(x, y, queries=queries)
    chances = Boost(**keys).fit(x, y, queries=queries).predict_proba(x)
    np.testing.assert_allclose(ranker.predict(x), chances[:, 2])
    gains, scores = (y == 2).reshape(-1, 20), chances[:, 2].reshape(-1, 20)
    assert gains.any(axis=1).all()
    expected = ndcg_score(gains, scores, k=10)
    assert ranker.score(x, y, queries=queries) == pytest.approx(expected)


def test_a_query_ranker_takes_the_users_gains_and_relevance():
    x, merit = noisy(400, 0)
    stars, queries = np.digitize(merit, [-2.5, -1, 0, 1]) + 1, np.arange(400) // 20
    gains = np.array([0, 0, 1, 2, 20])
    model = QueryRanker(bags=1, gains=gains).fit(x, stars, queries=queries)
    assert model.predict(x).max() > 15
    lists = gains[stars - 1].reshape(-1, 20), model.predict(x).reshape(-1, 20)
    assert model.score(x, stars, queries) == pytest.approx(ndcg_score(*lists, k=10))
    model.save("model.json")
    assert (rankbench.load("model.json").ranking_score(x) == model.predict(x)).all()
    with pytest.raises(ValueError, match="relevant"):
        QueryRanker(metric="map").fit(x, stars, queries=queries)
    model = QueryRanker(bags=1, metric="precision@20", relevant=4)
    found = model.fit(x, stars, queries=queries).score(x, stars, queries)
    assert found == pytest.approx((stars >= 4).mean())


def test_a_run_gives_its_subgroups_and_takes_a_reference(pupils):
    pupils["year"] = np.arange(len(pupils)) % 2 + 7
    spec = {
        "datasets": [{"frame": pupils, "target": "grade", "by": "year"}],
        "protocol": {"split": {"folds": 3}},
        "methods": [{"learner": ["majority", "pom", "ridge"]}],
        "metrics": ["mae"],
    }
    result = rankbench.run(spec, reference="ridge", predictions=True)
    assert list(result.table("tests").a) == ["ridge", "ridge"]
    rows = result.table("predictions").query("method == 'pom' and row % 2 == 1")
    error = (rows.truth.map(LEVELS.index) - rows.prediction.map(LEVELS.index)).abs()
    found = result.subgroups.query("method == 'pom' and value == '7'")
    assert found["mean"].item() == pytest.approx(error.mean())


def test_reasons_obey_the_weights_in_the_background():
    random = np.random.default_rng(0)
    X = pd.DataFrame({"x": random.normal(size=150)})
    y, weights = np.digitize(X.x + random.normal(size=150), [-1, 1]), np.exp(X.x)
    model = Boost(rounds=5, bags=1).fit(X, y, weights.rename("w"))
    base = model.why(X[:1], X.assign(w=weights)).base[0]
    assert base == pytest.approx(np.average(model.ranking_score(X), weights=weights))
    with pytest.warns(UserWarning, match="all rows weigh the same"):
        base = model.why(X[:1], X).base[0]
    assert base == pytest.approx(model.ranking_score(X).mean())
