"""libyaml's events as a tree of untyped text, in which every node keeps its place."""

import re
from typing import Any, TypeGuard

import yaml

from rectoverso.core import limits
from rectoverso.core.diagnostic import InputError
from rectoverso.core.source import Source

MISREAD = "misread"
"""The style of a value whose first character YAML took for a tag, an anchor or an alias."""


class Scalar:
    __slots__ = ("end", "start", "style", "value")

    def __init__(self, value: str, start: int, end: int, style: str) -> None:
        self.value = value
        self.start = start
        self.end = end
        self.style = style
        """Empty for plain text, or else one of `' " | >`, or MISREAD."""


class Collection:
    """A list, or a mapping whose `items` are its keys and values in turn."""

    __slots__ = ("end", "height", "is_flow", "is_mapping", "items", "start", "tail")

    def __init__(self, start: int, is_mapping: bool, is_flow: bool) -> None:
        self.start = self.end = start
        self.is_mapping = is_mapping
        self.is_flow = is_flow
        self.height = 1
        self.items: list[Node] = []
        self.tail: Scalar | None = None
        """The last scalar written inside, at any depth, unless something else follows it."""

    def adopt(self, node: "Node") -> None:
        self.items.append(node)
        if isinstance(node, Collection):
            self.height = max(self.height, node.height + 1)


Node = Scalar | Collection


def is_list(node: Node) -> TypeGuard[Collection]:
    return isinstance(node, Collection) and not node.is_mapping


def is_mapping(node: Node) -> TypeGuard[Collection]:
    return isinstance(node, Collection) and node.is_mapping


def parse(source: Source, text: str) -> list[Node]:
    """The documents of `text`, which is the source's text or one of the same layout."""
    documents = Collection(0, is_mapping=False, is_flow=False)
    parents: list[tuple[Collection, str | None, int]] = []
    anchors = _Anchors(source)
    current, end = documents, 0
    tail: Scalar | None = None
    event: Any
    for event in iter(yaml.CBaseLoader(text).get_event, None):
        kind = type(event)
        if kind is yaml.ScalarEvent:
            end = event.end_mark.index
            tail = Scalar(event.value, event.start_mark.index, end, event.style)
            if event.tag or event.anchor:
                anchors.decorate(tail, event.tag, event.anchor)
            current.items.append(tail)
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            start = event.start_mark.index
            _check_depth(len(parents) + 1, source, start)
            parents.append((current, event.anchor, anchors.repeated))
            current = Collection(start, kind is yaml.MappingStartEvent, bool(event.flow_style))
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            if current.is_flow:
                end, tail = event.end_mark.index, None
            current.end, current.tail = end, tail
            parent, anchor, repeated_before = parents.pop()
            if anchor:
                anchors.define(anchor, current, anchors.repeated - repeated_before)
            parent.adopt(current)
            current = parent
        elif kind is yaml.AliasEvent:
            end, tail = event.end_mark.index, None
            current.adopt(anchors.resolve(event.anchor, event.start_mark.index, end))
            _check_depth(len(parents) + current.height - 1, source, event.start_mark.index)
    return documents.items


def _check_depth(depth: int, source: Source, offset: int) -> None:
    if depth > limits.YAML_DEPTH:
        message = f"this is nested deeper than the limit of {limits.YAML_DEPTH} levels"
        raise InputError("limit", message, source.span(offset))


class _Anchors:
    """Resolves aliases, and counts what they repeat so that a small file cannot explode."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._named: dict[str, tuple[Node, int]] = {}
        self._used: set[str] | None = None
        self.repeated = 0

    def define(self, name: str, node: Node, repeated_inside: int = 0) -> None:
        self._named[name] = node, node.end - node.start + repeated_inside

    def decorate(self, scalar: Scalar, tag: str | None, anchor: str | None) -> None:
        if (tag and tag != "tag:yaml.org,2002:str") or (anchor and not self._is_used(anchor)):
            scalar.style = MISREAD
            return
        properties = re.compile(r"(?:[&!]\S+\s*)+").match(self._source.text, scalar.start)
        scalar.start = min(properties.end(), scalar.end) if properties else 0
        if anchor:
            self.define(anchor, scalar)

    def resolve(self, name: str, start: int, end: int) -> Node:
        if name not in self._named:
            return Scalar(f"*{name}", start, end, MISREAD)
        node, size = self._named[name]
        self.repeated += size
        if self.repeated > limits.ALIASED_CHARACTERS:
            message = f"aliases repeat more than {limits.ALIASED_CHARACTERS:,} characters"
            raise InputError("limit", message, self._source.span(start, end))
        return node

    def _is_used(self, name: str) -> bool:
        if self._used is None:
            self._used = set(re.findall(r"\*([\w-]+)", self._source.text))
        return name in self._used
