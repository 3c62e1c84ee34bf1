"""What the page can ask for. A picture is the request's body, and all else is in its address."""

import io
import math
from typing import Any

from flask import Blueprint, Response, abort, request

from mnist_cnn.handwriting.prepare import is_chalk
from mnist_cnn.pad.classroom import Classroom
from mnist_cnn.pictures import open_picture

MAX_UPLOAD = 64 * 2**20
MAX_PAD = 6_000_000  # pixels; a larger picture is shrunk, so that drawing on it stays quick
Json = dict[str, Any]


def upload() -> bytes:
    if len(body := request.get_data()) > MAX_UPLOAD:
        abort(413)
    return body


def routes(room: Classroom) -> Blueprint:
    site = Blueprint("pad", __name__)

    @site.get("/model")
    def model() -> Json:
        return room.describe()

    @site.post("/model")
    def choose_model() -> Json:
        with room.lock:
            room.choose(request.args["name"])
        return room.describe()

    @site.post("/predict")
    def predict() -> Json:
        picture = upload()
        with room.lock:
            answer = room.answer(picture, request.args.get("inside", type=int))
        return {"file": request.args.get("file", "picture"), **answer}

    @site.post("/picture")
    def as_png() -> Response:
        """Any picture as we see it, in a form that every browser shows."""
        content = upload()
        with room.lock:
            picture = open_picture(content)
            picture = picture.reduce(math.ceil(math.sqrt(picture.width * picture.height / MAX_PAD)))
            picture.save(png := io.BytesIO(), "PNG", compress_level=1)
            pen = "white" if is_chalk(picture) else "black"
        return Response(png.getvalue(), mimetype="image/png", headers={"Pen": pen})

    @site.get("/graph")
    def graph() -> Json:
        with room.lock:
            return room.scratch.describe()

    @site.post("/graph/run")
    def run_graph() -> Json:
        picture, given = upload(), request.args
        with room.lock:
            image = room.digit_in(picture, given.get("digit", 0, int)) if picture else None
            keep_prob = given.get("keep_prob", math.nan, float) if "keep_prob" in given else None
            return room.scratch.run(given.getlist("fetch"), image, given.get("label"), keep_prob)

    @site.post("/graph/reset")
    def reset_graph() -> Json:
        with room.lock:
            room.scratch.reset()
            return room.scratch.describe()

    @site.get("/state")
    def state() -> Json:
        run = room.learning.status(room.drawing) if room.learning else None
        return {"version": room.version, "run": run}

    @site.post("/run/start")
    def start() -> Json:
        choices = {name: value for name, value in request.args.items() if value}
        with room.lock:
            paused = bool(choices.pop("paused", ""))
            room.learn(choices, paused)
        return state()

    @site.post("/run/<any(pause, step, resume, stop):action>")
    def control(action: str) -> Json:
        if room.learning:
            room.learning.control(action)
        return state()

    @site.get("/examples")
    def examples() -> Json:
        with room.lock:
            return {"folder": str(room.examples.folder), "names": list(room.examples.files())}

    @site.get("/example")
    def example() -> Response:
        with room.lock:
            return Response(
                room.examples.find(request.args["name"]).read_bytes(), mimetype="image/png"
            )

    @site.post("/examples/add")
    def add_example() -> Json:
        picture = upload()
        with room.lock:
            room.keep(request.args["label"], picture, request.args.get("digit", type=int))
        return examples()

    @site.post("/examples/remove")
    def remove_example() -> Json:
        with room.lock:
            room.examples.remove(request.args["name"])
        return examples()

    @site.post("/examples/teach")
    def teach() -> Json:
        with room.lock:
            room.teach()
        return state()

    return site
