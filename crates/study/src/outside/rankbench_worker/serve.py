"""Serves rankbench's requests, one after another.

A message in either direction is a line of JSON, and then the little-endian doubles of the arrays
whose shapes it lists. worker.rs is the other end.
"""

from __future__ import annotations

import contextlib
import faulthandler
import functools
import importlib
import importlib.machinery
import importlib.util
import json
import os
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO, Any

from .message import Arrays, Message, MethodError
from .predict import fit_and_predict
from .provenance import DISTRIBUTIONS, provenance

HANDSHAKE = b"\nrankbench worker\n"
OLDEST_PYTHON = (3, 10)
# What each module left of scikit-learn's configuration, once it was imported.
CONFIGURATIONS: dict[str, Message] = {}


def main() -> None:
    requests, replies = take_pipes()
    faulthandler.enable(all_threads=False)
    replies.write(HANDSHAKE)
    replies.flush()
    for line in requests:
        request = json.loads(line)
        blocks = {}
        for name, shape in request["shapes"].items():
            blocks[name] = bytearray(8 * shape[0] * shape[1])
            requests.readinto(blocks[name])  # type: ignore[attr-defined]
        estimator = request["estimator"]
        with own_configuration(estimator["file"] or estimator["module"]):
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


@contextlib.contextmanager
def own_configuration(module: str) -> Iterator[None]:
    """Methods share a worker, so one's `sklearn.set_config` must not reach the next."""
    if module in CONFIGURATIONS:
        sys.modules["sklearn"].set_config(**CONFIGURATIONS[module])
    yield
    sklearn = sys.modules.get("sklearn")
    if sklearn and hasattr(sklearn, "set_config"):
        CONFIGURATIONS.setdefault(module, sklearn.get_config())
        # A new thread has the defaults.
        with ThreadPoolExecutor(1) as thread:
            sklearn.set_config(**thread.submit(sklearn.get_config).result())


def serve(request: Message, blocks: dict[str, bytearray]) -> tuple[Message, Arrays]:
    try:
        make = load(**request["estimator"])
        if request["action"] == "provenance":
            return provenance(make, request["estimator"]), {}
        if request["action"] == "load":
            return {}, {}
        # Forgets which warnings were shown, so that a fit prints the same in any worker.
        with warnings.catch_warnings():
            return fit_and_predict(make, request, blocks)
    except MethodError as error:
        return {"error": error.args[0], "remedy": error.args[1]}, {}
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
        raise MethodError(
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
        raise MethodError(
            f"{sys.executable} has no module '{error.name}'", remedy
        ) from None
    make: Callable[..., Any] | None = getattr(holder, name, None)
    if not callable(make):
        known = [key for key, value in vars(holder).items() if hasattr(value, "fit")]
        raise MethodError(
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
