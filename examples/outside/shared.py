"""A multitask method of one's own: `joint: true` hands it all targets, and each row's task."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


class SharedRidge:
    """Ridge regressions whose weights are drawn towards their mean over the targets.

    The targets are standardised first. With tasks, each task also has an intercept of its own.
    """

    def __init__(self, sharing: float = 10.0, ridge: float = 1.0) -> None:
        self.sharing, self.ridge = sharing, ridge

    def features(self, x: Array, tasks: Array | None) -> Array:
        own = [] if tasks is None else [tasks == task for task in self.tasks_]
        return np.column_stack([x, np.ones(len(x)), *own])

    def fit(self, x: Array, y: Array, tasks: Array | None) -> Self:
        self.tasks_ = np.unique([] if tasks is None else tasks)
        self.mean_, self.scale_ = np.nanmean(y, axis=0), np.nanstd(y, axis=0) + 1e-12
        x, y = self.features(x, tasks), (y - self.mean_) / self.scale_
        width, targets = x.shape[1], y.shape[1]
        coupling = (self.ridge + self.sharing) * np.eye(targets)
        system = np.kron(coupling - self.sharing / targets, np.eye(width))
        for target, known in enumerate(~np.isnan(y.T)):
            block = slice(target * width, (target + 1) * width)
            system[block, block] += x[known].T @ x[known]
        moments = (np.nan_to_num(y).T @ x).ravel()
        self.weights_ = np.linalg.solve(system, moments).reshape(targets, width)
        return self

    def predict(self, x: Array, tasks: Array | None) -> Array:
        scores = self.features(x, tasks) @ self.weights_.T
        return np.asarray(scores * self.scale_ + self.mean_)
