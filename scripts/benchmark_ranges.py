#!/usr/bin/env python3
"""The coverage and width of rankbench's ranges, beside split-conformal intervals around LightGBM.

FOLDER has tables (.csv or .csv.gz) with a rank `y`, counted from 0, and a `fold` that is `train` or
`test`. rankbench reads each file as it is. Default LightGBM gets text as categories and ISO dates as
days, trains on 80% of the training rows, and calibrates its absolute residuals on the rest. Its
range is the ranks within that interval, and at least the nearest. A width is a number of ranks.

Needs pandas and lightgbm.
"""

import argparse
import math
from pathlib import Path

import numpy as np
import pandas as pd
from harness import Bench, header, row, run_parts
from lightgbm import LGBMRegressor

CALIBRATED = 0.2


def as_features(column: pd.Series) -> pd.Series:
    if pd.api.types.is_numeric_dtype(column):
        return column
    dates = pd.to_datetime(column, format="ISO8601", errors="coerce")
    if dates.count() == column.count():
        return (dates - pd.Timestamp(0)).dt.days
    return column.astype("category")


def split_conformal(path: Path, coverage: float) -> tuple[float, float]:
    table = pd.read_csv(path, low_memory=False)
    y, is_test = table.pop("y").to_numpy(), (table.pop("fold") == "test").to_numpy()
    x = pd.DataFrame({f"x{at}": as_features(table[c]) for at, c in enumerate(table)})
    rows = np.random.default_rng(1).permutation(np.flatnonzero(~is_test))
    held, trained = np.split(rows, [int(CALIBRATED * len(rows))])
    model = LGBMRegressor(n_jobs=1, verbose=-1).fit(x.iloc[trained], y[trained])
    residuals = np.sort(np.abs(y[held] - model.predict(x.iloc[held])))
    limit = residuals[math.ceil((len(held) + 1) * coverage) - 1]
    centres = np.asarray(model.predict(x[is_test]))
    low = np.minimum(np.ceil(centres - limit), np.rint(centres)).clip(0, y.max())
    high = np.maximum(np.floor(centres + limit), np.rint(centres)).clip(0, y.max())
    is_inside = (low <= y[is_test]) & (y[is_test] <= high)
    return float(is_inside.mean()), float((high - low + 1).mean())


def ranges(bench: Bench) -> None:
    folder, coverage = bench.options.folder.resolve(), bench.options.coverage
    metrics = [f"coverage@{coverage}", f"width@{coverage}"]
    header("Table", "Coverage", "Width", "LightGBM's coverage", "LightGBM's width")
    ratios = []
    for path in sorted([*folder.glob("*.csv"), *folder.glob("*.csv.gz")]):
        spec = {
            "datasets": [{"path": str(path), "target": "y"}],
            "protocol": {"split": {"column": "fold", "test": "test"}},
            "methods": [{"learner": bench.options.learner}],
            "metrics": metrics,
        }
        ours = bench.run(spec).table("summary").set_index("metric")["mean"]
        pairs = [tuple(ours[metrics]), split_conformal(path, coverage)]
        cells = [cell for c, width in pairs for cell in (f"{c:.1%}", f"{width:.2f}")]
        row(path.name.split(".")[0], *cells)
        ratios.append(pairs[0][1] / pairs[1][1])
    print(
        f"\nOur width over theirs, geometric mean: {np.exp(np.log(ratios).mean()):.3f}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--learner", default="boost")
    parser.add_argument("--coverage", type=float, default=0.9)
    run_parts(parser, [ranges])
