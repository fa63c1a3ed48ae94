"""The estimators. Each only names its learner and its keys."""

import json
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any

from . import _native
from ._base import Estimator, Levels
from ._model import Costs, Model
from ._ranker import QueryRanker
from ._regression import OrdinalRegression
from ._regressor import Regressor

__all__ = [
    "BDMT",
    "Auto",
    "Boost",
    "Factors",
    "Model",
    "OrdinalRegression",
    "QueryRanker",
    "Regressor",
    "load",
]


class Auto(Model):
    """Trees, a network and linear models, weighted by their out-of-fold predictions.

    A parameter is the key of that name in a spec, and `None` is its default. `levels` lists the
    ranks from the lowest up, `random_state` is the seed (1 by default), and `n_jobs` caps the threads.
    With a frame of targets, `kinds` names those that are "real" or "class", and `levels` is a map.
    """

    _learner = "auto"
    _takes_kinds = True

    def __init__(
        self,
        *,
        monotone: Mapping[str, str] | None = None,
        balanced: bool | None = None,
        costs: Costs | None = None,
        gains: Sequence[float] | None = None,
        relevant: Any = None,
        kinds: Mapping[str, str] | None = None,
        levels: Levels | None = None,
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
        self.balanced = balanced
        self.costs = costs
        self.gains = gains
        self.relevant = relevant
        self.kinds = kinds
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


class Boost(Model):
    """Boosted trees that the tasks "is the rank above j?" share. They need no tuning.

    A parameter is the key of that name in a spec, and `None` is its default. `levels` lists the
    ranks from the lowest up, `random_state` is the seed (1 by default), and `n_jobs` caps the threads.
    With a frame of targets, `kinds` names those that are "real" or "class", and `levels` is a map.
    """

    _learner = "boost"
    _takes_kinds = True

    def __init__(
        self,
        *,
        bags: int | None = None,
        rounds: int | None = None,
        depth: int | None = None,
        learning_rate: float | None = None,
        row_share: float | None = None,
        column_share: float | None = None,
        cuts: str | None = None,
        smoothing: float | None = None,
        trees: str | None = None,
        weighting: str | Mapping[str, float] | None = None,
        monotone: Mapping[str, str] | None = None,
        balanced: bool | None = None,
        tune: Mapping[str, Sequence[Any]] | None = None,
        costs: Costs | None = None,
        gains: Sequence[float] | None = None,
        relevant: Any = None,
        kinds: Mapping[str, str] | None = None,
        levels: Levels | None = None,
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
        self.bags = bags
        self.rounds = rounds
        self.depth = depth
        self.learning_rate = learning_rate
        self.row_share = row_share
        self.column_share = column_share
        self.cuts = cuts
        self.smoothing = smoothing
        self.trees = trees
        self.weighting = weighting
        self.monotone = monotone
        self.balanced = balanced
        self.tune = tune
        self.costs = costs
        self.gains = gains
        self.relevant = relevant
        self.kinds = kinds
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


class Factors(Model):
    """A factorisation machine, for ratings: each user, item or other value gets `dimensions` factors.

    A parameter is the key of that name in a spec, and `None` is its default. `levels` lists the
    ranks from the lowest up, and `kinds={"rating": "real"}` makes the target a quantity.
    `random_state` is the seed (1 by default), and `n_jobs` caps the threads.
    """

    _learner = "factors"
    _takes_kinds = True

    def __init__(
        self,
        *,
        dimensions: int = 10,
        balanced: bool | None = None,
        tune: Mapping[str, Sequence[Any]] | None = None,
        costs: Costs | None = None,
        gains: Sequence[float] | None = None,
        relevant: Any = None,
        kinds: Mapping[str, str] | None = None,
        levels: Levels | None = None,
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
        self.dimensions = dimensions
        self.balanced = balanced
        self.tune = tune
        self.costs = costs
        self.gains = gains
        self.relevant = relevant
        self.kinds = kinds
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


class BDMT(Model):
    """Linear models of binary tasks, learned jointly. Inner folds choose `gamma` unless it is given.

    It predicts the rank that wins the tasks' weighted vote, or with `voting="posterior"` the median.

    A parameter is the key of that name in a spec, and `None` is its default. `levels` lists the
    ranks from the lowest up, `random_state` is the seed (1 by default), and `n_jobs` caps the threads.
    """

    _learner = "mtl-feat"

    def __init__(
        self,
        *,
        decomposition: str | None = None,
        loss: str | None = None,
        voting: str | None = None,
        gamma: float | None = None,
        kernel: str | None = None,
        landmarks: int | None = None,
        width: float | None = None,
        solver: str | None = None,
        epsilon: float | None = None,
        tol: float | None = None,
        intercept: bool | None = None,
        standardize: bool | None = None,
        balanced: bool | None = None,
        tune: Mapping[str, Sequence[Any]] | None = None,
        costs: Costs | None = None,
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
        random_state: int | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.decomposition = decomposition
        self.loss = loss
        self.voting = voting
        self.gamma = gamma
        self.kernel = kernel
        self.landmarks = landmarks
        self.width = width
        self.solver = solver
        self.epsilon = epsilon
        self.tol = tol
        self.intercept = intercept
        self.standardize = standardize
        self.balanced = balanced
        self.tune = tune
        self.costs = costs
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
        self.random_state = random_state
        self.n_jobs = n_jobs


def load(path: str | PathLike[str]) -> Estimator:
    """Read a model that `save` or `rankbench fit` wrote. Nothing in the file is run."""
    fitted = _native.load(path)
    about = json.loads(fitted.describe())
    settings = about["settings"] | {key: about[key] for key in ("user", "item")}
    kinds: dict[str | None, type[Estimator]] = {
        kind._learner: kind for kind in (Auto, Boost, BDMT, Factors, OrdinalRegression)
    }
    if [target["labels"] for target in about["targets"]] == [[]]:
        kinds[Regressor._learner] = Regressor
    model = kinds.get(settings["learner"], Model)()
    if isinstance(model, Model):
        model.costs = about["costs"]
    model.set_params(
        **{key: settings[key] for key in model.get_params() if key in settings}
    )
    model._adopt(fitted)
    targets = list(zip(about["targets"], model._all_levels, strict=True))
    # So that a clone fits the same targets.
    if model._takes_kinds and (len(targets) > 1 or not len(model.levels_)):
        model.kinds = {one["name"]: one["kind"] for one, _ in targets}
        ordinal = [pair for pair in targets if pair[0]["kind"] == "ordinal"]
        model.levels = {one["name"]: own.tolist() for one, own in ordinal} or None
    elif model._learner is not None and len(targets) == 1 and len(model.levels_):
        model.levels = model.levels_.tolist()
    return model
