"""The variants of a card: values from its sets, under its conditions and definitions."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from random import Random
from typing import Any, NamedTuple

from rectoverso.algebra.compute import numerals
from rectoverso.algebra.compute.domains import (
    Domain,
    Element,
    domain_of,
    is_bounded,
    with_both_signs,
)
from rectoverso.algebra.compute.results import result
from rectoverso.algebra.compute.setting import (
    Numeric,
    Style,
    Unworkable,
    Variant,
    blaming,
    context_for,
    typed_names,
)
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.lines import read_line
from rectoverso.algebra.resolve.context import Context
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import Expr
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.syntax.sets import Listed, Member, SetOperation
from rectoverso.algebra.theories.probability.distributions import Distributed
from rectoverso.core import limits

Choice = dict[str, Element]
"""An element for each name, in the order in which they were chosen."""
_HOW_TO_WRITE = r"write a set, a \in \{1, \dots, 9\}; a condition, a < b; or a definition, c = ab"


class Draw(NamedTuple):
    variants: tuple[Variant, ...]
    as_given: tuple[int, ...]
    """The lines that define a function or a distribution, as they might have under `given`."""


class _Fact(NamedTuple):
    line: int
    says: Expr


class _Condition(NamedTuple):
    line: int
    holds: Numeric


class _Step(NamedTuple):
    """A name, where its value comes from, and the conditions that can be tested once it has one."""

    key: str
    line: int
    domain: Callable[[dict[str, Any]], Domain]
    needs: frozenset[str]
    conditions: list[_Condition]


class _OutOfSteps(Exception):
    pass


def draw(vary: tuple[str, ...], given: tuple[str, ...], count: int, mark: str) -> Draw:
    """It depends on nothing but these lines, so that rewording a card keeps its numbers."""
    with blaming():
        context = context_for(given, ()).copy()
    facts, as_given = _read(vary, context)
    steps = _plan(facts, context)
    choices = _Search(steps, Random("".join("".join(vary).split()))).run(count)
    given += tuple(vary[line] for line in as_given)
    style = Style(None, mark, typed_names((*vary, *given)))
    return Draw(tuple(_variant(choice, steps, given, style) for choice in choices), as_given)


def _read(vary: tuple[str, ...], context: Context) -> tuple[list[_Fact], tuple[int, ...]]:
    # A first reading learns the names, so that a(b + 1) is a product wherever `a` is drawn.
    for line in vary:
        with suppress(Declined, RecursionError):
            read_line(line, context)
    facts, as_given = [], []
    for index, line in enumerate(vary):
        with blaming(index, hint=_HOW_TO_WRITE):
            stated = read_line(line, context)
            if stated and all(_describes(fact, context) for fact in stated):
                as_given.append(index)
                for fact in stated:
                    context.add(fact)
            else:
                facts += [_Fact(index, ex.rewrite(fact, with_both_signs)) for fact in stated]
    return facts, tuple(as_given)


def _describes(fact: Expr, context: Context) -> bool:
    match fact:
        case ex.Compare(ex.Call(name, [ex.Symbol(parameter), *_]) as call, "=", body):
            is_general = type(call) is ex.Call or parameter in body.free - context.variables
            return is_general and name not in context.formulas
    return isinstance(fact, Distributed)


def _plan(facts: list[_Fact], context: Context) -> list[_Step]:
    """Each name after those that it needs, whatever the order of the lines."""
    sources: dict[str, _Fact] = {}
    for fact in sorted(filter(_gives_values, facts), key=lambda f: not isinstance(f.says, Member)):
        sources.setdefault(tex(fact.says.args[0]), fact)
    tests = [
        _condition(fact, context, list(sources))
        for fact in facts
        if fact not in sources.values() or ex.contains(fact.says, SetOperation)
    ]
    waiting = {key: _step(key, fact, context, list(sources)) for key, fact in sources.items()}
    steps: list[_Step] = []
    while waiting:
        step = next((step for step in waiting.values() if step.needs.isdisjoint(waiting)), None)
        if step is None:
            with blaming(next(iter(waiting.values())).line):
                raise Unworkable(f"the values of {', '.join(waiting)} depend on each other")
        del waiting[step.key]
        ready = [test for test in tests if test.holds.names.isdisjoint(waiting)]
        tests = [test for test in tests if test not in ready]
        steps.append(step._replace(conditions=ready))
    if not steps:
        raise Unworkable("this draws no value", _HOW_TO_WRITE)
    return steps


def _gives_values(fact: _Fact) -> bool:
    match fact.says:
        case Member(ex.Symbol() | ex.Item(), collection):
            return is_bounded(collection)
        case ex.Compare(ex.Symbol() | ex.Item(), "=", _):
            return True
    return False


def _step(key: str, fact: _Fact, context: Context, keys: list[str]) -> _Step:
    """A definition may keep letters that have no value, as P = ax² does."""
    is_drawn, source = isinstance(fact.says, Member), fact.says.args[1]
    with blaming(fact.line):
        domain, needs = domain_of(
            source if is_drawn else Listed(source), lambda node: Numeric(node, context, keys)
        )
        if is_drawn:
            _check_names(needs, keys)
    return _Step(key, fact.line, domain, needs, [])


def _condition(fact: _Fact, context: Context, keys: list[str]) -> _Condition:
    with blaming(fact.line, hint=_HOW_TO_WRITE):
        holds = Numeric(fact.says, context, keys)
        if not isinstance(holds(dict.fromkeys(holds.names, 1.0)), bool | None):
            raise Unworkable("this is no set, condition or definition")
        _check_names(holds.names, keys)
    return _Condition(fact.line, holds)


def _check_names(names: frozenset[str], keys: list[str]) -> None:
    if name := min(names - set(keys), default=None):
        hint = (
            rf"give it a finite set, as in {name} \in \{{1, \dots, 9\}}, or define it: {name} = …"
        )
        raise Unworkable(f"{name} has no value to draw", hint)


class _Search:
    """It only calls `Random.random`, whose sequence Python promises to keep."""

    def __init__(self, steps: list[_Step], random: Random) -> None:
        self.steps, self.random = steps, random.random
        self.found: dict[Hashable, Choice] = {}
        self.budget = limits.DRAWING_STEPS // 2
        self.closest: tuple[int, int, Choice] = (-1, 0, {})
        """How far the best attempt got, the line that stopped it, and its values."""

    def run(self, count: int) -> list[Choice]:
        is_complete = False
        with suppress(_OutOfSteps):
            self.sample(count, 10 * count)
            if len(self.found) < count:
                every = list(self.extend({}, {}, lambda size: iter(range(size))))
                self.keep(iter(sorted(every, key=lambda _: self.random())))
                is_complete = True
        if len(self.found) < count and not is_complete:
            self.budget = limits.DRAWING_STEPS // 2
            with suppress(_OutOfSteps):
                self.sample(count, self.budget)
        if not self.found:
            self.give_up(is_complete)
        return list(self.found.values())[:count]

    def sample(self, count: int, attempts: int) -> None:
        for _ in range(attempts):
            if len(self.found) < count:
                self.keep(
                    self.extend({}, {}, lambda size: iter([int(self.random() * size)][:size]))
                )

    def keep(self, choices: Iterator[Choice]) -> None:
        for choice in choices:
            values = (element.value for element in choice.values())
            key = tuple(f"{v + 0:.12g}" if isinstance(v, float) else str(v) for v in values)
            self.found.setdefault(key, choice)

    def extend(
        self, choice: Choice, values: dict[str, Any], indices: Callable[[int], Iterator[int]]
    ) -> Iterator[Choice]:
        if len(choice) == len(self.steps):
            yield choice
            return
        step = self.steps[len(choice)]
        with blaming(step.line):
            domain = step.domain(values)
        self.spend(1)
        if not domain.size:
            self.note(step.line, choice)
        for index in indices(domain.size):
            self.spend(1)
            longer = choice | {step.key: (element := domain.at(index))}
            known = values | {step.key: element.value}
            if failed := next(
                (test for test in step.conditions if not self.passes(test, known)), None
            ):
                self.note(failed.line, longer)
            else:
                yield from self.extend(longer, known, indices)

    def passes(self, test: _Condition, values: dict[str, Any]) -> bool:
        """A condition with a long sum in it counts for many."""
        before = test.holds.tester.steps
        holds = bool(test.holds(values))
        self.spend(1 + (test.holds.tester.steps - before) // 100)
        return holds

    def spend(self, steps: int) -> None:
        self.budget -= steps
        if self.budget < 0:
            raise _OutOfSteps

    def note(self, line: int, choice: Choice) -> None:
        if (len(choice), line) > self.closest[:2]:
            self.closest = len(choice), line, choice

    def give_up(self, is_complete: bool) -> None:
        _, line, choice = self.closest
        values = ", ".join(f"{key} = {_shown(element)}" for key, element in choice.items())
        example = f"; it fails for {values}, among others" if values else ""
        with blaming(line):
            if is_complete:
                raise Unworkable(f"no values satisfy this line with the others{example}")
            hint = "narrow the sets, or define a value from the others rather than test it"
            message = f"within the limit of trials, no values satisfy this line{example}"
            raise Unworkable(message, hint)


def _shown(element: Element) -> str:
    return f"{element.value + 0:g}" if isinstance(element.value, float) else tex(element.node)


def _variant(choice: Choice, steps: list[_Step], given: tuple[str, ...], style: Style) -> Variant:
    """The search ran on floats. These are the exact values."""
    variant: Variant = ()
    for step in steps:
        node = choice[step.key].node
        magnitude = node.term if isinstance(node, ex.Neg) else node
        if isinstance(magnitude, ex.Number):
            value = "-" * (magnitude is not node) + numerals.with_mark(magnitude.name, style.mark)
        else:
            with blaming(step.line, variant):
                value = result(node, context_for(given, variant), style)
        variant += ((style.names.get(step.key, step.key), value),)
    return variant
