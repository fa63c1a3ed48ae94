import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def root():
    return Path(__file__).resolve().parents[2]


@pytest.fixture
def program():
    """The command that the wheel installed."""
    return Path(sys.executable).with_name("rankbench")


@pytest.fixture
def command(program):
    def run(*arguments, status=0):
        done = subprocess.run(
            [program, *arguments], capture_output=True, text=True, check=False
        )
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def run_page(program):
    """Runs a page's shell and Python blocks in order, and gives Python's variables."""

    def run(text):
        env = os.environ | {"PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}"}
        session = {}
        for language, code in re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL):
            if language == "sh":
                subprocess.run(["bash", "-euc", code], env=env, check=True)
            elif language == "python":
                exec(code, session)  # noqa: S102
        return session

    return run


@pytest.fixture
def pupils():
    random = np.random.default_rng(0)
    hours, track = random.normal(size=240), random.choice(["arts", "science"], 240)
    merit = hours + (track == "science") + 0.2 * random.normal(size=240)
    grade = pd.cut(merit, [-9, 0, 1, 9], labels=["low", "mid", "high"])
    hours[::17] = np.nan
    return pd.DataFrame({"hours": hours, "track": track, "grade": grade})
