"""Ordinal regression, with the table that a paper needs."""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from html import escape
from io import StringIO
from typing import Any

import pandas as pd
from sklearn.utils.validation import check_is_fitted

from . import _frames, _native
from ._model import Model

# A notebook's own style sheet does the rest, in its light theme and in its dark one.
LEFT = 'style="text-align: left"'
NOTE = 'style="font-size: 0.85em; margin: 0.3em 0; max-width: 60em"'


class Summary:
    """The findings, tables and plots of `rankbench explain`. Print it, or show it in a notebook."""

    def __init__(self, parts: Mapping[str, Any]) -> None:
        self._parts = parts

    def __repr__(self) -> str:
        return str(self._parts["text"])

    def as_markdown(self) -> str:
        """The table of coefficients."""
        return str(self._parts["markdown"])

    def as_latex(self) -> str:
        """The table of coefficients. It needs the booktabs package."""
        return str(self._parts["latex"])

    def _repr_html_(self) -> str:
        headline, *findings = map(escape, self._parts["findings"])
        blocks = [f"<p><b>{headline}</b></p>", *(f"<p>{one}</p>" for one in findings)]
        blocks += map(_table, self._parts["tables"])
        blocks += (f"<div>{svg}</div>" for svg in self._parts["plots"])
        # Without these classes, two dollar signs in the names would start a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(blocks)}</div>'


def _table(table: Mapping[str, Any]) -> str:
    def row(tag: str, texts: Sequence[str]) -> str:
        first, *rest = map(escape, texts)
        numbers = (f'<{tag} style="text-align: right">{text}</{tag}>' for text in rest)
        return f"<tr><{tag} {LEFT}>{first}</{tag}>{''.join(numbers)}</tr>"

    cells = table["rows"] + table["footer"]
    body = "".join(row("td", [cell["text"] for cell in one]) for one in cells)
    notes = "".join(f"<p {NOTE}>{escape(note)}</p>" for note in table["notes"])
    head = f"<thead>{row('th', table['header'])}</thead>"
    return f"<p>{escape(table['caption'])}</p><table>{head}<tbody>{body}</tbody></table>{notes}"


# Several attributes read the one summary, whose plots take a while to draw.
@lru_cache(maxsize=1)
def _summary(fitted: _native.Fitted) -> str:
    return fitted.summary()


class OrdinalRegression(Model):
    """A cumulative link model by maximum likelihood, as R's `polr` and `clm` or Stata's `ologit`.

    `link` is "logit", "probit", "cloglog" or "loglog". The columns in `free` get a slope for each
    threshold, `interactions` lists products such as `[["age", "sex"]]`, and `reference` maps a
    column to its base category. Rows with a missing cell are left out unless `incomplete="fill"`.
    With `groups` in `fit` the standard errors are cluster-robust, and with `sample_weight` they
    are those of sampling weights. `levels` lists the ranks from the lowest up.

    `splines` maps a column to the degrees of freedom of its natural spline. `random` names the
    groups that get a random intercept, as in R's `clmm`: the `groups` of `fit`, or a column of X.
    """

    _learner = "pom"
    # Earlier pickles lack these.
    splines: Mapping[str, int] | None = None
    random: str | None = None

    def __init__(
        self,
        *,
        link: str | None = None,
        free: Sequence[str] | None = None,
        interactions: Sequence[Sequence[str]] | None = None,
        splines: Mapping[str, int] | None = None,
        random: str | None = None,
        reference: Mapping[str, Any] | None = None,
        incomplete: str | None = None,
        gamma: float = 0.0,
        levels: Sequence[Any] | None = None,
        user: str | None = None,
        item: str | None = None,
        keep: Sequence[str] | None = None,
        categorical: Sequence[str] | None = None,
        missing: Sequence[object] | Mapping[str, Sequence[object]] | None = None,
        dates: Mapping[str, str] | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.link = link
        self.free = free
        self.interactions = interactions
        self.splines = splines
        self.random = random
        self.reference = reference
        self.incomplete = incomplete
        self.gamma = gamma
        self.levels = levels
        self.user = user
        self.item = item
        self.keep = keep
        self.categorical = categorical
        self.missing = missing
        self.dates = dates
        self.n_jobs = n_jobs

    @property
    def coefficients_(self) -> pd.DataFrame:
        """`term, estimate, se, z, p, low, high`, for one unit of each column; then the thresholds."""
        return self._sheet("coefficients.csv", "term")

    @property
    def assumption_(self) -> pd.DataFrame:
        """Brant's test, `term, chi2, df, p`: for each column that is not free, and for `all`."""
        return self._sheet("assumption.csv", "term,chi2,df,p")

    @property
    def terms_(self) -> pd.DataFrame:
        """Joint tests, `term, chi2, df, p`: of each column, each interaction and each spline's curvature."""
        return self._sheet("terms.csv", "term,chi2,df,p")

    @property
    def covariance_(self) -> pd.DataFrame:
        """Of the terms of `coefficients_` and of `random_sd`, which are its index and its columns."""
        frame = self._sheet("covariance.csv", "term").set_index("term")
        return frame.set_axis(list(frame.index), axis="columns")

    @property
    def margins_(self) -> pd.DataFrame:
        """`column, value, label, probability, low, high`: each rank's mean probability, if every row had that value."""
        frame = self._sheet("margins.csv", "column,value,label,probability,low,high")
        labels = {str(level): level for level in self.levels_}
        return frame.assign(label=[labels.get(one, one) for one in frame.label])

    def contrast(self, row_a: Any, row_b: Any) -> "pd.Series[float] | pd.DataFrame":
        """`odds_ratio, low, high`: the odds of a higher rank for `row_a` over those for `row_b`.

        Each row is a dict, a series or a frame of one row. Under another link than the logit the
        first entry is `estimate`, the difference in score. Rows that differ in a `free` column
        give a frame, with a row for each threshold.
        """
        rows = [
            one if isinstance(one, pd.DataFrame) else pd.DataFrame([one])
            for one in (row_a, row_b)
        ]
        if any(len(one) != 1 for one in rows) or set(rows[0]) != set(rows[1]):
            raise ValueError(
                "row_a and row_b must each be one row, with the same columns"
            )
        both = pd.concat(rows, ignore_index=True).infer_objects()
        read = set(getattr(self, "feature_names_in_", both.columns))
        if gaps := [one for one in both if one in read and both[one].isna().sum() == 1]:
            raise ValueError(f"{gaps[0]!r} is missing in one row; give it a value")
        table = self._table(both)[1]
        found, messages = self._fitted.contrast(table)
        _frames.warn(messages)
        if found is None:
            raise ValueError(
                "this model keeps no covariance; fit it again, with gamma=0"
            )
        link = json.loads(self._fitted.describe())["settings"]["link"]
        names = ["odds_ratio" if link == "logit" else "estimate", "low", "high"]
        if len(found) == 1:
            return pd.Series(found[0], index=names, dtype=float)
        cuts = self.coefficients_.term.iloc[-len(found) :].rename("threshold")
        return pd.DataFrame(found, index=pd.Index(cuts), columns=names, dtype=float)

    def summary(self) -> Summary:
        """The findings in words, the table for a paper, Brant's test and their plots."""
        return Summary(self._parts())

    def _spec(self, dataset: dict[str, Any]) -> dict[str, Any]:
        # `groups` without a name of their own are called "group".
        if self.random is not None:
            dataset.setdefault("group", self.random)
        spec = super()._spec(dataset)
        if self.random is not None and dataset["group"].rstrip("_") in (
            "group",
            self.random,
        ):
            spec["methods"][0]["random"] = dataset["group"]
        return spec

    def _parts(self) -> dict[str, Any]:
        check_is_fitted(self)
        parts = json.loads(_summary(self._fitted))
        if parts is None:
            raise AttributeError("this model has no coefficients of columns")
        return dict(parts)

    def _sheet(self, name: str, header: str) -> pd.DataFrame:
        """A penalised fit lacks some files, which then have their `header` alone."""
        text = dict(self._parts()["csv_files"]).get(name, header)
        texts = dict.fromkeys(["term", "column", "value", "label"], str)
        if name == "covariance.csv":
            texts = {"term": str}
        frame = pd.read_csv(
            StringIO(text), dtype=texts, keep_default_na=False, na_values=[""]
        )
        # The file keeps a spreadsheet from running a name such as -1|0 as a formula.
        for column in texts.keys() & set(frame):
            frame[column] = frame[column].str.replace(r"^'(?='*[-+=@])", "", regex=True)
        return frame
