"""A relation in its context, as models and sympy both work on it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from rectoverso.algebra.syntax.expressions import (
    Expr,
    Named,
    bits_of,
    classes_in,
    conjuncts,
    free,
    rewrite,
)

if TYPE_CHECKING:
    from rectoverso.algebra.sampling.models import Draw

Pair = tuple[Expr, Expr]


class Sort(Named):
    """What a name ranges over. It is an expression, since it may depend on others: ℝⁿ does."""

    label: ClassVar[str] = ""
    """As in “for real x”."""
    is_opaque: ClassVar[bool] = False
    """Whether authors often have a particular one in mind, as with a function or a matrix. A
    relation between such objects may be a law or a property, and its failing proves no slip."""
    is_finite: ClassVar[bool] = False
    """Whether it has so few values that a false relation often holds in the first model."""
    is_inexact: ClassVar[bool] = False
    """Whether its values meet their conditions only to the precision of floats."""

    def __init__(self, *args: Expr, name: str = "") -> None:
        Expr.__init__(self, *args, name=name)

    def candidates(self, draw: Draw) -> Iterator[Any]:
        """Values to try, until one satisfies the conditions."""
        raise NotImplementedError


class Described(Named):
    """A fact from words, named by a key of the table `sorts`."""

    is_remark = True


class Goal(NamedTuple):
    sign: str
    pairs: tuple[Pair, ...]
    """The relation holds if it does for each pair."""
    conditions: tuple[Expr, ...] = ()
    """Facts of any theory at first. Once resolved, only what a model can evaluate."""
    sorts: Mapping[str, Sort] = {}
    declared: frozenset[str] = frozenset()
    """The names whose domain the card states, and which no convention may narrow."""
    conventions: tuple[str, ...] = ()
    """What a proof must say about the reading."""
    doubts: tuple[str, ...] = ()
    """Why a counterexample may miss what the author meant. Any of these prevents a refutation."""
    caveats: tuple[str, ...] = ()
    """Why a proof may miss what the author meant. Any of these prevents a proof."""
    tacit: str = ""
    """The condition that this reading adds, which the card does not state."""
    compared: str = ""
    """What the pairs are if not the two sides, as a sentence on their values `{0}` and `{1}`."""

    @property
    def sides(self) -> tuple[Expr, ...]:
        return sum(self.pairs, ())

    def has(self, *kinds: type[Expr]) -> bool:
        """Whether a side holds a node of one of the kinds."""
        return bool(classes_in(*self.sides) & bits_of(kinds))

    @property
    def names(self) -> frozenset[str]:
        return free(*self.sides, *self.conditions)

    @property
    def key(self) -> Hashable:
        """Equal for equal goals, in any process."""
        return repr(self._replace(sorts=sorted(self.sorts.items()), declared=sorted(self.declared)))  # type: ignore[arg-type]

    def map_sides(self, change: Callable[[Expr], Expr]) -> Goal:
        pairs = tuple([(change(a), change(b)) for a, b in self.pairs])
        return self if pairs == self.pairs else self._replace(pairs=pairs)

    def map(self, change: Callable[[Expr], Expr]) -> Goal:
        goal = self.map_sides(change)
        if not self.conditions:
            return goal
        return goal._replace(conditions=()).assuming(*map(change, self.conditions))

    def rewrite(self, rule: Callable[[Any], Expr], kind: type[Expr] = Expr) -> Goal:
        """In its sides and its conditions."""
        return self.map(lambda node: rewrite(node, rule, kind))

    def assuming(self, *conditions: Expr) -> Goal:
        if not conditions:
            return self
        parts = (part for condition in conditions for part in conjuncts(condition))
        return self._replace(conditions=tuple(dict.fromkeys((*self.conditions, *parts))))

    def by_convention(self, *conditions: Expr) -> Goal:
        """Assume what a reader would, but not of names whose domain the card states."""
        parts = (part for condition in conditions for part in conjuncts(condition))
        return self.assuming(*(part for part in parts if not part.free <= self.declared))

    def without(self, *conditions: Expr) -> Goal:
        kept = tuple([c for c in self.conditions if c not in conditions])
        return self._replace(conditions=kept) if conditions else self

    def with_sorts(self, sorts: Mapping[str, Sort]) -> Goal:
        return self._replace(sorts={**self.sorts, **sorts}) if sorts else self

    def noting(self, *conventions: str) -> Goal:
        return self._replace(conventions=(*self.conventions, *conventions)) if conventions else self

    def doubting(self, *doubts: str) -> Goal:
        return self._replace(doubts=(*self.doubts, *doubts)) if doubts else self

    def unprovable(self, *caveats: str) -> Goal:
        return self._replace(caveats=(*self.caveats, *caveats))
