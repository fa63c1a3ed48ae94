"""From a fitted estimator's output to predictions, scores and probabilities."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from typing import Any

from .fit import fit, parameters
from .frames import final_step, library_of, searched
from .joint import predict_jointly, takes_tasks
from .message import Array, Arrays, Message, MethodError


def fit_and_predict(
    make: Callable[..., Any], request: Message, blocks: dict[str, bytearray]
) -> tuple[Message, Arrays]:
    import numpy as np

    given = {
        name: np.frombuffer(block, "<f8").reshape(request["shapes"][name])
        for name, block in blocks.items()
    }
    reply: Message = {}
    start = processor_seconds()
    if request["joint"]:
        model, test = fit(make, request, given, given["y"])
        fitted = processor_seconds()
        outputs = predict_jointly(model, test, given, request["labels"])
        if "task" in given and not takes_tasks(model):
            reply["warning"] = (
                "`task` had no effect, since fit and predict have no parameter `tasks`"
            )
    else:
        model, test, positions = fit_one_target(make, request, given)
        fitted = processor_seconds()
        y, labels = given["y"][:, 0], request["labels"][0]
        outputs = [predict(model, test, y, labels, positions)]
    reply["seconds"] = [fitted - start, processor_seconds() - fitted]
    return reply, {
        f"{name}:{target}": array
        for target, output in enumerate(outputs)
        for name, array in output.items()
    }


def processor_seconds() -> float:
    """Of all threads, and of the child processes that have ended."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def fit_one_target(
    make: Callable[..., Any], request: Message, given: Arrays
) -> tuple[Any, Any, Array]:
    """The estimator, the test rows, and the label that each of its classes stands for."""
    import numpy as np

    y, labels = given["y"][:, 0], request["labels"][0]
    if labels:
        y = y.astype(np.int64)
    try:
        return *fit(make, request, given, y), np.arange(labels)
    except ValueError:
        present, consecutive = np.unique(y, return_inverse=True)
        if not labels or present[-1] + 1 == len(present):
            raise
        # XGBoost and mord refuse classes with gaps, which a fold without a rare rank has.
        return *fit(make, request, given, consecutive), present


def predict(model: Any, test: Any, y: Array, labels: int, positions: Array) -> Arrays:
    import numpy as np

    # CatBoost predicts on every CPU, whatever it was fitted on.
    is_catboost = library_of(model) == "catboost" and searched(model) is model
    is_own = is_catboost and "thread_count" in parameters(type(model).predict)
    threads = {"thread_count": 1} if is_own else {}
    output = np.asarray(model.predict(test, **threads))
    if not labels or not is_classifier(model, output):
        return {"score": table(output, "predict")}
    classes = table(output, "predict")
    if len(positions) < labels and np.isin(classes, np.arange(len(positions))).all():
        classes = positions[classes.astype(np.int64)].astype("<f8")
    result = {"prediction": classes}
    if hasattr(model, "predict_proba"):
        probabilities = table(model.predict_proba(test, **threads), "predict_proba")
        seen = getattr(model, "classes_", None)
        if len(positions) < labels or seen is None:
            seen = (
                np.arange(labels) if probabilities.shape[1] == labels else np.unique(y)
            )
        if (
            probabilities.shape[1] != len(seen)
            or not np.isin(seen, np.arange(labels)).all()
        ):
            raise MethodError(
                f"predict_proba gave {probabilities.shape[1]} columns for the classes {seen}",
                "give a column for each value of y, in the order of classes_",
            )
        result["probabilities"] = np.zeros((len(probabilities), labels), "<f8")
        result["probabilities"][:, np.asarray(seen, np.int64)] = probabilities
    if hasattr(model, "predict_projection"):
        # skordinal's threshold models have their latent score here.
        result["score"] = table(model.predict_projection(test), "predict_projection")
    elif "probabilities" not in result and hasattr(model, "decision_function"):
        margins = table(model.decision_function(test), "decision_function")
        # Margins between pairs of classes give no order.
        if (
            margins.shape[1] == 1
            or getattr(fitted_step(model), "decision_function_shape", "") != "ovo"
        ):
            result.update(score_of(margins, np.unique(y)))
    return result


def fitted_step(model: Any) -> Any:
    """A search may have chosen other settings than those that it was given."""
    return final_step(getattr(model, "best_estimator_", model))


def score_of(margins: Array, classes: Array) -> Arrays:
    """One margin is the score. One for each class gives the position that their softmax expects."""
    import numpy as np

    if margins.shape[1] == 1:
        return {"score": margins}
    if margins.shape[1] != len(classes):
        return {}
    shares = np.exp(margins - margins.max(axis=1, keepdims=True))
    return {"score": (shares @ classes / shares.sum(axis=1))[:, None]}


def is_classifier(model: Any, output: Array) -> bool:
    """As the estimator declares; one that does not is known by what it has and gives."""
    kind = getattr(model, "_estimator_type", None)
    if kind is None and hasattr(model, "__sklearn_tags__"):
        try:
            kind = model.__sklearn_tags__().estimator_type
        except AttributeError:  # A mixin without BaseEstimator.
            mixins = {base.__name__ for base in type(model).__mro__}
            kind = "regressor" if "RegressorMixin" in mixins else "classifier"
    if kind in ("classifier", "regressor", "ranker"):
        return bool(kind == "classifier")
    has_classes = hasattr(model, "classes_") or hasattr(model, "predict_proba")
    return has_classes or output.dtype.kind in "biu"


def table(output: Any, method: str) -> Array:
    """Rows by columns of doubles."""
    import numpy as np

    array = np.asarray(output)
    if array.dtype.kind not in "biuf" or array.ndim not in (1, 2):
        raise MethodError(
            f"{method} gave {type(output).__name__} of shape {array.shape} and type {array.dtype}",
            "return an array of numbers, with a row for each row of X",
        )
    return (array[:, None] if array.ndim == 1 else array).astype("<f8")
