"""The script behind the action, on a user's repository."""

import os
import subprocess
from pathlib import Path

SPEC = """
datasets: [machine]
protocol: {split: {holdout: 0.3, repeats: 2}}
metrics: [mae, rps]
methods: [{learner: network}, {name: linear, learner: pom, gamma: 1}]
"""


def test_another_processor_passes_and_another_method_fails(root, program, command):
    def check():
        path = f"{program.parent}{os.pathsep}{os.environ['PATH']}"
        names = {"PATH": path, "RANKBENCH_PORTABLE": "1", "GITHUB_STEP_SUMMARY": "job"}
        script = [root / "scripts/check-results", "results", "study.yaml"]
        return subprocess.run(script, env=os.environ | names, check=False).returncode

    Path("study.yaml").write_text(SPEC)
    command("run", "study.yaml")
    assert check() == 0
    Path("study.yaml").write_text(SPEC.replace("gamma: 1", "gamma: 100"))
    assert check() == 1
    assert "scores.csv" in Path("job").read_text()
