#!/usr/bin/env python3
"""The speed of boosting beside LightGBM, for docs/performance.md.

Needs scripts/requirements.txt, `pip install .`, a release build and an idle machine.
"""

import argparse
import sys
import time
from typing import Any

import numpy as np
from benchmark_serving import bagged, table
from harness import THREAD_COLUMNS, Bench, header, one_fit, row, run_parts, two_threads
from lightgbm import LGBMRegressor
from numpy.typing import NDArray
from rankbench import Auto, Boost

ONE_MODEL: dict[str, Any] = {
    "learner": "boost",
    "bags": 1,
    "rounds": 100,
    "depth": 6,
    "learning_rate": 0.1,
    "row_share": 1,
    "column_share": 1,
    "cuts": "best",
}


def merits(x: NDArray[Any]) -> dict[str, NDArray[Any]]:
    curves = x[:, :6].sum(axis=1) / 2 + np.sin(2 * x[:, 8]) + np.abs(x[:, 9])
    return {
        "A sum of all columns": x @ np.linspace(-1, 1, 50) / 4,
        "Sums and curves of eight": curves,
        "The same, and a product of two more": curves + x[:, 6] * x[:, 7],
    }


def race(
    model: Any, x: NDArray[Any], y: NDArray[Any], known: int
) -> tuple[float, float]:
    """The seconds to fit the first rows, and the MAE on the others."""
    start = time.perf_counter()
    model.fit(x[:known], y[:known])
    seconds = time.perf_counter() - start
    return seconds, np.abs(
        model.predict(x[known:]).round().clip(0, 9) - y[known:]
    ).mean()


def speed(_: Bench) -> None:
    random = np.random.default_rng(0)
    x = random.normal(size=(220_000, 50))
    noise = random.normal(size=len(x)) / 2
    settings = {key: value for key, value in ONE_MODEL.items() if key != "learner"}
    both = (
        LGBMRegressor(max_depth=6, num_leaves=64, n_jobs=1, verbose=-1),
        Boost(**settings, n_jobs=1),
    )
    header(
        "Ranks follow",
        "LightGBM, s",
        "`boost`, s",
        "Ratio",
        "LightGBM's MAE",
        "`boost`'s",
    )
    for kind, merit in merits(x).items():
        edges = np.quantile(merit + noise, np.arange(1, 10) / 10)
        y = np.searchsorted(edges, merit + noise)
        rounds = [[race(model, x, y, 200_000) for model in both] for _ in range(3)]
        (slow, quick), maes = np.min(rounds, axis=0).T
        row(
            kind,
            *(f"{figure:.2f}" for figure in (slow, quick, slow / quick)),
            *(f"{mae:.3f}" for mae in maes),
        )


def threads(bench: Bench) -> None:
    header(*THREAD_COLUMNS)
    spec = one_fit(200_000, 50, 10, ONE_MODEL)
    two_threads(bench, "One bag of `boost` on 200,000 rows", spec, "job_seconds", 16)


def defaults(_: Bench) -> None:
    """On 100,000 x 50 with 10 ranks, and 20,000 new rows."""
    x, y = table(120_000, 50, 10)
    start = time.perf_counter()
    bags = bagged(x[:100_000], y[:100_000])
    seconds = time.perf_counter() - start
    scores = np.mean([bag.predict(x[100_000:]) for bag in bags], axis=0)
    mae = np.abs(scores.round().clip(0, 9) - y[100_000:]).mean()
    header("Method", "Fit, s", "MAE")
    row("Five bags of LightGBM", f"{seconds:.1f}", f"{mae:.3f}")
    for kind in Boost, Auto:
        seconds, mae = race(kind(n_jobs=1, random_state=0), x, y, 100_000)
        row(f"`{kind.__name__.lower()}`", f"{seconds:.1f}", f"{mae:.3f}")


def limit(_: Bench) -> None:
    """Ten seconds on 200,000 x 40. Fails if one of ours takes a fifth more."""
    x, y = table(220_000, 40, 10)
    seconds, mae = race(LGBMRegressor(n_jobs=1, verbose=-1), x, y, 200_000)
    header("Method", "Fit, s", "MAE")
    row("Default LightGBM", f"{seconds:.1f}", f"{mae:.3f}")
    for kind in Boost, Auto:
        seconds, mae = race(kind(n_jobs=1, time_limit=10), x, y, 200_000)
        row(f"`{kind.__name__.lower()}`, within 10 s", f"{seconds:.1f}", f"{mae:.3f}")
        if seconds > 12:
            sys.exit("a fit overran its limit")


def scaling(bench: Bench) -> None:
    sizes = 100_000, 1_000_000
    runs = bench.quickest([one_fit(rows, 50, 10, ONE_MODEL) for rows in sizes])
    header("Rows", "Fit, s", "Peak, MB", "Peak / matrix")
    for rows, run in zip(sizes, runs, strict=True):
        peak, matrix = run.peak_bytes / 1e6, 8 * 50 * rows / 1e6
        row(
            f"{rows:,}",
            f"{run.job_seconds:.2f}",
            f"{peak:,.0f}",
            f"{peak / matrix:.1f}",
        )


if __name__ == "__main__":
    run_parts(
        argparse.ArgumentParser(description=__doc__),
        [speed, threads, defaults, limit, scaling],
    )
