"""`draw`: serve the drawing pad to this computer only."""

import logging
import signal
import socket
import threading
import webbrowser

import numpy as np

from mnist_cnn.cli.console import Console, note
from mnist_cnn.cli.options import CHECKPOINT, parse
from mnist_cnn.cli.startup import import_tensorflow, load_predictor
from mnist_cnn.errors import InputError
from mnist_cnn.settings import SWITCH, Setting, whole
from mnist_cnn.storage.finding import choose_checkpoint, find_checkpoint
from mnist_cnn.training.interrupts import treat_closing_as_ctrl_c

PORT = 8028
FLAGS = {
    "flags": [
        CHECKPOINT,
        Setting("port", whole(0, 65535), "the port to listen on; 0 picks a free one", PORT),
        Setting("nobrowser", SWITCH, "only print the address; do not open a browser"),
    ]
}


def main(arguments: list[str], console: Console) -> int:
    given, others = parse(arguments, console, "", FLAGS)
    port = given.get("port", PORT)
    if others:
        raise InputError(f"unexpected '{others[0]}'; drop pictures on the page instead")
    named = find_checkpoint(given["checkpoint"]) if "checkpoint" in given else None
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise InputError(
            f"port {port} is taken or not allowed; --port=0 picks a free one"
        ) from error

    with listener:
        import_tensorflow()
        from werkzeug.serving import make_server

        from mnist_cnn.pad.classroom import Classroom
        from mnist_cnn.pad.model_in_use import remembered
        from mnist_cnn.pad.server import make_app

        root = console.checkpoints
        predictor = load_predictor(named or remembered(root) or choose_checkpoint(None, root))
        list(
            predictor.predict_many([np.eye(28)])
        )  # the first answer takes far longer than the rest
        host, port = listener.getsockname()
        logging.getLogger("werkzeug").setLevel(logging.ERROR)  # no line for every pen stroke
        classroom = Classroom(predictor, root, console.command)
        app = make_app(classroom, port)
        server = make_server(host, port, app, threaded=True, fd=listener.fileno())
        address = f"http://{host}:{port}/"
        print(address)
        note("The drawing pad is at that address. Ctrl-C stops it.")
        if not given.get("nobrowser"):  # some browsers only return once they are closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        treat_closing_as_ctrl_c()
        try:
            server.serve_forever()
        finally:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            classroom.close()  # a run in progress is saved
    return 0
