"""Packed studies, opened and edited with Python's own zipfile."""

import json
import struct
import zipfile
from pathlib import Path

import pytest
import rankbench

SPEC = """
datasets: [{path: pupils.csv, target: grade, levels: [low, mid, high]}]
protocol: {split: {holdout: 0.3, repeats: 2}}
metrics: [mae]
methods: [{learner: ridge, gamma: 1}, {name: mine, python: "mine.py:Mine"}]
"""
MINE = """
from pathlib import Path
Path({mark!r}).touch()
class Mine:
    def fit(self, x, y): return self
    def predict(self, x): return [1] * len(x)
"""


def test_verify_runs_no_code_and_names_an_edit_in_the_zip(pupils, command):
    pupils.to_csv("pupils.csv", index=False)
    Path("study.yaml").write_text(SPEC)
    mark = Path("imported").absolute()
    Path("mine.py").write_text(MINE.format(mark=str(mark)))
    rankbench.pack("study.yaml", "study.zip")
    mark.unlink()
    assert rankbench.verify("study.zip")
    assert not mark.exists()

    with zipfile.ZipFile("study.zip") as old, zipfile.ZipFile("new.zip", "w") as new:
        assert (
            "mine.py"
            in json.loads(old.read("results/manifest.json"))["method_files"]["mine"]
        )
        for name in old.namelist():
            new.writestr(name, old.read(name) + b"# more\n" * (name == "mine.py"))
    assert (
        "mine.py: it was changed"
        in command("verify", "new.zip", "--refit", status=1).stdout
    )
    assert not mark.exists()


@pytest.mark.parametrize("name", ["../up", "/root", "a/../../up", "..\\up"])
def test_a_path_outside_is_refused(name, command):
    with zipfile.ZipFile("study.zip", "w") as study:
        study.writestr(zipfile.ZipInfo(name), "text")
    assert "outside the study" in command("verify", "study.zip", status=2).stderr


def test_a_link_is_refused(command):
    link = zipfile.ZipInfo("data.csv")
    link.external_attr = 0o120777 << 16
    with zipfile.ZipFile("study.zip", "w") as study:
        study.writestr(link, "elsewhere.csv")
    assert "is a link" in command("verify", "study.zip", status=2).stderr


@pytest.mark.parametrize(
    ("size", "cause"), [(3 << 30, "limit is 2 GiB"), (9, "stated size")]
)
def test_a_size_past_the_limit_or_misstated_is_refused(size, cause, command):
    with zipfile.ZipFile("study.zip", "w", zipfile.ZIP_DEFLATED) as study:
        study.writestr("zeros", bytes(100_000))
    stated = (
        Path("study.zip")
        .read_bytes()
        .replace(struct.pack("<I", 100_000), struct.pack("<I", size))
    )
    Path("study.zip").write_bytes(stated)
    assert cause in command("verify", "study.zip", status=2).stderr
