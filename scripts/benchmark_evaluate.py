#!/usr/bin/env python3
"""What `evaluate`, the warning on drift and `--each-rank` do on real tables.

FOLDER has tables (.csv or .csv.gz) with a rank `y`, counted from 0, and a `fold` that is `train` or
`test`. A model is fitted to the training rows, and judged on the test rows:

- Agreement: the largest difference between the MAE, MZE and coverage of `evaluate` and those
  computed from the output of `predict`.
- False alarms: in how many samples of 200 test rows `evaluate` says that the model does worse or
  that a column has moved, and in how many `predict` warns of drift.
- Changes: each column of numbers is divided by 12, each column is emptied, and a quarter of the
  rows of each column of categories get new labels, one column at a time, in 200 test rows. It
  counts how often `evaluate` says that the column has moved, and names it first. A column that is
  mostly empty is not changed.
- Ranges: the lowest coverage of a rank with at least 100 test rows, without and with `--each-rank`.

Needs pandas.
"""

import argparse
import io
import json
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from harness import Bench, header, row, run_parts

SAMPLE = 200
FEWEST_OF_A_RANK = 100
CHANGES = ("unit", "emptied", "categories")


@dataclass
class SavedModel:
    bench: Bench
    path: Path

    def run(self, name: str, rows: pd.DataFrame, *flags: object) -> tuple[str, str]:
        """What a command prints of these rows, and what it warns of."""
        table = self.path.with_name("rows.csv")
        rows.to_csv(table, index=False)
        words = [self.bench.options.binary, name, self.path, table, *flags]
        done = subprocess.run(
            list(map(str, words)), capture_output=True, text=True, check=False
        )
        if done.returncode != 0:
            sys.exit(done.stderr)
        return done.stdout, done.stderr

    def predict(self, rows: pd.DataFrame, *flags: str) -> pd.DataFrame:
        printed, _ = self.run("predict", rows, "--coverage", 0.9, *flags)
        frame = pd.read_csv(io.StringIO(printed), low_memory=False)
        is_covered = frame.y.between(frame.low, frame.high)
        return frame.assign(is_covered=is_covered, width=frame.high - frame.low + 1)

    def evaluate(self, rows: pd.DataFrame) -> str:
        return self.run("evaluate", rows, "--out", self.path.with_name("card"))[0]

    def table(self, name: str) -> pd.DataFrame:
        """Of the latest model card."""
        return pd.read_csv(self.path.with_name("card") / f"{name}.csv", index_col=0)

    def bins(self) -> dict[str, Any]:
        """The stored bins of each column that has a bin for each of some numbers or labels."""
        about = json.loads(self.path.read_text())["content"]["about"]
        words = about["conventions"]["words"]
        own = [column for column in about["columns"] if column["name"] not in words]
        pairs = zip(own, about["training"]["columns"], strict=True)
        return {column["name"]: profile["bins"] for column, profile in pairs}


def changed(
    model: SavedModel, rows: pd.DataFrame
) -> Iterator[tuple[str, str, pd.Series]]:
    """The kind of each change, its column, and the new cells."""
    for name, bins in model.bins().items():
        cells = rows[name]
        if (cells != "").mean() < 0.5:
            continue
        yield "emptied", name, cells.str[:0]
        numbers = pd.to_numeric(cells, errors="coerce")
        if "labels" in bins:
            is_new = np.arange(len(cells)) % 4 == 0
            yield "categories", name, cells.mask(is_new, "qzx")
        elif "numbers" in bins and numbers.count() == (cells != "").sum():
            yield "unit", name, numbers / 12


def agreement(model: SavedModel, test: pd.DataFrame, predicted: pd.DataFrame) -> float:
    model.evaluate(test)
    errors = (predicted.y - predicted.prediction).abs()
    own = {
        "mae": errors.mean(),
        "mze": (errors > 0).mean(),
        "coverage@0.9": predicted.is_covered.mean(),
    }
    values = model.table("metrics").value
    return float(max(abs(values[name] - value) for name, value in own.items()))


def has_moved(printed: str) -> bool:
    return "No column has clearly moved" not in printed


def false_alarms(model: SavedModel, test: pd.DataFrame, samples: int) -> list[str]:
    counts = np.zeros(3, int)
    for seed in range(samples):
        rows = test.sample(SAMPLE, random_state=seed)
        printed, warned = model.evaluate(rows), model.run("predict", rows)[1]
        counts += ["does worse" in printed, has_moved(printed), "has moved" in warned]
    return [f"{count} of {samples}" for count in counts]


def named_first(model: SavedModel, test: pd.DataFrame, misses: list[str]) -> list[str]:
    rows = test.sample(SAMPLE, random_state=0)
    found: dict[str, list[bool]] = {kind: [] for kind in CHANGES}
    for kind, name, cells in changed(model, rows):
        printed = model.evaluate(rows.assign(**{name: cells}))
        found[kind].append(has_moved(printed) and model.table("drift").index[0] == name)
        if not found[kind][-1]:
            misses.append(f"{name} ({kind})")
    return [f"{sum(hits)} of {len(hits)}" for hits in found.values()]


def lowest_coverage(predicted: pd.DataFrame) -> str:
    ranks = predicted.groupby("y").is_covered.agg(["mean", "size"])
    lowest = ranks["mean"][ranks["size"] >= FEWEST_OF_A_RANK].min()
    if pd.isna(lowest):
        return "no rank has enough rows"
    return f"{lowest:.1%} (width {predicted.width.mean():.2f})"


def evaluate(bench: Bench) -> None:
    folder = bench.options.folder.resolve()
    alarms = ["False alarms: score", "Drift", "`predict`"]
    changes = ["Named first: unit", "Emptied", "Categories"]
    header("Table", "Agreement", *alarms, *changes, "Worst rank", "With `--each-rank`")
    missed = []
    for path in sorted([*folder.glob("*.csv"), *folder.glob("*.csv.gz")]):
        spec = bench.write(
            {
                "datasets": [{"path": str(path), "target": "y"}],
                "protocol": {"split": {"column": "fold", "test": "test"}},
                "methods": [json.loads(bench.options.method)],
                "metrics": ["mae", "coverage@0.9"],
            }
        )
        model = SavedModel(bench, spec.with_name("model.json"))
        bench.measure("fit", spec, "--out", model.path)
        table = pd.read_csv(path, dtype=str, keep_default_na=False)
        test, name = table[table.fold == "test"], path.name.split(".")[0]
        plain = model.predict(test)
        misses: list[str] = []
        row(
            name,
            f"{agreement(model, test, plain):.0e}",
            *false_alarms(model, test, bench.options.samples),
            *named_first(model, test, misses),
            lowest_coverage(plain),
            lowest_coverage(model.predict(test, "--each-rank")),
        )
        missed += [f"{name}: {miss}" for miss in misses]
    print("\nNot named first:", "; ".join(missed) or "none")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--method", default='{"learner": "boost"}', help="as JSON")
    parser.add_argument("--samples", type=int, default=40)
    run_parts(parser, [evaluate])
