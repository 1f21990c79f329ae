"""What MathJax's commands take and allow, as `tests/tex/command_table.py` found by trying them."""

import json
from pathlib import Path
from typing import NamedTuple


class Command(NamedTuple):
    arguments: str
    """A letter for each: m for maths, t for text, d for a delimiter."""
    is_script: bool
    """May follow `^` or `_` without braces."""
    is_base: bool
    """Takes scripts of its own, whatever came before it."""
    takes_limits: bool
    joins_letters: bool
    r"""Reads a run of letters as one word, as `\mathrm` does."""


def _command(signature: str) -> Command:
    arguments, _, traits = signature.partition(":")
    return Command(arguments, "s" in traits, "b" in traits, "l" in traits, "w" in traits)


_TABLE = json.loads(Path(__file__).with_suffix(".json").read_bytes())
_GROUPS: dict[str, list[str]] = _TABLE["commands"]

REGULAR = {
    name: command
    for signature, names in _GROUPS.items()
    if ":" in signature
    for command in [_command(signature)]
    for name in names
}
INFIX = frozenset(_GROUPS["infix"])
TEXT = frozenset(name for name, command in REGULAR.items() if command.arguments == "t")
KNOWN = frozenset(name for names in _GROUPS.values() for name in names)
DELIMITERS = frozenset(_TABLE["delimiters"])
ENVIRONMENTS: dict[str, str] = {
    name: layout for layout, names in _TABLE["environments"].items() for name in names
}
