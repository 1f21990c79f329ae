"""Keeping text as text in an Anki field, where several innocent sequences are commands."""

import re

_COMMAND = r"(?:sound:|anki:|\[type:|/?latex\]|/?\$\$?\])"
_BRACKET_OF_COMMAND = re.compile(rf"\[(?={_COMMAND})", re.IGNORECASE)
_HINT_AS_COMMAND = re.compile(r"(?<=::)(?=sound:|anki:|\[type:|latex\}|\$\$?\})", re.IGNORECASE)
_MATHS_DELIMITER = re.compile(r"\\(?=[(\[])")
_BRACE_OF_CLOSE = re.compile(r"\}(?=\}|$)")


def escape(text: str) -> str:
    return (
        text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")
    )


def maths(tex: str) -> str:
    return _without_commands(escape(tex))


def _without_commands(html: str) -> str:
    return _BRACKET_OF_COMMAND.sub("&#91;", html) if "[" in html else html


def in_prose(html: str) -> str:
    if "\\" in html:
        # MathJax sees through entities, but not across an element.
        html = _MATHS_DELIMITER.sub(r"\\<span></span>", html)
    return _without_commands(html)


def as_text(text: str) -> str:
    return in_cloze_note(in_prose(escape(text)))


def in_cloze_note(html: str) -> str:
    """For what stands between cloze marks, or in another field of their note."""
    return _BRACE_OF_CLOSE.sub("&#125;", html).replace("::", "&#58;&#58;")


def in_hints(cloze_html: str) -> str:
    """Anki shows a cloze's hint in brackets, which could make a command of it."""
    return _HINT_AS_COMMAND.sub("&#8203;", cloze_html)
