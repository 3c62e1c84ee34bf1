"""The pad's web server. A picture is a request's body, and all else is in its address."""

import io
import math
import mimetypes
from typing import Any

from flask import Flask, Response, abort, request
from PIL import Image
from werkzeug.exceptions import HTTPException

from mnist_cnn.errors import InputError
from mnist_cnn.handwriting.prepare import pen_of
from mnist_cnn.pad.form import choices_from, recipe_defaults
from mnist_cnn.pad.state import PadState
from mnist_cnn.pictures import open_picture

MAX_UPLOAD = 64 * 2**20
MAX_PAD = 6_000_000  # pixels; a larger picture is shrunk, so that drawing on it stays quick
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}
Json = dict[str, Any]


class PadApp(Flask):
    """It answers only its own page, on this computer, and one request at a time."""

    def __init__(self, pad: PadState, port: int) -> None:
        super().__init__(__name__)
        self.lock = pad.lock
        self.hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}
        # An upload of unknown length is cut off here in silence. The extra byte lets us notice.
        self.config.update(MAX_CONTENT_LENGTH=MAX_UPLOAD + 1, DEBUG=False)
        for ending, kind in TYPES.items():  # Windows' registry may say otherwise
            mimetypes.add_type(kind, ending)
        for error in (InputError, OSError, HTTPException):
            self.register_error_handler(error, _as_json)
        _add_routes(self, pad)

    def dispatch_request(self) -> Any:
        host = request.headers.get("Host")
        if host not in self.hosts or request.headers.get("Origin") not in (None, f"http://{host}"):
            abort(403, "only the pad's own page may use this server")
        if len(request.get_data()) > MAX_UPLOAD:
            abort(413)
        with self.lock:
            return super().dispatch_request()

    def process_response(self, response: Response) -> Response:
        response.headers.update(HEADERS)
        return response


def _add_routes(app: Flask, pad: PadState) -> None:
    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.route("/model", methods=["GET", "POST"])
    def model() -> Json:
        if request.method == "POST":
            pad.model.choose(request.args["name"])
        return pad.model.describe() | {"recipes": recipe_defaults()}

    @app.post("/predict")
    def predict() -> Json:
        given = request.args
        inside = given.get("inside", type=int)
        answer = pad.answer(request.get_data(), inside, "live" in given, "more_pages" in given)
        return {"file": request.args.get("file", "picture"), **answer}

    @app.post("/picture")
    def picture() -> Response:
        """Any picture as we see it, in a form that every browser shows."""
        opened = open_picture(request.get_data())
        shrink = math.ceil(math.sqrt(opened.width * opened.height / MAX_PAD))
        shown = opened.reduce(shrink)
        is_light, width = pen_of(shown)
        headers = {"Pen": "white" if is_light else "black", "Pen-Width": f"{width:.1f}"}
        if opened.info["has_more_pages"]:
            headers["More-Pages"] = "yes"
        return _png(shown, headers)

    @app.get("/graph")
    def graph() -> Json:
        return pad.graph_copy().describe()

    @app.post("/graph/run")
    def run_graph() -> Json:
        given, body = request.args, request.get_data()
        image = pad.digit_in(body, given.get("digit", 0, int)) if body else None
        keep_prob = given.get("keep_prob", math.nan, float) if "keep_prob" in given else None
        return pad.graph_copy().run(given.getlist("fetch"), image, given.get("label"), keep_prob)

    @app.post("/graph/reset")
    def reset_graph() -> Json:
        return pad.graph_copy().reset()

    @app.get("/state")
    def state() -> Json:
        return pad.status(request.args.get("drawing", ""))

    @app.post("/run/<any(start, pause, step, resume, stop, use, forget):action>")
    def control(action: str) -> Json:
        if action == "start":
            form = {name: value for name, value in request.args.items() if value}
            paused = bool(form.pop("paused", ""))
            pad.start(choices_from(form), form["model"], paused)
        else:
            pad.control(action)
        return state()

    @app.get("/examples")
    def examples() -> Json:
        kept = pad.corrections()
        return {"folder": str(kept.folder), "names": [*kept.files()], "removed": len(kept.removed)}

    @app.get("/example")
    def example() -> Response:
        file = pad.corrections().find(request.args["name"])
        return Response(file.read_bytes(), mimetype="image/png")

    @app.post("/examples/preview")
    def preview() -> Response:
        return _png(pad.to_keep(request.get_data(), request.args.get("digit", type=int)))

    @app.post("/examples/<any(add, remove, 'put-back'):action>")
    def change_examples(action: str) -> Json:
        if action == "add":
            kept = pad.to_keep(request.get_data(), request.args.get("digit", type=int))
            pad.corrections().add(request.args["label"], kept)
        elif action == "remove":
            pad.corrections().remove(request.args["name"])
        else:
            pad.corrections().put_back()
        return examples()

    @app.post("/examples/teach")
    def teach() -> Json:
        pad.teach()
        return state()


def _png(picture: Image.Image, headers: dict[str, str] | None = None) -> Response:
    picture.save(content := io.BytesIO(), "PNG", compress_level=1)
    return Response(content.getvalue(), mimetype="image/png", headers=headers)


def _as_json(error: Exception) -> tuple[Json, int]:
    if isinstance(error, HTTPException):
        too_large = f"too large: the limit is {MAX_UPLOAD // 2**20} MB"
        return {"error": too_large if error.code == 413 else error.description}, error.code or 500
    if isinstance(error, OSError):
        return {"error": f"{error.filename}: {error.strerror}"}, 500
    return {"file": request.args.get("file", "picture"), "error": str(error).replace("`", "")}, 400
