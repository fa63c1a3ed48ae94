#!/usr/bin/env python3
"""Times a search of one bag of `boost` against Optuna's random search of LightGBM.

Each table has numeric features, the ranks from 0 in `y`, and the outer test folds in `fold`.
Both sides get the same outer folds, as many inner folds and trials, the same ranges of rounds,
depths and rates, and one thread. The inner folds are stratified on both sides, and drawn by each.
Times are processor seconds: ours of the whole process, theirs without starting and reading.
"""

import resource
import time
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import optuna
import pandas as pd
from harness import Bench, header, row, run_parts
from sklearn.model_selection import StratifiedKFold

INNER_FOLDS = 3
DEPTHS = (3, 8)
RATES = (0.02, 0.3)


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def ours(bench: Bench, table: Path) -> tuple[float, float]:
    """The seconds and the MAE."""
    dataset = {"path": str(table.resolve()), "target": "y", "split": {"column": "fold"}}
    ranges = {
        "rounds": {"int": bench.options.rounds},
        "depth": {"int": DEPTHS},
        "learning_rate": {"log": RATES},
    }
    features = list(pd.read_csv(table, nrows=0).columns.drop(["y", "fold"]))
    spec = {
        "datasets": [{**dataset, "keep": features, "first": bench.options.splits}],
        "protocol": {"tune": {"folds": INNER_FOLDS, "trials": bench.options.trials}},
        "methods": [{"learner": "boost", "bags": 1, "tune": ranges}],
    }
    start = children_seconds()
    run = bench.run(spec)
    return children_seconds() - start, run.score


def error(params: dict[str, Any], train: pd.DataFrame, test: pd.DataFrame) -> float:
    """Of a regression on the ranks, rounded. The depth alone limits a tree, as in `boost`."""
    model = lightgbm.LGBMRegressor(
        **params, num_leaves=2 ** params["max_depth"], n_jobs=1, verbose=-1
    )
    model.fit(train.drop(columns="y"), train.y)
    scores = np.asarray(model.predict(test.drop(columns="y")))
    predicted = scores.round().clip(train.y.min(), train.y.max())
    return float(np.abs(predicted - test.y).mean())


def best_params(options: Namespace, train: pd.DataFrame) -> dict[str, Any]:
    splitter = StratifiedKFold(INNER_FOLDS, shuffle=True, random_state=1)
    folds = [(train.iloc[a], train.iloc[b]) for a, b in splitter.split(train, train.y)]

    def objective(trial: optuna.Trial) -> float:
        trial.suggest_int("n_estimators", *options.rounds)
        trial.suggest_int("max_depth", *DEPTHS)
        trial.suggest_float("learning_rate", *RATES, log=True)
        return float(np.mean([error(trial.params, *fold) for fold in folds]))

    study = optuna.create_study(sampler=optuna.samplers.RandomSampler(seed=1))
    study.optimize(objective, n_trials=options.trials)
    return dict(study.best_params)


def theirs(options: Namespace, table: Path) -> tuple[float, float]:
    frame = pd.read_csv(table)
    folds = frame.pop("fold")
    # LightGBM refuses some characters in a name.
    frame.columns = [name if name == "y" else f"x{i}" for i, name in enumerate(frame)]
    start, errors = time.process_time(), []
    for fold in sorted(folds.unique())[: options.splits]:
        train, test = frame[folds != fold], frame[folds == fold]
        errors.append(error(best_params(options, train), train, test))
    return time.process_time() - start, float(np.mean(errors))


def search(bench: Bench) -> None:
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    header("Table", "rankbench, s", "Optuna, s", "Ratio", "Our MAE", "Their MAE")
    for table in bench.options.tables:
        seconds, mae = ours(bench, table)
        other_seconds, other_mae = theirs(bench.options, table)
        times = (f"{x:.2f}" for x in (seconds, other_seconds, seconds / other_seconds))
        row(table.stem, *times, f"{mae:.4f}", f"{other_mae:.4f}")


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--trials", type=int, default=30)
    parser.add_argument("--rounds", type=int, nargs=2, default=[50, 300])
    parser.add_argument("--splits", type=int, help="use only the first outer folds")
    run_parts(parser, [search])
