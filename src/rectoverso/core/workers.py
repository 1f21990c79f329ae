"""The one pool of worker processes: for work in parallel, and for work that must be stopped.

Functions, arguments and results are pickled. A worker may have workers of its own.
"""

import faulthandler
import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from types import ModuleType
from typing import Any, NamedTuple, TypeVar

A = TypeVar("A")
T = TypeVar("T")

_TIMED_OUT = 1 if sys.platform == "win32" else -signal.SIGPROF
"""The exit code of a worker that its time limit has ended."""


class WorkerLost(Exception):
    """A worker ended without an answer, as when the system takes its memory back."""


class _Call(NamedTuple):
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    seconds: float = 0
    imports: Sequence[str] = ()


def run(
    function: Callable[..., T], *arguments: Any, seconds: float = 0, imports: Sequence[str] = ()
) -> T:
    """Call a function in a worker, which then waits for the next call with its modules loaded.

    Raises TimeoutError after `seconds`, which start once `imports` are loaded. They are processor
    time where the system counts it, so that a busy machine gives the same results.
    """
    try:
        worker = _idle.pop()
    except IndexError:
        worker = _Worker()
    try:
        worker.send(_Call(function, arguments, seconds, imports))
        outcome = worker.receive()
    except BaseException:
        worker.stop()
        raise
    _idle.append(worker)
    result: T = outcome.unwrap()
    return result


def run_each(
    function: Callable[[A], T],
    items: Sequence[A],
    count: int,
    chores: Callable[[], object] = lambda: None,
) -> Iterator[tuple[A, T]]:
    """Each item with its result, in the order in which `count` workers finish them.

    This process would only wait for them, so it does its `chores` meanwhile.
    """
    from multiprocessing.connection import wait

    waiting = list(reversed(items))
    team: list[_Worker] = []
    busy: dict[Any, tuple[_Worker, A]] = {}

    def employ(worker: _Worker) -> None:
        if waiting:
            busy[worker.connection] = worker, waiting[-1]
            worker.send(_Call(function, (waiting.pop(),)))

    try:
        for _ in items[:count]:
            team.append(_Worker())
            employ(team[-1])
        with meanwhile(chores):
            while busy:
                for connection in wait(busy):
                    worker, item = busy.pop(connection)
                    outcome = worker.receive()
                    employ(worker)
                    yield item, outcome.unwrap()
    finally:
        for worker in team:
            worker.stop()


@contextmanager
def meanwhile(function: Callable[[], object]) -> Iterator[None]:
    """Call a function in a thread that ends with the block, so that workers can still be forked."""
    failures: list[Exception] = []

    def call() -> None:
        try:
            function()
        except Exception as failure:
            failures.append(failure)

    (thread := threading.Thread(target=call)).start()
    try:
        yield
    finally:
        thread.join()
    if failures:
        raise failures[0]


def stop() -> None:
    """End every worker. The next call starts a fresh one."""
    _idle.clear()
    for worker in list(_living):
        worker.stop()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def start_method() -> str:
    """A fork starts at once, with every module loaded, but is safe only here."""
    return "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"


def collect_rarely() -> None:
    """For a process of our own: a build makes a great many objects, and hardly any cycle."""
    gc.set_threshold(200_000, 50, 50)


class _Outcome(NamedTuple):
    result: Any
    failure: Exception | None = None

    def unwrap(self) -> Any:
        if self.failure:
            raise self.failure
        return self.result


class _Worker:
    def __init__(self) -> None:
        import multiprocessing

        method = start_method()
        context: Any = multiprocessing.get_context(method)
        self.connection, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs,), daemon=True)
        _living.add(self)
        with _starting, theirs, _allowing_children(), _apart_from_the_caller(method):
            self._process.start()

    def send(self, call: _Call) -> None:
        with suppress(ConnectionError):  # `receive` says what became of the worker
            self.connection.send((os.getcwd(), call))  # noqa: PTH109

    def receive(self) -> _Outcome:
        try:
            outcome: _Outcome = self.connection.recv()
        except (EOFError, OSError):
            self._process.join()
            if self._process.exitcode == _TIMED_OUT:
                raise TimeoutError from None
            raise WorkerLost(f"a worker ended with status {self._process.exitcode}") from None
        return outcome

    def stop(self) -> None:
        _living.discard(self)
        self._process.kill()
        self._process.join()


_living: set[_Worker] = set()
_idle: list[_Worker] = []
_starting = threading.Lock()


def _disown_workers() -> None:
    """A forked child drops its parent's pipes, so that each worker sees when that parent ends."""
    global _starting
    for worker in _living:
        worker.connection.close()
    _living.clear()
    _idle.clear()
    _starting = threading.Lock()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_disown_workers)


@contextmanager
def _allowing_children() -> Iterator[None]:
    """multiprocessing forbids a daemon to have children, lest they outlive it. Ours cannot."""
    from multiprocessing import current_process

    process = current_process()
    was_daemon, process.daemon = process.daemon, False
    try:
        yield
    finally:
        process.daemon = was_daemon


@contextmanager
def _apart_from_the_caller(method: str) -> Iterator[None]:
    """A spawned worker must not run the caller's script again, nor import from among the decks."""
    if method == "fork":
        yield
        return
    script, was_safe = sys.modules["__main__"], "PYTHONSAFEPATH" in os.environ
    sys.modules["__main__"] = ModuleType("__main__")
    os.environ.setdefault("PYTHONSAFEPATH", "1")
    try:
        yield
    finally:
        sys.modules["__main__"] = script
        if not was_safe:
            del os.environ["PYTHONSAFEPATH"]


def _serve(connection: Any) -> None:
    collect_rarely()
    gc.freeze()  # to look at what a fork has inherited would copy it
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which ends this one
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    with suppress(EOFError, ConnectionError):
        while True:
            folder, call = connection.recv()
            connection.send(_answer(folder, call))
            gc.collect(0)  # cheap now, when little is alive and the rest was only just used


def _answer(folder: str, call: _Call) -> _Outcome:
    try:
        os.chdir(folder)
        for name in call.imports:
            import_module(name)
        with _ending_after(call.seconds):
            return _Outcome(call.function(*call.arguments))
    except Exception as failure:
        from traceback import format_exc

        failure.add_note(f"In a worker: {format_exc()}")
        return _Outcome(None, failure)


@contextmanager
def _ending_after(seconds: float) -> Iterator[None]:
    """The system ends the process, so that nothing can catch or delay it, even in C code."""
    if not seconds:
        yield
    elif sys.platform == "win32":
        with open(os.devnull, "w") as nowhere:  # noqa: PTH123
            faulthandler.dump_traceback_later(seconds, file=nowhere, exit=True)
            try:
                yield
            finally:
                faulthandler.cancel_dump_traceback_later()
    else:
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_PROF, seconds)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
