"""The boosters that a careful user would pick for a table, each on one thread.

They take a pandas frame of numbers, dates, categories and text (as strings), and ranks from 0.
"""

import re
from typing import Any, Self

import lightgbm
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.model_selection import KFold

Array = NDArray[Any]
QUIET: dict[str, Any] = {"n_jobs": 1, "verbose": -1}
FOLDS = KFold(5, shuffle=True, random_state=0)


def texts(x: pd.DataFrame) -> list[str]:
    return [name for name in x.columns if x[name].dtype == object]


def with_days(x: pd.DataFrame) -> pd.DataFrame:
    dates = x.select_dtypes("datetime").columns
    day = pd.Timedelta(days=1)
    return x.assign(**{name: (x[name] - pd.Timestamp(0)) / day for name in dates})


def plain(x: pd.DataFrame) -> pd.DataFrame:
    """What LightGBM takes: text becomes categories, and names hold no punctuation."""
    x = with_days(x).astype(dict.fromkeys(texts(x), "category"))
    return x.rename(columns=lambda name: re.sub(r"\W", "_", name))


def bags(model: Any, patience: int, x: pd.DataFrame, y: Array) -> list[Any]:
    """A model for each fold, stopped early on the rows that it left out."""
    fitted = []
    for train, held in FOLDS.split(x):
        held = held[np.isin(y[held], y[train])]
        stop = [lightgbm.early_stopping(patience, verbose=False)]
        bag = type(model)(**model.get_params())
        check = {"eval_X": x.iloc[held], "eval_y": y[held]}
        fitted.append(bag.fit(x.iloc[train], y[train], callbacks=stop, **check))
    return fitted


class LightGBM:
    """The default regressor."""

    def fit(self, x: pd.DataFrame, y: Array) -> Self:
        self.model_ = lightgbm.LGBMRegressor(**QUIET).fit(plain(x), y)
        return self

    def predict(self, x: pd.DataFrame) -> Array:
        return np.asarray(self.model_.predict(plain(x)))


class LightGBMMedian:
    """Aimed at MAE: the classifier in five bags, read at its median."""

    def fit(self, x: pd.DataFrame, y: Array) -> Self:
        model = lightgbm.LGBMClassifier(
            n_estimators=2000,
            learning_rate=0.08,
            min_child_samples=10,
            colsample_bytree=0.7,
            reg_lambda=3,
            **QUIET,
        )
        self.ranks_ = int(y.max()) + 1
        self.bags_ = bags(model, 30, plain(x), y.astype(int))
        return self

    def predict(self, x: pd.DataFrame) -> Array:
        mean = np.zeros((len(x), self.ranks_))
        for bag in self.bags_:
            mean[:, bag.classes_] += bag.predict_proba(plain(x)) / len(self.bags_)
        return np.asarray((mean.cumsum(axis=1) < 0.5).sum(axis=1))


class SkrubLightGBM:
    """skrub's encoders of text, categories and dates, and then the regressor in five bags."""

    def fit(self, x: pd.DataFrame, y: Array) -> Self:
        import skrub

        self.encoder_ = skrub.TableVectorizer(
            low_cardinality=skrub.ToCategorical(),
            high_cardinality=skrub.StringEncoder(random_state=0),
            datetime=skrub.DatetimeEncoder(add_weekday=True),
        )
        model = lightgbm.LGBMRegressor(
            n_estimators=3000,
            learning_rate=0.04,
            min_child_samples=5,
            colsample_bytree=0.7,
            subsample=0.8,
            subsample_freq=1,
            **QUIET,
        )
        self.bags_ = bags(model, 60, plain(self.encoder_.fit_transform(x)), y)
        return self

    def predict(self, x: pd.DataFrame) -> Array:
        encoded = plain(self.encoder_.transform(x))
        return np.asarray(np.mean([bag.predict(encoded) for bag in self.bags_], axis=0))


class CatBoost:
    """The default regressor, told which columns are categories and which are text."""

    def fit(self, x: pd.DataFrame, y: Array) -> Self:
        import catboost

        self.model_ = catboost.CatBoostRegressor(
            thread_count=1,
            verbose=0,
            allow_writing_files=False,
            cat_features=list(x.select_dtypes("category").columns),
            text_features=texts(x) or None,
        ).fit(with_days(x), y)
        return self

    def predict(self, x: pd.DataFrame) -> Array:
        return np.asarray(self.model_.predict(with_days(x)))
