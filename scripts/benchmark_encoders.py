#!/usr/bin/env python3
"""Time and memory on tables with text and many categories.

Needs scripts/requirements.txt and a release build. Times are CPU seconds on one thread.
"""

import argparse
import json
import sys
from itertools import pairwise

import numpy as np
import pandas as pd
from harness import Bench, header, processor_seconds, row, run_parts

WORDS = 30_000
WORDS_IN_A_REVIEW = 12


def reviews(rows: int, shops: int) -> pd.DataFrame:
    """Five ranks, from three numbers, a shop and the words of a review, which follow Zipf's law."""
    random = np.random.default_rng(0)
    numbers = random.normal(size=(rows, 5)).round(3)
    shop = random.integers(shops, size=rows)
    chances = 1 / np.arange(1, WORDS + 1)
    words = random.choice(WORDS, (rows, WORDS_IN_A_REVIEW), p=chances / chances.sum())
    score = numbers[:, :3].sum(axis=1) / 2 + random.normal(size=shops)[shop]
    score += random.normal(size=WORDS)[words].sum(axis=1) / 3 + random.normal(size=rows)
    letters = list("abcdefghijklmnopqrstuvwxyz")
    spellings = ["".join(word) for word in random.choice(letters, (WORDS, 6))]
    return pd.DataFrame(numbers, columns=list("abcde")).assign(
        shop=[f"s{at}" for at in shop],
        review=[" ".join(spellings[at] for at in some) for some in words.tolist()],
        stars=pd.qcut(score, 5, labels=False),
    )


def fit(bench: Bench, table: pd.DataFrame, method: object) -> tuple[float, int]:
    """The CPU seconds and the peak bytes of `rankbench fit`."""
    path = bench.folder / "reviews.csv"
    table.to_csv(path, index=False)
    data = {"path": str(path), "target": "stars", "categorical": ["shop"]}
    spec = bench.write({"datasets": [data], "methods": [method]})
    start = processor_seconds()
    out = spec.with_name("model.json")
    _, peak = bench.measure("fit", spec, "--out", out, "--jobs", 1)
    return processor_seconds() - start, peak


def rows(bench: Bench) -> None:
    """Fails past 4 GB, or if ten times the rows take over 13 times the time."""
    header("Rows", "Shops", "Seconds", "Peak, MB")
    runs = []
    for count in 100_000, 1_000_000:
        seconds, peak = fit(bench, reviews(count, count // 10), bench.options.method)
        row(f"{count:,}", f"{count // 10:,}", f"{seconds:.1f}", f"{peak / 1e6:.0f}")
        runs.append(seconds)
    if peak > 4e9 or runs[1] > 13 * runs[0]:
        sys.exit("a million rows take too much memory or time")


def categories(bench: Bench) -> None:
    """Fails if ten times the categories take over 20 times the time."""
    counts = 60, 600, 6000
    header("Learner", *(f"{count:,} shops, s" for count in counts))
    for learner in "mtl-feat", "auto":
        tables = (reviews(20_000, count).drop(columns="review") for count in counts)
        times = [fit(bench, table, {"learner": learner})[0] for table in tables]
        row(learner, *(f"{seconds:.1f}" for seconds in times))
        if any(more > 20 * fewer for fewer, more in pairwise(times)):
            sys.exit("many categories take too long")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--method",
        type=json.loads,
        default={"learner": "auto"},
        help="for the part on rows, as JSON",
    )
    run_parts(parser, [rows, categories])
