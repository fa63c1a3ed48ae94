"""One split of nested cross-validation, as a Python user would run it.

sklearn-single   GridSearchCV over OneVsOneClassifier(LogisticRegression)
sklearn-mtl      alternating MTL-FEAT over LogisticRegression
numpy-single     reference.py, warm-started along the path
numpy-mtl        the same for MTL-FEAT
"""

import warnings
from collections.abc import Iterator

import numpy as np
import sklearn
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedKFold, train_test_split
from sklearn.multiclass import OneVsOneClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from . import reference
from .reference import Array

GAMMAS = [100, 10, 1, 0.1, 0.01, 0.001]
TOL = 1e-5
FOLDS = StratifiedKFold(3, shuffle=True, random_state=0)


def logistic(gamma: float = 1.0) -> LogisticRegression:
    return LogisticRegression(
        C=1 / (2 * gamma), solver="newton-cholesky", warm_start=True
    )


def alternating(tasks: reference.Tasks, gamma: float) -> Array:
    x, v = tasks.x[:, :-1], tasks.zeros()
    root = np.eye(x.shape[1]) / np.sqrt(x.shape[1])
    models = [logistic(gamma) for _ in tasks.rows]
    for _ in range(1000):
        mapped, previous = x @ root, v[:-1].copy()
        for t, (model, rows) in enumerate(zip(models, tasks.rows, strict=True)):
            model.fit(mapped[rows], tasks.signs[rows, t])
            v[:-1, t], v[-1, t] = root @ model.coef_[0], model.intercept_[0]
        if np.linalg.norm(v[:-1] - previous) / previous.size <= TOL:
            break
        u, s, _ = np.linalg.svd(v[:-1], full_matrices=False)
        root = (u * np.sqrt(s / s.sum())) @ u.T
    return v


def predictions(
    peer: str, x: Array, y: Array, unseen: Array, gammas: list[float]
) -> Iterator[Array]:
    classes, y = np.unique(y, return_inverse=True)
    x, unseen = reference.standardize(x, unseen)
    code = reference.one_against_one(len(classes))
    tasks = reference.Tasks(x, y, code)
    v = tasks.zeros()
    for gamma in gammas:
        if peer == "sklearn-mtl":
            v = alternating(tasks, gamma)
        else:
            v = reference.solve(tasks, gamma, peer == "numpy-mtl", v, TOL)
        yield classes[reference.weighted_vote(unseen @ v[:-1] + v[-1], code)]


def holdout_mae(peer: str, x: Array, y: Array, seed: int) -> float:
    """Tunes gamma by three inner folds on 70% of the rows, refits, and scores the rest."""
    warnings.simplefilter("ignore")
    sklearn.set_config(assume_finite=True, skip_parameter_validation=True)
    x, x_test, y, y_test = train_test_split(
        x, y, test_size=0.3, stratify=y, random_state=seed
    )
    if peer == "sklearn-single":
        grid = {"onevsoneclassifier__estimator__C": [1 / (2 * g) for g in GAMMAS]}
        model = make_pipeline(StandardScaler(), OneVsOneClassifier(logistic()))
        search = GridSearchCV(model, grid, scoring="neg_mean_absolute_error", cv=FOLDS)
        predicted = search.fit(x, y).predict(x_test)
    else:
        errors = np.zeros(len(GAMMAS))
        for kept, held in FOLDS.split(x, y):
            path = predictions(peer, x[kept], y[kept], x[held], GAMMAS)
            errors += [np.abs(ranks - y[held]).mean() for ranks in path]
        (predicted,) = predictions(peer, x, y, x_test, [GAMMAS[errors.argmin()]])
    return float(np.abs(predicted - y_test).mean())
