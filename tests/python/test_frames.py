"""One table means the same in every container."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from rankbench import Boost

RANKS = np.arange(90) % 3
SIZES = RANKS + np.arange(90) * 7 % 13 / 4


def probabilities(train, new):
    return Boost(n_jobs=1).fit(train, RANKS).predict_proba(new)


def test_a_duration_is_its_days():
    days = pd.DataFrame({"a": SIZES})
    spans = pd.DataFrame({"a": pd.to_timedelta(SIZES * 24, unit="h")})
    lazy = pl.DataFrame({"a": spans.a.to_numpy("timedelta64[us]")})
    expected = probabilities(days, days)
    np.testing.assert_array_equal(probabilities(spans, days), expected)
    np.testing.assert_array_equal(probabilities(days, lazy), expected)


def test_numbers_held_as_text_are_numbers():
    clean = pd.DataFrame({"a": [np.nan, *SIZES[1:]]})
    mixed = pd.DataFrame({"a": ["?", *SIZES[1:]]})
    np.testing.assert_array_equal(
        probabilities(mixed, mixed), probabilities(clean, clean)
    )


def test_an_array_may_lie_in_memory_in_any_way():
    cells = np.column_stack([SIZES, SIZES[::-1]])
    expected = probabilities(cells, cells)
    for same in (
        np.asfortranarray(cells),
        cells.astype(">f8"),
        np.repeat(cells, 2, axis=1)[:, ::2],
    ):
        np.testing.assert_array_equal(probabilities(same, same), expected)


def test_a_pyarrow_table_goes_by_its_names():
    pa = pytest.importorskip("pyarrow")
    frame = pd.DataFrame(
        {"a": SIZES, "b": np.array(list("xyz"))[RANKS], "c": SIZES > 2}
    )
    turned = pa.table(frame[["c", "b", "a"]])
    np.testing.assert_array_equal(
        probabilities(pa.table(frame), turned), probabilities(frame, frame)
    )
