#!/usr/bin/env python3
"""What a saved model costs: its size, loading, predicting and reasons, beside LightGBM's, and peak memory."""

import os
import subprocess
import sys
import time
from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
import rankbench
from harness import Bench, header, row, run_parts
from numpy.typing import NDArray
from sklearn.model_selection import KFold

Array = NDArray[np.float64]

LOAD_AND_SAVE = """
import re, sys
from rankbench import load
peak = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
before = peak()
load(sys.argv[1]).save(sys.argv[1])
print(peak() - before)
"""


def table(rows: int, columns: int, ranks: int) -> tuple[Array, Array]:
    """Ranks of equal size, from a difference, a product and noise."""
    random = np.random.default_rng(31)
    x = random.normal(size=(rows, columns))
    latent = x[:, 0] - x[:, 1] + x[:, 2] * x[:, 3] + random.normal(0, 0.7, rows)
    edges = np.quantile(latent, np.linspace(0, 1, ranks + 1)[1:-1])
    return x, np.searchsorted(edges, latent).astype(np.float64)


def milliseconds(action: Callable[[], object], repeats: int) -> float:
    """The least CPU time of the repeats."""
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        action()
        seconds.append(time.process_time() - start)
    return 1000 * min(seconds)


def bagged(x: Array, y: Array) -> list[lightgbm.Booster]:
    """Five bags, each stopped early, as `Boost` has."""
    settings = {
        "learning_rate": 0.05,
        "feature_fraction": 0.7,
        "early_stopping_round": 50,
        "num_threads": 1,
        "verbose": -1,
    }
    folds = KFold(5, shuffle=True, random_state=0).split(x)
    parts = ([lightgbm.Dataset(x[rows], y[rows]) for rows in fold] for fold in folds)
    return [lightgbm.train(settings, train, 3000, [held]) for train, held in parts]


def serving(bench: Bench) -> None:
    """From Python, on one thread: 20,000 x 20 with 10 ranks, and as many new rows."""
    x, y = table(40_000, 20, 10)
    x, new, y, truth = x[:20_000], x[20_000:], y[:20_000], y[20_000:]
    ours, bags = rankbench.Boost(n_jobs=1, random_state=0).fit(x, y), bagged(x, y)
    own = bench.folder / "model.json"
    others = [bench.folder / f"{at}.txt" for at in range(len(bags))]
    ours.save(own)
    for bag, path in zip(bags, others, strict=True):
        bag.save_model(path)

    def theirs(rows: Array) -> Array:
        return np.asarray(
            np.mean([bag.predict(rows, num_threads=1) for bag in bags], axis=0)
        )

    def times(repeats: int, *actions: Callable[[], object]) -> list[float]:
        return [milliseconds(action, repeats) for action in actions]

    sizes = [sum(path.stat().st_size for path in paths) for paths in ([own], others)]
    predictions = ours.predict(new), np.clip(np.rint(theirs(new)), 0, 9)
    figures = {
        "File, MB": [size / 1e6 for size in sizes],
        "Loading, ms": times(
            5,
            lambda: rankbench.load(own),
            lambda: [lightgbm.Booster(model_file=path) for path in others],
        ),
        "One row, ms": times(
            50, lambda: ours.predict(new[:1]), lambda: theirs(new[:1])
        ),
        "20,000 rows, ms": times(3, lambda: ours.predict(new), lambda: theirs(new)),
        "MAE": [float(np.abs(ranks - truth).mean()) for ranks in predictions],
    }
    header("", "`Boost`", "LightGBM", "LightGBM over `Boost`")
    for name, (first, second) in figures.items():
        row(name, f"{first:.4g}", f"{second:.4g}", f"{second / first:.2f}")


def time_reasons(x: Array, y: Array) -> list[float]:
    """Milliseconds for each of 200 new rows, with the training rows as the background."""
    x, new, y = x[200:], x[:200], y[200:]
    ours = rankbench.Boost(n_jobs=1, random_state=0).fit(x, y)
    settings = {
        "learning_rate": 0.05,
        "bagging_fraction": 0.8,
        "bagging_freq": 1,
        "num_threads": 1,
        "verbose": -1,
    }
    bags = [
        lightgbm.train(settings | {"seed": seed}, lightgbm.Dataset(x, y), 300)
        for seed in range(5)
    ]
    actions: list[Callable[[], object]] = [
        lambda: ours.why(new, x),
        lambda: [bag.predict(new, pred_contrib=True, num_threads=1) for bag in bags],
    ]
    return [milliseconds(action, 1) / len(new) for action in actions]


def reasons(bench: Bench) -> None:
    """`why` beside LightGBM's TreeSHAP on five bags of 300 trees, on one thread."""
    header("Columns", "Ranks", "`Boost`, ms a row", "LightGBM", "LightGBM over `Boost`")
    for columns, ranks in (8, 5), (20, 10), (45, 5):
        ours, theirs = time_reasons(*table(10_200, columns, ranks))
        figures = (f"{figure:.1f}" for figure in (ours, theirs, theirs / ours))
        row(str(columns), str(ranks), *figures)


def command_milliseconds(bench: Bench, *arguments: object) -> float:
    """The least CPU time of three runs of the command."""

    def seconds() -> float:
        child = subprocess.Popen(
            [bench.options.binary, *map(str, arguments)], stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(child.pid, 0)
        if status != 0:
            sys.exit("the command failed")
        return usage.ru_utime + usage.ru_stime

    return 1000 * min(seconds() for _ in range(3))


def time_blend(bench: Bench, rows: int) -> None:
    x, bought = table(rows, 10, 2)
    items = [f"sku{at}" for at in np.random.default_rng(0).integers(100, size=rows)]
    frame = pd.DataFrame(x).round(4).add_prefix("x").assign(item=items)
    y = pd.DataFrame({"bought": bought.astype(int), "clicks": x[:, 4] + x[:, 0] ** 2})
    data, new, saved = (bench.folder / name for name in ("d.csv", "new.csv", "m.json"))
    frame.join(y).to_csv(data, index=False)
    frame.to_csv(new, index=False)
    kinds, keys = {"bought": "class", "clicks": "real"}, {"bags": 1, "rounds": 100}
    spec = bench.write(
        {
            "datasets": [{"path": str(data), "targets": kinds}],
            "methods": [{"learner": "boost", **keys}],
        }
    )
    model = rankbench.Boost(kinds=kinds).set_params(**keys)
    figures = [
        milliseconds(lambda: model.fit(frame, y), 3),
        command_milliseconds(bench, "fit", spec, "--out", saved),
        milliseconds(
            lambda: model.predict_frame(frame, {"bought": 1, "clicks": 0.1}), 3
        ),
        command_milliseconds(
            bench, "predict", saved, new, "--score", "bought=1,clicks=0.1"
        ),
    ]
    row(f"{rows:,}", *(f"{figure:,.0f}" for figure in figures))


def blends(bench: Bench) -> None:
    """Two targets fitted and blended from Python and by the command, in ms of CPU time."""
    header("Rows", "`fit`", "`rankbench fit`", "`predict_frame`", "`predict --score`")
    for rows in 1000, 200_000:
        time_blend(bench, rows)


def load_and_save(model: Path) -> int:
    """The bytes that this adds to the peak of a Python process. For Linux."""
    done = subprocess.run(
        [sys.executable, "-c", LOAD_AND_SAVE, model], capture_output=True, check=True
    )
    return 1024 * int(done.stdout)


def memory(bench: Bench) -> None:
    """Fails if loading and saving take over four times the file, plus 50 MB."""
    header(
        "Learner",
        "Ranks",
        "File, MB",
        "Load and save, MB",
        "`fit`, MB",
        "`predict`, MB",
    )
    data, new = bench.folder / "rows.csv", bench.folder / "new.csv"
    model = bench.folder / "large.json"
    for learner, rows, ranks in (
        ("forest", 5000, 100),
        ("forest", 20_000, 2),
        ("auto", 2000, 100),
    ):
        x, y = table(rows, 10, ranks)
        frame = pd.DataFrame(x).add_prefix("x")
        frame.assign(y=y.astype(int)).to_csv(data, index=False)
        frame.head(1).to_csv(new, index=False)
        dataset = {"path": str(data), "target": "y", "levels": list(range(ranks))}
        spec = bench.write({"datasets": [dataset], "methods": [{"learner": learner}]})
        _, fitting = bench.measure("fit", spec, "--out", model, "--jobs", 1)
        _, predicting = bench.measure("predict", model, new)
        size, both = model.stat().st_size, load_and_save(model)
        peaks = size, both, fitting, predicting
        row(f"`{learner}`", str(ranks), *(f"{peak / 1e6:.0f}" for peak in peaks))
        if both > 4 * size + 50e6:
            sys.exit("a model takes too much memory to load and save")


if __name__ == "__main__":
    run_parts(ArgumentParser(description=__doc__), [serving, reasons, blends, memory])
