"""One table means the same in every container."""

import os
import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from rankbench import BDMT, Boost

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
    frame = pd.DataFrame(
        {"a": SIZES, "b": np.array(list("xyz"))[RANKS], "c": SIZES > 2}
    )
    turned = pa.table(frame[["c", "b", "a"]])
    np.testing.assert_array_equal(
        probabilities(pa.table(frame), turned), probabilities(frame, frame)
    )


def with_gap(cells):
    return [None, *list(cells)[1:]]


WHOLE = with_gap((RANKS * 2 + np.arange(90) % 4).tolist())
REAL = with_gap(SIZES.tolist())
WORDS = with_gap(["oak", "elm", "ash"][size % 3] for size in WHOLE[1:] + [0])
FLAGS = with_gap((SIZES > 2).tolist())
TIMES = with_gap(pd.Timestamp("2024-01-01") + pd.to_timedelta(SIZES * 4, unit="D"))
DAYS = with_gap(time.date() for time in TIMES[1:2] + TIMES[1:])
HUGE = with_gap(2**63 + size for size in WHOLE[1:2] + WHOLE[1:])
TREES = ["oak", "elm", "ash"]

# The first of each is the plain form, and the others must mean the same.
ALIKE = {
    "whole numbers": lambda: [
        pd.Series(WHOLE, dtype=float),
        *(
            pd.Series(WHOLE, dtype=t)
            for t in ("Int8", "UInt64", "int32[pyarrow]", object)
        ),
        *(
            pl.Series(WHOLE, dtype=t)
            for t in (pl.Int64, pl.UInt8, pl.Int128, pl.Object)
        ),
        pa.chunked_array([WHOLE[:7], WHOLE[7:]]),
    ],
    "fractions": lambda: [
        pd.Series(REAL),
        *(
            pd.Series(REAL).astype(t)
            for t in ("f2", "f4", "g", ">f8", "Float64", "Sparse")
        ),
        pd.Series(with_gap(map(Decimal, SIZES.tolist()))),
        pl.Series(REAL, dtype=pl.Float32),
        pl.Series(REAL).cast(pl.Decimal(9, 2)),
    ],
    "text": lambda: [
        pd.Series(WORDS, dtype=object),
        pd.Series([np.nan, *WORDS[1:]], dtype=object),
        *(
            pd.Series(WORDS, dtype=t)
            for t in ("string[python]", "string[pyarrow]", "category")
        ),
        *(pl.Series(WORDS, dtype=t) for t in (pl.String, pl.Categorical)),
        pa.array(WORDS, pa.string_view()),
        pa.array(WORDS).dictionary_encode(),
    ],
    "an order": lambda: [
        pd.Series(pd.Categorical(WORDS, TREES, ordered=True)),
        pl.Series(WORDS, dtype=pl.Enum(TREES)),
        pa.array(pd.Categorical(WORDS, TREES, ordered=True)),
    ],
    "numbers as categories": lambda: [
        pd.Series(with_gap(map(str, WHOLE)), dtype="category"),
        pd.Series(WHOLE, dtype="Int64").astype("category"),
        pa.array(WHOLE).dictionary_encode(),
    ],
    "huge numbers": lambda: [
        pd.Series(with_gap(map(str, HUGE))),
        pd.Series(HUGE, dtype=object),
    ],
    "flags": lambda: [
        pd.Series(FLAGS, dtype="boolean"),
        pd.Series(FLAGS, dtype=object),
        pl.Series(FLAGS),
    ],
    "times": lambda: [
        pd.Series(TIMES),
        pd.Series(TIMES, dtype=object),
        pd.Series(TIMES).astype("datetime64[s]"),
        pd.Series(TIMES).dt.tz_localize("Asia/Tokyo"),
        pl.Series(pd.Series(TIMES)).dt.replace_time_zone("Asia/Tokyo"),
        pd.Series(DAYS),
        pl.Series(DAYS),
        pa.array(DAYS, pa.date64()),
    ],
    "nothing": lambda: [
        pd.Series([np.nan] * 90),
        pd.Series([None] * 90),
        pl.Series([None] * 90),
    ],
}


def frame_of(column):
    library = {pd.Series: pd.DataFrame, pl.Series: pl.DataFrame}.get(
        type(column), pa.table
    )
    return library({"a": column, "b": np.arange(90) * 5 % 7 + RANKS / 2})


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("kind", ALIKE)
def test_every_type_means_what_its_plain_form_does(kind):
    plain, *others = map(frame_of, ALIKE[kind]())
    model = BDMT(gamma=1, n_jobs=1).fit(plain, RANKS)
    expected = model.predict_proba(plain)
    for at, other in enumerate(others, 1):
        refitted = BDMT(gamma=1, n_jobs=1).fit(other, RANKS)
        for found in model.predict_proba(other), refitted.predict_proba(plain):
            np.testing.assert_array_equal(found, expected, f"form {at}")


@pytest.mark.parametrize(
    "odd",
    [
        pd.Series([[1, 2]] * 90),
        pd.Series(SIZES * 1j),
        pd.Series(pd.period_range("2020-01", periods=90, freq="M")),
        pl.Series([{"x": 1}] * 90),
    ],
)
def test_a_type_that_cannot_be_read_matters_only_if_it_is_needed(odd):
    with pytest.raises(ValueError, match="column 'a'"):
        BDMT(gamma=1).fit(frame_of(odd), RANKS)
    model = BDMT(gamma=1).fit(pd.DataFrame({"b": SIZES}), RANKS)
    assert len(model.predict(frame_of(odd))) == 90


FORK = """
import multiprocessing, pandas as pd, rankbench

def work():
    frame = pd.read_csv("pupils.csv", dtype={"track": "category"})
    on_file = {"path": "pupils.parquet", "target": "grade"}
    spec = {
        "datasets": ["era", on_file],
        "protocol": {"split": {"holdout": 0.3, "repeats": 2}},
        "methods": [{"gamma": 1}],
    }
    assert not rankbench.run(spec, cache=None, n_jobs=2).failures
    rankbench.BDMT(gamma=1).fit(frame[["hours", "track"]], frame.grade).predict(frame)

work()
child = multiprocessing.get_context("fork").Process(target=work, daemon=True)
child.start()
child.join(120)
child.kill()
assert child.exitcode == 0, child.exitcode
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork here")
def test_a_forked_child_reads_what_its_parent_has_read(pupils):
    pupils.to_csv("pupils.csv", index=False)
    pupils.to_parquet("pupils.parquet", row_group_size=50)
    # With one thread, polars' pool could hide the fault.
    threads = {**os.environ, "POLARS_MAX_THREADS": "2"}
    subprocess.run([sys.executable, "-c", FORK], check=True, env=threads)


def test_the_order_of_y_holds_in_any_container():
    order = [3, 1, 2]
    y = pd.Series(pd.Categorical.from_codes(RANKS, order, ordered=True), name="y")
    arrow = pa.chunked_array([pa.array(y)])
    backed = pd.Series(pd.arrays.ArrowExtensionArray(arrow))
    for labels in y.to_frame(), arrow, pa.table({"y": arrow}), backed:
        model = BDMT(gamma=1, n_jobs=1).fit(SIZES[:, None], labels)
        assert model.levels_.tolist() == order


def test_a_time_has_the_hour_of_its_own_clock():
    ranks = np.arange(600) % 3
    plain = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(600) * 8, unit="h")
    zones = ["Asia/Kolkata", "America/Lima"] * 300
    mixed = [time.tz_localize(zone) for time, zone in zip(plain, zones)]
    model = Boost(bags=1, rounds=30, learning_rate=0.3, n_jobs=1)
    model.fit(pd.DataFrame({"at": plain}), ranks)
    for times in plain, plain.tz_localize("Europe/Paris"), mixed:
        np.testing.assert_array_equal(model.predict(pd.DataFrame({"at": times})), ranks)


def test_why_keeps_a_name_with_spaces_around_it():
    frame = pd.DataFrame({"size ": SIZES})
    model = BDMT(gamma=1, n_jobs=1).fit(frame, RANKS)
    assert list(model.why(frame[:2], frame)) == ["base", "size "]
