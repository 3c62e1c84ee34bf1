"""Ctrl-C stops a run, but must not cut its save short."""

import signal
import threading


class Interrupts:
    """Inside its `with` block the first Ctrl-C acts as usual, and later ones are ignored."""

    def __init__(self) -> None:
        self.ignore = False
        self._taken: list[int] = []

    def __enter__(self) -> None:
        if threading.current_thread() is not threading.main_thread():
            return  # only the main thread gets signals
        for number in (signal.SIGINT, signal.SIGTERM):
            if signal.getsignal(number) is signal.default_int_handler:
                signal.signal(number, self._handle)
                self._taken.append(number)

    def __exit__(self, *_: object) -> None:
        for number in self._taken:
            signal.signal(number, signal.default_int_handler)

    def _handle(self, *_: object) -> None:
        if not self.ignore:
            self.ignore = True
            raise KeyboardInterrupt
