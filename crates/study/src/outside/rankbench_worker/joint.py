"""The output of an estimator that has learned all targets in one fit."""

from __future__ import annotations

from typing import Any

from .fit import fit_parameters, parameters, tasks
from .message import Array, Arrays, MethodError


def takes_tasks(model: Any) -> bool:
    in_fit = "tasks" in fit_parameters(model)
    if in_fit != ("tasks" in parameters(type(model).predict)):
        raise MethodError(
            "only one of fit and predict has the parameter tasks",
            "give it to both",
        )
    return in_fit


def predict_jointly(
    model: Any, test: Any, given: Arrays, labels: list[int]
) -> list[Arrays]:
    """The output for each target. `labels` has how many labels each has."""
    import numpy as np

    more = {"tasks": tasks(given, "test_task")} if takes_tasks(model) else {}
    scores = np.asarray(model.predict(test, **more))
    shape = (len(given["test"]), len(labels))
    if scores.ndim == 1 and len(labels) == 1:
        scores = scores[:, None]
    if scores.shape != shape or scores.dtype.kind not in "biuf":
        raise MethodError(
            f"predict gave shape {scores.shape} and type {scores.dtype}, "
            f"and a joint method must give numbers of shape {shape}",
            "return a row for each row of X and a column for each target, as y has",
        )
    outputs = [{"score": column[:, None].astype("<f8")} for column in scores.T]
    if hasattr(model, "predict_proba"):
        more = more if "tasks" in parameters(type(model).predict_proba) else {}
        tables = for_each_target(model.predict_proba(test, **more), len(labels))
        classes = for_each_target(getattr(model, "classes_", None), len(labels))
        for output, table, seen, count in zip(
            outputs, tables, classes, labels, strict=True
        ):
            if count:
                output["probabilities"] = of_all_labels(table, seen, count)
                output["prediction"] = np.clip(output.pop("score").round(), 0, None)
    return outputs


def for_each_target(value: Any, targets: int) -> list[Any]:
    """As in scikit-learn: a list with an item for each target, or a lone target's item."""
    if isinstance(value, list) and len(value) == targets:
        return value
    return [value if targets == 1 else None] * targets


def of_all_labels(table: Any, classes: Any, labels: int) -> Array:
    import numpy as np

    table = np.asarray(table)
    seen = np.arange(labels) if classes is None else np.asarray(classes)
    if table.shape[1:] != seen.shape or not np.isin(seen, np.arange(labels)).all():
        raise MethodError(
            f"predict_proba gave no table with a column for each of the classes {seen}",
            "return a list with an array for each target, in the order of classes_",
        )
    probabilities = np.zeros((len(table), labels), "<f8")
    probabilities[:, seen.astype(np.int64)] = table
    return probabilities
