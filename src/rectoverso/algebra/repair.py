"""A slip is near a truth: look for the one edit that makes a failing relation an identity.

Definitions, laws and equations to solve fail on numbers too, but no edit mends them.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import chain, combinations_with_replacement, islice
from math import prod

from rectoverso.algebra.extension import editing
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.resolve.resolver import resolve
from rectoverso.algebra.sampling.arithmetic import CANNOT_EVALUATE, Value
from rectoverso.algebra.sampling.evidence import Evidence, gather
from rectoverso.algebra.sampling.models import models
from rectoverso.algebra.sampling.trials import Result, Tester
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import ONE, TWO, ZERO, Add, Div, Expr, Mul, Neg, Number

BUDGETS = {True: 900_000, False: 60_000}
"""The steps that one search may take, under `verify: yes` and by default."""
_STEPS_PER_NODE = 25
"""What it costs to resolve an edited relation."""
_MIN_LETTERS = 5
"""In a shorter relation, such as x + y = 2x, changing a letter makes an identity by chance."""
_TWINS = ("sin cos", "sinh cosh", "asin acos", "floor ceil", "min max", "re im", "gcd lcm")
_OTHER_SIGNS = {"<": "≤>", "≤": "<≥", ">": "≥<", "≥": ">≤"}


def nearest(
    stated: Expr,
    evidence: Evidence,
    draft: Callable[[Expr], Goal],
    budget: int,
    chosen: Iterable[Expr] | None = None,
    *,
    is_posed: bool = False,
) -> Expr | None:
    """The statement after the edit, if one makes it hold without making it trivial.

    A theory whose products do not commute gives its `chosen` edits, less the trivial ones.
    """
    edits: Iterable[Expr] = chosen or chain(
        _fitted(stated, draft), node_edits(stated), _with_other_letters(stated)
    )
    if stated.name in _OTHER_SIGNS:  # many an edit makes an inequality true
        edits = [edit for rule in editing[ex.Compare] for edit in rule(stated)]
    if is_posed:  # only the answer may be mended, and not the question
        edits = (edit for edit in edits if edit.args[:-1] == stated.args[:-1])
    assert evidence.failure
    if Tester(evidence.goal).is_fitted:  # each edit would need new models, which are dear
        return None
    region, model, *_ = evidence.failure
    # Where floats cannot see the failure, they cannot see it mended either.
    is_seen = Tester(evidence.goal).trial(region, model, quickly=True).result is Result.FAILS
    promising = {Result.HOLDS} if is_seen else {Result.HOLDS, Result.UNSETTLED}
    fallback = None
    for edited in edits:
        if (budget := budget - _STEPS_PER_NODE * len(ex.walk(edited))) < 0:
            break
        with suppress(Declined):
            drafted = draft(edited)
            tester = Tester(goal := resolve(drafted))
            if goal.sorts.items() <= evidence.goal.sorts.items() and goal.sign != "≈":
                result = tester.trial(region, model, quickly=True).result
                budget -= tester.steps
                if result not in promising:
                    continue
            if chosen or not _is_trivial(drafted):
                found = gather(goal, at_a_glance=True)
                found = gather(goal) if found.holds else found
                budget -= found.steps
                if found.holds and (goal.sign == "≈" or not found.rounding):
                    if not _is_clumsy(edited, stated):
                        return edited
                    fallback = fallback or edited
    return fallback


def _is_clumsy(edited: Expr, stated: Expr) -> bool:
    """Whether another edit would make a better hint: this one adds a term, or only cancels."""
    cancels = bool(edited.args[0].args) and edited.args[0] in ex.walk(edited.args[-1])
    return cancels or len(ex.terms(edited.args[-1])) > len(ex.terms(stated.args[-1]))


def node_edits(root: Expr) -> Iterator[Expr]:
    """Each result of changing one node, the rightmost and smallest first."""
    # Another index makes another variable, but for the shift of a sequence.
    is_fixed = isinstance(root, ex.Item) and (
        root.name[0].isupper() or type(root.args[0]) is not Add
    )
    for position in reversed(range(0 if is_fixed else len(root.args) - root.settings)):
        arg = root.args[position]
        changes: Iterable[Expr] = node_edits(arg)
        if isinstance(root, ex.Ranged) and position and arg.name.isdigit():
            changes = map(ex.integer, (int(arg.name) - 1, int(arg.name) + 1))
        elif isinstance(root, ex.Compare) and isinstance(arg, Number):
            changes = chain(changes, [ZERO])
        if _takes_a_sign(root, position):
            changes = chain([arg.term if isinstance(arg, Neg) else Neg(arg)], changes)
        is_unit_idle = isinstance(root, Mul) or (isinstance(root, ex.Power) and position == 1)
        for changed in (change for change in changes if not is_unit_idle or change != ONE):
            yield root.with_args(*root.args[:position], changed, *root.args[position + 1 :])
    for kind in type(root).__mro__:
        for rule in editing[kind]:
            yield from rule(root)


def _takes_a_sign(parent: Expr, position: int) -> bool:
    if isinstance(parent, ex.Power):
        return position == 1
    return isinstance(parent, Add | ex.Compare | ex.Function) and parent.args[position] != ZERO


@editing(Number)
def _other_numbers(node: Number) -> Iterator[Expr]:
    if node.name.isdigit() and len(node.name) < 9:
        value = int(node.name)
        near = (value - 1, value + 1, value * 2, value // 2, *range(1, 10 if value < 10 else 0))
        yield from (Number(str(n)) for n in dict.fromkeys(near) if 0 < n != value)


@editing(Add, Mul)
def _without_a_part(node: Expr) -> Iterator[Expr]:
    combine = ex.add if isinstance(node, Add) else ex.mul
    for position in range(len(node.args)):
        yield combine(*node.args[:position], *node.args[position + 1 :])
    if len(node.args) == 2 and all(arg.args for arg in node.args):
        yield (Mul if isinstance(node, Add) else Add)(*node.args)


@editing(Add)
def _with_twins_swapped(node: Expr) -> Iterator[Expr]:
    def rule(part: Expr) -> Expr:
        twin = {"sin": "cos", "cos": "sin"}.get(part.name) if type(part) is ex.Function else None
        return ex.Function(twin, *part.args) if twin else part

    if ex.applies(node, "sin") and ex.applies(node, "cos"):
        yield ex.rewrite(node, rule)


@editing(Div)
def _other_quotients(node: Div) -> Iterator[Expr]:
    yield Div(node.denominator, node.numerator)
    yield node.numerator
    above = ex.factors(node.numerator)
    for at, factor in enumerate(above) if len(above) > 1 else ():
        yield Div(Mul(*above[:at], node.denominator, *above[at + 1 :]), factor)
    if node.numerator.free and node.denominator.free:
        yield Mul(*node.args)
        yield ex.sub(*node.args)
        yield Div(node.numerator, ex.Power(node.denominator, TWO))


@editing(ex.Power)
def _other_exponents(node: ex.Power) -> Iterator[Expr]:
    yield node.base
    if node.exponent.free and not isinstance(node.exponent, Add):
        yield from (ex.Power(node.base, Add(node.exponent, step)) for step in (ONE, Neg(ONE)))


@editing(Neg)
def _without_its_sign(node: Neg) -> Iterator[Expr]:
    yield node.term


@editing(ex.Item)
def _shifted(node: Expr) -> Iterator[Expr]:
    if node.name[0] in "uvw" and node.args == (ex.Symbol("n"),):
        yield from (node.with_args(Add(*node.args, step)) for step in (ONE, Neg(ONE)))


@editing(ex.Symbol)
def _squared(node: Expr) -> Iterator[Expr]:
    yield ex.Power(node, TWO)


@editing(ex.Function)
def _other_functions(node: Expr) -> Iterator[Expr]:
    for twins in map(str.split, _TWINS):
        if node.name in twins:
            yield ex.Function(twins[node.name == twins[0]], *node.args)
    if node.name == "factorial":
        yield from (node.with_args(Add(node.args[0], step)) for step in (ONE, Neg(ONE)))


@editing(ex.Compare)
def _other_signs(node: Expr) -> Iterator[Expr]:
    yield from (ex.Compare(sign, *node.args) for sign in _OTHER_SIGNS.get(node.name, ""))
    if node.name == "=" and type(node.args[0]) is Div and type(node.args[1]) is ex.Symbol:
        yield node.with_args(node.args[0], Div(ONE, node.args[1]))


@editing(ex.And, ex.Or)
def _other_connective(node: Expr) -> Iterator[Expr]:
    if node.args:
        yield (ex.Or if isinstance(node, ex.And) else ex.And)(*node.args)


def _with_other_letters(root: Expr) -> Iterator[Expr]:
    """One letter for another, one more in a term, or two letters of a side swapped."""
    written = ex.find(ex.Symbol, root)
    counts = Counter(node.name for node in written)
    for node in written:
        if counts[node.name] > 1 or len(written) >= _MIN_LETTERS:
            for other in sorted(
                n for n in counts if n != node.name and n.isupper() == node.name.isupper()
            ):
                yield _exchanged(root, {id(node): ex.Symbol(other)})
    for part in ex.walk(root) if len(written) > _MIN_LETTERS else ():
        for term in (
            part.args[isinstance(part, ex.Power) :] if isinstance(part, Add | ex.Power) else ()
        ):
            term = term.term if isinstance(term, Neg) else term
            for other in (
                sorted(name for name in counts if name.islower() and name in root.free)
                if term.free
                else ()
            ):
                yield _exchanged(root, {id(term): Mul(ex.Symbol(other), *ex.factors(term))})
    for part in ex.walk(root) if len(written) > 3 else ():
        inside = ex.find(ex.Symbol, part)
        if len(names := sorted({node.name for node in inside})) == 2 and part is not root:
            swapped = {id(node): ex.Symbol(names[node.name == names[0]]) for node in inside}
            yield _exchanged(root, swapped)


def _exchanged(root: Expr, nodes: Mapping[int, Expr]) -> Expr:
    return nodes.get(id(root)) or root.map(lambda arg: _exchanged(arg, nodes))


def _fitted(stated: Expr, draft: Callable[[Expr], Goal]) -> Iterator[Expr]:
    """A missing term or factor, or a wrong coefficient: what the sides differ by is a monomial."""
    if not isinstance(stated, ex.Compare) or stated.name != "=" or not stated.free:
        return
    atoms = list(dict.fromkeys(_atoms(stated)))[:8]
    table = []

    def may_be_missing(factor: Expr) -> bool:
        """To copy over what only the left side has would mend any definition."""
        is_copied = ex.contains(factor, ex.Call) or any(n.is_operator for n in ex.walk(factor))
        is_on_right = all(atom in ex.walk(stated.args[1]) for atom in _atoms(factor))
        is_worked_out = any(node.is_operator for node in ex.walk(stated.args[0]))
        return is_on_right or (
            not is_copied
            and (
                factor.free <= stated.args[1].free
                or (is_worked_out and factor.free <= stated.args[0].free)
            )
        )

    with suppress(Declined, *CANNOT_EVALUATE):
        whole = draft(stated)
        extra = (draft(ex.Compare("=", atom, ZERO)).pairs[0] for atom in atoms)
        goal = resolve(whole._replace(pairs=(*whole.pairs, *extra)))
        tester = Tester(goal)
        generic = (model for region, model in models(goal) if region.is_generic)
        is_as_written = not goal.compared and len(goal.pairs) == len(atoms) + 1
        table = [tester.sides(model) for model in islice(generic, 3 * is_as_written)]
    if len(table) < 3 or any(isinstance(value, Value) for value in table[0]):
        return
    for size in range(4 if len(atoms) < 5 else 3):
        for chosen in combinations_with_replacement(range(len(atoms)), size):
            factors = _as_powers([atoms[index] for index in chosen])
            rows = [(*row[:2], prod(row[2 + 2 * index] for index in chosen)) for row in table]
            if weight := _common_ratio((left - right, term) for left, right, term in rows):
                mended = _plus(stated.right, weight, factors)
                is_merged = len(ex.terms(mended)) == len(ex.terms(stated.right)) and mended != ZERO
                if is_merged or all(map(may_be_missing, factors)):
                    yield stated.with_args(stated.left, mended)
            for power in (1, -1) if size < 2 and all(row[2] for row in rows) else ():
                weight = _common_ratio((left, right * term**power) for left, right, term in rows)
                is_new = (
                    size == 1
                    and factors[0].free <= stated.left.free
                    and factors[0] not in (stated.right, *stated.right.args[:1])
                )
                if weight and (size == 0 or (weight == 1 and is_new and may_be_missing(*factors))):
                    is_negated = isinstance(stated.right, Neg)
                    base = stated.right.args[0] if is_negated else stated.right
                    scaled = _times(
                        -weight if is_negated else weight, [*factors * (power > 0), base]
                    )
                    yield stated.with_args(
                        stated.left, scaled if power > 0 else Div(scaled, ex.mul(*factors))
                    )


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
    above = [Number(str(abs(weight.numerator)))] * (abs(weight.numerator) > 1)
    flat = [
        part for factor in factors for part in (factor.args if type(factor) is Mul else [factor])
    ]
    term = ex.mul(*above, *sorted(flat, key=lambda factor: type(factor) is not Number))
    term = Div(term, Number(str(weight.denominator))) if weight.denominator > 1 else term
    return Neg(term) if weight < 0 else term


def _plus(side: Expr, weight: Fraction, factors: list[Expr]) -> Expr:
    """The side with one more term, which is merged with a like one."""
    terms, wanted = list(ex.terms(side)), _monomial(ex.mul(*factors))[1]
    for position, term in enumerate(terms):
        coefficient, monomial = _monomial(term)
        if monomial == wanted:
            merged = coefficient + weight
            terms[position : position + 1] = [_times(merged, factors)] if merged else []
            return ex.add(*terms)
    position = len(terms) - bool(factors and len(terms) > 1)  # as in a² + 2ab + b²
    return ex.add(*terms[:position], _times(weight, factors), *terms[position:])


def _monomial(term: Expr) -> tuple[Fraction, Hashable]:
    """A term's one numerical coefficient, and the rest in an order that does not matter."""
    if isinstance(term, Neg):
        coefficient, rest = _monomial(term.term)
        return -coefficient, rest
    if isinstance(term, Div) and isinstance(term.denominator, Number) and term.denominator.value:
        coefficient, rest = _monomial(term.numerator)
        return coefficient / term.denominator.value, rest
    factors = list(term.args if isinstance(term, Mul) else (term,))
    number = next((factor for factor in factors if isinstance(factor, Number)), None)
    others = (_canonical(factor) for factor in factors if factor is not number and factor != ONE)
    return number.value if number else Fraction(1), frozenset(Counter(others).items())


def _canonical(node: Expr) -> Hashable:
    if isinstance(node, ex.Power) and node.exponent == ONE:
        return _canonical(node.base)
    if isinstance(node, ex.Compare) and node.name in ">≥":
        return _canonical(ex.compare(node.left, node.name, node.right))
    if isinstance(node, ex.And | ex.Or):
        parts = frozenset(map(_canonical, node.args))
        return next(iter(parts)) if len(parts) == 1 else (type(node).__name__, parts)
    if isinstance(node, Add | Mul | Neg):
        terms = _terms(node)
        (weight, factors), *others = list(terms) or [(Fraction(0), frozenset())]
        is_bare = (
            not others and weight == 1 and len(factors) == 1 and min(n for _, n in factors) == 1
        )
        return next(iter(factors))[0] if is_bare else frozenset(terms.items())
    return type(node).__name__, node.name, tuple(map(_canonical, node.args))


def _terms(node: Expr, sign: int = 1) -> Counter[tuple[Fraction, frozenset[tuple[Hashable, int]]]]:
    """The terms of a sum, less those that are each other's opposite."""
    found: Counter = Counter()  # type: ignore[type-arg]
    pending = [(sign, node)]
    while pending:
        sign, term = pending.pop()
        if isinstance(term, Mul) and ONE in term.args:
            pending.append((sign, ex.mul(*(factor for factor in term.args if factor != ONE))))
        elif isinstance(term, ex.Power) and term.exponent == ONE:
            pending.append((sign, term.base))
        elif isinstance(term, Add | Neg):
            pending += [(-sign if isinstance(term, Neg) else sign, arg) for arg in term.args]
        elif term != ZERO:
            weight, rest = _monomial(term)
            opposite = (-sign * weight, rest)
            found.update({opposite: -1} if found[opposite] else {(sign * weight, rest): 1})
    return +found


def _is_trivial(goal: Goal) -> bool:
    """Whether the sides are the same, but for the order of terms and factors."""
    return all(not _terms(ex.sub(left, right)) for left, right in goal.pairs)
