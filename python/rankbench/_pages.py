"""Pages that a notebook shows, with their tables as frames."""

import html
import io
from typing import ClassVar

import pandas as pd

NAMES = ("dataset", "method", "metric", "claim", "target", "blend", "a", "b", "column")


class Page:
    """A notebook shows its page, and `print` its findings.

    `files` maps the name of each file that the command would write to its bytes.
    """

    _page: ClassVar[str]

    def __init__(self, files: dict[str, bytes], text: str) -> None:
        self.files = files
        self._text = text

    def table(self, name: str) -> pd.DataFrame:
        """The file NAME.csv."""
        if f"{name}.csv" not in self.files:
            known = ", ".join(file[:-4] for file in self.files if file.endswith(".csv"))
            raise ValueError(f"there is no table '{name}'; there are {known or 'none'}")
        texts = (*NAMES, "value") if name == "subgroups" else NAMES
        return pd.read_csv(
            io.BytesIO(self.files[f"{name}.csv"]),
            dtype=dict.fromkeys(texts, str),
            keep_default_na=False,
            na_values=[""],
        )

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        page = html.escape(self.files[self._page].decode())
        return f'<iframe srcdoc="{page}" style="width: 100%; height: 45rem; border: 0"></iframe>'


class Evaluation(Page):
    """A model card, as `rankbench evaluate` writes it."""

    _page = "evaluation.html"

    @property
    def metrics(self) -> pd.DataFrame:
        """Each metric with its 95% interval, and its out-of-fold figure from training."""
        return self.table("metrics")

    @property
    def drift(self) -> pd.DataFrame:
        """How far each column is from the training rows. Those that have moved come first."""
        return self.table("drift")

    @property
    def subgroups(self) -> pd.DataFrame:
        """Each metric, with its 95% interval, for each value of the columns `by`."""
        return self.table("subgroups")


class Explanation(Page):
    """What a model relies on, as `rankbench explain` writes it."""

    _page = "explanation.html"

    @property
    def importance(self) -> pd.DataFrame:
        """How much worse the model does when each column is shuffled."""
        return self.table("importance")

    @property
    def dependence(self) -> pd.DataFrame:
        """The partial dependence of the predictions on the leading columns."""
        return self.table("dependence")
