"""Runs the tutorial's code, block by block, as a reader would."""

import os
import re
import shutil
import subprocess
from pathlib import Path


def test_the_tutorial_runs(root, program):
    shutil.copytree(root / "datasets", "datasets")
    text = (root / "docs/tutorial.md").read_text()
    path = {"PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}"}
    session = {}
    for language, code in re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL):
        if language == "sh":
            subprocess.run(["bash", "-euc", code], env=os.environ | path, check=True)
        elif language == "python":
            exec(code, session)  # noqa: S102
    named = re.findall(r"`((?:results|wine-model)[\w/.-]*\.\w+)`", text)
    assert named and all(Path(name).exists() for name in named)
    assert list(session["result"].claims.verdict) == ["supported"]
