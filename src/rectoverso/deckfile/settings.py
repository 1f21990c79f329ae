"""YAML that is not a deck: a note's front matter, a book's settings."""

from typing import Any

import yaml

from rectoverso.core.diagnostic import InputError
from rectoverso.core.source import Source
from rectoverso.deckfile import tree


def read_settings(source: Source, end: int | None = None) -> dict[str, Any]:
    """The mapping that the text holds up to `end`, as dictionaries, lists and untyped text."""
    try:
        documents = tree.parse(source, source.text[:end])
    except yaml.YAMLError as failure:
        mark = getattr(failure, "problem_mark", None)
        span = source.span(mark.index if mark else 0)
        raise InputError("bad-settings", "these settings are not YAML", span) from None
    settings = _plain(documents[0], 0) if documents else None
    return settings if isinstance(settings, dict) else {}


def _plain(node: tree.Node, depth: int) -> Any:
    if isinstance(node, tree.Scalar):
        return node.value
    # No setting that is read lies this deep, and aliases make each level cost more.
    items = [_plain(item, depth + 1) for item in node.items] if depth < 10 else []
    if not node.is_mapping:
        return items
    return {str(key): value for key, value in zip(items[::2], items[1::2], strict=True)}
