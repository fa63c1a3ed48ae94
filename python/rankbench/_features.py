"""Rows to learn from or to predict, and the names of their columns."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.utils.validation import check_array

from . import _frames


def numbered(count: int) -> list[str]:
    """What columns without names are called."""
    return [f"x{position}" for position in range(count)]


def are_numbered(names: Sequence[str]) -> bool:
    return "x0" in names and set(names) == set(numbered(len(names)))


class Features:
    """A frame, an array, or dicts. A plain array of numbers never passes through pandas."""

    def __init__(self, X: Any, estimator: object) -> None:
        # One of SciPy's sparse formats is a dict too.
        is_dict = isinstance(X, Mapping) and not issparse(X)
        if is_dict and all(map(pd.api.types.is_scalar, X.values())):
            X = [X]
        if isinstance(X, list | tuple) and X and isinstance(X[0], Mapping):
            if not all(isinstance(row, Mapping) for row in X):
                raise ValueError(
                    "some rows are dicts and some are not; give each as a dict"
                )
            X = pd.DataFrame(list(X))
        elif is_dict:
            X = pd.DataFrame(dict(X))
        if not _frames.is_frame(X) and not _frames.is_matrix(X):
            X = check_array(X, dtype=None, ensure_all_finite=False, estimator=estimator)
            has_text = X.dtype.kind in "OU" and any(isinstance(c, str) for c in X.flat)
            X = pd.DataFrame(X) if has_text else X.astype(np.float64, copy=False)
        self._cells, self.rows = X, len(X)
        own = _frames.names(X) if _frames.is_frame(X) else list(range(X.shape[1]))
        self.has_text_names = all(isinstance(name, str) for name in own)
        # The numbers that pandas gives columns are no names, but still tell which is which.
        self.is_named = set(own) != set(range(len(own)))
        self.names = [str(name) if self.is_named else f"x{int(name)}" for name in own]

    def table(self, name: str, roles: Mapping[str, Any]) -> _frames.Table:
        """The columns under `names`, and then those of `roles`, which replace any of their name."""
        cells = self._cells if roles else _frames.as_matrix(self._cells)
        if not isinstance(cells, np.ndarray):
            columns = _frames.columns(cells)
        elif roles:
            columns = list(np.ascontiguousarray(cells.T, np.float64))
        else:
            return name, self.names, np.require(cells, np.float64, ["C", "A"])
        pairs = [one for one in zip(self.names, columns) if one[0] not in roles]
        pairs += [(role, self._role(role, values)) for role, values in roles.items()]
        return name, pa.table([one[1] for one in pairs], [one[0] for one in pairs])

    def _role(self, name: str, values: Any) -> pa.Array | pa.ChunkedArray:
        is_typed = isinstance(values, pd.Categorical) or hasattr(values, "name")
        values = values if is_typed else np.asarray(values)
        if values.shape != (self.rows,):
            raise ValueError(
                f"{name} has the shape {values.shape}, and X has {self.rows} rows"
            )
        return _frames.column(values)

    @property
    def index(self) -> pd.Index | None:
        return _frames.index(self._cells)

    def column(self, name: str) -> Any:
        """The cells of one of `names`, in their own type. `None` if there is none."""
        names = [own.strip() for own in self.names]
        if name not in names:
            return None
        at, cells = names.index(name), self._cells
        if isinstance(cells, np.ndarray):
            return cells[:, at]
        if isinstance(cells, pd.DataFrame):
            return cells.iloc[:, at].array
        return cells[_frames.names(cells)[at]].to_pandas().array

    def spread(self, cells: NDArray[Any], names: Sequence[str]) -> pd.DataFrame:
        """A frame with these rows and columns, in which those that are not among `names` are 0."""
        given = {name.strip().lower(): name for name in self.names}
        own = [name if name in self.names else given[name.lower()] for name in names]
        frame = pd.DataFrame(cells, _frames.index(self._cells), own)
        frame = frame.reindex(columns=self.names, fill_value=0.0)
        is_frame = _frames.is_frame(self._cells)
        return frame.set_axis(_frames.names(self._cells), axis=1) if is_frame else frame
