"""The labels of a model: their order, and their types across a model file."""

import json
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from . import _frames, _native

# More distinct fractions than this are measurements, and no ranks.
MOST_FRACTIONS = 20


def ranks(
    y: Any, levels: Any, name: str | None = None
) -> tuple[NDArray[Any], NDArray[Any]]:
    """The label of each row, and the labels from the lowest up. One of several has a `name`."""
    order = _frames.declared_order(y) if levels is None else levels
    labels = column_or_1d(y, warn=True)
    if pd.isna(labels).any():
        raise ValueError("y contains NaN: leave out the rows that have no label")
    if order is None and (labels.dtype.kind != "f" or are_measurements(labels)):
        check_classification_targets(labels)
    present = np.unique(labels)
    if len(present) < 2:
        raise ValueError("y has only one class; a model needs two ranks or more")
    if levels is None:
        present = _ordered(present, order is not None, name)
    if order is None:
        return labels, present
    index = pd.Index(list(order))
    unknown = present[~pd.Index(present).isin(index)].tolist()
    if (
        unknown
        and present.dtype.kind in "iu"
        and set(present) <= set(range(len(index)))
    ):
        raise ValueError(
            f"`levels` lacks the labels {unknown}. If a wrapper such as cross_val_predict, "
            "VotingClassifier or StackingClassifier encoded y, it numbered the labels in sorted "
            "order, which loses that of the ranks: give the wrapper "
            "pd.Categorical(y, levels).codes for y, and leave `levels` out"
        )
    if unknown or not index.is_unique:
        cause = f"lacks the labels {unknown}" if unknown else "repeats a label"
        raise ValueError(f"`levels` {cause}; list each rank once, from the lowest up")
    return labels, index.to_numpy()


def _ordered(
    present: NDArray[Any], is_declared: bool, name: str | None
) -> NDArray[Any]:
    """The sorted labels from the lowest up, by the rules that hold for a table's target."""
    problem = None
    if present.dtype.kind in "iuf":
        problem = None if is_declared else _native.check_numbers(present.tolist())
    elif all(isinstance(label, str) for label in present):
        texts = present.tolist()
        order, problem = _native.order_texts(texts, is_declared)
        present = present[[texts.index(label) for label in order]]
    if problem is None:
        return present
    cause, means_no_answer = problem
    listed = present.tolist() if name is None else {name: present.tolist()}
    remedy = f"give levels={listed}, in order from the lowest"
    if name is not None:
        kind = "real" if present.dtype.kind in "iuf" else "class"
        remedy += f", or else kinds={ {name: kind} }"
    if means_no_answer:
        raise ValueError(
            f"{cause}; leave those rows out, or if it is a true rank, {remedy}"
        )
    if len(present) > 2:
        raise ValueError(f"{cause}; {remedy}")
    ranks = "the ranks" if name is None else f"the ranks of {name!r}"
    guess = " < ".join(present)
    _frames.warn([f"{ranks} are taken to be {guess}; give `levels` to set the order"])
    return present


def are_measurements(y: Any) -> bool:
    """Whether it has fractions, and they are neither halves, as of stars, nor a few that recur."""
    values = np.asarray(y)
    if values.dtype.kind != "f":
        return False
    distinct = np.unique(values)
    if not np.isfinite(distinct).all():
        return True
    if (distinct == distinct.round()).all():
        return False
    are_halves = (2 * distinct == (2 * distinct).round()).all()
    recur = 2 * len(distinct) <= len(values)
    return len(distinct) > MOST_FRACTIONS or not (are_halves or recur)


def numbers(y: Any) -> NDArray[np.float64]:
    """The value of each row, of a real target."""
    values = np.asarray(column_or_1d(y, dtype=np.float64, warn=True))
    if not np.isfinite(values).all():
        raise ValueError("y contains NaN or infinity: leave out those rows")
    return values


def codes(y: Any, levels: NDArray[Any]) -> NDArray[np.intp]:
    """Where each row's label stands in `levels`."""
    labels = column_or_1d(y)
    found = np.asarray(pd.Index(levels).get_indexer(labels))
    if (found < 0).any():
        unknown = pd.unique(labels[found < 0]).tolist()
        raise ValueError(f"the model has no rank {unknown}; list all ranks in `levels`")
    return found


def widened(levels: NDArray[Any], y: Any) -> NDArray[Any]:
    """Rising numbers take in those of `y`, since a training fold may lack the rarest rank."""
    rise = levels.dtype.kind in "iuf" and (levels[1:] > levels[:-1]).all()
    return np.union1d(levels, numbers(y)) if rise else levels


def positions(levels: NDArray[Any], classes: NDArray[Any]) -> list[int]:
    """Where each of `classes` stands in `levels`."""
    ordered = list(levels)
    return [ordered.index(label) for label in classes]


def matched(texts: Sequence[str], labels: NDArray[Any], name: str) -> list[int]:
    """Where each of a model's `texts` stands among the `labels` that it was given."""

    def meaning(text: str) -> float | str:
        try:
            return float(text)
        except ValueError:
            return text.strip().lower()

    exact = {str(label).strip(): at for at, label in enumerate(labels)}
    alike = {meaning(text): at for text, at in exact.items()}
    found = [exact.get(text, alike.get(meaning(text), -1)) for text in texts]
    if sorted(found) != list(range(len(labels))):
        raise ValueError(
            f"the classes {labels.tolist()} of {name!r} are read as {list(texts)}; "
            "spell each class one way, and write a gap as None"
        )
    return found


def stored(levels: NDArray[Any], classes: NDArray[Any]) -> str:
    """JSON for a model file. A label that is no number, flag or text is kept as its text."""

    def plain(label: Any) -> Any:
        if isinstance(label, np.bool_ | np.integer | np.floating):
            label = label.item()
        is_number = isinstance(label, int | float) and math.isfinite(label)
        return label if is_number else str(label)

    return json.dumps([[plain(label) for label in levels], positions(levels, classes)])


def restored(target: dict[str, Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The levels and the classes of a model file's target."""
    if target["typed"] is None:
        levels = _numbers_or_text(target["labels"])
        return levels, np.sort(levels)
    values, classes = target["typed"]
    is_numeric = {type(value) for value in values} in ({bool}, {int}, {float})
    levels = np.array(values, dtype=None if is_numeric else object)
    return levels, levels[classes]


def _numbers_or_text(labels: list[str]) -> NDArray[Any]:
    """Labels that came from a table are text."""
    for kind in (int, float):
        try:
            if all(str(kind(label)) in (label, f"{label}.0") for label in labels):
                return np.array([kind(label) for label in labels])
        except ValueError:
            continue
    return np.array(labels, dtype=object)
