"""Runs the page on papers, block by block, as a reader would."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import rankbench


def test_the_page_runs(root, run_page, tmp_path_factory, monkeypatch):
    text = (root / "docs/paper.md").read_text()
    session = run_page(text)
    assert not session["found"]
    assert list(session["found"].differences) == ["results/tables/scores-mae.tex"]

    for _ in range(2):
        latex = ["pdflatex", "-halt-on-error", "paper"]
        subprocess.run(latex, stdin=subprocess.DEVNULL, check=True)
    assert not re.search("Overfull|undefined", Path("paper.log").read_text())

    author, empty = Path.cwd(), tmp_path_factory.mktemp("empty")
    shutil.move("study.zip", empty)
    (author / "mine.py").unlink()
    monkeypatch.chdir(empty)
    found = rankbench.verify("study.zip", refit=True)
    assert found and "results/report.html" in found.recomputed
    assert "mine.py" in found.by_hash and "No differences" in repr(found)
    assert os.listdir() == ["study.zip"]


def test_what_is_no_study_is_refused():
    Path("notes.zip").write_text("notes")
    with pytest.raises(ValueError, match="not a sound zip"):
        rankbench.verify("notes.zip")
    with pytest.raises(TypeError, match="save the spec"):
        rankbench.pack({"datasets": ["era"]}, "study.zip")
