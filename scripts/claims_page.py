#!/usr/bin/env python3
"""Writes docs/claims.md from the claims.csv of each folder in results/."""

import argparse
import csv
import os
import re
import sys
from collections import Counter
from pathlib import Path
from urllib.parse import quote

ROOT = Path(__file__).resolve().parent.parent
VERDICTS = ["supported", "contradicted", "inconclusive"]

# What each experiment puts to the test, in the order of the page. Others follow by name.
QUESTIONS = {
    "oao": "Thesis: learning the binary tasks jointly beats learning them one by one",
    "equal-search": "The same, when both sides get an equal search",
    "decomposition": "Thesis: one-against-one gains the most from it",
    "learning-curve": "Thesis: the gain is largest when each task has few rows",
    "ranks": "The same, with more ranks in place of fewer rows",
    "tolerance": "Thesis: `tol` 1e-5 is enough",
    "epsilon": "Thesis: epsilon 0 reaches the optimum in practice",
    "loss": "Thesis: an SVM in place of logistic regression makes no difference",
    "voting": "Which voting scheme is best",
    "subspace": "Whether MTL-FEAT recovers a known subspace",
    "ratings": "Whether users learned jointly beat users learned alone, as their rows grow few",
    "baselines": "How the method fares against the usual baselines",
    "boosting": "What each part of `boost` and `auto` is worth",
    "tocuco": "How rankbench fares against published figures",
    "uncertainty": "Whether learned loss weights help with several objectives",
    "tradeoff": "Whether they give a better trade-off in ranking",
}

INTRODUCTION = """\
# Claims

Each spec in `experiments/` tests some claims. This page counts their
[verdicts](statistics.md#verdicts), and links to the evidence. Inconclusive does not mean equivalent.
"Thesis" marks a claim of L. Žagar, *Ranking by Multitask Learning* (Ljubljana, 2014), tested here
on the bundled data. Its last claim, that the learned features can be read, has
[an example](models.md#reading-the-learned-features) instead of a test.
`scripts/regenerate` writes this page, so do not edit it.
"""


def literal(text: str) -> str:
    """Text that Markdown shows as it is, on one line."""
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", " ".join(text.split()))


def table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def read_claims(folder: Path) -> list[dict[str, str]]:
    with (folder / "claims.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def link(text: str, file: Path, page: Path) -> str:
    relative = Path(os.path.relpath(file, page.parent))
    return f"[{literal(text)}]({quote(relative.as_posix())})"


def overview(folders: list[Path], page: Path) -> str:
    rows = []
    for folder in folders:
        counts = Counter(claim["verdict"] for claim in read_claims(folder))
        rows.append(
            [
                link(folder.name, folder / "tables" / "claims.md", page),
                QUESTIONS.get(folder.name, ""),
                *(str(counts[verdict]) for verdict in VERDICTS),
                link("report", folder / "report.html", page),
            ]
        )
    return table(["Evidence", "Tests", *map(str.capitalize, VERDICTS), "Plots"], rows)


def contradicted(folders: list[Path]) -> str:
    claims = [
        f"- {literal(folder.name)}: {literal(claim['claim'])}\n"
        for folder in folders
        for claim in read_claims(folder)
        if claim["verdict"] == "contradicted"
    ]
    return "## Claims that the results contradict\n\n" + ("".join(claims) or "None.\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=Path, default=ROOT / "results")
    parser.add_argument("--out", type=Path, default=ROOT / "docs" / "claims.md")
    args = parser.parse_args()
    found = {
        file.parent.name: file.parent for file in args.results.glob("*/claims.csv")
    }
    if not found:
        sys.exit(f"{args.results} holds no claims.csv: run scripts/regenerate")
    names = dict.fromkeys([*QUESTIONS, *sorted(found)])
    folders = [found[name] for name in names if name in found]
    text = "\n".join([INTRODUCTION, overview(folders, args.out), contradicted(folders)])
    args.out.write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
