"""The drawing pad's web app. It answers only its own page, on this computer."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException

from mnist_cnn.errors import InputError
from mnist_cnn.pad.inside import look_inside
from mnist_cnn.reading.predictor import Predictor

MAX_UPLOAD = 64 * 2**20
POLICY = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'"


def make_app(predictor: Predictor, port: int) -> Flask:
    app = Flask(__name__)
    app.config.update(MAX_CONTENT_LENGTH=MAX_UPLOAD, DEBUG=False)
    hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}
    worker = ThreadPoolExecutor(max_workers=1)  # one at a time: a large photo takes much memory

    @app.before_request
    def refuse_other_sites() -> None:
        host = request.headers.get("Host")
        if host not in hosts or request.headers.get("Origin") not in (None, f"http://{host}"):
            abort(403, "only the pad's own page may use this server")

    @app.after_request
    def forbid_outside_content(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = POLICY
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/model")
    def model() -> dict[str, Any]:
        return {"name": str(predictor.checkpoint), "classes": predictor.design.classes}

    @app.post("/predict")
    def predict() -> tuple[dict[str, Any], int]:
        name, inside = request.args.get("file", "picture"), request.args.get("inside", type=int)
        try:
            answer = worker.submit(_answer, predictor, request.get_data(), inside).result()
        except InputError as error:
            return {"file": name, "error": str(error)}, 400
        return {"file": name, **answer}, 200

    @app.errorhandler(HTTPException)
    def as_json(error: HTTPException) -> tuple[dict[str, Any], int]:
        too_large = f"too large: the limit is {MAX_UPLOAD // 2**20} MB"
        return {"error": too_large if error.code == 413 else error.description}, error.code or 500

    return app


def _answer(predictor: Predictor, picture: bytes, inside: int | None) -> dict[str, Any]:
    """`inside` is the number of the digit whose feature maps the page wants."""
    result = predictor.predict(picture)
    answer = result.as_json()
    if inside is not None:
        index = inside % len(result.digits)
        answer["inside"] = {"index": index, **look_inside(predictor, result.digits[index])}
    return answer
