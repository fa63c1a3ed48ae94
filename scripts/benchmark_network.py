#!/usr/bin/env python3
"""Times an epoch of `learner: network` beside scikit-learn's MLPRegressor, on one thread.

Both get the same table of doubles, ReLU layers, batch size, Adam rate and validation share, and
never stop early. An epoch's time is the difference between a long and a short run, divided by
the difference in epochs, so start-up and loading cancel. Each run is the quickest of several.
The R2 on the table after the long run shows that both have learned as much.

Needs numpy and scikit-learn.
"""

import os

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import csv
import json
import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor

Matrix = NDArray[np.float64]

ROWS, FEATURES, TARGETS = 10_000, 20, 3
SHORT, LONG = 2, 22
RATE = 0.003


class Shape(NamedTuple):
    hidden: list[int]
    batch_size: int


SHAPES = [
    Shape([64, 32], 64),
    Shape([32], 32),
    Shape([100], 200),
    Shape([128, 128], 128),
]


def make_data() -> tuple[Matrix, Matrix]:
    random = np.random.default_rng(0)
    x = random.normal(size=(ROWS, FEATURES))
    y = np.tanh(x @ random.normal(size=(FEATURES, 4)) / 3) @ random.normal(
        size=(4, TARGETS)
    )
    return x, y / y.std(axis=0) + 0.3 * random.normal(size=y.shape)


def run_sklearn(x: Matrix, y: Matrix, shape: Shape, epochs: int) -> float:
    model = MLPRegressor(
        hidden_layer_sizes=shape.hidden,
        batch_size=shape.batch_size,
        learning_rate_init=RATE,
        alpha=0,
        max_iter=epochs,
        early_stopping=True,
        validation_fraction=0.15,
        n_iter_no_change=LONG,
        random_state=0,
    ).fit(x, y)
    assert model.n_iter_ == epochs
    return float(model.score(x, y))


def run_rankbench(binary: str, table: Path, shape: Shape, epochs: int) -> float:
    method = {
        "learner": "network",
        "learning_rate": RATE,
        "epochs": epochs,
        "patience": LONG,
    }
    spec = {
        "datasets": [
            {"path": table.name, "targets": {f"y{t}": "real" for t in range(TARGETS)}}
        ],
        "protocol": {"split": "none"},
        "methods": [method | shape._asdict()],
        "metrics": ["r2"],
    }
    path, out = table.with_name("spec.yaml"), table.with_name("out")
    path.write_text(json.dumps(spec))
    command = [binary, "run", str(path), "--out", str(out), "--jobs", "1", "--no-cache"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(done.stderr)
    assert column(out / "fits.csv", "iterations") == [epochs]
    return float(np.mean(column(out / "scores.csv", "value")))


def column(path: Path, name: str) -> list[float]:
    with path.open(newline="") as file:
        return [float(row[name]) for row in csv.DictReader(file)]


def time_epoch(run: Callable[[int], float], repeats: int) -> tuple[float, float]:
    """Milliseconds an epoch, and the long run's R2."""
    quickest = {SHORT: float("inf"), LONG: float("inf")}
    for _ in range(repeats):
        for epochs in (SHORT, LONG):
            start = time.perf_counter()
            r2 = run(epochs)
            quickest[epochs] = min(quickest[epochs], time.perf_counter() - start)
    return 1000 * (quickest[LONG] - quickest[SHORT]) / (LONG - SHORT), r2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default="target/release/rankbench")
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    warnings.simplefilter("ignore", ConvergenceWarning)

    x, y = make_data()
    names = [f"x{j}" for j in range(FEATURES)] + [f"y{t}" for t in range(TARGETS)]
    print("| Layers | Batch | rankbench, ms | MLPRegressor, ms | Ratio | R2 of each |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "table.csv")
        np.savetxt(
            table, np.hstack([x, y]), delimiter=",", header=",".join(names), comments=""
        )
        for shape in SHAPES:
            ours, our_r2 = time_epoch(
                partial(run_rankbench, args.binary, table, shape), args.repeats
            )
            theirs, their_r2 = time_epoch(
                partial(run_sklearn, x, y, shape), args.repeats
            )
            print(
                f"| {shape.hidden} | {shape.batch_size} | {ours:.1f} | {theirs:.1f} "
                f"| {theirs / ours:.1f} | {our_r2:.3f}, {their_r2:.3f} |"
            )


if __name__ == "__main__":
    main()
