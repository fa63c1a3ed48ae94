#!/usr/bin/env python3
"""Memory estimates, reading speed and the cost of outside methods, for docs/performance.md.

Needs scripts/requirements.txt, a release build and an idle machine.
"""

import os

# Before NumPy loads: one thread.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import re
import subprocess
import sys
import time
from typing import Any

import numpy as np
import pandas as pd
from harness import ROOT, Bench, header, one_fit, row, run_parts
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, ShuffleSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

UNITS = {"KiB": 2**10, "MiB": 2**20, "GiB": 2**30}


def check(bench: Bench, spec: dict[str, Any]) -> str:
    command = [bench.options.binary, "check", bench.write(spec)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return done.stdout + done.stderr


def memory(bench: Bench) -> None:
    """Fails if the estimate of any learner is off by more than a factor of two."""
    refusal = check(bench, one_fit(100, 5, 3, {"learner": "?"}))
    named = refusal.split("one of: ")[1].strip().split(", ")
    learners = [name for name in named if name not in ("command", "python")]
    members = {"members": [{"learner": "pom"}, {"learner": "forest"}]}
    idle = bench.run(one_fit(100, 5, 3, {"learner": "majority"})).peak_bytes
    header("Learner", "Estimate, MB", "Peak, MB", "Ratio")
    ratios = []
    for learner in learners:
        method = {"learner": learner, **(members if learner == "stack" else {})}
        spec = one_fit(100_000, 50, 10, method)
        line = check(bench, spec).split("memory:")[1].splitlines()[0]
        sizes = re.findall(r"([\d.]+) (.iB)", line)
        estimate = sum(float(size) * UNITS[unit] for size, unit in sizes)
        peak = bench.run(spec).peak_bytes - idle
        ratios.append(estimate / peak)
        row(learner, f"{estimate / 1e6:.0f}", f"{peak / 1e6:.0f}", f"{ratios[-1]:.2f}")
    if not all(0.5 <= ratio <= 2 for ratio in ratios):
        sys.exit("an estimate is off by more than a factor of two")


def reading(bench: Bench) -> None:
    header("LETOR file, MB", "`check`, s", "MB a second")
    random = np.random.default_rng(0)
    cells = [
        " ".join(f"{j}:{value:.6f}" for j, value in enumerate(values, 1))
        for values in random.random((1000, 136))
    ]
    for rows in 20_000, 200_000:
        path = bench.folder / "letor.svm"
        with path.open("w") as file:
            file.writelines(
                f"{i % 5} qid:{i // 100} {cells[i % 1000]}\n" for i in range(rows)
            )
        dataset = {"path": str(path), "target": "label", "query": "qid"}
        spec = bench.write(
            {"datasets": [dataset], "methods": [{"learner": "majority"}]}
        )
        seconds = min(bench.measure("check", spec)[0] for _ in range(3))
        size = path.stat().st_size / 1e6
        row(f"{size:.0f}", f"{seconds:.2f}", f"{size / seconds:.0f}")


def predicting(bench: Bench) -> None:
    """Fails if memory grows with the rows that `predict` only passes through."""
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.random((1000, 4)).round(3), columns=[*"abcd"])
    table["id"] = [f"case{at}" for at in range(len(table))]
    train, model = bench.folder / "train.csv", bench.folder / "model.json"
    table.assign(y=(3 * table.a + table.b).astype(int)).to_csv(train, index=False)
    dataset = {"path": str(train), "target": "y"}
    spec = bench.write({"datasets": [dataset], "methods": [{"learner": "pom"}]})
    bench.measure("fit", spec, "--out", model)
    names, rows = table.to_csv(index=False).split("\n", 1)
    new, out = bench.folder / "new.csv", bench.folder / "predictions.csv"
    header("Rows", "`predict`, s", "Peak, MB", "With `--score`, s", "Peak, MB")
    peaks = []
    for thousands in 400, 4000:
        new.write_text(f"{names}\n{rows * thousands}")
        runs = [
            bench.measure("predict", model, new, "--out", out, *more)
            for more in ([], ["--score", "y=1"])
        ]
        cells = [(f"{seconds:.1f}", f"{peak / 1e6:.0f}") for seconds, peak in runs]
        row(f"{thousands:,},000", *cells[0], *cells[1])
        peaks.append(runs[0][1])
    if peaks[1] > 1.5 * peaks[0]:
        sys.exit("the memory of `predict` grows with the rows")


def compare(bench: Bench) -> None:
    names = "dataset", "method", "split"
    index = pd.MultiIndex.from_product(
        [range(100), range(10), range(5000)], names=names
    )
    scores = np.random.default_rng(0).random(len(index)).round(4)
    path = bench.folder / "scores.csv"
    pd.Series(scores, index, name="mae").to_csv(path)
    out = bench.folder / "compared"
    seconds, peak = bench.measure("compare", path, "--test-fraction", 0.3, "--out", out)
    header("Scores", "`compare`, s", "Bytes a score")
    row(f"{len(index):,}", f"{seconds:.1f}", f"{peak / len(index):.0f}")


def outside(bench: Bench) -> None:
    spec = one_fit(1000, 20, 5, {"python": "sklearn.dummy.DummyRegressor"})
    spec["protocol"] = {"split": {"holdout": 0.3, "repeats": 500}}
    idle = bench.run(spec).table("timings").seconds.median()
    x, y = np.zeros((1000, 20)), np.zeros(1000)
    start = time.perf_counter()
    for _ in range(500):
        DummyRegressor().fit(x[:700], y[:700]).predict(x[700:])
    direct = (time.perf_counter() - start) / 500

    alphas, repeats = [100, 10, 1, 0.1, 0.01, 0.001], 100
    table = ROOT / "datasets/wine-red.csv"
    ridge = {
        "python": "sklearn.linear_model.Ridge",
        "tune": {"params": {"alpha": alphas}},
    }
    ours = bench.run(
        {
            "datasets": [{"path": str(table), "target": "quality"}],
            "protocol": {"split": {"holdout": 0.3, "repeats": repeats}},
            "methods": [ridge],
        }
    )
    cells = pd.read_csv(table).to_numpy()
    pipeline = make_pipeline(StandardScaler(), Ridge())
    search = GridSearchCV(pipeline, {"ridge__alpha": alphas}, cv=3)
    splits = ShuffleSplit(repeats, test_size=0.3, random_state=0)
    start = time.perf_counter()
    cross_val_score(search, cells[:, :-1], cells[:, -1], cv=splits)
    theirs = time.perf_counter() - start
    header("Work", "Through rankbench", "In Python")
    row("A dummy's fit on 1,000 x 20", f"{1e3 * idle:.2f} ms", f"{1e3 * direct:.2f} ms")
    row(
        "Nested cross-validation of `Ridge`", f"{ours.seconds:.1f} s", f"{theirs:.1f} s"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    run_parts(parser, [memory, reading, predicting, compare, outside])
