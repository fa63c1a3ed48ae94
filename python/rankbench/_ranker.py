"""The estimator that orders the rows of each query."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import Tags, check_consistent_length

from . import _labels, _native
from ._base import Estimator


class QueryRanker(Estimator):
    """Orders the rows of each query by their expected gain. `y` has grades, or real gains.

    `learner` is `boost` unless it is given. `metric`, by default `ndcg@10`, is what `score` gives
    and what inner folds choose by. `gains` has a gain for each rank, and `relevant` is the lowest
    label that `map`, `mrr` and `precision@K` count. The other parameters are those of `Boost`.
    """

    __metadata_request__fit: ClassVar = {"queries": True, "groups": True}
    __metadata_request__score: ClassVar = {"queries": True}

    _learner = "boost"

    def __init__(
        self,
        *,
        learner: str | None = None,
        metric: str | None = None,
        bags: int | None = None,
        rounds: int | None = None,
        depth: int | None = None,
        learning_rate: float | None = None,
        row_share: float | None = None,
        column_share: float | None = None,
        cuts: str | None = None,
        smoothing: float | None = None,
        monotone: Mapping[str, str] | None = None,
        tune: Mapping[str, Sequence[Any]] | None = None,
        gains: Sequence[float] | None = None,
        relevant: Any = None,
        levels: Sequence[Any] | None = None,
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
        self.learner = learner
        self.metric = metric
        self.bags = bags
        self.rounds = rounds
        self.depth = depth
        self.learning_rate = learning_rate
        self.row_share = row_share
        self.column_share = column_share
        self.cuts = cuts
        self.smoothing = smoothing
        self.monotone = monotone
        self.tune = tune
        self.gains = gains
        self.relevant = relevant
        self.levels = levels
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

    def predict(self, X: Any) -> NDArray[np.float64]:
        """What to sort the rows of a query by, highest first. `rank` gives their places."""
        return self.ranking_score(X)

    def score(
        self,
        X: Any,
        y: Any,
        queries: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> float:
        """The mean of `metric` over the queries. Without `queries`, all rows are one."""
        scores = self.predict(X)
        if queries is None and self._query is not None:
            raise ValueError(
                "this model was fitted with queries, so `score` needs them too; for a search or "
                "cross-validation to pass them on, call "
                "sklearn.set_config(enable_metadata_routing=True) first"
            )
        check_consistent_length(scores, y, queries, sample_weight)
        ones = np.ones(len(scores))
        codes, _ = pd.factorize(np.asarray(ones if queries is None else queries))
        if (codes < 0).any():
            raise ValueError("queries contains NaN: give every row its query")
        metric = self.metric or _native.DEFAULT_FOR_QUERIES
        weights = ones if sample_weight is None else np.asarray(sample_weight, float)
        rows = (self._gains(y, metric), scores, codes, weights)
        return _native.mean_over_queries(metric, *(one.tolist() for one in rows))

    def _read_target(self, y: Any) -> tuple[NDArray[Any], NDArray[Any]]:
        if self.levels is None and _labels.are_measurements(y):
            return _labels.numbers(y), np.array([])
        return super()._read_target(y)

    def _gains(self, y: Any, metric: str) -> NDArray[np.float64]:
        """NDCG reads each row's gain, and the other metrics only whether it has one."""
        is_binary = self.relevant is not None and not metric.startswith("ndcg")
        if not len(self.levels_):
            values = _labels.numbers(y)
            return (values >= self.relevant).astype(float) if is_binary else values
        levels = (
            _labels.widened(self.levels_, y) if self.gains is None else self.levels_
        )
        positions = _labels.codes(y, levels)
        if is_binary:
            return (positions >= _labels.codes([self.relevant], levels)).astype(float)
        usual = 2.0 ** np.arange(len(levels)) - 1
        return np.asarray(usual if self.gains is None else self.gains, float)[positions]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.estimator_type = "ranker"
        tags.target_tags.required = True
        return tags
