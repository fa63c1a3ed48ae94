"""LightGBM as a careful user runs it: early stopping in folds, whose models are averaged."""

from typing import Any, Self

import lightgbm
import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import KFold

Array = NDArray[Any]

SETTINGS: dict[str, Any] = {
    "n_estimators": 3000,
    "learning_rate": 0.04,
    "min_child_samples": 5,
    "colsample_bytree": 0.7,
    "subsample": 0.8,
    "subsample_freq": 1,
    "verbose": -1,
}


class BaggedLightGBM:
    def fit(self, x: Array, y: Array) -> Self:
        self.bags_ = [
            lightgbm.LGBMRegressor(**SETTINGS).fit(
                x[train],
                y[train],
                eval_set=[(x[held], y[held])],
                callbacks=[lightgbm.early_stopping(60, verbose=False)],
            )
            for train, held in KFold(5, shuffle=True, random_state=0).split(x)
        ]
        return self

    def predict(self, x: Array) -> Array:
        return np.asarray(np.mean([bag.predict(x) for bag in self.bags_], axis=0))
