"""Ordinal models for scikit-learn, and reproducible experiments that compare them."""

from importlib import import_module
from typing import TYPE_CHECKING

from ._native import __version__

if TYPE_CHECKING:
    from ._estimators import (
        BDMT,
        Auto,
        Boost,
        Factors,
        Model,
        QueryRanker,
        Regressor,
        load,
    )
    from ._experiments import Result, run
    from ._regression import OrdinalRegression
    from ._studies import Verification, pack, verify

__all__ = [
    "BDMT",
    "Auto",
    "Boost",
    "Factors",
    "Model",
    "OrdinalRegression",
    "QueryRanker",
    "Regressor",
    "Result",
    "Verification",
    "__version__",
    "load",
    "pack",
    "run",
    "verify",
]


def __getattr__(name: str) -> object:
    # The command starts through this package, and must not wait for scikit-learn to load.
    if name not in __all__:
        raise AttributeError(f"module 'rankbench' has no attribute '{name}'")
    module = "._experiments" if name in ("Result", "run") else "._estimators"
    if name in ("Verification", "pack", "verify"):
        module = "._studies"
    return getattr(import_module(module, __name__), name)


def __dir__() -> list[str]:
    return __all__
