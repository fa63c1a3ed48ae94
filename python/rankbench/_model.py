"""What the estimators of ranks share, as scikit-learn classifiers."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin
from sklearn.metrics import r2_score
from sklearn.utils import check_consistent_length, column_or_1d

from . import _labels, _targets
from ._base import Estimator

Costs = Mapping[str, float] | ArrayLike


class Model(ClassifierMixin, Estimator):  # type: ignore[misc]
    """A model of ranks.

    After fitting, `levels_` has the ranks from the lowest up, and `classes_` the same labels sorted.
    With several targets each is a list, whose array for a real target is empty.
    """

    costs: Costs | None = None
    gains: Sequence[float] | None = None
    relevant: Any = None

    def predict_proba(self, X: Any) -> Any:
        """The probability of each of `classes_`, for each row.

        Several targets give a list with such an array for each, and `None` for a real one.
        """
        pairs = zip(self._predict(X), self._target_labels(), strict=True)
        found = [_by_class(chances, *labels) for (_, _, chances), labels in pairs]
        if all(one is None for one in found):
            raise ValueError(
                "this model gives no probabilities; use predict or ranking_score"
            )
        return found[0] if len(found) == 1 else found

    def score(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> float:
        """The accuracy. With `costs` it is minus the mean cost, so that a search tunes by that.

        A real target has R², and several targets the mean of their scores.
        """
        predicted = self._predicted(X)
        check_consistent_length(predicted[0], y, sample_weight)
        rows = len(predicted[0])
        weights = np.ones(rows) if sample_weight is None else np.asarray(sample_weight)
        if len(predicted) == 1:
            return self._score_of(0, column_or_1d(y), predicted[0], weights)
        names, scores = self._target_names(), []
        for name, values in self._target_columns(y).items():
            at, (is_known, truth) = names.index(name), _targets.known(values)
            if is_known.any():
                own = predicted[at][is_known], weights[is_known]
                scores.append(self._score_of(at, truth, *own))
        if not scores:
            raise ValueError("y has only gaps; give rows whose targets are known")
        return float(np.mean(scores))

    def _score_of(
        self, target: int, y: Any, predicted: NDArray[Any], weights: NDArray[Any]
    ) -> float:
        levels = self._target_labels()[target][0]
        if not len(levels):
            return float(r2_score(y, predicted, sample_weight=weights))
        if self.costs is None:
            return float(np.average(predicted == y, weights=weights))
        costs = _costs_of(self.costs, levels, y, predicted)
        return float(np.average(-costs, weights=weights))


def _by_class(
    probabilities: bytes | None, levels: NDArray[Any], classes: NDArray[Any]
) -> NDArray[np.float64] | None:
    if probabilities is None:
        return None
    by_level = np.frombuffer(probabilities).reshape(-1, len(levels))
    return np.asarray(by_level[:, _labels.positions(levels, classes)])


def _costs_of(
    costs: Costs, levels: NDArray[Any], y: Any, predicted: Any
) -> NDArray[np.float64]:
    if not isinstance(costs, Mapping):
        cells = _labels.codes(y, levels), _labels.codes(predicted, levels)
        return np.asarray(costs, float)[cells]
    levels = _labels.widened(levels, y)
    excess = _labels.codes(predicted, levels) - _labels.codes(y, levels)
    rates = np.where(excess < 0, costs["under"], costs["over"])
    return np.asarray(rates * np.abs(excess))
