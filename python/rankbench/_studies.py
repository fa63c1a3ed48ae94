"""Studies in one file, which anyone can verify."""

from collections.abc import Mapping
from dataclasses import dataclass

from . import _frames, _native
from ._experiments import Path, check_seed


@dataclass(frozen=True, repr=False)
class Verification:
    """What `verify` found. It is true if nothing differs, and `print` shows all of it.

    `differences` maps the name of each file that differs to the reason. `recomputed` has the
    files that were computed again and agree, and `by_hash` those that only a hash vouches for.
    """

    differences: dict[str, str]
    recomputed: set[str]
    by_hash: set[str]
    _text: str

    def __bool__(self) -> bool:
        return not self.differences

    def __repr__(self) -> str:
        return self._text


def pack(
    spec: Path,
    out: Path,
    *,
    without_data: bool = False,
    seed: int | None = None,
    cache: Path | None = ".",
    reference: str | None = None,
    n_jobs: int | None = None,
) -> None:
    """Write the study of a YAML spec into the zip file `out`, as `rankbench pack` does.

    With `without_data` it keeps the data's checksums, and neither labels nor predictions.
    The other arguments are those of `run`.
    """
    if isinstance(spec, Mapping):
        raise TypeError("a study is made of files: save the spec and its frames first")
    check_seed(seed)
    failures, warnings = _native.pack(
        spec, out, without_data, seed, cache, reference, _frames.threads(n_jobs)
    )
    _frames.warn(warnings + failures)


def verify(
    study: Path, *, refit: bool = False, n_jobs: int | None = None
) -> Verification:
    """Compute a packed study's results again, as `rankbench verify` does.

    `study` is a zip file or its unpacked folder. None of its code runs, unless `refit` is true.
    """
    return Verification(*_native.verify(study, refit, _frames.threads(n_jobs)))
