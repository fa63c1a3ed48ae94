"""Prints the figures of `pom` in docs/regression.md: its speed beside R's, and how often it errs.

The part `peers` needs Rscript with the package ordinal, and `simulation` the Python package.
"""

import argparse
import resource
import subprocess
import sys
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from harness import Bench, header, row, run_parts
from numpy.typing import NDArray

THRESHOLDS = np.array([-1.5, -0.5, 0.5, 1.5])
SLOPES = {"x": 0.5, "arm": 0.7}

# Prints the processor time of the fit and its errors, without starting R or reading the table.
IN_R = """
d <- read.csv(commandArgs(TRUE)[1]); d$y <- ordered(d$y)
terms <- grep("^x", names(d), value = TRUE)
loadNamespace("ordinal") -> loaded
took <- system.time(summary(
  if (is.null(d$g)) ordinal::clm(reformulate(terms, "y"), data = d)
  else ordinal::clmm(reformulate(c(terms, "(1 | g)"), "y"), data = transform(d, g = factor(g)))
))
cat(took[1] + took[2])
"""


def table(
    rows: int, columns: int, groups: int = 0, categories: int = 0
) -> pd.DataFrame:
    random = np.random.default_rng(1)
    x = random.normal(size=(rows, columns)).round(3)
    frame = pd.DataFrame(x).add_prefix("x")
    score = x @ random.normal(size=columns) / np.sqrt(columns)
    for name, count in ("g", groups), ("site", categories):
        if count:
            codes = np.arange(rows) % count
            frame[name] = [f"{name}{code}" for code in codes]
            score += random.normal(size=count)[codes]
    return frame.assign(y=np.digitize(score + random.logistic(size=rows), THRESHOLDS))


def fit_seconds(bench: Bench, frame: pd.DataFrame, **keys: Any) -> float:
    """The least processor time of three runs of `rankbench fit` on one thread."""
    path = bench.folder / "table.csv"
    frame.to_csv(path, index=False)
    data = {"path": str(path), "target": "y"} | ({"group": "g"} if "g" in frame else {})
    spec = bench.write({"datasets": [data], "methods": [{"learner": "pom", **keys}]})
    used = [sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])]
    for _ in range(3):
        out = spec.with_name("model.json")
        fit = [bench.options.binary, "fit", spec, "--out", out, "--jobs", "1"]
        subprocess.run(fit, capture_output=True, check=True)
        used.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]))
    return min(after - before for before, after in pairwise(used))


def peers(bench: Bench) -> None:
    """On 20,000 rows. Fails unless we are twice as fast as clm, and 20 times as fast as clmm."""
    header("Peer", "Columns", "R, s", "rankbench, s", "Ratio")
    is_slow = False
    for peer, columns, bound in ("clm", 10, 2), ("clm", 100, 2), ("clmm", 10, 20):
        is_mixed = peer == "clmm"
        frame = table(20_000, columns, groups=2000 * is_mixed)
        ours = fit_seconds(
            bench, frame, gamma=0, **({"random": "g"} if is_mixed else {})
        )
        script = ["Rscript", "-e", IN_R, str(bench.folder / "table.csv")]
        theirs = float(subprocess.check_output(script))
        row(peer, str(columns), f"{theirs:.2f}", f"{ours:.2f}", f"{theirs / ours:.1f}")
        is_slow |= theirs < bound * ours
    if is_slow:
        sys.exit("the lead over R is too small")


def scaling(bench: Bench) -> None:
    """Fails if any second fit takes over 20 times as long as the first."""
    header("From", "To", "First, s", "Second, s", "Ratio")
    plain, sites = (
        table(60_000, 20),
        [table(60_000, 5, categories=n) for n in (20, 200)],
    )
    mixed = [table(20_000, columns, groups=2000) for columns in (10, 100)]
    likelihood, random = {"gamma": 0}, {"gamma": 0, "random": "g"}
    pairs: list[tuple[str, str, list[tuple[pd.DataFrame, dict[str, Any]]]]] = [
        (
            "`gamma: 1e-6`",
            "`gamma: 0`",
            [(plain, {"gamma": 1e-6}), (plain, likelihood)],
        ),
        ("20 categories", "200", [(one, likelihood) for one in sites]),
        ("`random`, 10 columns", "100", [(one, random) for one in mixed]),
        ("Tuned, 80 columns", "800", [(table(3000, n), {}) for n in (80, 800)]),
    ]
    ratios = []
    for first, second, fits in pairs:
        times = [fit_seconds(bench, frame, **keys) for frame, keys in fits]
        ratios.append(times[1] / times[0])
        row(first, second, *(f"{one:.2f}" for one in times), f"{ratios[-1]:.1f}")
    if max(ratios) > 20:
        sys.exit("a larger fit takes too long")


def errs(seed: int, rows: int, size: int, sd: float, **keys: Any) -> list[float]:
    """Of one sample in groups of `size`: whether intervals cover, and whether true models are rejected."""
    from rankbench import OrdinalRegression

    random = np.random.default_rng(seed)
    groups = np.arange(rows) // size
    x = pd.DataFrame({"x": random.normal(size=rows), "arm": groups % 2})
    x["site"] = random.choice(list("abc"), rows)
    score = x[list(SLOPES)].to_numpy() @ list(SLOPES.values())
    latent = score + sd * random.normal(size=rows)[groups] + random.logistic(size=rows)
    fit = OrdinalRegression(n_jobs=1, **keys)
    fit.fit(x, np.digitize(latent, THRESHOLDS), groups=groups if size > 1 else None)

    def covers(found: pd.DataFrame, truth: NDArray[Any]) -> float:
        return float(np.mean((found.low <= truth) & (truth <= found.high)))

    points, weights = np.polynomial.hermite_e.hermegauss(30)
    treated = SLOPES["x"] * x.x.to_numpy() + SLOPES["arm"]
    ends = THRESHOLDS[:, None, None] - treated[:, None] - sd * points
    below = (1 / (1 + np.exp(-ends)) @ weights).mean(axis=1) / weights.sum()
    margins = fit.margins_.query("column == 'arm' and value == '1'")
    slopes = fit.coefficients_.set_index("term").filter(list(SLOPES), axis=0)
    joint = fit.terms_.set_index("term").p.filter(regex="site|nonlinear")
    brant = fit.assumption_.query("term == 'all'").p
    return [
        covers(slopes, np.array([SLOPES[term] for term in slopes.index])),
        covers(margins, np.diff(below, prepend=0, append=1)[margins.label.to_numpy()]),
        float((joint < 0.05).mean()),
        float((brant < 0.05).mean()),
    ]


def simulation(bench: Bench) -> None:
    """Fails unless 95% intervals cover 93% to 97%, and tests at 5% reject 3% to 7% of true models."""
    header(
        "Sample",
        "Slopes covered",
        "Margins covered",
        "Joint tests reject",
        "Brant's test rejects",
    )
    designs: dict[str, Callable[[int], list[float]]] = {
        "100 rows": lambda seed: errs(seed, 100, 1, 0),
        "600 rows, a spline": lambda seed: errs(seed, 600, 1, 0, splines={"x": 3}),
        "80 groups of 5, cluster-robust": lambda seed: errs(seed, 400, 5, 0),
        "80 groups of 5, `random`": lambda seed: errs(
            seed, 400, 5, 1.2, random="group"
        ),
    }
    is_off = False
    for name, design in designs.items():
        shares = (
            pd.DataFrame(map(design, range(bench.options.samples))).mean().to_numpy()
        )
        row(name, *("" if np.isnan(one) else f"{one:.1%}" for one in shares))
        is_off |= bool((abs(shares - [0.95, 0.95, 0.05, 0.05]) > 0.02).any())
    if is_off:
        sys.exit("an interval or a test misses its level")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=1000, help="of each simulation")
    run_parts(parser, [peers, scaling, simulation])
