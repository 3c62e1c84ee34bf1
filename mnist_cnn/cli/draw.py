"""`draw`: serve the drawing pad to this computer only."""

import logging
import signal
import socket
import threading
import webbrowser

import numpy as np

from mnist_cnn.cli.console import CHECKPOINT, Console, note
from mnist_cnn.cli.startup import import_tensorflow, load_predictor
from mnist_cnn.errors import InputError
from mnist_cnn.settings import SWITCH, Choices, Setting, whole
from mnist_cnn.training.interrupts import treat_closing_as_ctrl_c

USAGE = ""
PORT = Setting("port", whole(0, 65535), "the port to listen on; 0 picks a free one", 8028)
FLAGS = {"flags": [CHECKPOINT, PORT, Setting("nobrowser", SWITCH, "only print the address")]}


def main(flags: Choices, names: list[str], console: Console) -> None:
    named = console.chosen_model(flags) if "checkpoint" in flags else None
    try:
        listener = socket.create_server(("127.0.0.1", port := flags.get("port", PORT.default)))
    except OSError as error:
        raise InputError(f"port {port} is taken or not allowed; --port=0 picks one") from error
    import_tensorflow()
    from werkzeug.serving import make_server

    from mnist_cnn.pad.model_in_use import remembered
    from mnist_cnn.pad.server import PadApp
    from mnist_cnn.pad.state import PadState

    root, (host, port) = console.checkpoints, listener.getsockname()
    predictor = None
    if not named and (last_time := remembered(root)):
        try:
            predictor = load_predictor(last_time)
        except InputError as error:
            note(f"The model that the pad used last time cannot be read: {error}")
    predictor = predictor or load_predictor(named or console.chosen_model(flags))
    list(predictor.predict_many([np.eye(28)]))  # the first answer takes far longer than the rest
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # no line for every pen stroke
    pad = PadState(predictor, root, console.command)
    pad.find_stopped_run()
    server = make_server(host, port, PadApp(pad, port), threaded=True, fd=listener.fileno())
    print(address := f"http://{host}:{port}/")
    note("The drawing pad is at that address. Ctrl-C stops it.")
    if not flags.get("nobrowser"):  # some browsers only return once they are closed
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    treat_closing_as_ctrl_c()
    try:
        server.serve_forever()
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        if pad.run:
            pad.run.stop_and_wait()
