"""What the page can ask for. A picture is the request's body, and all else is in its address."""

import io
import math
from typing import Any

from flask import Blueprint, Response, abort, request
from PIL import Image

from mnist_cnn.handwriting.prepare import pen_of
from mnist_cnn.pad.classroom import Classroom
from mnist_cnn.pictures import open_picture

MAX_UPLOAD = 64 * 2**20
MAX_PAD = 6_000_000  # pixels; a larger picture is shrunk, so that drawing on it stays quick
Json = dict[str, Any]


def upload() -> bytes:
    if len(body := request.get_data()) > MAX_UPLOAD:
        abort(413)
    return body


def png(picture: Image.Image, headers: dict[str, str] | None = None) -> Response:
    picture.save(content := io.BytesIO(), "PNG", compress_level=1)
    return Response(content.getvalue(), mimetype="image/png", headers=headers)


def routes(room: Classroom) -> Blueprint:
    site = Blueprint("pad", __name__)

    @site.get("/model")
    def model() -> Json:
        with room.lock:
            return room.describe()

    @site.post("/model")
    def choose_model() -> Json:
        with room.lock:
            room.model.choose(request.args["name"])
        return model()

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
            is_light, width = pen_of(picture)
        return png(picture, {"Pen": "white" if is_light else "black", "Pen-Width": f"{width:.1f}"})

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
            return room.scratch.reset()

    @site.get("/state")
    def state() -> Json:
        return room.state(request.args.get("drawing", ""))

    @site.post("/run/start")
    def start() -> Json:
        form = {name: value for name, value in request.args.items() if value}
        with room.lock:
            paused = bool(form.pop("paused", ""))
            room.learn(form, paused)
        return state()

    @site.post("/run/<any(pause, step, resume, stop, use, forget):action>")
    def control(action: str) -> Json:
        with room.lock:
            room.control(action)
        return state()

    @site.get("/examples")
    def examples() -> Json:
        with room.lock:
            corrections, design = room.corrections, room.model.predictor.design
            folder, names = str(corrections.folder(design)), list(corrections.files(design))
            return {"folder": folder, "names": names, "removed": len(corrections.removed)}

    @site.get("/example")
    def example() -> Response:
        with room.lock:
            file = room.corrections.find(room.model.predictor.design, request.args["name"])
            return Response(file.read_bytes(), mimetype="image/png")

    @site.post("/examples/preview")
    def preview() -> Response:
        picture = upload()
        with room.lock:
            return png(room.to_keep(picture, request.args.get("digit", type=int)))

    @site.post("/examples/add")
    def add_example() -> Json:
        picture = upload()
        with room.lock:
            kept = room.to_keep(picture, request.args.get("digit", type=int))
            room.corrections.add(room.model.predictor.design, request.args["label"], kept)
        return examples()

    @site.post("/examples/remove")
    def remove_example() -> Json:
        with room.lock:
            room.corrections.remove(room.model.predictor.design, request.args["name"])
        return examples()

    @site.post("/examples/put-back")
    def put_back() -> Json:
        with room.lock:
            room.corrections.put_back()
        return examples()

    @site.post("/examples/teach")
    def teach() -> Json:
        with room.lock:
            said = room.teach()
        return {**state(), "said": said}

    return site
