"""The one extension point. A module of `theories` adds a kind of object through these hooks.

It subclasses `Expr` for its notation and `Sort` for what its names range over, and registers
what each phase must know of them. The phases look here, and never at a theory.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from functools import cache
from typing import TYPE_CHECKING, Any, Generic, TypeVar

if TYPE_CHECKING:
    from rectoverso.algebra.claims.roles import Claim
    from rectoverso.algebra.claims.scope import Scope
    from rectoverso.algebra.resolve.goal import Goal
    from rectoverso.algebra.sampling.evaluator import Compiled
    from rectoverso.algebra.syntax.expressions import Expr
    from rectoverso.algebra.syntax.reader import Reader
    from rectoverso.algebra.syntax.statements import Link

Rule = TypeVar("Rule")


class Hook(Generic[Rule]):
    """Rules by key. `@hook(key, …)` adds one, and `hook[key]` lists them in that order.

    A rule that is added `first` narrows what an earlier one would take.
    """

    def __init__(self) -> None:
        self.rules: dict[Any, list[Rule]] = defaultdict(list)
        self.in_order: list[tuple[Any, Rule]] = []
        self._by_class = cache(self._for_class)
        self.for_class: Callable[[type], Rule | None] = self._by_class

    def __call__(self, *keys: Any, first: bool = False) -> Callable[[Rule], Rule]:
        def register(rule: Rule) -> Rule:
            for key in keys or (None,):
                self.in_order.insert(0 if first else len(self.in_order), (key, rule))
                self.rules[key].insert(0 if first else len(self.rules[key]), rule)
            self._by_class.cache_clear()
            return rule

        return register

    def __getitem__(self, key: Any) -> list[Rule]:
        return self.rules.get(key, [])

    def _for_class(self, kind: type) -> Rule | None:
        """The latest rule for a class, or else for its nearest base."""
        for base in kind.__mro__:
            if base in self.rules:
                return self.rules[base][-1]
        return None

    def __iter__(self) -> Iterator[Rule]:
        """The rules that were added without a key."""
        return iter(self[None])


class Stage(Enum):
    """The order in which a goal is rewritten."""

    NOTATION = auto()
    """Spell out shorthand, such as dots and primes."""
    OBJECTS = auto()
    """Replace what a fact determines, such as the mean of a given distribution."""
    RELATION = auto()
    """Restate the relation as a whole, as for primitives and remainders."""
    SORTS = auto()
    """Say what the names range over."""
    DEFAULTS = auto()
    """Conventions for the names that nothing has spoken of."""
    MODELS = auto()
    """Build on the sorts of all other names, as a probability space does."""


# Reading. A rule that returns None leaves the lexemes to the next one.
operand: Hook[Callable[[Reader], Expr | None]] = Hook()
"""By the lexeme that starts it, which the reader has not yet taken."""
superscript: Hook[Callable[[Reader, Expr, list[str]], Expr | None]] = Hook()
"""Without a key: a base and its superscript, where that is no exponent."""
infix: Hook[Callable[[Reader, Expr, Expr], Expr | None]] = Hook()
"""By operator, for those that bind as × does, and for ∧."""
statement: Hook[Callable[[Reader, Link], Expr | None]] = Hook()
"""By sign: what two sides and the sign between them state."""

claiming: Hook[Callable[[Scope, list[Claim]], list[Claim]]] = Hook()
"""Without a key: revise the claims of a card, or add some that it does not write as relations."""

rewriting: Hook[Callable[[Goal], Goal]] = Hook()
"""By `Stage`, or by a stage and a class of expression that the goal must hold."""
rereading: Hook[Callable[[Goal, Claim], Iterable[Goal]]] = Hook()
"""Without a key: other readings of a goal that fails, made before it is rewritten."""

evaluation: Hook[Callable[..., Compiled]] = Hook()
"""By class: from the evaluator, the node and its compiled arguments, a function of a model."""
translation: Hook[Callable[..., Any]] = Hook()
"""By class: from the translator and the node, a sympy object. Without one there is no proof."""
editing: Hook[Callable[[Any], Iterable[Expr]]] = Hook()
"""By class: what an author who wrote this node may have meant."""
accusing: Hook[Callable[..., Any]] = Hook()
"""By class of sort, in place of the usual grounds: from the claim, what it states, the evidence and
a search among given edits, an `Accusation` or None."""
