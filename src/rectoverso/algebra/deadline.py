"""Stop a computation that takes too long, on any platform and from any thread."""

import ctypes
import sys
import threading
import time
from collections.abc import Callable
from traceback import walk_stack
from typing import TypeVar

T = TypeVar("T")
_POLL_SECONDS = 0.02


class OutOfTime(BaseException):
    """Not an Exception, which sympy would catch and carry on."""


def within(seconds: float, work: Callable[[], T]) -> T:
    """Do the work in a thread that can be interrupted, since signals are for Unix main threads.

    The seconds are processor time, so that a busy machine gives the same verdicts.
    """
    if seconds <= 0:
        raise OutOfTime
    results: list[T] = []
    errors: list[BaseException] = []

    def run() -> None:
        try:
            results.append(work())
        except BaseException as error:
            errors.append(error)

    worker = threading.Thread(target=run, daemon=True)
    limit = time.process_time() + seconds
    worker.start()
    try:
        while worker.is_alive() and time.process_time() < limit:
            worker.join(_POLL_SECONDS)
    finally:
        while worker.is_alive():
            _interrupt(worker, run)
            worker.join(_POLL_SECONDS)
    if results:
        return results[0]
    raise errors[0] if errors else OutOfTime


def _interrupt(worker: threading.Thread, run: Callable[[], None]) -> None:
    frame = sys._current_frames().get(worker.ident or 0)
    codes = [part.f_code for part, _ in walk_stack(frame)] if frame else []
    # Outside the work, the exception would be printed; inside an import, half a module would stay.
    if run.__code__ in codes[1:] and not any("importlib" in code.co_filename for code in codes):
        thread = ctypes.c_ulong(worker.ident or 0)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(OutOfTime))
