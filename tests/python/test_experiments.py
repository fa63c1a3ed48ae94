import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import rankbench
from sklearn.metrics import ndcg_score

STUDY = {
    "protocol": {"split": {"holdout": 0.3, "repeats": 5}},
    "methods": [{"learner": ["pom", "majority"]}],
    "claims": [{"claim": "Hours tell.", "beats": ["pom", "majority"]}],
}


def test_a_frame_gives_what_its_file_gives(pupils):
    result = rankbench.run(
        {"datasets": [{"frame": pupils, "target": "grade"}], **STUDY}
    )
    assert list(result.claims.verdict) == ["supported"]
    assert "Hours tell." in result._repr_html_()

    pupils.to_csv("pupils.csv", index=False)
    dataset = {
        "path": "pupils.csv",
        "target": "grade",
        "levels": ["low", "mid", "high"],
    }
    Path("spec.yaml").write_text(json.dumps({"datasets": [dataset], **STUDY}))
    assert list(rankbench.run("spec.yaml", out="out").scores.value) == list(
        result.scores.value
    )
    np.testing.assert_allclose(
        pd.read_csv("out/summary.csv")["mean"], result.summary["mean"]
    )


def test_a_bad_spec_is_a_value_error():
    with pytest.raises(ValueError, match="learner"):
        rankbench.run({"datasets": ["era"], "methods": [{"lerner": "pom"}]})


def test_ndcg_is_scikit_learns_with_ties():
    random = np.random.default_rng(2)
    x = random.integers(4, size=200)
    y = (x + random.integers(3, size=200)) // 2
    frame = pd.DataFrame({"x": x, "y": y, "q": np.arange(200) % 20})
    spec = {
        "datasets": [{"frame": frame, "target": "y", "query": "q"}],
        "protocol": {"split": "none"},
        "methods": [{"learner": "pom"}],
        "metrics": ["ndcg@3"],
    }
    found = rankbench.run(spec).scores.value.item()
    by_query = [values.reshape(10, 20).T for values in (2**y - 1, x)]
    assert found == pytest.approx(ndcg_score(*by_query, k=3), abs=1e-12)
