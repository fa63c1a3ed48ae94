from os import PathLike
from typing import TypeAlias

from ._frames import Table

__version__: str
DEFAULT_FOR_QUERIES: str

_Path: TypeAlias = str | PathLike[str]
_Prediction: TypeAlias = tuple[bytes, bytes, bytes | None]
_Column: TypeAlias = tuple[str, str | None, int | None, bool, bytes]
_Page: TypeAlias = tuple[list[tuple[str, bytes]], str, list[str]]

class Fitted:
    def __init__(self, file: bytes) -> None: ...
    def describe(self) -> str: ...
    def summary(self) -> str: ...
    def contrast(
        self, table: Table
    ) -> tuple[list[list[float | None]] | None, list[str]]: ...
    def save(self, path: _Path, labels: list[str | None]) -> None: ...
    def predict(
        self, table: Table, rows: int, threads: int
    ) -> tuple[list[_Prediction], list[str]]: ...
    def places(
        self, table: Table, rows: int, threads: int
    ) -> tuple[list[list[int]], list[str]]: ...
    def ranges(
        self, table: Table, coverage: float, each_rank: bool, threads: int
    ) -> tuple[list[tuple[int, str, bytes]], list[str]]: ...
    def why(
        self, table: Table, background: Table, threads: int
    ) -> tuple[list[tuple[float, bytes]], list[str]]: ...
    def output(
        self,
        table: tuple[Table, int],
        score: list[tuple[str, float]],
        ranges: tuple[float | None, bool],
        background: Table | None,
        threads: int,
    ) -> tuple[list[_Column], list[int], list[str]]: ...
    def evaluate(self, table: Table, by: list[str], threads: int) -> _Page: ...
    def explain(self, table: Table | None, threads: int) -> _Page: ...

def order_texts(
    labels: list[str], are_ordered: bool
) -> tuple[list[str], tuple[str, bool] | None]: ...
def check_numbers(numbers: list[float]) -> tuple[str, bool] | None: ...
def looks_real(distinct: list[float], rows: int) -> bool: ...
def mean_over_queries(
    metric: str,
    gains: list[float],
    scores: list[float],
    queries: list[int],
    weights: list[float],
) -> float: ...
def fit(
    spec: str, table: Table, threads: int, time_limit: float | None
) -> tuple[Fitted, list[str]]: ...
def load(path: _Path) -> Fitted: ...
def run(
    spec: _Path | tuple[str, list[Table]],
    out: _Path | None,
    seed: int | None,
    cache: _Path | None,
    predictions: bool,
    reference: str | None,
    threads: int,
) -> tuple[list[tuple[str, bytes]], str, list[str], list[str]]: ...
def pack(
    spec: _Path,
    out: _Path,
    without_data: bool,
    seed: int | None,
    cache: _Path | None,
    reference: str | None,
    threads: int,
) -> tuple[list[str], list[str]]: ...
def verify(
    path: _Path, refit: bool, threads: int
) -> tuple[dict[str, str], set[str], set[str], str]: ...
def command(arguments: list[str]) -> int: ...
