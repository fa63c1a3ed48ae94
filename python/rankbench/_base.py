"""What all estimators share: from scikit-learn's conventions to a spec, and back."""

import inspect
import json
from collections.abc import Mapping, Sequence
from numbers import Real
from os import PathLike
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.utils import (
    Tags,
    check_consistent_length,
    check_random_state,
    column_or_1d,
)
from sklearn.utils.validation import check_is_fitted

from . import _frames, _labels, _native, _targets
from ._features import Features, are_numbered
from ._pages import Evaluation, Explanation
from ._targets import Target

# Every other parameter is a key of the method.
DATA_KEYS = (
    "user",
    "item",
    "keep",
    "categorical",
    "missing",
    "text",
    "dates",
    "copies",
    "costs",
    "gains",
    "relevant",
    "reference",
)
NOT_KEYS = ("time_limit", "levels", "kinds", "metric", "random_state", "n_jobs")

Levels = Sequence[Any] | Mapping[str, Sequence[Any]]
# A target's levels and classes.
Labels = tuple[NDArray[Any], NDArray[Any]]


class Estimator(BaseEstimator):  # type: ignore[misc]
    """A subclass names its learner, and its parameters are the keys of a spec."""

    _learner: ClassVar[str | None] = None
    _takes_kinds: ClassVar[bool] = False
    _fitted: _native.Fitted
    # With several targets, each is a list of such arrays.
    levels_: Any
    classes_: Any
    levels: Levels | None = None
    kinds: Mapping[str, str] | None = None
    metric: str | None = None
    time_limit: float | None = None
    random_state: Any = None
    n_jobs: int | None = None

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle of an earlier release gets the default of each newer parameter."""
        parameters = inspect.signature(type(self)).parameters.values()
        defaults = {p.name: p.default for p in parameters if p.default is not p.empty}
        super().__setstate__(defaults | state)
        # Those pickles had the first target's labels alone.
        if len(state.get("_all_levels", ())) > 1 and not isinstance(self.levels_, list):
            self._adopt(self._fitted)

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        queries: ArrayLike | None = None,
        counts: ArrayLike | None = None,
        *,
        kinds: Mapping[str, str] | None = None,
    ) -> Self:
        """Learn from an array, or from a frame with text, categories, dates and missing values.

        Inner folds never part the rows of one of `groups`. Rows of one of `queries` are ranked
        against each other, and the model is then tuned for NDCG. A row with `counts` stands for
        that many separate cases.

        For `Auto` and `Boost`, `y` may be a frame of several targets, with gaps. Each is ordinal
        unless `kinds`, here or as a parameter, calls it "real" or "class".
        """
        if self._learner is None:
            raise ValueError("a model of this learner is fitted by `rankbench fit`")
        if y is None:
            raise ValueError("fit requires y to be passed, but the target y is None")
        if self.time_limit is not None and not self.time_limit > 0:
            raise ValueError(
                f"time_limit must be a number of seconds above 0, not {self.time_limit}"
            )
        features = Features(X, self)
        taken = {name.lower() for name in features.names}
        targets = self._read_targets(y, self.kinds if kinds is None else kinds, taken)
        check_consistent_length(X, targets[0].cells)
        dataset: dict[str, Any] = {"frame": "X"} | _targets.keys(targets)
        columns: dict[str, Any] = {target.name: target.cells for target in targets}
        taken |= {name.lower() for name in columns}
        roles = {
            "weight": sample_weight,
            "group": groups,
            "query": queries,
            "counts": counts,
        }
        for role, values in roles.items():
            if values is not None:
                dataset[role] = _free_name(values, role, taken)
                taken.add(dataset[role].lower())
                columns[dataset[role]] = values
        fitted, messages = _native.fit(
            _frames.spec_text(self._spec(dataset)),
            features.table("X", columns),
            _frames.threads(self.n_jobs),
            self.time_limit,
        )
        _frames.warn(messages)
        pairs = zip(targets, json.loads(fitted.describe())["targets"], strict=True)
        labels = [target.labels_as(read["labels"]) for target, read in pairs]
        self._adopt(fitted)
        self._set_labels(labels)
        self._names, self.n_features_in_ = features.names, len(features.names)
        self.feature_names_in_ = np.array(features.names, dtype=object)
        if not features.has_text_names:
            del self.feature_names_in_
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """Each row's label, or its real value. Several targets have a column each."""
        columns = self._predicted(X)
        return columns[0] if len(columns) == 1 else np.array(columns, dtype=object).T

    def predict_range(
        self, X: Any, coverage: float = 0.9, each_rank: bool = False
    ) -> pd.DataFrame:
        """`low` and `high`: a range that holds the truth for that share of new rows.

        With `each_rank` it does so among the rows of every true rank, rare ones too.
        """
        _, table = self._table(X)
        ends, messages = self._fitted.ranges(
            table, coverage, each_rank, _frames.threads(self.n_jobs)
        )
        _frames.warn(messages)
        columns = {
            name: _labelled(values, self._all_levels[target])
            for target, name, values in ends
        }
        return pd.DataFrame(columns, index=_frames.index(X))

    def predict_frame(
        self,
        X: Any,
        score: Mapping[str, float] | None = None,
        *,
        coverage: float | None = None,
        each_rank: bool = False,
        why: Any = None,
        queries: ArrayLike | None = None,
    ) -> pd.DataFrame:
        """All that `rankbench predict` writes: the columns of `X` that the model does not read,
        then `prediction`, `score` and `p:LABEL`.

        `score` sorts the rows by a weighted sum of the targets, as in `{"bought": 1, "clicks": 0.1}`,
        and keeps their ids, categories and texts.
        `coverage` adds a range, and `why`, which has the background rows, the reasons.
        """
        weights = {} if score is None else score
        if not hasattr(weights, "items") or not all(
            isinstance(weight, Real) for _, weight in weights.items()
        ):
            raise ValueError(
                '`score` must give targets numbers, as in {"bought": 1, "clicks": 0.1}'
            )
        features, table = self._table(X, queries)
        columns, rows, messages = self._fitted.output(
            (table, features.rows),
            [(str(name), weight) for name, weight in weights.items()],
            (coverage, each_rank),
            None if why is None else self._table(why, name="why")[1],
            _frames.threads(self.n_jobs),
        )
        _frames.warn(messages)
        cells, order = {}, np.array(rows, dtype=np.intp)
        for name, passed, target, are_places, values in columns:
            if passed is not None:
                is_given = queries is not None and passed == self._query
                own = np.asarray(queries) if is_given else features.column(passed)
            elif target is not None:
                own = _labelled(values, self._all_levels[target])
            else:
                own = np.frombuffer(values).astype(np.int64 if are_places else float)
            if own is not None:
                cells[name] = own[order]
        index = features.index
        return pd.DataFrame(cells, None if index is None else index[order])

    def evaluate(
        self,
        X: Any,
        y: Any = None,
        by: str | Sequence[str] = (),
        *,
        sample_weight: ArrayLike | None = None,
        queries: ArrayLike | None = None,
    ) -> Evaluation:
        """The model card of new rows, as `rankbench evaluate` writes it.

        `y` has their targets, unless `X` does. Without any, only the drift is measured. `by` names
        columns of `X` whose values are each scored by themselves too.
        """
        if isinstance(by, pd.Series):
            raise ValueError("`by` takes the names of columns of X, not their values")  # noqa: TRY004
        table = self._labelled_table(X, y, sample_weight, queries)
        files, text, messages = self._fitted.evaluate(
            table,
            [by] if isinstance(by, str) else list(by),
            _frames.threads(self.n_jobs),
        )
        _frames.warn(messages)
        return Evaluation(dict(files), text)

    def explain(
        self,
        X: Any = None,
        y: Any = None,
        *,
        sample_weight: ArrayLike | None = None,
        queries: ArrayLike | None = None,
    ) -> Explanation:
        """What the model has learned and, given labelled rows, which columns it relies on."""
        check_is_fitted(self)
        table = (
            None if X is None else self._labelled_table(X, y, sample_weight, queries)
        )
        files, text, messages = self._fitted.explain(
            table, _frames.threads(self.n_jobs)
        )
        _frames.warn(messages)
        return Explanation(dict(files), text)

    def why(self, X: Any, background: Any) -> pd.DataFrame:
        """`base`, and each column's part in a row's `ranking_score`, which they add up to.

        The parts are Shapley values against `background`, such as the training data, whose mean
        score is `base`. Its rows count by the columns that are named as the `sample_weight` and
        `counts` of `fit` were, or else "weight" and "counts". With several targets the names start
        with `TARGET:`.
        """
        features, table = self._table(X)
        scores, messages = self._fitted.why(
            table,
            self._table(background, name="background")[1],
            _frames.threads(self.n_jobs),
        )
        _frames.warn(messages)
        frames = []
        for name, (base, parts) in zip(self._target_names(), scores, strict=True):
            cells = np.frombuffer(parts).reshape(features.rows, len(self._columns))
            frame = features.spread(cells, self._columns)
            frame = frame.rename(columns={"base": "input:base"})
            frame.insert(0, "base", base)
            frames.append(frame.add_prefix(f"{name}:") if len(scores) > 1 else frame)
        return pd.concat(frames, axis=1)

    def ranking_score(self, X: Any) -> NDArray[np.float64]:
        """What rows are sorted by: the expected rank, or for a model of queries the expected gain.

        Several targets have a column each. `predict_frame` sorts by a blend of them.
        """
        return _side_by_side([np.frombuffer(one[1]).copy() for one in self._predict(X)])

    def rank(self, X: Any, queries: ArrayLike | None = None) -> NDArray[np.int64]:
        """Each row's place from 1, within its query or its `user` if the model has those.

        Several targets have a column each.
        """
        features, table = self._table(X, queries)
        places, messages = self._fitted.places(
            table, features.rows, _frames.threads(self.n_jobs)
        )
        _frames.warn(messages)
        return _side_by_side([np.array(one, dtype=np.int64) for one in places])

    def save(self, path: str | PathLike[str]) -> None:
        """Write a model file, which `rankbench.load` and `rankbench predict` read."""
        check_is_fitted(self)
        labels = [
            _labels.stored(levels, classes) if len(levels) else None
            for levels, classes in self._target_labels()
        ]
        self._fitted.save(path, labels)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fitted")

    def _read_targets(self, y: Any, kinds: Any, features: set[str]) -> list[Target]:
        """`features` has the names of the columns of X, in lower case."""
        is_mapped = self._takes_kinds and isinstance(self.levels, Mapping)
        if not (kinds or is_mapped or _targets.are_several(y)):
            name = _free_name(y, "target", features)
            return [Target.of(name, *self._read_target(y))]
        if not self._takes_kinds:
            raise ValueError(
                f"{type(self).__name__} takes one target, and no `kinds`; use Auto or Boost"
            )
        targets = _targets.read(y, kinds, self.levels)
        if both := [one.name for one in targets if one.name.lower() in features]:
            raise ValueError(f"X has the targets {both} too; drop them from X")
        return targets

    def _read_target(self, y: Any) -> tuple[NDArray[Any], NDArray[Any]]:
        """Each row's label, and the labels from the lowest up. A real target has none."""
        return _labels.ranks(y, self.levels)

    def _spec(self, dataset: dict[str, Any]) -> dict[str, Any]:
        method = {"learner": self._learner}
        for key, value in self.get_params(deep=False).items():
            if key not in NOT_KEYS and value is not None:
                (dataset if key in DATA_KEYS else method)[key] = value
        spec: dict[str, Any] = {
            "seed": self._seed(),
            "datasets": [dataset],
            "protocol": {"split": "none"},
            "methods": [method],
        }
        if self.metric is not None and "query" in dataset:
            spec["metrics"] = [self.metric]
            spec["protocol"]["tune"] = {"metric": self.metric}
        return spec

    def _target_names(self) -> list[str]:
        return [one["name"] for one in json.loads(self._fitted.describe())["targets"]]

    def _adopt(self, fitted: _native.Fitted) -> None:
        """Become the model that a file would hold."""
        about = json.loads(fitted.describe())
        self._fitted, self._query = fitted, about["query"]
        self._columns = self._names = about["columns"]
        self._set_labels([_labels.restored(target) for target in about["targets"]])
        self.feature_names_in_ = np.array(self._columns, dtype=object)
        self.n_features_in_ = len(self._columns)

    def _set_labels(self, labels: Sequence[Labels]) -> None:
        self._all_levels = [levels for levels, _ in labels]
        several = list(self._all_levels), [classes for _, classes in labels]
        self.levels_, self.classes_ = labels[0] if len(labels) == 1 else several

    def _target_labels(self) -> list[Labels]:
        if len(self._all_levels) == 1:
            return [(self.levels_, self.classes_)]
        return list(zip(self.levels_, self.classes_, strict=True))

    def _target_columns(self, y: Any) -> dict[str, pd.Series]:
        """Some or all of a model's several targets, by name."""
        targets = self._target_names()
        columns = _targets.columns(y) if _frames.is_frame(y) else {}
        if not columns or not set(columns) <= set(targets):
            raise ValueError(f"y must be a frame with columns among {targets}")
        return columns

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

    def _labelled_table(
        self, X: Any, y: Any, weights: ArrayLike | None, queries: ArrayLike | None
    ) -> _frames.Table:
        """New rows, with their targets and weights under the names that the model knows."""
        check_is_fitted(self)
        targets, roles = self._target_names(), {}
        if y is not None and len(targets) == 1:
            roles[targets[0]] = y if isinstance(y, pd.Series) else column_or_1d(y)
        elif y is not None:
            roles = self._target_columns(y)
        if weights is not None:
            name = json.loads(self._fitted.describe())["weight"]
            if name is None:
                raise ValueError(
                    "this model was fitted without weights, so it takes none"
                )
            roles[name] = weights
        return self._table(X, queries, roles=roles)[1]

    def _table(
        self,
        X: Any,
        queries: ArrayLike | None = None,
        name: str = "X",
        roles: Mapping[str, Any] | None = None,
    ) -> tuple[Features, _frames.Table]:
        """New rows, with their columns under the names that the model knows."""
        # That check takes as long as predicting a row.
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)
        features = Features(X, self)
        features.names = self._names_for(features)
        if queries is not None and self._query is None:
            raise ValueError(
                "this model was fitted without queries; give them to `fit` too"
            )
        roles = dict(roles or {})
        if queries is not None:
            roles[self._query] = queries
        elif self._query is not None and self._query not in features.names:
            roles[self._query] = np.zeros(features.rows)
        return features, features.table(name, roles)

    def _predict(self, X: Any) -> list[tuple[bytes, bytes, bytes | None]]:
        """For each target: the positions or values, the scores, and any probabilities."""
        features, table = self._table(X)
        predictions, messages = self._fitted.predict(
            table, features.rows, _frames.threads(self.n_jobs)
        )
        _frames.warn(messages)
        return predictions

    def _predicted(self, X: Any) -> list[NDArray[Any]]:
        pairs = zip(self._predict(X), self._all_levels, strict=True)
        return [_labelled(values, levels) for (values, _, _), levels in pairs]


def _free_name(values: Any, role: str, taken: set[str]) -> str:
    """A column's own name, or else its role, made unlike those that are `taken`."""
    own = getattr(values, "name", None)
    name = own if isinstance(own, str) and own else role
    while name.lower() in taken:
        name += "_"
    return name


def _side_by_side(columns: Sequence[NDArray[Any]]) -> NDArray[Any]:
    return columns[0] if len(columns) == 1 else np.column_stack(columns)


def _labelled(values: bytes, levels: NDArray[Any]) -> NDArray[Any]:
    numbers = np.frombuffer(values).copy()
    return levels[numbers.astype(int)] if len(levels) else numbers
