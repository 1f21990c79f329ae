"""A missing term or factor, or a wrong coefficient: what the sides differ by is a monomial."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations_with_replacement, islice
from math import prod
from typing import Any

from rectoverso.algebra.findings import Declined
from rectoverso.algebra.repair.forms import monomial
from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.resolve.resolver import resolve
from rectoverso.algebra.sampling.arithmetic import CANNOT_EVALUATE, Value
from rectoverso.algebra.sampling.models import models
from rectoverso.algebra.sampling.trials import Tester
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import ZERO, Add, Div, Expr, Mul, Neg, Number

_MAX_ATOMS = 8
_SAMPLES = 3

Row = tuple[complex, complex, complex]
"""In one model: the left side, the right side and a monomial."""


def fitted_edits(stated: Expr, draft: Callable[[Expr], Goal]) -> Iterator[Expr]:
    if not isinstance(stated, ex.Compare) or stated.name != "=" or not stated.free:
        return
    units = [ex.IMAGINARY] * (ex.occurs(ex.IMAGINARY, stated.right))
    atoms = list(dict.fromkeys((*_atoms(stated), *units)))[:_MAX_ATOMS]
    table = _values(stated, atoms, draft)
    if len(table) < _SAMPLES or any(isinstance(value, Value) for value in table[0]):
        return
    for degree in range(4 if len(atoms) < 5 else 3):
        for chosen in combinations_with_replacement(range(len(atoms)), degree):
            factors = _as_powers([atoms[index] for index in chosen])
            rows = [(row[0], row[1], prod(row[2 + 2 * i] for i in chosen)) for row in table]
            yield from _with_a_term(stated, factors, rows)
            if degree < 2 and all(term for *_, term in rows):
                yield from _with_a_factor(stated, factors, rows)


def _values(stated: Expr, atoms: list[Expr], draft: Callable[[Expr], Goal]) -> list[Sequence[Any]]:
    """In a few models, the sides of the relation and then those of `atom = 0` for each atom."""
    with suppress(Declined, *CANNOT_EVALUATE):
        whole = draft(stated)
        extra = (draft(ex.Compare("=", atom, ZERO)).pairs[0] for atom in atoms)
        goal = resolve(whole._replace(pairs=(*whole.pairs, *extra)))
        if not goal.compared and len(goal.pairs) == len(atoms) + 1:
            tester = Tester(goal)
            generic = (model for region, model in models(goal) if region.is_generic)
            return [tester.sides(model) for model in islice(generic, _SAMPLES)]
    return []


def _with_a_term(stated: ex.Compare, factors: list[Expr], rows: list[Row]) -> Iterator[Expr]:
    if weight := _common_ratio((left - right, term) for left, right, term in rows):
        mended = _plus(stated.right, weight, factors)
        is_merged = len(ex.terms(mended)) == len(ex.terms(stated.right)) and mended != ZERO
        if is_merged or all(_may_be_missing(factor, stated) for factor in factors):
            yield stated.with_args(stated.left, mended)


def _with_a_factor(stated: ex.Compare, factors: list[Expr], rows: list[Row]) -> Iterator[Expr]:
    """The right side times a fraction, or else times or over the one factor."""
    side = stated.right
    for factor in factors:
        is_new = factor.free <= stated.left.free and factor not in (side, *side.args[:1])
        if not is_new or not _may_be_missing(factor, stated):
            return
    sign, size = (-1, side.term) if isinstance(side, Neg) else (1, side)
    for power in (1, -1) if factors else (1,):
        weight = _common_ratio((left, right * term**power) for left, right, term in rows)
        if weight and (weight == 1 or not factors):
            missing = factors if power > 0 else [Div(ex.ONE, *factors)]
            yield stated.with_args(stated.left, _times(sign * weight, [*missing, size]))


def _may_be_missing(factor: Expr, stated: ex.Compare) -> bool:
    """To copy over what only the left side has would mend any definition."""
    if all(ex.occurs(atom, stated.right) for atom in _atoms(factor)):
        return True
    if ex.has_operator(factor) or ex.contains(factor, ex.Call):
        return False
    is_worked_out = ex.has_operator(stated.left)
    return factor.free <= stated.right.free or (is_worked_out and factor.free <= stated.left.free)


def _atoms(node: Expr) -> Iterator[Expr]:
    """What the terms are products of, and the cosine of what has a sine."""
    is_whole_power = isinstance(node, ex.Power) and isinstance(node.exponent, Number)
    if isinstance(node, Add | Mul | Neg | Div | ex.Compare) or is_whole_power:
        for arg in reversed(node.args):
            yield from _atoms(arg)
    elif node.free:
        yield node
        if isinstance(node, ex.Function) and node.name in ("sin", "cos"):
            yield ex.Function("cos" if node.name == "sin" else "sin", *node.args)


def _as_powers(atoms: list[Expr]) -> list[Expr]:
    counts = Counter(sorted(atoms, key=lambda atom: (bool(atom.args), atom.name)))
    return [ex.Power(atom, Number(str(n))) if n > 1 else atom for atom, n in counts.items()]


def _common_ratio(pairs: Iterable[tuple[complex, complex]]) -> Fraction | None:
    with suppress(*CANNOT_EVALUATE):
        ratios = [above / below for above, below in pairs]
        simple = Fraction(ratios[0].real).limit_denominator(24)
        if abs(simple) < 1000 and all(abs(ratio - simple) < 1e-7 * abs(simple) for ratio in ratios):
            return simple
    return None


def _times(weight: Fraction, factors: list[Expr]) -> Expr:
    """As one quotient, with one coefficient."""
    above, below = list[Expr](), list[Expr]()
    for factor in (part for written in factors for part in ex.factors(written)):
        top, bottom = factor.args if type(factor) is Div else (factor, ex.ONE)
        for parts, side, power in ((above, top, 1), (below, bottom, -1)):
            for part in ex.factors(side):
                if type(part) is Number and part.name.isdigit() and part.value:
                    weight *= part.value**power
                else:
                    parts.append(part)
    for parts, size in ((above, abs(weight.numerator)), (below, weight.denominator)):
        parts[:0] = [Number(str(size))] * (size > 1)
    term = Div(ex.mul(*above), ex.mul(*below)) if below else ex.mul(*above)
    return Neg(term) if weight < 0 else term


def _plus(side: Expr, weight: Fraction, factors: list[Expr]) -> Expr:
    """The side with one more term, which is merged with a like one."""
    terms, wanted = list(ex.terms(side)), monomial(ex.mul(*factors))[1]
    for position, term in enumerate(terms):
        coefficient, rest = monomial(term)
        if rest == wanted:
            merged = coefficient + weight
            terms[position : position + 1] = [_times(merged, factors)] if merged else []
            return ex.add(*terms)
    position = len(terms) - bool(factors and len(terms) > 1)  # as in a² + 2ab + b²
    return ex.add(*terms[:position], _times(weight, factors), *terms[position:])
