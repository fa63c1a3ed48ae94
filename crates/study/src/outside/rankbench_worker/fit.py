"""Makes an estimator, and fits it with the weights, groups and queries that it can take."""

from __future__ import annotations

import functools
import inspect
import random
import re
import sys
from collections.abc import Callable
from typing import Any

from .frames import frames, is_pipeline, library_of, searched
from .message import Array, Arrays, Message, MethodError

# Each takes the query of every row. LightGBM's `group` takes the sizes of the queries.
QUERY_PARAMETERS = ("qid", "group_id", "queries")


def fit(
    make: Callable[..., Any], request: Message, given: Arrays, y: Array
) -> tuple[Any, Any]:
    """The fitted estimator, and the test rows."""
    import numpy as np

    # For methods that draw from the global generators: no fit depends on the one before it.
    random.seed(request["seed"])
    np.random.seed(request["seed"])
    model = build(make, whole_keys(request["params"]), request["seed"])
    takes = fit_parameters(model)
    x, test, more = given["x"], given["test"], {}
    if "weight" in given:
        open_ended = any(each.kind is each.VAR_KEYWORD for each in takes.values())
        if "sample_weight" not in takes and not open_ended:
            raise MethodError(
                f"the rows have weights, but {type(model).__name__}.fit takes none",
                "give fit a parameter sample_weight, or leave out `weight` and `balanced`",
            )
        more[weight_parameter(model)] = given["weight"][:, 0]
    if "group" in given and (name := groups_parameter(model)):
        more[name] = given["group"][:, 0].astype(np.int64)
    if request["joint"] and "tasks" in takes:
        more["tasks"] = tasks(given, "task")
    if "query" in given and {*QUERY_PARAMETERS, "group"} & set(takes):
        # Rankers want each query's rows side by side.
        queries = given["query"][:, 0].astype(np.int64)
        order = np.argsort(queries, kind="stable")
        x, y = x[order], y[order]
        more = {
            name: None if values is None else values[order]
            for name, values in more.items()
        }
        more = with_queries(model, queries[order], more)
    if request["columns"] is not None:
        x, test, fit_params = frames(model, request["columns"], x, test)
        more.update(fit_params)
    model.fit(x, y, **more)
    return model, test


def tasks(given: Arrays, name: str) -> Array | None:
    """Each row's task as a position, or None if the data has no tasks."""
    return given[name][:, 0].astype("int64") if name in given else None


def with_queries(model: Any, queries: Array, more: Arrays) -> Arrays:
    """Each library has its own name for the sorted `queries`, and its own kind of weights."""
    import numpy as np

    takes = fit_parameters(model)
    _, starts, sizes = np.unique(queries, return_index=True, return_counts=True)
    if "sample_weight" in more:
        means = np.add.reduceat(more["sample_weight"], starts) / sizes
        if library_of(model) == "xgboost":
            more["sample_weight"] = means
        elif "group_weight" in takes:
            del more["sample_weight"]
            more["group_weight"] = np.repeat(means, sizes)
    name = next((name for name in QUERY_PARAMETERS if name in takes), None)
    return {**more, name or "group": queries if name else sizes}


def weight_parameter(model: Any) -> str:
    """A pipeline wants to be told which step the weights are for."""
    model = searched(model)
    if not is_pipeline(model) or routes_metadata():
        return "sample_weight"
    name, last = model.steps[-1]
    return f"{name}__{weight_parameter(last)}"


def groups_parameter(model: Any) -> str | None:
    """A search such as GridSearchCV names no `groups`, and hands them on to its splitter."""
    if is_pipeline(model):
        name, last = model.steps[-1]
        inner = groups_parameter(last)
        return inner if routes_metadata() else inner and f"{name}__{inner}"
    takes = fit_parameters(model)
    open_ended = any(each.kind is each.VAR_KEYWORD for each in takes.values())
    has_splitter = hasattr(getattr(model, "cv", None), "split")
    is_search = searched(model) is not model
    return (
        "groups"
        if "groups" in takes or (open_ended and is_search and has_splitter)
        else None
    )


def routes_metadata() -> bool:
    """scikit-learn then hands each step what it asked for, and refuses a step's name."""
    sklearn = sys.modules.get("sklearn")
    return bool(sklearn and sklearn.get_config().get("enable_metadata_routing"))


def fit_parameters(model: Any) -> dict[str, inspect.Parameter]:
    return parameters(type(model).fit) if hasattr(type(model), "fit") else {}


def build(make: Callable[..., Any], params: Message, seed: int) -> Any:
    # CatBoost refuses to be given both of its names for the seed.
    seeded = "random_state" in params or "random_seed" in params
    if "random_state" in parameters(make) and not seeded:
        params = {**params, "random_state": seed}
    model = make(**params)
    if hasattr(model, "get_params") and hasattr(model, "set_params"):
        unset = {
            name: seed
            for name, value in model.get_params().items()
            if name.rpartition("__")[2] == "random_state"
            if value is None and name not in params
        }
        if unset:
            model.set_params(**unset)
        for part in (model, *model.get_params().values()):
            # CatBoost ignores OMP_NUM_THREADS, and lists only the parameters that were given.
            is_catboost = library_of(part) == "catboost" and searched(part) is part
            if is_catboost and "thread_count" not in part.get_params():
                part.set_params(thread_count=1)
    return model


@functools.cache
def parameters(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    try:
        return dict(inspect.signature(function).parameters)
    except ValueError:  # Compiled code need not have a signature.
        return {}


def whole_keys(value: Any) -> Any:
    """JSON's keys are text, where `class_weight: {0: 1, 1: 5}` means numbers."""
    if isinstance(value, list):
        return [whole_keys(item) for item in value]
    if isinstance(value, dict):
        return {
            int(key) if re.fullmatch("0|-?[1-9][0-9]*", key) else key: whole_keys(item)
            for key, item in value.items()
        }
    return value
