"""1 + 3 + … + (2n - 1) as a sum, provided that one general term accounts for those shown."""

from collections.abc import Iterator
from itertools import product

from rectoverso.algebra.extension import Stage, rewriting
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.sampling.arithmetic import CANNOT_EVALUATE, floats
from rectoverso.algebra.sampling.evaluator import Evaluator
from rectoverso.algebra.sampling.models import StandIn
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import Add, Dots, Expr, Mul, Neg, Symbol
from rectoverso.algebra.theories.asymptotics import Remainder

_COUNTS = "nNmkp"
_VARIABLES = frozenset("xtzhu")
_PLAIN = (ex.Number, ex.Constant, Symbol, Add, Neg, Mul, ex.Div, ex.Power, ex.Function, ex.Call)
_INDEX = Symbol("ι")


@rewriting((Stage.NOTATION, Dots))
def _filled_in(goal: Goal) -> Goal:
    goal = goal.rewrite(_as_series)
    match goal.pairs[0]:  # a power series that trails off is an expansion to its last term
        case left, Add([*terms, last, Dots() | Neg(Dots())]) if len(ex.variables(left, last)) == 1:
            if (powers := ex.find(ex.Power, last)) and powers[0].base.name in _VARIABLES:
                pair = left, Add(*terms, last, Remainder("o", powers[0]))
                goal = goal._replace(pairs=(pair,)).unprovable("the terms that are shown are right")
    if any(
        Dots() in part.args for part in ex.walk(*goal.sides) if isinstance(part, Add | Mul | Neg)
    ):
        raise Declined("what the dots stand for would be a guess", "ambiguous")
    return goal


def _as_series(node: Expr) -> Expr:
    gaps = [at for at, part in enumerate(node.args) if part in (Dots(), Neg(Dots()))]
    if isinstance(node, Add) and gaps == [len(node.args) - 1] and not node.free:
        return _geometric(node.args[:-1]) or node
    if not isinstance(node, Add | Mul) or not gaps or not 0 < gaps[0] < len(node.args) - 1:
        return node
    first, last, rest = node.args[: gaps[0]], node.args[gaps[0] + 1], node.args[gaps[0] + 2 :]
    alternates = any(ex.contains(term, Neg) for term in (*first, last))
    if node.args[gaps[0]] != Dots() and not alternates:
        return node
    if not all(isinstance(part, _PLAIN) for part in ex.walk(*first, last)):
        return node
    is_sum = isinstance(node, Add)
    for skipped in range(max(1, len(first) - 1)):
        for general, low, high in _general_terms(first[skipped:], last):
            is_endless = len(gaps) == 2 and len(rest) == 1
            series = (ex.Sum if is_sum else ex.Product)(
                _INDEX.name, general, low, ex.INFINITY if is_endless else high
            )
            return (ex.add if is_sum else ex.mul)(*first[:skipped], series, *rest[is_endless:])
    return node


def _geometric(terms: tuple[Expr, ...]) -> Expr | None:
    """12 - 6 + 3 - …"""
    if len(terms) < 3 or not all(isinstance(part, _PLAIN) for part in ex.walk(*terms)):
        return None
    general = Mul(terms[0], ex.Power(ex.Div(terms[1], terms[0]), _INDEX))
    fits = all(_is(term, general, ex.integer(at)) for at, term in enumerate(terms))
    return ex.Sum(_INDEX.name, general, ex.ZERO, ex.INFINITY) if fits else None


def _general_terms(first: tuple[Expr, ...], last: Expr) -> Iterator[tuple[Expr, Expr, Expr]]:
    """The last term at n gives the first ones at 0, 1 or 2, or else the terms count down."""
    is_enough = len(first) > 1 or ex.contains(last, ex.Item)
    for count, start in product(_COUNTS, range(3)):
        if is_enough and count in last.free - ex.free(*first):
            general = ex.substitute(last, {count: _INDEX})
            if all(_is(term, general, ex.integer(start + at)) for at, term in enumerate(first)):
                yield general, ex.integer(start), Symbol(count)
    numbers = [node for node in ex.find(ex.Number, last) if node.name.isdigit()]
    if is_enough and numbers and not last.free:
        end = max(numbers, key=lambda number: number.value)
        general = ex.replace(last, {end: _INDEX})  # 1² + 2² + … + 10²
        may_double = len(first) == 2 and last == end and int(end.name).bit_count() == 1
        fits = all(_is(term, general, ex.integer(at + 1)) for at, term in enumerate(first))
        if fits and not may_double:
            yield general, ex.ONE, end
    if len(first) > 2 and not ex.free(*first, last):  # 2 + 4 + 6 + … + 100
        step = ex.sub(first[1], first[0])
        general = Add(first[0], Mul(step, _INDEX))
        if all(_is(term, general, ex.integer(at)) for at, term in enumerate(first)):
            yield general, ex.ZERO, ex.Div(ex.sub(last, first[0]), step)
    if len(first) > 1 and isinstance(first[1], Add) and first[1].args == (first[0], Neg(ex.ONE)):
        yield _INDEX, last, first[0]  # n(n - 1)…(n - k + 1)


def _is(term: Expr, general: Expr, index: Expr) -> bool:
    expected = ex.substitute(general, {_INDEX.name: index})
    evaluator = Evaluator(floats(is_complex=True))
    model = {
        name: StandIn(at, 2.0) if ex.is_function(name) else 0.37 + at / 7
        for at, name in enumerate(sorted(ex.free(term, expected)))
    }
    try:
        return evaluator.are_equal(*(evaluator.compile(node)(model) for node in (term, expected)))
    except CANNOT_EVALUATE:
        return False
