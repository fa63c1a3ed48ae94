"""What the estimators of ranks share, as scikit-learn classifiers."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils import check_consistent_length, column_or_1d

from . import _labels
from ._base import Estimator

Costs = Mapping[str, float] | ArrayLike


class Model(ClassifierMixin, Estimator):  # type: ignore[misc]
    """A model of ranks.

    After fitting, `levels_` has the ranks from the lowest up, and `classes_` the same labels sorted.
    """

    costs: Costs | None = None
    gains: Sequence[float] | None = None
    relevant: Any = None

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

    def score(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> float:
        """The accuracy. With `costs` it is minus the mean cost, so that a search tunes by that."""
        predicted = self.predict(X)
        check_consistent_length(predicted, y, sample_weight)
        merits: NDArray[Any]
        if self.costs is None:
            merits = predicted == column_or_1d(y)
        else:
            merits = -self._costs_of(self.costs, y, predicted)
        weights = None if sample_weight is None else np.asarray(sample_weight)
        return float(np.average(merits, weights=weights))

    def _costs_of(self, costs: Costs, y: Any, predicted: Any) -> NDArray[np.float64]:
        if not isinstance(costs, Mapping):
            cells = (
                _labels.codes(y, self.levels_),
                _labels.codes(predicted, self.levels_),
            )
            return np.asarray(costs, float)[cells]
        levels = _labels.widened(self.levels_, y)
        excess = _labels.codes(predicted, levels) - _labels.codes(y, levels)
        rates = np.where(excess < 0, costs["under"], costs["over"])
        return np.asarray(rates * np.abs(excess))
