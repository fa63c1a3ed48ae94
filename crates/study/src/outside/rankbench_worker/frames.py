"""Raw columns as a pandas frame, in the form that the estimator's library accepts."""

from __future__ import annotations

import importlib.util
import itertools
import re
from collections import Counter
from typing import Any

from .message import Array, Message, MethodError

BOOSTERS = {
    "lightgbm": "lightgbm",
    "xgboost": "xgboost",
    "catboost": "catboost",
    "histogram": "sklearn.ensemble._hist_gradient_boosting",
}
# scikit-learn's histogram boosting refuses a column with more categories than it has bins.
MOST_BINS = 255


def searched(model: Any) -> Any:
    """The estimator within a search such as GridSearchCV, which passes on what it is given."""
    is_search = hasattr(model, "cv") and hasattr(model, "refit")
    return searched(getattr(model, "estimator", None)) if is_search else model


def final_step(model: Any) -> Any:
    """The estimator that predicts, within any searches and pipelines."""
    model = searched(model)
    return final_step(model.steps[-1][1]) if is_pipeline(model) else model


def is_pipeline(model: Any) -> bool:
    return type(model).__name__ == "Pipeline"


def library_of(model: Any) -> str | None:
    modules = [f"{base.__module__}." for base in type(searched(model)).__mro__]
    for library, module in BOOSTERS.items():
        if any(other.startswith(f"{module}.") for other in modules):
            return library
    return None


def frames(
    model: Any, columns: list[Message], train: Array, test: Array
) -> tuple[Any, Any, Message]:
    """The training rows, the test rows, and what `fit` must be told of their columns."""
    library = library_of(model)
    if importlib.util.find_spec("pandas") is None:
        if library and not any(column["labels"] for column in columns):
            return train, test, {}
        raise MethodError(
            "raw columns come as a pandas frame, and pandas is not installed",
            "install pandas, or add `columns: prepared`",
        )
    import numpy as np
    import pandas as pd

    cells, rows = {}, len(train)
    for at, column in enumerate(columns):
        name = column["name"]
        if library:
            # LightGBM and XGBoost refuse these in a name, and LightGBM rewrites spaces.
            name = re.sub(r'[][{}<>:,"\s]', "_", name)
        while name in cells:
            name += "_"
        values = np.concatenate([train[:, at], test[:, at]])
        cells[name] = typed(values, rows, column, library)
    frame = pd.DataFrame(cells)
    named = {name: column for name, column in zip(frame, columns, strict=True)}
    fit_params = enable_categories(searched(model), library, named, frame[:rows])
    return frame[:rows].copy(), frame[rows:].reset_index(drop=True), fit_params


def typed(values: Array, rows: int, column: Message, library: str | None) -> Any:
    """A column whose first `rows` cells are for training. The boosters take dates as days."""
    import numpy as np
    import pandas as pd

    if column["kind"] == "date" and not library:
        return (np.round(values * 86_400e3)).astype("datetime64[ms]")
    if column["labels"] is None:
        return values
    codes = np.nan_to_num(values, nan=-1).astype(np.int64)
    labels = np.array([*column["labels"], ""], dtype=object)
    is_text = column["kind"] == "text"
    if library == "catboost" or (is_text and not library):
        # CatBoost takes no gaps among categories, and text vectorisers take none either.
        return pd.Series(labels[codes], dtype=object)
    counts = np.bincount(codes[:rows] + 1, minlength=len(labels))[1:]
    # A tree can learn nothing from a text that stands once.
    known = np.flatnonzero(counts >= (2 if is_text else 1))
    if library == "histogram":
        known = np.sort(known[np.argsort(-counts[known], kind="stable")][:MOST_BINS])
    if not len(known):
        # Not gaps, since histogram boosting fails on a column of nothing else.
        return np.zeros(len(values))
    position = np.full(len(labels), -1)
    position[known] = np.arange(len(known))
    return pd.Categorical.from_codes(position[codes], labels[known])


def enable_categories(
    model: Any, library: str | None, columns: Message, train: Any
) -> Message:
    """Turns on the library's own handling of categories. Gives what is for `fit`."""
    params = model.get_params() if library else {}
    if library == "xgboost":
        takes_none = (
            params.get("tree_method") == "exact" or params.get("booster") == "gblinear"
        )
        if takes_none and len(train.select_dtypes("category").columns):
            raise MethodError(
                "XGBoost takes no categories with `tree_method: exact` or `booster: gblinear`",
                "add `columns: prepared`",
            )
        model.set_params(enable_categorical=not takes_none)
    elif library == "histogram" and params["categorical_features"] == "warn":
        model.set_params(categorical_features="from_dtype")
    elif library == "catboost" and not {"cat_features", "text_features"} & set(params):
        labelled = [name for name in columns if columns[name]["labels"] is not None]
        texts = [name for name in labelled if columns[name]["kind"] == "text"]
        texts = [name for name in texts if has_dictionary(train[name])]
        categories = [name for name in labelled if name not in texts]
        return {"cat_features": categories or None, "text_features": texts or None}
    return {}


def has_dictionary(texts: Any) -> bool:
    """CatBoost fails on text unless some pair of words recurs."""
    fewest_uses = 10
    pairs = Counter(
        pair for text in texts for pair in itertools.pairwise(text.split(" "))
    )
    return max(pairs.values(), default=0) >= fewest_uses
