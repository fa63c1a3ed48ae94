"""What the benchmarks share: running a spec, measuring it, and printing tables."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

ROOT = Path(__file__).resolve().parent.parent
THREAD_COLUMNS = [
    "Work",
    "Rounds",
    "One thread, s",
    "Two threads, s",
    "Ratio",
    "Quartiles",
    "Ratio of two separate processes",
]

# A child's peak memory starts at its parent's, so a small process launches and measures it.
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@dataclass
class Run:
    seconds: float
    """Of the whole process, from loading to the report."""
    peak_bytes: int
    out: Path

    def table(self, name: str) -> pd.DataFrame:
        return pd.read_csv(self.out / f"{name}.csv")

    @property
    def job_seconds(self) -> float:
        """Of preparing, fitting and predicting."""
        return float(self.table("timings").seconds.sum())

    @property
    def score(self) -> float:
        return float(self.table("scores").value.mean())


@dataclass
class Bench:
    options: Namespace
    folder: Path

    def measure(self, *arguments: object) -> tuple[float, int]:
        """The seconds and the peak bytes of one command."""
        command = map(str, [self.options.binary, *arguments])
        done = subprocess.run(
            [sys.executable, "-S", "-c", MEASURE, *command],
            env=os.environ | {"RANKBENCH_PYTHON": sys.executable},
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode != 0:
            sys.exit(done.stderr)
        seconds, peak = done.stdout.split()
        return float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024)

    def write(self, spec: dict[str, Any]) -> Path:
        path = Path(tempfile.mkdtemp(dir=self.folder), "spec.yaml")
        path.write_text(json.dumps({"metrics": ["mae"], **spec}))
        return path

    def run(self, spec: dict[str, Any], jobs: int = 1) -> Run:
        path = self.write(spec)
        out = path.with_name("out")
        options = ["--out", out, "--no-cache", "--jobs", jobs]
        run = Run(*self.measure("run", path, *options), out)
        if (run.table("fits").gap > 1e-5).any():
            sys.exit("a fit is not certified")
        return run

    def quickest(self, specs: list[dict[str, Any]]) -> list[Run]:
        """The best of five runs of each spec, taken in turns."""
        rounds = [[self.run(spec) for spec in specs] for _ in range(5)]
        return [min(runs, key=lambda run: run.job_seconds) for runs in zip(*rounds)]


def one_fit(rows: int, features: int, ranks: int, method: object) -> dict[str, Any]:
    shape = {"rows": rows, "features": features, "ranks": ranks}
    return {
        "datasets": [{"synthetic": "subspace", **shape}],
        "protocol": {"split": "none"},
        "methods": [method],
    }


def processor_seconds() -> float:
    """Of the child processes that have ended."""
    return sum(os.times()[2:4])


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def two_threads(
    bench: Bench, name: str, spec: dict[str, Any], timed: str, rounds: int
) -> None:
    """Two one-thread runs at once show what the machine's second core is worth."""
    seconds = attrgetter(timed)
    ones, twos, pairs = np.zeros((3, rounds))
    for at in range(rounds):
        # They take turns to go first, since memory just freed is quicker to claim.
        order = (1, 2) if at % 2 else (2, 1)
        taken = {jobs: seconds(bench.run(spec, jobs)) for jobs in order}
        ones[at], twos[at] = taken[1], taken[2]
        with ThreadPoolExecutor(2) as pool:
            pair = pool.map(bench.run, [spec] * 2)
            pairs[at] = statistics.harmonic_mean(map(seconds, pair))
    # Within a round, so that both times of a ratio see a like load on the host.
    low, ratio, high = np.quantile(ones / twos, [0.25, 0.5, 0.75])
    row(
        name,
        str(rounds),
        *(f"{x:.2f}" for x in (np.median(ones), np.median(twos), ratio)),
        f"{low:.2f} to {high:.2f}",
        f"{np.median(2 * ones / pairs):.2f}",
    )


def run_parts(parser: ArgumentParser, parts: Sequence[Callable[[Bench], None]]) -> None:
    names = [part.__name__ for part in parts]
    parser.add_argument("--only", choices=names, help="run one part")
    parser.add_argument(
        "--binary", type=Path, default=ROOT / "target/release/rankbench"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for part in parts:
            if options.only in (None, part.__name__):
                part(Bench(options, Path(folder)))
