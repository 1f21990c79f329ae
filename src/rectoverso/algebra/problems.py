"""A relation in its context, as numbers and sympy both work on it."""

from collections.abc import Hashable
from dataclasses import dataclass, field, fields
from typing import Any

from rectoverso.algebra.laws import Distribution
from rectoverso.algebra.tree import Node

Pair = tuple[Node, Node]


@dataclass(slots=True)
class Problem:
    sign: str
    written: Pair
    """The two sides as they were read, before any definition was used."""
    pairs: list[Pair]
    """The relation holds if it does for each pair: matrices and ± give several."""
    doubts: list[str]
    conventions: list[str]
    unknown_functions: list[str] = field(default_factory=list)
    """Those that the card may have particular ones in mind for."""
    variable: str = ""
    """For ∝, the one symbol that the ratio may not depend on."""
    conditions: list[Node] = field(default_factory=list)
    integers: set[str] = field(default_factory=set)
    complexes: set[str] = field(default_factory=set)
    laws: dict[str, Distribution] = field(default_factory=dict)
    independent: set[frozenset[str]] = field(default_factory=set)
    compared: str = "side"
    """What a counterexample gives the values of."""
    ops: set[str] = field(default_factory=set)
    """The operations that the pairs use."""
    is_complex: bool = False
    uses_definitions: bool = False

    @property
    def sides(self) -> list[Node]:
        return [side for pair in self.pairs for side in pair]

    def frozen(self) -> tuple[Hashable, ...]:
        """Equal for equal problems, and fit to be a key."""
        return tuple(_frozen(getattr(self, part.name)) for part in fields(self))


def _frozen(value: Any) -> Any:
    if isinstance(value, dict):
        return tuple(value.items())
    if isinstance(value, set):
        return frozenset(value)
    return tuple(value) if isinstance(value, list) else value
