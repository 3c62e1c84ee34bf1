"""Ctrl-C, a polite kill or a closed terminal stops a run, but must not cut its save short."""

import _thread
import ctypes
import signal
import sys
import threading
import time

SIGNALS = [kind for kind in signal.Signals if kind.name in ("SIGINT", "SIGTERM", "SIGHUP")]
WINDOWS_CLOSE_EVENT = 2
WINDOWS_PATIENCE = 5  # seconds, after which it ends the program
_handlers: list[object] = []  # Windows keeps only a pointer, so Python must keep the function


def treat_closing_as_ctrl_c() -> None:
    for number in SIGNALS:
        if signal.getsignal(number) is signal.SIG_DFL:  # but nohup asks us to go on
            signal.signal(number, signal.default_int_handler)
    if sys.platform == "win32":

        @ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)
        def on_event(event: int) -> bool:
            if event == WINDOWS_CLOSE_EVENT:
                _thread.interrupt_main()
                time.sleep(WINDOWS_PATIENCE)  # the program ends as soon as this returns
            return False

        _handlers.append(on_event)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(on_event, True)


class Interrupts:
    """Inside its `with` block the first Ctrl-C acts as usual, and later ones are ignored."""

    def __init__(self) -> None:
        self.ignore = False
        self._taken: list[int] = []

    def __enter__(self) -> None:
        if threading.current_thread() is not threading.main_thread():
            return  # only the main thread gets signals
        for number in SIGNALS:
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
