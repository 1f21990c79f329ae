"""What a reader takes for granted about numbers, and the other ways in which one may read them."""

from collections.abc import Iterator
from unicodedata import normalize

from rectoverso.algebra.claims.cues import ROLES
from rectoverso.algebra.claims.roles import Claim
from rectoverso.algebra.extension import Stage, rereading, rewriting
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.resolve.goal import Described, Goal, Sort
from rectoverso.algebra.resolve.sorts import COMPLEX, INTEGER, REAL
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import (
    IMAGINARY,
    ONE,
    PI,
    TWO,
    ZERO,
    Add,
    Div,
    E,
    Expr,
    Function,
    IsInteger,
    Mul,
    Neg,
    Number,
    PlusMinus,
    Power,
    Symbol,
    compare,
)
from rectoverso.algebra.syntax.functions import OPEN_BASE

_USUALLY_REAL = frozenset("xyztθ")


@rewriting((Stage.NOTATION, Described))
def _with_described_numbers(goal: Goal) -> Goal:
    for fact in [fact for fact in goal.conditions if isinstance(fact, Described)]:
        for x in (name for name in fact.args if isinstance(name, Symbol)):
            meanings: dict[str, list[Expr]] = {
                "positive": [compare(x, ">", ZERO)],
                "negative": [compare(x, "<", ZERO)],
                "nonzero": [compare(x, "≠", ZERO)],
                "integer": [IsInteger(x)],
                "natural": [IsInteger(x), compare(x, "≥", ZERO)],
                "even": [IsInteger(x), IsInteger(Div(x, TWO))],
                "odd": [IsInteger(x), IsInteger(Div(Add(x, ONE), TWO))],
            }
            goal = goal.assuming(*meanings.get(fact.name, ()))
            if fact.name in ("real", "complex") and x.name not in goal.sorts:
                goal = goal.with_sorts({x.name: REAL if fact.name == "real" else COMPLEX})
    return goal


@rewriting((Stage.RELATION, PlusMinus))
def _with_both_signs(goal: Goal) -> Goal:
    if not goal.has(PlusMinus):
        return goal
    if goal.sign != "=" or not all(ex.contains(side, PlusMinus) for side in goal.pairs[0]):
        raise Declined("± on one side only gives two values", "no-identity")
    pairs = (
        (ex.with_sign(a, sign), ex.with_sign(b, sign)) for a, b in goal.pairs for sign in (1, -1)
    )
    return goal._replace(pairs=tuple(pairs))


@rewriting((Stage.NOTATION, ex.Constant))
def _with_natural_logarithms(goal: Goal) -> Goal:
    return _in_base(goal, E) if ex.occurs(OPEN_BASE, *goal.sides, *goal.conditions) else goal


def _in_base(goal: Goal, base: Expr) -> Goal:
    return goal.map(lambda node: ex.replace(node, {OPEN_BASE: base})).noting(
        f"log in base {base.name}"
    )


@rewriting(Stage.DEFAULTS)
def _with_usual_sorts(goal: Goal) -> Goal:
    """n and whatever counts are whole, σ is positive, and what is conjugated is complex."""
    names = goal.names
    if not names:
        return goal
    counts, usual, complexes = set[str](), {"n"}, set[str]()
    ordered: list[Expr] = []
    sides = goal.sides
    for binder in ex.find(ex.Binder, *sides):
        if isinstance(binder, ex.Sum | ex.Product):
            counts |= _outside_rounding(binder.low, binder.high)
            if len(bounds := ex.free(binder.low, binder.high)) > 1 and bounds <= names:
                ordered.append(compare(binder.low, "≤", binder.high))
        elif isinstance(binder, ex.Derivative):
            counts |= binder.order.free
    for node in ex.find(Function, *sides):
        match node.name:
            case "factorial" | "binomial":
                counts |= _outside_rounding(node.args[-1])
                usual |= node.free & set("mkpNK")
            case "gcd" | "lcm":
                counts |= node.free
            case "floor" | "ceil":
                usual |= set("mk")
            case "conj" | "re" | "im" | "arg" if not ex.occurs(IMAGINARY, node):
                complexes |= ex.variables(node)
            case "fabs" if "x" not in names:
                complexes |= {name for name in ex.variables(node) if name[0] == "z"}
    if not names.isdisjoint("mkpN"):
        usual |= set("mk") if ex.occurs(PI, *sides) else set()
        for power in ex.find(Power, *sides):
            if power.base != E:
                usual |= power.exponent.free & set("mkpN" if isinstance(power.base, Neg) else "mk")
    assumed = {
        n for n in counts & names if not ex.is_function(n) and goal.sorts.get(n, REAL) == REAL
    }
    assumed |= (usual & names) - goal.sorts.keys()
    sorts: dict[str, Sort] = dict.fromkeys(
        complexes & names - goal.declared - goal.sorts.keys(), COMPLEX
    )
    if sorts and "z" in names - goal.declared:
        sorts |= dict.fromkeys(names & {"z", "w"} - goal.declared, COMPLEX)
    conditions = []
    bounded = {side.name for c in goal.conditions if c.name != "≠" for side in c.args}
    for name in sorted(assumed):
        # Whether an undeclared n may be 0 is not worth an accusation.
        if name not in bounded and (name in "nmN" or (name != "k" and name not in counts)):
            conditions.append(compare(Symbol(name), ">", ZERO))
        elif name in counts or name == "n":
            conditions.append(compare(Symbol(name), "≥", ZERO))
    deviations = sorted(n for n in names if ex.family(n) == "σ" and not ex.is_function(n))
    positive = (compare(Symbol(name), ">", ZERO) for name in deviations)
    if assumed or sorts or deviations or ordered:
        goal = goal.with_sorts(sorts | dict.fromkeys(assumed, INTEGER))
        goal = goal.assuming(*conditions).by_convention(*positive, *ordered)
    return _with_doubtful_letters(goal, names)


def _outside_rounding(*nodes: Expr) -> frozenset[str]:
    rounded = [node for node in ex.find(Function, *nodes) if node.name in ("floor", "ceil")]
    return ex.free(*nodes) - ex.free(*rounded)


def _with_doubtful_letters(goal: Goal, names: frozenset[str]) -> Goal:
    unknown = names - goal.declared - goal.sorts.keys()
    if "j" in unknown and not ex.occurs(IMAGINARY, *goal.sides):
        uses = *ex.find(ex.Compare, *goal.sides), *ex.find(ex.Call, *goal.sides)
        if "j" not in ex.free(*uses):
            return goal.doubting("j may be the imaginary unit, or a cube root of 1")
    if barred := sorted(name for name in unknown if normalize("NFC", name + "\u0304") in unknown):
        return goal.doubting(f"a bar over {barred[0]} may be a complement, a conjugate or a mean")
    if "γ" in unknown and goal.has(ex.Binder):
        return goal.doubting("γ may be Euler's constant")
    return goal


@rewriting((Stage.DEFAULTS, ex.Constant))
def _with_doubtful_constants(goal: Goal) -> Goal:
    if goal.has(Function, ex.Binder):
        return goal
    nodes = ex.walk(*goal.sides)
    if PI in goal.pairs[0] and all(ex.occurs(PI, side) for side in goal.pairs[0]):
        return goal.doubting("π may be a projection or a probability")
    if E in nodes and not any(type(n) is Power and n.base == E for n in nodes):
        with_e = [side for side in goal.sides if ex.occurs(E, side)]
        is_alone = (
            goal.sign == "="
            and not {E, Neg(E)}.isdisjoint(goal.sides)
            and Power in map(type, nodes)
        )
        if goal.names or len(with_e) > 1 or is_alone:
            return goal.doubting("e may be an unknown, a charge or a neutral element")
    return goal


@rereading()
def _readings(goal: Goal, claim: Claim) -> Iterator[Goal]:
    nodes = ex.walk(*goal.sides)
    if OPEN_BASE in nodes:
        yield from (_in_base(goal, base) for base in (Number("10"), TWO))
    thousands: dict[Expr, Expr] = {
        node: Number(node.name[:-4] + node.name[-3:])
        for node in nodes
        if isinstance(node, Number) and node.name[-4:-3] in (",", ".") and node.name[0] != "0"
    }
    if thousands:  # 1,500 is one and a half in French, and 1.500 is not in German
        yield goal.map(lambda node: ex.replace(node, thousands)).noting("a mark between thousands")
    if goal.has(ex.Holds) and not ex.has_abstract(*goal.sides):
        return  # its letters are propositions
    names = ex.variables(*goal.sides)
    if counts := sorted(n for n in names - goal.declared if n.islower() and n not in _USUALLY_REAL):
        integers = goal.assuming(*(IsInteger(Symbol(name)) for name in counts))
        if goal.has(Function, Power) and goal.sign == "=":
            yield integers._replace(tacit=f"for integer {', '.join(counts)}")
    if "k" in names - goal.declared:
        yield goal.assuming(compare(Symbol("k"), ">", ZERO))._replace(tacit="for k > 0")
    if {"p", "q"} <= names and "q" not in goal.declared:
        complement = {"q": ex.sub(ONE, Symbol("p"))}
        yield goal.map(lambda node: ex.substitute(node, complement))._replace(tacit="if q = 1 - p")
    if not names and goal.sign in "=≈" and len(goal.pairs) == 1:
        yield from _in_other_units(goal, claim, nodes)


def _in_other_units(goal: Goal, claim: Claim, nodes: list[Expr]) -> Iterator[Goal]:
    ((left, right),) = goal.pairs

    def scaled(factor: Expr, tacit: str) -> Iterator[Goal]:
        for pair in ((Mul(left, factor), right), (Div(left, factor), right)):
            yield goal._replace(pairs=(pair,), tacit=tacit)

    if PI in nodes or ex.applies(Add(left, right), "asin", "acos", "atan", "arg"):
        yield from scaled(Div(Number("180"), PI), "if one side is in degrees")
    are_angles = all(
        ex.occurs(PI, side) and not ex.contains(side, Function, Add, Power, ex.Binder)
        for side in (left, right)
    )
    if are_angles or ex.applies(left, "arg"):
        turns = Function("cos", ex.sub(left, right)), ONE
        yield goal._replace(pairs=(turns,), tacit="up to whole turns")
    if "unit" in ROLES.starting(claim.line.after):
        for factor in ("60", "3600", *(f"1{'0' * zeros}" for zeros in (1, 2, 3, 4, 6, 9))):
            yield from scaled(Number(factor), "if the sides are in different units")
