"""Frames, arrays and options, in the form that the native module takes."""

import json
import os
import sys
import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

Column = tuple[str, str, object]

# Larger integers, such as identifiers, would lose digits as doubles.
EXACT_INTEGERS = 2**53


def is_polars(value: object, kind: str) -> bool:
    return "polars" in sys.modules and isinstance(
        value, getattr(sys.modules["polars"], kind)
    )


def is_frame(value: object) -> bool:
    return isinstance(value, pd.DataFrame) or is_polars(value, "DataFrame")


def as_series(values: Any) -> pd.Series:
    """Any one-dimensional data, with its type. Polars needs no pyarrow for this."""
    if not is_polars(values, "Series"):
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
        codes = series.cat.codes.to_numpy(np.int32).tobytes()
        return name, "categories", (labels, codes, bool(series.cat.ordered))
    kind = pd.api.types.infer_dtype(series, skipna=True)
    if series.dtype in ("float32", "Float32"):
        return name, "single", series.to_numpy(np.float32, na_value=np.nan).tobytes()
    if kind in ("floating", "integer", "mixed-integer-float", "decimal", "empty"):
        numbers = series.to_numpy(np.float64, na_value=np.nan)
        if kind != "integer" or not (np.abs(numbers) >= EXACT_INTEGERS).any():
            return name, "real", numbers.tobytes()
    if kind in ("datetime64", "datetime", "date"):
        times = pd.to_datetime(series, utc=True).dt.tz_localize(None)
        return name, "timestamps", times.to_numpy("datetime64[us]").tobytes()
    if kind in ("timedelta64", "timedelta"):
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


def columns(frame: Any) -> list[Column]:
    named = (
        frame.items() if isinstance(frame, pd.DataFrame) else frame.to_dict().items()
    )
    return [column(str(name), values) for name, values in named]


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
