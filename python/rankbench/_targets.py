"""The targets of a fit: from `y`, `kinds` and `levels` to the columns and keys of a data set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _frames, _labels, _native

KINDS = ("ordinal", "class", "real")


@dataclass
class Target:
    name: str
    kind: str
    # One for each row, with NaN for a gap.
    cells: pd.Categorical | NDArray[Any]
    # From the lowest up, and sorted. A real target has neither.
    levels: NDArray[Any]
    classes: NDArray[Any]

    @classmethod
    def of(
        cls,
        name: str,
        labels: NDArray[Any],
        levels: NDArray[Any],
        kind: str = "ordinal",
        is_known: NDArray[np.bool_] | None = None,
    ) -> "Target":
        """`labels` are those of the rows that `is_known` marks. Without `levels` it is real."""
        is_known = np.full(len(labels), True) if is_known is None else is_known
        if not len(levels):
            values = np.full(len(is_known), np.nan)
            values[is_known] = labels
            return cls(name, "real", values, levels, levels)
        codes = np.full(len(is_known), -1)
        codes[is_known] = pd.Index(levels).get_indexer(labels)
        texts = [str(level) for level in levels]
        cells = pd.Categorical.from_codes(codes, texts, ordered=kind == "ordinal")
        return cls(name, kind, cells, levels, np.unique(labels))

    def labels_as(self, texts: Sequence[str]) -> tuple[NDArray[Any], NDArray[Any]]:
        """Its levels and classes, for a model whose labels are `texts`."""
        if self.kind != "class":
            return self.levels, self.classes
        # The model sorts classes as a table's, and may spell them its own way.
        levels = self.levels[_labels.matched(texts, self.levels, self.name)]
        return levels, self.classes


def are_several(y: Any) -> bool:
    if _frames.is_frame(y):
        return len(_frames.names(y)) > 1
    is_matrix = isinstance(y, np.ndarray) and y.ndim == 2 and y.shape[1] > 1
    return is_matrix or type(y) is dict


def keys(targets: Sequence[Target]) -> dict[str, Any]:
    """`targets` and `levels`, as a spec has them."""
    ordinal = [target for target in targets if target.kind == "ordinal"]
    levels = {one.name: [str(level) for level in one.levels] for one in ordinal}
    kinds = {"targets": {target.name: target.kind for target in targets}}
    return kinds | ({"levels": levels} if levels else {})


def columns(y: Any) -> dict[str, pd.Series]:
    """The columns of a frame of any library, by their names as text."""
    names = _frames.names(y)
    if len({str(name).strip().lower() for name in names}) < len(names):
        raise ValueError(f"y has the columns {names}; give each a name of its own")
    if isinstance(y, pd.DataFrame):
        return {str(name): values for name, values in y.items()}
    table = y if _frames.is_arrow(y) else y.to_arrow()
    return {name: table[name].to_pandas(integer_object_nulls=True) for name in names}


def read(y: Any, kinds: Any, levels: Any) -> list[Target]:
    """Each column of `y` is ordinal, unless `kinds` says otherwise."""
    kinds = _by_name("kinds", kinds, '{"clicks": "real"}')
    if _frames.is_frame(y):
        given = columns(y)
    elif np.ndim(y) == 1 and len(kinds) == 1:
        own = getattr(y, "name", None)
        name = own if isinstance(own, str) and own else next(iter(kinds))
        given = {name: y.to_pandas() if hasattr(y, "to_pandas") else pd.Series(y)}
    else:
        raise ValueError("give y as a frame, with a named column for each target")
    if len(given) == 1 and levels is not None and not isinstance(levels, Mapping):
        levels = dict.fromkeys(given, levels)
    levels = _by_name("levels", levels, '{"stars": ["low", "mid", "high"]}')
    for key, names in ("kinds", kinds), ("levels", levels):
        if unknown := [name for name in names if name not in given]:
            raise ValueError(f"`{key}` names {unknown}, but y has {list(given)}")
    targets = []
    for name, values in given.items():
        try:
            targets.append(_target(name, values, kinds.get(name), levels.get(name)))
        except (ValueError, TypeError) as error:
            raise ValueError(f"the target {name!r}: {error}") from None
    return targets


def _by_name(key: str, value: Any, example: str) -> dict[str, Any]:
    if value is not None and not isinstance(value, Mapping):
        raise ValueError(f"`{key}` must name each target, as in {key}={example}")
    return {str(name): one for name, one in (value or {}).items()}


def known(values: pd.Series) -> tuple[NDArray[np.bool_], NDArray[Any]]:
    """Which rows have a value, and those values, in the type that they have without the gaps."""
    is_known = values.notna().to_numpy()
    cells = np.asarray(values[is_known].infer_objects())
    # A gap turns pandas' integers into floats.
    if cells.dtype.kind == "f" and not is_known.all():
        are_whole = (cells == cells.round()) & (np.abs(cells) < _frames.EXACT_INTEGERS)
        return is_known, cells.astype(np.int64) if are_whole.all() else cells
    return is_known, cells


def _target(name: str, values: pd.Series, kind: Any, levels: Any) -> Target:
    if kind is not None and kind not in KINDS:
        raise ValueError(f"there is no kind {kind!r}; give one of {list(KINDS)}")
    if levels is not None and kind not in (None, "ordinal"):
        raise ValueError(f"a {kind} target has no `levels`; remove them or its kind")
    is_known, labels = known(values)
    if len(pd.unique(labels)) < 2:
        raise ValueError("it needs two different values; leave it out of y")
    if kind == "real":
        return Target.of(name, _labels.numbers(labels), np.array([]), kind, is_known)
    if kind == "class":
        return Target.of(name, labels, np.unique(labels), kind, is_known)
    is_declared = _frames.declared_order(values) is not None
    if levels is None and not is_declared and labels.dtype.kind in "iuf":
        _refuse_quantity(name, labels, kind)
    labels, levels = _labels.ranks(
        values[is_known] if is_declared else labels, levels, name
    )
    return Target.of(name, labels, levels, "ordinal", is_known)


def _refuse_quantity(name: str, numbers: NDArray[Any], kind: str | None) -> None:
    distinct = np.unique(numbers).tolist()
    if _labels.are_measurements(numbers) or (
        kind is None and _native.looks_real(distinct, len(numbers))
    ):
        raise ValueError(
            f"it looks real-valued, with {len(distinct)} values in {len(numbers)} rows; "
            f"give kinds={ {name: 'real'} }, or list true ranks under `levels`"
        )
