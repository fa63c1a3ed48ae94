"""Fits scikit-learn estimators for rankbench, one request after another.

The program embeds this file and sends it to the interpreter, which needs only NumPy beside the
estimator's own package. A message in either direction is a line of JSON, and then the
little-endian doubles of the arrays whose shapes it lists. worker.rs is the other end.
"""

from __future__ import annotations

import ast
import faulthandler
import functools
import importlib
import importlib.machinery
import importlib.util
import inspect
import json
import os
import random
import re
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Arrays = dict[str, NDArray[Any]]

Message = dict[str, Any]

GREETING = b"\nrankbench worker\n"
OLDEST_PYTHON = (3, 10)
# The usual case of a package with two names, which spares a search through all that is installed.
DISTRIBUTIONS = {"sklearn": "scikit-learn"}


class Mistake(Exception):
    """Its arguments are a cause and a remedy, which say more than a traceback would."""


def main() -> None:
    requests, replies = take_pipes()
    faulthandler.enable(all_threads=False)
    replies.write(GREETING)
    replies.flush()
    for line in requests:
        request = json.loads(line)
        blocks = {}
        for name, shape in request["shapes"].items():
            blocks[name] = bytearray(8 * shape[0] * shape[1])
            requests.readinto(blocks[name])  # type: ignore[attr-defined]
        reply, arrays = serve(request, blocks)
        reply["shapes"] = {name: array.shape for name, array in arrays.items()}
        replies.write(json.dumps(reply).encode() + b"\n")
        replies.writelines(array.tobytes() for array in arrays.values())
        replies.flush()


def take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Moves the pipes out of the reach of whatever reads input or prints, even from C."""
    pipes = os.dup(0), os.dup(1)
    null = os.open(os.devnull, os.O_RDWR)

    def silence(descriptors: tuple[int, int]) -> None:
        for descriptor in descriptors:
            os.dup2(null, descriptor)

    silence((0, 1))
    if hasattr(os, "register_at_fork"):
        # A forked helper that kept them open would hide a crash of this process.
        os.register_at_fork(after_in_child=lambda: silence(pipes))
    return open(pipes[0], "rb"), open(pipes[1], "wb")


def serve(request: Message, blocks: dict[str, bytearray]) -> tuple[Message, Arrays]:
    try:
        make = load(**request["estimator"])
        if request["action"] == "survey":
            return survey(make, request["estimator"]), {}
        if request["action"] == "load":
            return {}, {}
        # Forgets which warnings were shown, so that a fit prints the same in any worker.
        with warnings.catch_warnings():
            return {}, fit_and_predict(make, request, blocks)
    except Mistake as mistake:
        return {"error": mistake.args[0], "remedy": mistake.args[1]}, {}
    except BaseException as error:  # noqa: BLE001 (sys.exit in a method is a failure too)
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [frame for frame in frames if not frame.filename.startswith("<")]
        sys.stderr.writelines(traceback.format_list(theirs))
        summary = "".join(traceback.format_exception_only(type(error), error)).strip()
        return {"error": summary.encode(errors="replace").decode()}, {}


@functools.cache
def load(module: str, file: str | None, name: str, folder: str) -> Callable[..., Any]:
    """The class or function that makes the estimator."""
    if sys.version_info < OLDEST_PYTHON:
        raise Mistake(
            f"{sys.executable} is Python {sys.version.split()[0]}",
            "name Python 3.10 or later in RANKBENCH_PYTHON",
        )
    os.chdir(folder)
    # Last, so that a method in lightgbm.py can still import lightgbm.
    home = os.path.dirname(file) if file else folder
    if home not in sys.path:
        sys.path.append(home)
    try:
        importlib.import_module("numpy")
        holder = import_file(module, file) if file else importlib.import_module(module)
    except ModuleNotFoundError as error:
        if error.name is None:
            raise
        top = error.name.partition(".")[0]
        remedy = (
            "check its spelling, and the package's version"
            if top in sys.modules
            else f"install it, as in `{sys.executable} -m pip install "
            f"{DISTRIBUTIONS.get(top, top)}`, or name another interpreter in RANKBENCH_PYTHON"
        )
        raise Mistake(
            f"{sys.executable} has no module '{error.name}'", remedy
        ) from None
    make: Callable[..., Any] | None = getattr(holder, name, None)
    if not callable(make):
        known = [key for key, value in vars(holder).items() if hasattr(value, "fit")]
        raise Mistake(
            f"{os.path.basename(file or module)} has no class or function '{name}'",
            f"use one of: {', '.join(known)}" if known else "name an estimator's class",
        )
    return make


def import_file(name: str, file: str) -> Any:
    """Compiles the file anew: cached bytecode can outlive an edit made within a second."""
    found = importlib.machinery.PathFinder.find_spec(name)
    if found is None or found.origin != file or name in sys.modules:
        name = f"rankbench_method_{len(sys.modules)}"
    spec = importlib.machinery.ModuleSpec(name, None, origin=file)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    module.__file__ = file
    code = compile(Path(file).read_bytes(), file, "exec", dont_inherit=True)
    exec(code, vars(module))  # noqa: S102
    return module


def survey(make: Callable[..., Any], estimator: Message) -> Message:
    """What decides the estimator's answers: the versions of packages, and the user's own files.

    It reads import statements and not `sys.modules`, which holds other methods' imports as well.
    """
    file = estimator["file"]
    files = {os.path.basename(file): file} if file else {}
    pending = list(imports(file, None)) if file else [estimator["module"]]
    pending += [base.__module__ for base in getattr(make, "__mro__", [])] + ["numpy"]
    packages, seen = set(), set()
    while pending:
        name = pending.pop()
        parent = name.rpartition(".")[0]
        top = name.partition(".")[0]
        if not name or name in seen or top in sys.stdlib_module_names:
            continue
        seen.add(name)
        pending.append(parent)
        spec = find(name)
        if spec is None or spec.origin == file:
            continue
        packages.add(top)
        if spec.origin and spec.has_location and not is_installed(spec):
            depth = name.count(".") + 1 + bool(spec.submodule_search_locations)
            files["/".join(Path(spec.origin).parts[-depth:])] = spec.origin
            if spec.origin.endswith(".py"):
                pending += imports(spec.origin, spec.parent)
    versions = {"python": sys.version.split()[0]}
    for package in packages:
        versions.update(versions_of(package))
    return {"versions": versions, "files": files}


def imports(file: str, package: str | None) -> Iterator[str]:
    """Every name that the file might import as a module, within functions too."""
    for node in ast.walk(ast.parse(Path(file).read_bytes(), file)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            written = "." * node.level + (node.module or "")
            origin = importlib.util.resolve_name(written, package)
            yield from (f"{origin}.{alias.name}" for alias in node.names)


def find(name: str) -> importlib.machinery.ModuleSpec | None:
    """Finds a module without importing the packages around it."""
    parent = name.rpartition(".")[0]
    if not parent:
        return None if name == "__main__" else importlib.util.find_spec(name)
    around = find(parent)
    if around is None or not around.submodule_search_locations:
        return None
    folders = list(around.submodule_search_locations)
    try:
        return importlib.machinery.PathFinder.find_spec(name, folders)
    except KeyError:  # A namespace package within one that was never imported.
        return None


def is_installed(spec: importlib.machinery.ModuleSpec) -> bool:
    place = spec.origin or next(iter(spec.submodule_search_locations or []), "")
    return not {"site-packages", "dist-packages"}.isdisjoint(Path(place).parts)


def versions_of(package: str) -> dict[str, str]:
    from importlib import metadata

    name = DISTRIBUTIONS.get(package, package)
    try:
        return {name: metadata.version(name)}
    except metadata.PackageNotFoundError:
        spec = find(package)
        # The user's own modules have no entry, and are known by their content.
        if spec is None or not is_installed(spec):
            return {}
    names = metadata.packages_distributions().get(package, [])
    stated = str(getattr(sys.modules.get(package), "__version__", "unknown"))
    return {name: metadata.version(name) for name in names} or {package: stated}


def fit_and_predict(
    make: Callable[..., Any], request: Message, blocks: dict[str, bytearray]
) -> Arrays:
    import numpy as np

    given = {
        name: np.frombuffer(block, "<f8").reshape(request["shapes"][name])
        for name, block in blocks.items()
    }
    y, labels = given["y"][:, 0], request["labels"]
    if labels:
        y = y.astype(np.int64)
    # The label that each class of the estimator stands for.
    positions = np.arange(labels)
    try:
        model = fit(make, request, given, y)
    except ValueError:
        present, consecutive = np.unique(y, return_inverse=True)
        if not labels or present[-1] + 1 == len(present):
            raise
        # XGBoost and mord refuse classes with gaps, which a fold without a rare rank has.
        model, positions = fit(make, request, given, consecutive), present

    output = np.asarray(model.predict(given["asked"]))
    if not labels or not is_classifier(model, output):
        return {"score": table(output, "predict")}
    classes = table(output, "predict")
    if len(positions) < labels and np.isin(classes, np.arange(len(positions))).all():
        classes = positions[classes.astype(np.int64)].astype("<f8")
    answer = {"prediction": classes}
    if hasattr(model, "predict_proba"):
        chances = table(model.predict_proba(given["asked"]), "predict_proba")
        seen = getattr(model, "classes_", None)
        if len(positions) < labels or seen is None:
            seen = np.arange(labels) if chances.shape[1] == labels else np.unique(y)
        if chances.shape[1] != len(seen) or not np.isin(seen, np.arange(labels)).all():
            raise Mistake(
                f"predict_proba gave {chances.shape[1]} columns for the classes {seen}",
                "give a column for each value of y, in the order of classes_",
            )
        answer["probabilities"] = np.zeros((len(chances), labels), "<f8")
        answer["probabilities"][:, np.asarray(seen, np.int64)] = chances
    return answer


def fit(
    make: Callable[..., Any], request: Message, given: Arrays, y: NDArray[Any]
) -> Any:
    import numpy as np

    # For methods that draw from the global generators: no fit depends on the one before it.
    random.seed(request["seed"])
    np.random.seed(request["seed"])
    model = build(make, whole_keys(request["params"]), request["seed"])
    takes = parameters(type(model).fit) if hasattr(type(model), "fit") else {}
    x, more = given["x"], {}
    if "weight" in given:
        open_ended = any(each.kind is each.VAR_KEYWORD for each in takes.values())
        if "sample_weight" not in takes and not open_ended:
            raise Mistake(
                f"the rows have weights, but {type(model).__name__}.fit takes none",
                "give fit a parameter sample_weight, or leave out `weight` and `balanced`",
            )
        more[weight_parameter(model)] = given["weight"][:, 0]
    if "group" in given and "groups" in takes:
        more["groups"] = given["group"][:, 0].astype(np.int64)
    if "query" in given and ("qid" in takes or "group" in takes):
        # Rankers want each query's rows side by side.
        queries = given["query"][:, 0].astype(np.int64)
        order = np.argsort(queries, kind="stable")
        x, y = x[order], y[order]
        more = {name: values[order] for name, values in more.items()}
        if "qid" in takes:
            more["qid"] = queries[order]
        else:
            more["group"] = np.unique(queries, return_counts=True)[1]
    model.fit(x, y, **more)
    return model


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


def weight_parameter(model: Any) -> str:
    """A pipeline wants to be told which step the weights are for."""
    if type(model).__name__ != "Pipeline":
        return "sample_weight"
    name, last = model.steps[-1]
    return f"{name}__{weight_parameter(last)}"


def is_classifier(model: Any, output: NDArray[Any]) -> bool:
    """As the estimator declares; one that does not is known by what it has and gives."""
    kind = getattr(model, "_estimator_type", None)
    if kind is None and hasattr(model, "__sklearn_tags__"):
        try:
            kind = model.__sklearn_tags__().estimator_type
        except AttributeError:  # A mixin without BaseEstimator.
            mixins = {base.__name__ for base in type(model).__mro__}
            kind = "regressor" if "RegressorMixin" in mixins else "classifier"
    if kind in ("classifier", "regressor"):
        return bool(kind == "classifier")
    has_classes = hasattr(model, "classes_") or hasattr(model, "predict_proba")
    return has_classes or output.dtype.kind in "biu"


def table(output: Any, method: str) -> NDArray[Any]:
    """Rows by columns of doubles."""
    import numpy as np

    array = np.asarray(output)
    if array.dtype.kind not in "biuf" or array.ndim not in (1, 2):
        raise Mistake(
            f"{method} gave {type(output).__name__} of shape {array.shape} and type {array.dtype}",
            "return an array of numbers, with a row for each row of X",
        )
    return (array[:, None] if array.ndim == 1 else array).astype("<f8")


if __name__ == "__main__":
    main()
