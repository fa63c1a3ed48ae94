"""Frames as Arrow tables, and options, in the form that the native module takes."""

import json
import os
import sys
import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

# Its name in messages, and then an Arrow table, or the names of a matrix's columns and the matrix.
Table = tuple[str, pa.Table] | tuple[str, list[str], NDArray[np.float64]]

# Larger integers, such as identifiers, would lose digits as doubles.
EXACT_INTEGERS = 2**53
SMALL_FRAME_CELLS = 100_000
TEXT_TYPES = ("string", "large_string", "string_view")


def is_of(value: object, package: str, kind: str) -> bool:
    """Imports nothing: whoever holds such a value has imported its package."""
    return package in sys.modules and isinstance(
        value, getattr(sys.modules[package], kind)
    )


def is_arrow(value: object) -> bool:
    return isinstance(value, pa.Table | pa.RecordBatch)


def is_frame(value: object) -> bool:
    """Whether it is a table of pandas, polars or pyarrow."""
    return (
        isinstance(value, pd.DataFrame)
        or is_of(value, "polars", "DataFrame")
        or is_arrow(value)
    )


def is_matrix(value: object) -> bool:
    """Whether it is a plain array of rows of numbers."""
    return (
        type(value) is np.ndarray
        and value.ndim == 2
        and value.size > 0
        and value.dtype.kind in "fiub"
    )


def as_matrix(frame: Any) -> Any:
    """A pandas frame of plain numbers as an array, which is quicker for few rows. Else itself."""
    if not isinstance(frame, pd.DataFrame) or not 0 < frame.size <= SMALL_FRAME_CELLS:
        return frame
    if not all(isinstance(t, np.dtype) and t.char in "dl" for t in frame.dtypes.array):
        return frame
    cells = frame.to_numpy(np.float64)
    return frame if (np.abs(cells) >= EXACT_INTEGERS).any() else cells


def column(values: Any) -> pa.Array | pa.ChunkedArray:
    """Any one-dimensional data, in a type that the native module reads."""
    if is_of(values, "polars", "Series"):
        # Arrow has no type for these.
        if str(values.dtype) in ("Object", "Int128", "UInt128"):
            return _of_objects(pd.Series(values.to_list(), dtype=object))
        values = values.to_arrow()
    if isinstance(getattr(values, "dtype", None), pd.ArrowDtype):
        values = pa.array(values)
    if isinstance(values, pa.Array | pa.ChunkedArray):
        if _is_readable(values.type):
            return values
        values = values.to_pandas()
    series = values if isinstance(values, pd.Series) else pd.Series(values)
    dtype = series.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        codes, labels = series.array.codes, [str(one) for one in dtype.categories]
        return pa.DictionaryArray.from_arrays(
            codes, pa.array(labels, pa.string()), codes < 0, bool(dtype.ordered)
        )
    if isinstance(dtype, np.dtype):
        if dtype.isnative and (dtype.kind in "biumM" or dtype.char in "fd"):
            return pa.array(series.to_numpy())
    elif hasattr(series.array, "__arrow_array__") or dtype.kind == "M":
        array = pa.array(series)
        if _is_readable(array.type):
            return array
    return _of_objects(series)


def _is_readable(kind: pa.DataType) -> bool:
    types = pa.types
    if types.is_dictionary(kind):
        return str(kind.value_type) in TEXT_TYPES
    return bool(
        str(kind) in (*TEXT_TYPES, "double", "float", "bool")
        or types.is_integer(kind)
        or types.is_timestamp(kind)
        or types.is_date(kind)
        or types.is_duration(kind)
    )


def _of_objects(series: pd.Series) -> pa.Array | pa.ChunkedArray:
    """A column whose cells decide its type. Those of mixed types are read as text."""
    kind = pd.api.types.infer_dtype(series, skipna=True)
    if kind in ("floating", "integer", "mixed-integer-float", "decimal", "empty"):
        numbers = series.to_numpy(np.float64, na_value=np.nan)
        if kind != "integer" or not (np.abs(numbers) >= EXACT_INTEGERS).any():
            return pa.array(numbers)
    if kind in ("datetime64", "datetime", "date"):
        times = series.to_numpy(object, na_value=None)
        if not any(getattr(time, "tzinfo", None) for time in times):
            return pa.array(pd.to_datetime(series))
        # An Arrow column has one zone, and each of these may have its own.
        return pa.array([time and time.isoformat() for time in times])
    if kind in ("timedelta64", "timedelta"):
        return pa.array(pd.to_timedelta(series))
    cells = series.to_numpy(object, na_value=None)
    if kind in ("string", "boolean"):
        return pa.array(cells, pa.large_string() if kind == "string" else pa.bool_())
    if kind == "integer" and all(c is None or abs(int(c)) < 2**63 for c in cells):
        return pa.array(cells, pa.int64())
    if kind != "complex" and all(c is None or np.isscalar(c) for c in cells):
        return pa.array([c if c is None else str(c) for c in cells], pa.large_string())
    return _Unreadable(kind).wrap_array(pa.nulls(len(series), pa.int8()))


class _Unreadable(pa.ExtensionType):  # type: ignore[misc]
    """The native module refuses it by this name, and only if a model needs the column."""

    def __init__(self, name: str) -> None:
        super().__init__(pa.int8(), name)

    def __arrow_ext_serialize__(self) -> bytes:
        return b""

    @classmethod
    def __arrow_ext_deserialize__(cls, *_: object) -> "_Unreadable":
        return cls("unknown")


def declared_order(values: Any) -> list[Any] | None:
    """The categories from the lowest up, if its type has an order."""
    if is_frame(values) and len(names(values)) == 1:
        values = values[names(values)[0]]
    if isinstance(getattr(values, "dtype", None), pd.ArrowDtype):
        values = pa.array(values)
    if isinstance(values, pa.Array | pa.ChunkedArray):
        values = values.to_pandas()
    dtype: Any = getattr(values, "dtype", None)
    is_ordered = getattr(dtype, "ordered", False) or is_of(dtype, "polars", "Enum")
    return list(dtype.categories) if is_ordered else None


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


def columns(frame: Any) -> list[pa.Array | pa.ChunkedArray]:
    if isinstance(frame, pd.DataFrame):
        return [column(values) for _, values in frame.items()]
    return [column(frame[name]) for name in names(frame)]


def table(name: str, frame: Any) -> Table:
    return name, pa.table(columns(frame), [str(one) for one in names(frame)])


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
