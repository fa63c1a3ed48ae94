"""Serves a saved model over HTTP, to this machine alone.

    python examples/serve.py risk.json
    curl localhost:8000/predict --json '[{"Age": 25, "BS": 7.5, ...}]'

Needs Flask. In production, run `create_app` under a WSGI server such as gunicorn.
"""

import sys

import rankbench
from flask import Flask, Response, request
from flask.typing import ResponseReturnValue


def create_app(path: str) -> Flask:
    app, model = Flask(__name__), rankbench.load(path)
    app.config["MAX_CONTENT_LENGTH"] = 1 << 20

    @app.post("/predict")
    def predict() -> ResponseReturnValue:
        rows = request.get_json()
        if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
            return {"error": "send a list of rows, each as an object"}, 400
        try:
            frame = model.predict_frame(rows)
        except ValueError as error:
            return {"error": str(error)}, 400
        body = frame.to_json(orient="records", double_precision=15)
        return Response(body, mimetype="application/json")

    return app


if __name__ == "__main__":
    create_app(sys.argv[1]).run(host="127.0.0.1", port=8000)
