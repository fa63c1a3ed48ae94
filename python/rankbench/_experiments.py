"""Experiments, from a spec's file or from a dict."""

from collections.abc import Mapping
from os import PathLike
from typing import Any

import pandas as pd

from . import _frames, _native
from ._pages import Page

Path = str | PathLike[str]


class Result(Page):
    """What a run found. A notebook shows its report, and `print` its tables and verdicts.

    `files` maps the name of each file of a result folder to its bytes, and `failures` has a
    message for each cause of a failed fit.
    """

    _page = "report.html"

    def __init__(self, files: dict[str, bytes], text: str, failures: list[str]) -> None:
        super().__init__(files, text)
        self.failures = failures

    @property
    def summary(self) -> pd.DataFrame:
        """The mean and standard deviation of each metric, by data set and method."""
        return self.table("summary")

    @property
    def scores(self) -> pd.DataFrame:
        """Each metric on each split."""
        return self.table("scores")

    @property
    def subgroups(self) -> pd.DataFrame:
        """Each metric, with its 95% interval, for each value of the data sets' `by` columns."""
        return self.table("subgroups")

    @property
    def claims(self) -> pd.DataFrame:
        """Each claim with its verdict and evidence. It has no rows if the spec has no claims."""
        if "claims.csv" not in self.files:
            return pd.DataFrame(columns=["claim", "verdict"])
        return self.table("claims")


def run(
    spec: Path | Mapping[str, Any],
    out: Path | None = None,
    *,
    seed: int | None = None,
    cache: Path | None = ".",
    predictions: bool = False,
    reference: str | None = None,
    n_jobs: int | None = None,
) -> Result:
    """Run an experiment, as `rankbench run` does.

    `spec` is a YAML file, or a dict with the same keys. In a dict, a data set may be
    `{"frame": frame, "target": ...}`, and its `test` a frame too. The result folder is written
    only if `out` is given. Finished fits are kept under `cache`/.rankbench, unless that is None.
    With `reference`, each method is tested against the one of that name, in place of all pairs.
    """
    check_seed(seed)
    source = _with_named_frames(spec) if isinstance(spec, Mapping) else spec
    files, text, messages, failures = _native.run(
        source, out, seed, cache, predictions, reference, _frames.threads(n_jobs)
    )
    _frames.warn(messages + failures)
    return Result(dict(files), text, failures)


def check_seed(seed: int | None) -> None:
    if seed is not None and not 0 <= seed < 2**64:
        raise ValueError(f"the seed must be a whole number of 0 or more, not {seed}")


def _with_named_frames(
    spec: Mapping[str, Any],
) -> tuple[str, list[_frames.Table]]:
    tables: dict[int, _frames.Table] = {}

    def named(value: Any) -> Any:
        if _frames.is_frame(value):
            if id(value) not in tables:
                name = f"frame-{len(tables) + 1}" if tables else "frame"
                tables[id(value)] = _frames.table(name, value)
            return tables[id(value)][0]
        if isinstance(value, Mapping):
            return {key: named(item) for key, item in value.items()}
        return (
            [named(item) for item in value]
            if isinstance(value, list | tuple)
            else value
        )

    return _frames.spec_text(named(spec)), list(tables.values())
