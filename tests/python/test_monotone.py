import numpy as np
import pandas as pd
import pytest
import rankbench
from rankbench import Auto, Boost, Regressor

CLARITIES = ["poor", "fair", "good", "fine"]


@pytest.fixture
def stones():
    """The price dips at one clarity, as a small sample's may."""
    random = np.random.default_rng(1)
    clarity, size = random.integers(0, 4, 400), random.normal(size=400)
    price = np.array([0, 1.5, 0.5, 2])[clarity] + size + random.normal(0, 0.3, 400)
    ordered = pd.Categorical.from_codes(clarity, CLARITIES, ordered=True)
    return pd.DataFrame({"clarity": ordered, "size": size}), price.round().clip(0, 3)


def worst_fall(model, x):
    score = getattr(model, "ranking_score", model.predict)
    steps = [pd.Categorical([c] * len(x), CLARITIES, ordered=True) for c in CLARITIES]
    return -np.diff([score(x.assign(clarity=step)) for step in steps], axis=0).min()


@pytest.mark.parametrize("kind", [Boost, Auto, Regressor])
def test_a_saved_model_keeps_an_ordered_column_monotone(kind, stones, tmp_path):
    x, y = stones
    assert worst_fall(kind().fit(x, y), x) > 0.3
    kind(monotone={"clarity": "up"}).fit(x, y).save(tmp_path / "model.json")
    loaded = rankbench.load(tmp_path / "model.json")
    assert loaded.monotone == {"clarity": "up"}
    assert worst_fall(loaded, x) < 1e-12


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ({"sise": "up"}, "'size'"),
        ({"size": "higher"}, "up"),
        ({"colour": "up"}, "no order"),
    ],
)
def test_a_bad_rule_is_explained(rule, words, stones):
    x, y = stones
    with pytest.raises(ValueError, match=words):
        Regressor(monotone=rule).fit(x.assign(colour=["red", "blue"] * 200), y)
