"""Writes crates/models/tests/fixtures/optima.csv: the optimal objectives that our solver must meet.

Each problem is stated in CVXPY and solved by Clarabel's interior-point method, which shares
nothing with rankbench. Needs `pip install cvxpy`.
"""

import csv
import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cvxpy as cp
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

ROOT = Path(__file__).resolve().parent.parent
DATASETS = ["era", "esl", "lev", "swd", "wine-red"]
DECOMPOSITIONS = ["oaa", "oao", "threshold"]
# These also get the other loss and the third penalty.
THOROUGH = {"lev", "swd"}
TOLERANCE = 1e-10


def settings(dataset: str) -> Iterator[tuple[str, str, float]]:
    """Each learner, loss and gamma."""
    learners = ["single-task", "mtl-feat"]
    for gamma, learner in itertools.product([0.01, 1], learners):
        yield learner, "logistic", gamma
    if dataset in THOROUGH:
        yield "mtl-select", "logistic", 1
        for learner in learners:
            yield learner, "svm", 1


def load(dataset: str) -> tuple[Array, Array, Array]:
    """The distinct rows, standardised, with their ranks and how often each occurs."""
    table = np.loadtxt(ROOT / "datasets" / f"{dataset}.csv", delimiter=",", skiprows=1)
    mean, deviation = table[:, :-1].mean(0), table[:, :-1].std(0)
    rows, counts = np.unique(table, axis=0, return_counts=True)
    ranks = np.unique(rows[:, -1], return_inverse=True)[1]
    return (rows[:, :-1] - mean) / deviation, ranks, counts


def code(decomposition: str, ranks: int) -> Array:
    """Ranks by tasks, in {-1, 0, +1}."""
    eye = np.eye(ranks)
    if decomposition == "oaa":
        return 2 * eye - 1
    if decomposition == "oao":
        return np.stack([eye[i] - eye[j] for i in range(ranks) for j in range(i)], 1)
    return np.where(np.arange(ranks)[:, None] > np.arange(ranks - 1), 1.0, -1.0)


def optimum(
    x: Array, signs: Array, counts: Array, learner: str, loss: str, gamma: float
) -> float:
    tasks = signs.shape[1]
    weights, intercepts = cp.Variable((x.shape[1], tasks)), cp.Variable(tasks)
    total = 0
    for task, sign in enumerate(signs.T):
        rows = sign != 0
        margins = cp.multiply(sign[rows], x[rows] @ weights[:, task] + intercepts[task])
        if loss == "logistic":
            total += counts[rows] @ cp.logistic(-margins)
        else:
            total += counts[rows] @ cp.square(cp.pos(1 - margins))
    penalty = {
        "single-task": cp.sum_squares(weights),
        "mtl-feat": cp.square(cp.normNuc(weights)),
        "mtl-select": cp.square(cp.sum(cp.norm(weights, 2, axis=1))),
    }[learner]
    objective = total + gamma * penalty
    problem = cp.Problem(cp.Minimize(objective))
    problem.solve(cp.CLARABEL, tol_gap_rel=TOLERANCE, tol_feas=TOLERANCE)
    # At the weights found, so that it is the objective of a real model.
    return float(objective.value)


def main() -> None:
    lines = []
    for dataset, decomposition in itertools.product(DATASETS, DECOMPOSITIONS):
        x, ranks, counts = load(dataset)
        signs = code(decomposition, ranks.max() + 1)[ranks]
        for setting in settings(dataset):
            value = optimum(x, signs, counts, *setting)
            lines.append([dataset, decomposition, *setting, f"{value:.9g}"])
    with (ROOT / "crates/models/tests/fixtures/optima.csv").open(
        "w", newline=""
    ) as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(
            ["dataset", "decomposition", "learner", "loss", "gamma", "objective"]
        )
        writer.writerows(lines)


if __name__ == "__main__":
    main()
