"""A method of one's own: any class with `fit` and `predict` will do."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.neighbors import NearestNeighbors

Array = NDArray[Any]


class MedianOfNeighbours:
    """Predicts the median rank of the `k` nearest training rows."""

    def __init__(self, k: int = 9) -> None:
        self.k = k

    def fit(self, x: Array, y: Array) -> Self:
        self.index_ = NearestNeighbors(n_neighbors=min(self.k, len(x))).fit(x)
        self.classes_ = np.unique(y)
        self.y_ = y
        return self

    def predict_proba(self, x: Array) -> Array:
        ranks = self.y_[self.index_.kneighbors(x, return_distance=False)]
        return np.stack(
            [(ranks == rank).mean(axis=1) for rank in self.classes_], axis=1
        )

    def predict(self, x: Array) -> Array:
        reaches_half = self.predict_proba(x).cumsum(axis=1) >= 0.5
        return np.asarray(self.classes_[reaches_half.argmax(axis=1)])
