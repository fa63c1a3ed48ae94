"""A fitted model on new rows, with no file in between."""

import io
import json
import runpy
import threading
import urllib.error
import urllib.request

import numpy as np
import pandas as pd
import pytest
import rankbench
from werkzeug.serving import make_server


@pytest.fixture
def model(pupils):
    old = pupils[:140]
    return rankbench.OrdinalRegression(gamma=0.1).fit(
        old[["hours", "track"]], old.grade
    )


def test_evaluate_scores_the_predictions_and_names_a_changed_unit(model, pupils):
    new = pupils[140:].drop(columns="grade")
    y = pupils.grade[140:]
    card = model.evaluate(new, y, by="track")
    metrics = card.metrics.set_index("metric")
    assert metrics.value["mze"] == pytest.approx(1 - model.score(new, y))
    assert metrics.expected.notna().all()
    assert set(card.subgroups.value) == {"arts", "science"}
    assert "No column has clearly moved" in repr(card)
    assert "Model card" in card._repr_html_()
    assert model.evaluate(pupils[140:]).metrics.equals(card.metrics)

    changed = new.assign(hours=60 * new.hours)
    assert model.evaluate(changed).drift.column[0] == "hours"
    with pytest.warns(UserWarning, match="'hours'"):
        model.predict(changed)
    with pytest.raises(ValueError, match="'top'"):
        model.evaluate(new, y.astype(str).replace("high", "top"))


def test_explain_ranks_the_columns(model, pupils):
    explanation = model.explain(pupils[["hours", "track"]], pupils.grade)
    assert list(explanation.importance.column) == ["hours", "track"]
    assert "relies most on hours" in explanation._repr_html_()
    assert "hours" in set(model.explain().table("coefficients").term)


def test_predict_frame_is_the_output_of_the_command(model, pupils, command):
    new = pupils[140:160].assign(id=range(20)).drop(columns="grade")
    model.save("m.json")
    new.to_csv("new.csv", index=False)
    flags = [
        "--coverage",
        "0.8",
        "--each-rank",
        "--score",
        "grade=1",
        "--why",
        "new.csv",
    ]
    printed = command("predict", "m.json", "new.csv", *flags).stdout
    frame = model.predict_frame(
        new, {"grade": 1}, coverage=0.8, each_rank=True, why=new
    )
    assert list(frame.index) == list(frame.id + 140)
    pd.testing.assert_frame_equal(
        frame.reset_index(drop=True), pd.read_csv(io.StringIO(printed))
    )
    ranges = model.predict_range(new, 0.8, each_rank=True)
    assert list(ranges.high[frame.index]) == list(frame["high:grade"])


def test_rows_may_be_dicts(model):
    rows = [{"track": "arts", "hours": -2}, {"track": "science"}, {"hours": None}]
    frame = pd.DataFrame(
        {"hours": [-2, np.nan, np.nan], "track": ["arts", "science", None]}
    )
    expected = model.predict_proba(frame)
    assert np.array_equal(model.predict_proba(rows), expected)
    assert np.array_equal(model.predict_proba(rows[0]), expected[:1])
    with pytest.raises(ValueError, match="no column 'hours'"):
        model.predict(rows[1])


def test_the_example_serves_a_model(model, root):
    model.save("m.json")
    app = runpy.run_path(str(root / "examples/serve.py"))["create_app"]("m.json")
    server = make_server("127.0.0.1", 0, app)
    threading.Thread(target=server.serve_forever).start()
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def post(rows):
        url = f"http://127.0.0.1:{server.port}/predict"
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(url, json.dumps(rows).encode(), headers)
        with direct.open(request, timeout=60) as response:
            return json.load(response)

    try:
        rows = [
            {"id": 7, "hours": -2, "track": "arts"},
            {"id": 8, "hours": 3, "track": "arts"},
        ]
        answer = [(row["id"], row["prediction"]) for row in post(rows)]
        assert answer == [(7, "low"), (8, "high")]
        for bad in [{"hours": "many", "track": "arts"}], [{"hours": 1}], [], "rows":
            with pytest.raises(urllib.error.HTTPError, match="400"):
                post(bad)
    finally:
        server.shutdown()
