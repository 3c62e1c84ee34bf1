"""The drawing pad's web app. It answers only its own page, on this computer."""

import mimetypes
from typing import Any

from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException

from mnist_cnn.errors import InputError
from mnist_cnn.pad.classroom import Classroom
from mnist_cnn.pad.routes import MAX_UPLOAD, routes

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}
Failure = tuple[dict[str, Any], int]


def make_app(classroom: Classroom, port: int) -> Flask:
    for ending, kind in TYPES.items():  # Windows' registry may say otherwise
        mimetypes.add_type(kind, ending)
    app = Flask(__name__)
    # An upload of unknown length is cut off here in silence. The extra byte lets us notice.
    app.config.update(MAX_CONTENT_LENGTH=MAX_UPLOAD + 1, DEBUG=False)
    app.register_blueprint(routes(classroom))
    hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}

    @app.before_request
    def refuse_other_sites() -> None:
        host = request.headers.get("Host")
        if host not in hosts or request.headers.get("Origin") not in (None, f"http://{host}"):
            abort(403, "only the pad's own page may use this server")

    @app.after_request
    def forbid_outside_content(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.errorhandler(InputError)
    def bad_input(error: InputError) -> Failure:
        return {
            "file": request.args.get("file", "picture"),
            "error": str(error).replace("`", ""),
        }, 400

    @app.errorhandler(OSError)
    def cannot_write(error: OSError) -> Failure:
        return {"error": f"{error.filename}: {error.strerror}"}, 500

    @app.errorhandler(HTTPException)
    def as_json(error: HTTPException) -> Failure:
        too_large = f"too large: the limit is {MAX_UPLOAD // 2**20} MB"
        return {"error": too_large if error.code == 413 else error.description}, error.code or 500

    return app
