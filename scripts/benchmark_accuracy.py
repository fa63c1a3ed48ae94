#!/usr/bin/env python3
"""Error against time beside LightGBM, skrub and CatBoost, for the README and docs/performance.md.

It measures the bundled sets that had no part in choosing the defaults and, with --tables, a folder
of larger ones. Each of those is a CSV file with a rank `y` from 0 and a `fold` that is `train` or
`test`. The folder's index.tsv names each one's `text` and `dates` columns for the peers; rankbench
gets no hints.

Needs scripts/requirements.txt, `pip install catboost skrub` and a release build.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from harness import ROOT, header, processor_seconds, row
from numpy.typing import NDArray
from peers import tabular
from threadpoolctl import threadpool_limits

BUNDLED = "abalone auto-mpg balance-scale car esl newthyroid swd wine-red"
BUNDLED_SPLIT = {"folds": 5, "repeats": 1}
PEERS: dict[str, Any] = {
    "LightGBM": tabular.LightGBM,
    "LightGBM, median": tabular.LightGBMMedian,
    "skrub + LightGBM": tabular.SkrubLightGBM,
}
# With text it takes minutes on one large table.
SMALL_PEERS = PEERS | {"CatBoost": tabular.CatBoost}
OURS = ["boost", "auto"]
# Added to each MAE, so that a nearly solved table does not decide the mean.
FLOOR = 0.02

Score = tuple[float, float]
"""The MAE, and the processor's seconds for all splits."""
Examples = tuple[pd.DataFrame, NDArray[Any], list[NDArray[Any]]]
"""The features, the ranks, and a mask of each split's test rows."""


@dataclass
class Table:
    name: str
    entry: dict[str, Any]
    """As a spec names it."""
    read: Callable[[], Examples]


def run(binary: Path, entry: dict[str, Any], learner: str, file: str) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder:
        spec = {"datasets": [entry], "methods": [{"learner": learner}]}
        Path(folder, "s.yaml").write_text(json.dumps(spec | {"metrics": ["mae"]}))
        flags = ["--out", "out", "--no-cache", "--jobs", "1", "--predictions"]
        command = [str(binary), "run", "s.yaml", *flags]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return pd.read_csv(Path(folder, "out", file))


def score_ours(binary: Path, table: Table, learner: str) -> Score:
    """The time is that of the whole command, with its reading and its report."""
    start = processor_seconds()
    mae = run(binary, table.entry, learner, "summary.csv")["mean"][0]
    return float(mae), processor_seconds() - start


def score_peer(table: Table, peer: Any) -> Score:
    x, y, tests = table.read()
    errors, start = [], time.process_time()
    for test in tests:
        ranks = np.rint(peer().fit(x[~test], y[~test]).predict(x[test]))
        errors.append(np.abs(ranks.clip(0, y.max()) - y[test]).mean())
    return float(np.mean(errors)), time.process_time() - start


def typed(x: pd.DataFrame, text: list[str]) -> pd.DataFrame:
    for name in x.select_dtypes(exclude=["number", "datetime"]).columns:
        kind = object if name in text else "category"
        x[name] = x[name].fillna("missing").astype(str).astype(kind)
    return x


def bundled(binary: Path, name: str) -> Table:
    entry = {"bundled": name, "split": BUNDLED_SPLIT}

    def read() -> Examples:
        """The ranks and the folds are rankbench's own, so that no split parts a row's copies."""
        rows = run(binary, entry, "majority", "predictions.csv").sort_values("row")
        labels = [column[2:] for column in rows.columns if column.startswith("p:")]
        y = pd.Index(labels).get_indexer(rows.truth.astype(str))
        x = pd.read_csv(ROOT / f"datasets/{name}.csv").drop(columns=rows.target.iloc[0])
        return typed(x, []), y, [rows.split.to_numpy() == s for s in set(rows.split)]

    return Table(name, entry, read)


def in_folder(path: Path) -> Table:
    name = path.name.split(".")[0]

    def read() -> Examples:
        index = pd.read_csv(path.with_name("index.tsv"), sep="\t", index_col="dataset")
        text, dates = (
            str(index.at[name, kind]).split(",") for kind in ("text", "dates")
        )
        x = pd.read_csv(path, low_memory=False)
        x = x.assign(**{d: pd.to_datetime(x[d]) for d in dates if d in x})
        y, fold = x.pop("y").to_numpy(), x.pop("fold").to_numpy()
        return typed(x, text), y, [fold == "test"]

    split = {"column": "fold", "test": "test"}
    return Table(
        name, {"path": str(path.resolve()), "target": "y", "split": split}, read
    )


def measure(
    tables: list[Table], peers: dict[str, Any], options: argparse.Namespace
) -> pd.DataFrame:
    """A row for each method: its relative error and its seconds. It prints the whole table."""
    kept = options.keep
    known = json.loads(kept.read_text()) if kept and kept.exists() else {}
    scorers: dict[str, Callable[[Table], Score]] = {
        name: partial(score_peer, peer=peer) for name, peer in peers.items()
    } | {name: partial(score_ours, options.binary, learner=name) for name in OURS}
    header("MAE", *scorers)
    scores = []
    for table in tables:
        for name, scorer in scorers.items():
            if (key := f"{table.name}/{name}") not in known:
                known[key] = scorer(table)
                if kept:
                    kept.write_text(json.dumps(known, indent=1))
        scores.append([known[f"{table.name}/{name}"] for name in scorers])
        row(table.name, *(f"{mae:.3f}" for mae, _ in scores[-1]))
    maes, seconds = np.moveaxis(np.array(scores), 2, 0)
    ratios = (maes + FLOOR) / (maes[:, :1] + FLOOR)
    errors = [statistics.geometric_mean(column) for column in ratios.T]
    row("**Relative to LightGBM**", *(f"**{error:.3f}**" for error in errors))
    row("Seconds", *(f"{total:,.1f}" for total in seconds.sum(axis=0)))
    return pd.DataFrame(
        {"error": errors, "seconds": seconds.sum(axis=0)}, list(scorers)
    )


def plot(suites: dict[str, pd.DataFrame]) -> None:
    size = 4.6 * len(suites), 3.3
    figure, panels = plt.subplots(
        1, len(suites), figsize=size, layout="constrained", squeeze=False
    )
    for axes, (title, methods) in zip(panels[0], suites.items(), strict=True):
        for name, (error, seconds) in methods.iterrows():
            colour, mark = ("#0072B2", "o") if name in OURS else ("#666666", "s")
            axes.plot(seconds, error, mark, color=colour)
            style = {"textcoords": "offset points", "color": colour, "size": 9}
            axes.annotate(name, (seconds, error), (6, -3), **style)
        axes.set(xscale="log", xlabel="Seconds for all tables, on one thread")
        axes.set_title(title, size=10)
        axes.set_xlim(methods.seconds.min() / 1.5, methods.seconds.max() * 7)
        axes.margins(y=0.1)
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.spines[["top", "right"]].set_visible(False)
    panels[0, 0].set_ylabel("Error relative to default LightGBM")
    plt.rcParams["svg.hashsalt"] = "rankbench"
    path = ROOT / "docs/images/error-against-time.svg"
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--binary", type=Path, default=ROOT / "target/release/rankbench"
    )
    parser.add_argument("--tables", type=Path, help="a folder of larger tables")
    parser.add_argument("--keep", type=Path, help="a file of scores, to carry on from")
    options = parser.parse_args()
    options.binary = options.binary.resolve()
    small = [bundled(options.binary, name) for name in BUNDLED.split()]
    suites = {
        f"{len(small)} small tables, held out of the design": (small, SMALL_PEERS)
    }
    if options.tables:
        large = [in_folder(path) for path in sorted(options.tables.glob("*.csv*"))]
        title = f"{len(large)} large tables, most messy (design data)"
        suites[title] = large, PEERS
    with threadpool_limits(1):
        plot({title: measure(*suite, options) for title, suite in suites.items()})


if __name__ == "__main__":
    main()
