#!/usr/bin/env python3
"""Times an epoch of `learner: network` beside scikit-learn's MLPRegressor, on one thread.

Both get the same table, layer sizes, batch size, Adam rate and validation share, and
never stop early. An epoch's time is that of the whole fit and one prediction, without loading,
divided by the epochs. Each is the quickest of several runs. The R2 on the table shows that both
have learned as much.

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
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor

Matrix = NDArray[np.float64]

ROWS, FEATURES, TARGETS = 10_000, 20, 3
EPOCHS = 30
RATE = 0.003


class Shape(NamedTuple):
    hidden: list[int]
    batch_size: int


class Run(NamedTuple):
    seconds: float
    r2: float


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


def run_sklearn(x: Matrix, y: Matrix, shape: Shape) -> Run:
    start = time.perf_counter()
    model = MLPRegressor(
        hidden_layer_sizes=shape.hidden,
        batch_size=shape.batch_size,
        learning_rate_init=RATE,
        alpha=0,
        max_iter=EPOCHS,
        early_stopping=True,
        validation_fraction=0.15,
        n_iter_no_change=EPOCHS,
        random_state=0,
    ).fit(x, y)
    assert model.n_iter_ == EPOCHS
    r2 = float(model.score(x, y))
    return Run(time.perf_counter() - start, r2)


def run_rankbench(binary: str, table: Path, shape: Shape) -> Run:
    method = {
        "learner": "network",
        "learning_rate": RATE,
        "epochs": EPOCHS,
        "patience": EPOCHS,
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
    assert column(out / "fits.csv", "iterations") == [EPOCHS]
    (seconds,) = column(out / "timings.csv", "seconds")
    return Run(seconds, float(np.mean(column(out / "scores.csv", "value"))))


def column(path: Path, name: str) -> list[float]:
    with path.open(newline="") as file:
        return [float(row[name]) for row in csv.DictReader(file)]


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
            turns = range(args.repeats)
            ours = min(run_rankbench(args.binary, table, shape) for _ in turns)
            theirs = min(run_sklearn(x, y, shape) for _ in turns)
            print(
                f"| {shape.hidden} | {shape.batch_size} "
                f"| {1000 * ours.seconds / EPOCHS:.1f} | {1000 * theirs.seconds / EPOCHS:.1f} "
                f"| {theirs.seconds / ours.seconds:.1f} | {ours.r2:.3f}, {theirs.r2:.3f} |"
            )


if __name__ == "__main__":
    main()
