"""The judge: MathJax 3.2.2 itself, in an embedded JavaScript engine that starts on first use."""

import re
import threading
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal, NamedTuple

_COMPONENTS = ("core.js", "adaptors/liteDOM.js", "input/tex-full.js")
# What outlives the formula that does it, so that such a formula needs a MathJax of its own.
_LASTING = re.compile(
    r"\\(?:def|let|require|Declare|Newextarrow|mathtoolsset|unicode|(?:re)?new[cet]|usetagform"
    r"|rootAt|always)"
)
# The engine remembers the stack of the thread that started it.
_engines = threading.local()


class Rejection(NamedTuple):
    id: str
    """MathJax's name for the error, such as `DoubleExponent`."""
    message: str
    unread: list[str]
    """What each parser had yet to read, from the whole formula's to the innermost argument's."""


def folder() -> Path:
    """Where the installed MathJax keeps its components and fonts."""
    package = find_spec("mathjax")
    assert package is not None and package.origin is not None
    return Path(package.origin).parent / "static" / "mathjax" / "es5"


def judge(tex: str) -> Rejection | None:
    isolated = _LASTING.search(tex) is not None
    answer = _engine().evaljs("judge(dukpy.tex, dukpy.isolated)", tex=tex, isolated=isolated)
    return Rejection(*answer) if answer else None


def names(kind: Literal["macro", "delimiter", "environment"]) -> list[str]:
    return sorted(set(_engine().evaljs("names(dukpy.kind)", kind=kind)))


def _engine() -> Any:
    if not hasattr(_engines, "engine"):
        import dukpy

        engine = dukpy.JSInterpreter()
        for script in (Path(__file__).with_suffix(".js"), *(folder() / c for c in _COMPONENTS)):
            engine.evaljs(script.read_text(encoding="utf-8") + "\n;null")
        _engines.engine = engine
    return _engines.engine
