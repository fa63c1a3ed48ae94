"""Writes crates/models/tests/fixtures/lightgbm-trees.csv: the trees that best cuts must grow.

LightGBM is set to our ridge, and to a bin for each value. Its nodes are listed in preorder, so a
left child follows its parent, and `right` is the other child's place in the list.
"""

import csv
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np

ROOT = Path(__file__).resolve().parent.parent
ROUNDS = 4
# Every so many rows lack their first cell.
GAP_EVERY = 7
# We leave a smaller node whole, and LightGBM has no such setting.
FEWEST_ROWS = 12
SETTINGS = {
    "objective": "regression",
    "max_depth": 4,
    "num_leaves": 16,
    "learning_rate": 0.5,
    "lambda_l2": 1,
    "min_data_in_leaf": 1,
    "min_data_in_bin": 1,
    "min_sum_hessian_in_leaf": 0,
    "num_threads": 1,
    "verbose": -1,
}


def add(lines: list[list[object]], tree: int, node: dict[str, Any]) -> None:
    if "leaf_value" in node:
        lines.append([tree, "", "", "", "", f"{node['leaf_value']:.6f}"])
        return
    if node["internal_count"] < FEWEST_ROWS:
        raise SystemExit(f"tree {tree} splits too small a node: lower max_depth")
    cut, missing_left = f"{node['threshold']:.9g}", int(node["default_left"])
    line: list[object] = [tree, node["split_feature"], cut, missing_left]
    lines.append(line)
    add(lines, tree, node["left_child"])
    line += [len(lines), ""]
    add(lines, tree, node["right_child"])


def main() -> None:
    table = np.loadtxt(ROOT / "datasets/airfoil.csv", delimiter=",", skiprows=1)
    x, y = table[:, :-1], table[:, -1]
    x[::GAP_EVERY, 0] = np.nan
    data = lightgbm.Dataset(x, (y - y.mean()) / y.std())
    lines: list[list[object]] = []
    for tree in lightgbm.train(SETTINGS, data, ROUNDS).dump_model()["tree_info"]:
        add(lines, tree["tree_index"], tree["tree_structure"])
    path = ROOT / "crates/models/tests/fixtures/lightgbm-trees.csv"
    with path.open("w", newline="") as file:
        header = ["tree", "column", "cut", "missing_left", "right", "value"]
        csv.writer(file, lineterminator="\n").writerows([header, *lines])


if __name__ == "__main__":
    main()
