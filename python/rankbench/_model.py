"""What all estimators share: from scikit-learn's conventions to a spec, and back."""

import json
from collections.abc import Sequence
from os import PathLike
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_consistent_length, check_random_state
from sklearn.utils.validation import check_is_fitted

from . import _frames, _labels, _native
from ._features import Features, are_numbered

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
        features = Features(X, self)
        table = features.table(features.names)
        taken = {name.lower() for name in features.names}
        labels, levels = _labels.ranks(y, self.levels)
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
                while dataset[role].lower() in taken:
                    dataset[role] += "_"
                taken.add(dataset[role].lower())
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
        self._adopt(fitted)
        self._all_levels, self.levels_ = [levels], levels
        self.classes_ = np.unique(labels)
        self._names, self.n_features_in_ = features.names, len(features.names)
        self.feature_names_in_ = np.array(features.names, dtype=object)
        if not features.has_text_names:
            del self.feature_names_in_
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
        order = _labels.positions(self.levels_, self.classes_)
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
        has_labels = len(self._all_levels) == 1 and len(self.levels_) > 0
        labels = _labels.stored(self.levels_, self.classes_) if has_labels else None
        self._fitted.save(path, labels)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fitted")

    def _adopt(self, fitted: _native.Fitted) -> None:
        """Become the model that a file would hold."""
        about = json.loads(fitted.describe())
        self._fitted, self._query = fitted, about["query"]
        self._columns = self._names = about["columns"]
        targets = [_labels.restored(target) for target in about["targets"]]
        self._all_levels = [levels for levels, _ in targets]
        self.levels_, self.classes_ = targets[0]
        self.feature_names_in_ = np.array(self._columns, dtype=object)
        self.n_features_in_ = len(self._columns)

    def _seed(self) -> int:
        if self.random_state is None:
            return 1
        if isinstance(self.random_state, int | np.integer):
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31))

    def _names_for(self, features: Features) -> list[str]:
        """Columns go by name where both they and the model's have names, and else by position."""
        # The pickle of a loaded model may lack `_names`.
        known: list[str] = getattr(self, "_names", self._columns)
        given, kind = features.names, type(self).__name__
        is_named = not are_numbered(known)
        if features.is_named:
            expects_names = is_named or hasattr(self, "feature_names_in_")
            if expects_names or set(known) <= set(given):
                return given
        if len(given) != len(known):
            raise ValueError(
                f"X has {len(given)} features, but {kind} is expecting "
                f"{len(known)} features as input."
            )
        if is_named:
            cause = f"X does not have valid feature names, but {kind} was fitted with feature names"
        elif features.is_named:
            cause = f"X has feature names, but {kind} was fitted without feature names"
        else:
            return given
        _frames.warn([f"{cause}; its columns are taken by position"])
        return known

    def _predict(
        self, X: Any, queries: ArrayLike | None = None
    ) -> tuple[list[tuple[bytes, bytes, bytes | None]], list[int]]:
        # That check takes as long as predicting a row.
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)
        features = Features(X, self)
        table, rows = features.table(self._names_for(features)), features.rows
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
            ("X", table), rows, _frames.threads(self.n_jobs)
        )
        _frames.warn(messages)
        return predictions, ranks


def _one_for_each_row(name: str, values: Any, rows: int) -> _frames.Column:
    typed = isinstance(values, pd.Categorical) or hasattr(values, "name")
    values = values if typed else np.asarray(values)
    if values.shape != (rows,):
        raise ValueError(f"{name} has the shape {values.shape}, and X has {rows} rows")
    return _frames.column(name, values)
