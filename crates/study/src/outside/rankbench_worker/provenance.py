"""What decides an estimator's answers, so that a change to any of it refits."""

from __future__ import annotations

import ast
import importlib.machinery
import importlib.util
import os
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from .message import Message

# The usual case of a package with two names, which spares a search through all that is installed.
DISTRIBUTIONS = {"sklearn": "scikit-learn"}


def provenance(make: Callable[..., Any], estimator: Message) -> Message:
    """The versions of packages, and the user's own files.

    It reads import statements and not `sys.modules`, which holds other methods' imports as well.
    """
    file = estimator["file"]
    files = {os.path.basename(file): file} if file else {}
    pending = list(imports(file, None)) if file else [estimator["module"]]
    pending += [base.__module__ for base in getattr(make, "__mro__", [])]
    pending += ["numpy", "pandas"]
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
    versions.update(requirements_of(list(versions)))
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


def requirements_of(names: list[str]) -> dict[str, str]:
    """The versions of all that these distributions need in turn, less their optional extras."""
    from importlib import metadata

    versions, seen = {}, set(names)
    while names:
        name = names.pop()
        try:
            found = metadata.distribution(name)
        except metadata.PackageNotFoundError:  # Needed on another platform only.
            continue
        versions[name] = found.version
        for line in found.requires or []:
            needed = re.split(r"[^\w.-]", line)[0].lower().replace("_", "-")
            if needed and needed not in seen and "extra" not in line.partition(";")[2]:
                seen.add(needed)
                names.append(needed)
    return versions
