"""A card's givens and one variant's values, in which a line is read and evaluated."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache
from math import inf
from typing import Any, NamedTuple

from rectoverso.algebra.claims.outline import split
from rectoverso.algebra.extension import evaluation
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.lines import goal_for, read_line
from rectoverso.algebra.resolve.context import Context
from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.resolve.sorts import INTEGER, REAL
from rectoverso.algebra.sampling.arithmetic import CANNOT_EVALUATE, Unsettled
from rectoverso.algebra.sampling.trials import Tester, holds
from rectoverso.algebra.syntax.expressions import ZERO, Binder, Expr, free, occurs
from rectoverso.algebra.syntax.functions import OPEN_BASE
from rectoverso.algebra.syntax.printing import tex
from rectoverso.tex import factors
from rectoverso.tex.tokens import tokenize

Variant = tuple[tuple[str, str], ...]
"""The TeX of each name, and of its value."""


class Style(NamedTuple):
    digits: int | None
    mark: str
    names: dict[str, str]
    """The TeX of each name."""
    as_decimal: bool = False


class Antiderivative(Binder):
    """A primitive to find. The checker's own only ever compares two, by differentiating them."""


@evaluation(Antiderivative)
def _no_single_value(*_: Any) -> Any:
    def value(_: Any) -> Any:
        raise Unsettled

    return value


class Unworkable(Exception):
    def __init__(self, message: str, hint: str = "", *, code: str = "") -> None:
        super().__init__(message, hint)
        self.message, self.hint, self.code = message, hint, code
        self.line = 0
        """Which of several statements is at fault."""


def undefined(why: str = "") -> Unworkable:
    hint = "if only some values are at fault, rule them out with a condition under `vary`"
    return Unworkable(f"this is undefined: {why}" if why else "this is undefined", hint)


@contextmanager
def blaming(line: int = 0, variant: Variant = (), hint: str = "") -> Iterator[None]:
    """Whatever fails is this line's fault, and perhaps that of these values."""
    try:
        try:
            yield
        except Declined as refusal:
            code = "limit" if refusal.reason == "limit" else ""
            raise Unworkable(f"this is not understood: {refusal}", code=code) from None
        except RecursionError:
            raise Unworkable("this is nested too deeply, or circular", code="limit") from None
    except Unworkable as failure:
        failure.line = line or failure.line
        failure.message += naming(variant)
        failure.hint = failure.hint or hint
        raise


def naming(variant: Variant) -> str:
    """The values, to end a message with."""
    values = ", ".join(f"{name} = {value}" for name, value in variant)
    return f" (for {values.replace('{,}', ',')})" if values else ""


@lru_cache(maxsize=256)
def context_for(given: tuple[str, ...], variant: Variant) -> Context:
    """It is shared: copy it to add to it."""
    try:
        context = Context()
        for name, value in variant:
            facts, names = _definition(name, value, frozenset(context.variables))
            context.variables |= names
            for fact in facts:
                context.add(fact)
        for statement in (part for line in given for part in split(line) if not part.is_empty):
            context.assume(statement)
        return context
    except Declined as refusal:
        raise Unworkable(f"a `given` that it rests on is not understood: {refusal}") from None


@lru_cache(maxsize=4096)
def _definition(name: str, value: str, known: frozenset[str]) -> tuple[list[Expr], set[str]]:
    """Most values come back in several variants, and in other cards."""
    context = Context()
    context.variables |= known
    return read_line(f"{name} = {value}", context), context.variables


def goal_of(node: Expr, context: Context) -> Goal:
    if occurs(OPEN_BASE, context.expand(node)):
        raise Unworkable(r"\log does not say its base", r"write \ln or \log_{10}")
    return goal_for(node, context)


@lru_cache(maxsize=256)
def typed_names(lines: tuple[str, ...]) -> dict[str, str]:
    r"""The author's own TeX for each of the algebra's names: `\varphi` for φ."""
    typed = {}
    for name in (n for line in lines for n in factors.names_in(factors.read(tokenize(line)))):
        with suppress(Declined):
            typed.update({tex(node): name for node in read_line(name)})
    return typed


def is_restated(goal: Goal) -> bool:
    """Whether a theory has made a relation between two sides of it, as of a congruence."""
    (left, right), *others = goal.pairs
    # The 0 that it was set beside may also have become a matrix of zeros, which restates nothing.
    return bool(others) or (right != ZERO and (type(left), left.name) == (type(right), right.name))


class Numeric:
    """An expression or a condition as a function of its names."""

    def __init__(self, node: Expr, context: Context, whole: Iterable[str] = ()) -> None:
        """A negative number may only be raised to a name that is said to be `whole`."""
        goal = goal_of(node, context)
        sorts = {name: INTEGER for name in whole if goal.sorts.get(name) == REAL}
        self.tester = Tester(goal.with_sorts(sorts))
        self.names = free(*goal.sides)

    def __call__(self, values: Mapping[str, Any]) -> Any:
        """None where it has no value. Floats come first, and long numbers where they overflow."""
        model = {name: values.get(name) for name in self.names}
        if None in model.values():
            return None
        with suppress(*CANNOT_EVALUATE):
            with suppress(OverflowError, Unsettled):
                value = self._value(self.tester.sides(model))
                if not isinstance(value, float) or abs(value) < inf:
                    return value
            value = self._value(self.tester.sides(model, self.tester.precisions[0]))
            return float(value) if hasattr(value, "_mpf_") else value
        return None

    def _value(self, sides: list[Any]) -> Any:
        goal = self.tester.goal
        if not is_restated(goal):
            return sides[0]
        return all(
            holds(goal.sign, *pair, 1e-9) for pair in zip(sides[::2], sides[1::2], strict=True)
        )
