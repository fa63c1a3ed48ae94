"""The estimator of a real target."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import RegressorMixin

from . import _labels
from ._base import Estimator


class Regressor(RegressorMixin, Estimator):  # type: ignore[misc]
    """`auto` on a real target: trees, a network and linear models, weighted out of fold.

    A parameter is the key of that name in a spec, and `None` is its default. `random_state` is the
    seed (1 by default), and `n_jobs` caps the threads.
    """

    _learner = "auto"

    def __init__(
        self,
        *,
        monotone: Mapping[str, str] | None = None,
        user: str | None = None,
        item: str | None = None,
        keep: Sequence[str] | None = None,
        categorical: Sequence[str] | None = None,
        missing: Sequence[object] | Mapping[str, Sequence[object]] | None = None,
        text: Sequence[str] | None = None,
        dates: Mapping[str, str] | None = None,
        copies: str | None = None,
        time_limit: float | None = None,
        random_state: int | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.monotone = monotone
        self.user = user
        self.item = item
        self.keep = keep
        self.categorical = categorical
        self.missing = missing
        self.text = text
        self.dates = dates
        self.copies = copies
        self.time_limit = time_limit
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _read_target(self, y: Any) -> tuple[NDArray[Any], NDArray[Any]]:
        values = _labels.numbers(y)
        if len(values) == 1:
            raise ValueError("y has 1 sample; a model needs two different values")
        return values, np.array([])
