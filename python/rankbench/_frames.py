"""Frames, arrays and options, in the form that the native module takes."""

import json
import os
import sys
import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Column = tuple[str, str, object]

# Larger integers, such as identifiers, would lose digits as doubles.
EXACT_INTEGERS = 2**53


def is_of(value: object, package: str, kind: str) -> bool:
    """Imports nothing: whoever holds such a value has imported its package."""
    return package in sys.modules and isinstance(
        value, getattr(sys.modules[package], kind)
    )


def is_arrow(value: object) -> bool:
    return is_of(value, "pyarrow", "Table") or is_of(value, "pyarrow", "RecordBatch")


def is_frame(value: object) -> bool:
    """Whether it is a table of pandas, polars or pyarrow."""
    return (
        isinstance(value, pd.DataFrame)
        or is_of(value, "polars", "DataFrame")
        or is_arrow(value)
    )


def is_matrix(value: object) -> bool:
    """Whether it is a plain array of rows of numbers, which `matrix` takes."""
    return (
        type(value) is np.ndarray
        and value.ndim == 2
        and value.size > 0
        and value.dtype.kind in "fiub"
    )


def matrix(names: Sequence[str], cells: NDArray[Any]) -> Column:
    """One nameless entry of a table that stands for all of these columns."""
    if len(names) != cells.shape[1]:
        raise ValueError(f"X has {cells.shape[1]} features, not {len(names)}")
    return "", "matrix", (names, _buffer(cells, np.float64))


def _buffer(cells: NDArray[Any], dtype: type) -> NDArray[Any]:
    """As the native module reads it. It is copied only if it is not so already."""
    cells = np.ascontiguousarray(cells, dtype)
    return cells if cells.flags.aligned else cells.copy()


def as_series(values: Any) -> pd.Series:
    """Any one-dimensional data, with its type. Polars needs no pyarrow for this."""
    if is_of(values, "pyarrow", "ChunkedArray") or is_of(values, "pyarrow", "Array"):
        return pd.Series(values.to_pandas(integer_object_nulls=True))
    if not is_of(values, "polars", "Series"):
        return values if isinstance(values, pd.Series) else pd.Series(values)
    polars = sys.modules["polars"]
    if values.dtype == polars.Enum:
        ranks = values.dtype.categories.to_list()
        return pd.Series(
            pd.Categorical(values.to_list(), ranks, ordered=True), name=values.name
        )
    if values.dtype.is_float() or values.dtype in (polars.Date, polars.Datetime):
        return pd.Series(values.to_numpy(), name=values.name)
    return pd.Series(pd.array(values.to_list()), name=values.name)


def column(name: str, values: Any) -> Column:
    series = as_series(values)
    if isinstance(series.dtype, pd.CategoricalDtype):
        labels = [str(label) for label in series.cat.categories]
        codes = _buffer(series.cat.codes.to_numpy(), np.int32)
        return name, "categories", (labels, codes, bool(series.cat.ordered))
    if series.dtype == np.float64:
        return name, "real", _buffer(series.to_numpy(), np.float64)
    kind = pd.api.types.infer_dtype(series, skipna=True)
    if series.dtype in ("float32", "Float32"):
        return (
            name,
            "single",
            _buffer(series.to_numpy(np.float32, na_value=np.nan), np.float32),
        )
    if kind in ("floating", "integer", "mixed-integer-float", "decimal", "empty"):
        numbers = series.to_numpy(np.float64, na_value=np.nan)
        if kind != "integer" or not (np.abs(numbers) >= EXACT_INTEGERS).any():
            return name, "real", _buffer(numbers, np.float64)
    if kind in ("datetime64", "datetime", "date"):
        times = pd.to_datetime(series, utc=True).dt.tz_localize(None)
        return (
            name,
            "timestamps",
            _buffer(times.to_numpy("datetime64[us]").view(np.int64), np.int64),
        )
    if kind in ("timedelta64", "timedelta"):
        # In days, as every file's durations are read.
        return column(name, pd.to_timedelta(series) / pd.Timedelta(days=1))
    cells = [
        None if gap else cell for cell, gap in zip(series, series.isna(), strict=True)
    ]
    if kind == "boolean":
        return name, kind, [None if cell is None else bool(cell) for cell in cells]
    if kind == "integer" and all(
        cell is None or abs(int(cell)) < 2**63 for cell in cells
    ):
        return name, kind, [None if cell is None else int(cell) for cell in cells]
    if kind != "complex" and all(cell is None or np.isscalar(cell) for cell in cells):
        return name, "text", [None if cell is None else str(cell) for cell in cells]
    return name, kind, None


def names(frame: Any) -> list[Any]:
    """The names of a frame's columns, which in pandas need not be text."""
    if not is_arrow(frame):
        return list(frame.columns)
    # pandas stores row labels that nobody named under such a name.
    return [
        name for name in frame.column_names if not name.startswith("__index_level_")
    ]


def index(frame: Any) -> pd.Index | None:
    """The labels of its rows, if it has any."""
    return frame.index if isinstance(frame, pd.DataFrame) else None


def columns(frame: Any) -> list[Column]:
    if isinstance(frame, pd.DataFrame):
        return [column(str(name), values) for name, values in frame.items()]
    return [column(name, frame[name]) for name in names(frame)]


def spec_text(spec: object) -> str:
    """JSON, which is also YAML."""

    def plain(value: object) -> object:
        if isinstance(value, np.generic | np.ndarray):
            return value.tolist()
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if isinstance(value, Iterable) and not is_frame(value):
            return list(value)
        raise ValueError(f"a spec cannot hold a {type(value).__name__} here")

    return json.dumps(spec, default=plain, ensure_ascii=False, indent=1)


def threads(n_jobs: int | None) -> int:
    """As in scikit-learn, -1 is every CPU and -2 all but one. `None` is every CPU too."""
    if n_jobs is None or n_jobs == -1:
        return 0
    if not isinstance(n_jobs, int | np.integer) or not 0 < abs(n_jobs) <= 4096:
        raise ValueError(
            f"n_jobs must be a whole number from 1 to 4096, or -1, not {n_jobs!r}"
        )
    return (
        int(n_jobs) if n_jobs > 0 else max(1, (os.cpu_count() or 1) + 1 + int(n_jobs))
    )


def warn(messages: Iterable[str]) -> None:
    for message in messages:
        warnings.warn(message, stacklevel=3)
