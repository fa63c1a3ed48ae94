"""Runs the tutorial's code, block by block, as a reader would."""

import re
import shutil
from pathlib import Path


def test_the_tutorial_runs(root, run_page):
    shutil.copytree(root / "datasets", "datasets")
    text = (root / "docs/tutorial.md").read_text()
    session = run_page(text)
    named = re.findall(r"`((?:results|wine-model)[\w/.-]*\.\w+)`", text)
    assert named and all(Path(name).exists() for name in named)
    assert list(session["result"].claims.verdict) == ["supported"]
