#!/usr/bin/env python3
"""The speed of boosting beside LightGBM, for docs/performance.md.

Needs scripts/requirements.txt, `pip install .`, a release build and an idle machine.
"""

import argparse
import time
from typing import Any

import numpy as np
import pandas as pd
from benchmark_serving import bagged, table
from harness import Bench, header, one_fit, row, run_parts
from lightgbm import LGBMRegressor
from numpy.typing import NDArray
from rankbench import Boost

ONE_MODEL = {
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


def race(bench: Bench, x: NDArray[Any], y: NDArray[Any]) -> NDArray[Any]:
    """For one thread and two, and for LightGBM and `boost`: the seconds and the MAE."""
    is_test = np.arange(len(y)) >= 200_000
    path = bench.folder / "ranks.csv"
    pd.DataFrame(x).add_prefix("x").assign(y=y, test=is_test).to_csv(path, index=False)
    spec = {
        "datasets": [{"path": str(path), "target": "y"}],
        "protocol": {"split": {"column": "test", "test": "true"}},
        "methods": [ONE_MODEL],
    }
    known, new = x[~is_test], x[is_test]

    def ours(jobs: int) -> tuple[float, float]:
        run = bench.run(spec, jobs)
        return run.job_seconds, run.score

    def theirs(jobs: int) -> tuple[float, float]:
        start = time.perf_counter()
        model = LGBMRegressor(max_depth=6, num_leaves=64, n_jobs=jobs, verbose=-1)
        scores = np.asarray(model.fit(known, y[~is_test]).predict(new))
        seconds = time.perf_counter() - start
        return seconds, np.abs(scores.round().clip(0, 9) - y[is_test]).mean()

    rounds = [[(theirs(jobs), ours(jobs)) for jobs in (1, 2)] for _ in range(5)]
    return np.asarray(np.median(rounds, axis=0))


def speed(bench: Bench) -> None:
    random = np.random.default_rng(0)
    x = random.normal(size=(220_000, 50)).round(4)
    noise = random.normal(size=len(x)) / 2
    header("Ranks follow", "Method", "One thread, s", "Two, s", "Ratio", "MAE")
    for kind, merit in merits(x).items():
        edges = np.quantile(merit + noise, np.arange(1, 10) / 10)
        one, two = race(bench, x, np.searchsorted(edges, merit + noise))
        names = (kind, "LightGBM"), ("", "`boost`")
        for name, (slow, mae), (quick, _) in zip(names, one, two, strict=True):
            times = (f"{figure:.2f}" for figure in (slow, quick, slow / quick))
            row(*name, *times, f"{mae:.3f}")


def defaults(_: Bench) -> None:
    """CPU seconds on one thread: 100,000 x 50 with 10 ranks, and 20,000 new rows."""
    x, y = table(120_000, 50, 10)
    x, new, y, truth = x[:100_000], x[100_000:], y[:100_000], y[100_000:]
    start = time.process_time()
    ours = Boost(n_jobs=1, random_state=0).fit(x, y)
    middle = time.process_time()
    bags = bagged(x, y)
    end = time.process_time()
    scores = np.mean([bag.predict(new, num_threads=1) for bag in bags], axis=0)
    header("Five bags of", "Fit, s", "MAE")
    for name, seconds, ranks in (
        ("LightGBM", end - middle, scores.round().clip(0, 9)),
        ("`boost`", middle - start, ours.predict(new)),
    ):
        row(name, f"{seconds:.1f}", f"{np.abs(ranks - truth).mean():.3f}")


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
        [speed, defaults, scaling],
    )
