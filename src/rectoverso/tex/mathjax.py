"""MathJax 3.2.2 itself, in an embedded JavaScript engine that starts on first use."""

import atexit
import json
import re
import threading
from collections.abc import Callable
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal, NamedTuple

from rectoverso.core import limits

_COMPONENTS = ("core.js", "adaptors/liteDOM.js", "input/tex-full.js")
# What outlives the formula that does it, so that such a formula needs a MathJax of its own.
_LASTING = re.compile(
    r"\\(?:def|let|require|Declare|Newextarrow|mathtoolsset|unicode|(?:re)?new[cet]|usetagform"
    r"|rootAt|always)"
)
_STACK_BYTES = 16 * 2**20
"""Enough for a formula that is nested to the limit, which a program's own stack is not."""
_turn = threading.Lock()


class Rejection(NamedTuple):
    id: str
    """MathJax's name for the error, such as `DoubleExponent`."""
    message: str
    unread: list[str]
    """What each parser had yet to read, from the whole formula's to the innermost argument's."""


class _Engine(NamedTuple):
    evaluate: Callable[[str], Any]
    interruption: type[Exception]


def folder() -> Path:
    """Where the installed MathJax keeps its components and fonts."""
    package = find_spec("mathjax")
    assert package is not None and package.origin is not None
    return Path(package.origin).parent / "static" / "mathjax" / "es5"


def judge(tex: str) -> Rejection | None:
    try:
        answer = _call("judge", tex, _LASTING.search(tex) is not None)
    except _engine().interruption:
        _engine.cache_clear()  # it was stopped in the middle of anything
        return Rejection("TooSlow", f"it takes more than {limits.MATHJAX_SECONDS} s to read", [])
    return Rejection(*answer) if answer else None


def names(kind: Literal["macro", "delimiter", "environment"]) -> list[str]:
    return sorted(set(_call("names", kind)))


def _call(function: str, *arguments: object) -> Any:
    from concurrent.futures import ThreadPoolExecutor

    script = f"JSON.stringify({function}(...{json.dumps(arguments)}))"
    # The thread is there for its stack, and ends at once so that workers can still be forked.
    with _turn, ThreadPoolExecutor() as thread:
        evaluate = _engine().evaluate
        usual = threading.stack_size(2 * _STACK_BYTES)
        try:
            answer = thread.submit(evaluate, script)
        finally:
            threading.stack_size(usual)
    return json.loads(answer.result())


@cache
def _engine() -> _Engine:
    """QuickJS is small. V8 is installed in its place on the platforms for which it has no wheel."""
    if find_spec("quickjs"):
        import quickjs

        context = quickjs.Context()
        context.set_max_stack_size(_STACK_BYTES)
        context.set_time_limit(limits.MATHJAX_SECONDS)
        engine = _Engine(context.eval, quickjs.JSException)
    else:
        from py_mini_racer import JSTimeoutException, MiniRacer

        racer = MiniRacer()
        atexit.register(racer.close)  # or Python would wait for it for ever
        engine = _Engine(
            partial(racer.eval, timeout_sec=limits.MATHJAX_SECONDS), JSTimeoutException
        )
    for script in (Path(__file__).with_suffix(".js"), *(folder() / c for c in _COMPONENTS)):
        engine.evaluate(script.read_text(encoding="utf-8") + "\n;null")
    return engine
