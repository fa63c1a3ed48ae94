"""What all estimators share: from scikit-learn's conventions to a spec, and back."""

import json
from collections.abc import Sequence
from os import PathLike
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import (
    Tags,
    check_consistent_length,
    check_random_state,
    column_or_1d,
)
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from . import _frames, _native

NOT_KEYS = ("levels", "random_state", "n_jobs")


class Model(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A model of ranks.

    After fitting, `levels_` has the ranks from the lowest up, and `classes_` the same labels sorted.
    """

    _learner: ClassVar[str | None] = None
    _fitted: _native.Fitted
    levels: Sequence[Any] | None = None
    random_state: Any = None
    n_jobs: int | None = None

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        queries: ArrayLike | None = None,
    ) -> Self:
        """Learn from an array, or from a frame with text, categories, dates and missing values.

        Inner folds never part the rows of one of `groups`. Rows of one of `queries` are ranked
        against each other, and the model is then tuned for NDCG.
        """
        if self._learner is None:
            raise ValueError("a model of this learner is fitted by `rankbench fit`")
        if y is None:
            raise ValueError("fit requires y to be passed, but the target y is None")
        table = self._features(X, reset=True)
        labels, levels = self._ranks(y)
        check_consistent_length(X, labels)
        dataset: dict[str, Any] = {
            "frame": "X",
            "levels": [str(level) for level in levels],
        }
        codes = pd.Index(levels).get_indexer(labels)
        target = pd.Categorical.from_codes(codes, dataset["levels"], ordered=True)
        roles = {
            "target": target,
            "weight": sample_weight,
            "group": groups,
            "query": queries,
        }
        for role, values in roles.items():
            if values is not None:
                name = getattr(y if role == "target" else values, "name", None)
                dataset[role] = name if isinstance(name, str) and name else role
                while any(
                    column[0].lower() == dataset[role].lower() for column in table
                ):
                    dataset[role] += "_"
                table.append(_one_for_each_row(dataset[role], values, len(labels)))
        keys = self.get_params(deep=False).items()
        method = {
            key: value
            for key, value in keys
            if key not in NOT_KEYS and value is not None
        }
        spec = {
            "seed": self._seed(),
            "datasets": [dataset],
            "protocol": {"split": "none"},
            "methods": [{"learner": self._learner, **method}],
        }
        fitted, messages = _native.fit(
            _frames.spec_text(spec), ("X", table), _frames.threads(self.n_jobs)
        )
        _frames.warn(messages)
        self._adopt(fitted, levels)
        self.classes_ = np.unique(labels)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """The median rank of each row. A loaded model of several targets gives a column for each."""
        predictions = self._predict(X)[0]
        columns = []
        for levels, (values, _, _) in zip(self._all_levels, predictions, strict=True):
            numbers = np.frombuffer(values).copy()
            columns.append(levels[numbers.astype(int)] if len(levels) else numbers)
        return columns[0] if len(columns) == 1 else np.array(columns, dtype=object).T

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """The probability of each of `classes_`, for each row."""
        probabilities = self._predict(X)[0][0][2]
        if probabilities is None:
            raise ValueError(
                "this model gives no probabilities; use predict or ranking_score"
            )
        order = pd.Index(self.levels_).get_indexer(self.classes_)
        by_level = np.frombuffer(probabilities).reshape(-1, len(self.levels_))
        return np.asarray(by_level[:, order])

    def ranking_score(self, X: Any) -> NDArray[np.float64]:
        """What rows are sorted by: the expected rank, or for a model of queries the expected gain."""
        return np.frombuffer(self._predict(X)[0][0][1]).copy()

    def rank(self, X: Any, queries: ArrayLike | None = None) -> NDArray[np.int64]:
        """Each row's place from 1, within its query if the model was fitted with queries."""
        return np.array(self._predict(X, queries)[1], dtype=np.int64)

    def save(self, path: str | PathLike[str]) -> None:
        """Write a model file, which `rankbench.load` and `rankbench predict` read."""
        check_is_fitted(self)
        self._fitted.save(path)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fitted")

    def _adopt(
        self, fitted: _native.Fitted, levels: NDArray[Any] | None = None
    ) -> None:
        about = json.loads(fitted.describe())
        self._fitted, self._columns, self._query = (
            fitted,
            about["columns"],
            about["query"],
        )
        stored = [_numbers_or_text(target["labels"]) for target in about["targets"]]
        self._all_levels = stored if levels is None else [levels]
        self.levels_ = self._all_levels[0]
        if levels is None:
            self.classes_ = np.sort(self.levels_)
            self.feature_names_in_ = np.array(self._columns, dtype=object)
            self.n_features_in_ = len(self._columns)

    def _seed(self) -> int:
        if self.random_state is None:
            return 1
        if isinstance(self.random_state, int | np.integer):
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31))

    def _features(self, X: Any, *, reset: bool) -> list[_frames.Column]:
        """Frames go by the names of their columns, and all else by position."""
        if not _frames.is_frame(X):
            cells = check_array(X, dtype=None, ensure_all_finite=False, estimator=self)
            has_text = cells.dtype.kind in "OU" and any(
                isinstance(c, str) for c in cells.flat
            )
            X = pd.DataFrame(
                cells if has_text else cells.astype(np.float64), copy=False
            )
        table = _frames.columns(X)
        has_names = all(isinstance(name, str) for name in X.columns)
        if has_names and not reset and hasattr(self, "feature_names_in_"):
            return table
        shape_alone = np.empty((0, len(table))) if not (reset and has_names) else X
        if reset or len(table) != self.n_features_in_:
            validate_data(self, shape_alone, reset=reset, skip_check_array=True)
        if reset:
            numbered = [f"x{position}" for position in range(len(table))]
            self._names = list(X.columns) if has_names else numbered
        names = getattr(self, "_names", None) or self._columns
        return [(name, *column[1:]) for name, column in zip(names, table, strict=True)]

    def _ranks(self, y: Any) -> tuple[NDArray[Any], NDArray[Any]]:
        """The label of each row, and the labels from the lowest up."""
        dtype = (
            _frames.as_series(y).dtype
            if hasattr(y, "name")
            else getattr(y, "dtype", None)
        )
        order = dtype.categories if getattr(dtype, "ordered", False) else None  # type: ignore[union-attr]
        order = order if self.levels is None else self.levels
        labels = column_or_1d(y, warn=True)
        if pd.isna(labels).any():
            raise ValueError("y contains NaN: leave out the rows that have no label")
        if order is None:
            check_classification_targets(labels)
        present = np.unique(labels)
        if len(present) < 2:
            raise ValueError("y has only one class; a model needs two ranks or more")
        if order is None:
            if present.dtype.kind in "OU" and isinstance(present[0], str):
                guess = " < ".join(present)
                _frames.warn(
                    [
                        f"the ranks are taken to be {guess}; give `levels` to set the order"
                    ]
                )
            return labels, present
        levels = pd.Index(list(order))
        unknown = present[~pd.Index(present).isin(levels)].tolist()
        if unknown or not levels.is_unique:
            cause = f"lacks the labels {unknown}" if unknown else "repeats a label"
            raise ValueError(
                f"`levels` {cause}; list each rank once, from the lowest up"
            )
        return labels, levels.to_numpy()

    def _predict(
        self, X: Any, queries: ArrayLike | None = None
    ) -> tuple[list[tuple[bytes, bytes, bytes | None]], list[int]]:
        check_is_fitted(self)
        table = self._features(X, reset=False)
        rows = len(X) if hasattr(X, "__len__") else len(np.asarray(X))
        if queries is not None and self._query is None:
            raise ValueError(
                "this model was fitted without queries; give them to `fit` too"
            )
        others = [column for column in table if column[0] != self._query]
        if self._query is not None and (
            queries is not None or len(others) == len(table)
        ):
            given = np.zeros(rows) if queries is None else queries
            table = [*others, _one_for_each_row(self._query, given, rows)]
        predictions, ranks, messages = self._fitted.predict(
            ("X", table), _frames.threads(self.n_jobs)
        )
        _frames.warn(messages)
        return predictions, ranks


def _one_for_each_row(name: str, values: Any, rows: int) -> _frames.Column:
    typed = isinstance(values, pd.Categorical) or hasattr(values, "name")
    values = values if typed else np.asarray(values)
    if values.shape != (rows,):
        raise ValueError(f"{name} has the shape {values.shape}, and X has {rows} rows")
    return _frames.column(name, values)


def _numbers_or_text(labels: list[str]) -> NDArray[Any]:
    """A model file holds its labels as text."""
    for kind in (int, float):
        try:
            if all(str(kind(label)) in (label, f"{label}.0") for label in labels):
                return np.array([kind(label) for label in labels])
        except ValueError:
            continue
    return np.array(labels, dtype=object)
