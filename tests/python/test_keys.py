"""The keys of a data set, and the time limit, as parameters."""

import numpy as np
import pandas as pd
import pytest
import rankbench


def test_counts_are_the_cases_written_out():
    cells = pd.DataFrame({"x": [0, 0, 1, 1], "y": [0, 1, 0, 1], "n": [9, 3, 2, 8]})
    cases = cells.loc[cells.index.repeat(cells.n)]
    counted = rankbench.BDMT().fit(cells[["x"]], cells.y, counts=cells.n)
    single = rankbench.BDMT(copies="apart").fit(cases[["x"]], cases.y)
    new = cells[["x"]]
    assert np.array_equal(counted.predict_proba(new), single.predict_proba(new))


def test_keep_makes_an_identifier_a_feature():
    frame = pd.DataFrame({"id": range(40), "x": np.tile([0.5, 1.5], 20)})
    y = frame.id // 20
    assert rankbench.BDMT(keep=["id"]).fit(frame, y).score(frame, y) > 0.9


def test_a_limit_that_has_passed_still_gives_a_model():
    x = np.random.default_rng(1).normal(size=(300, 3))
    y = (x[:, 0] > 0).astype(int)
    for kind in rankbench.Auto, rankbench.Boost:
        probabilities = kind(time_limit=1e-9).fit(x, y).predict_proba(x)
        assert np.allclose(probabilities.sum(axis=1), 1)
    with pytest.raises(ValueError, match="time_limit"):
        rankbench.Auto(time_limit=0).fit(x, y)
