"""A formula to work out or to rewrite, and the usual functions of a number."""

from collections.abc import Iterator
from functools import partial

from rectoverso.algebra import extension
from rectoverso.algebra.claims.roles import Claim, Standing
from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import TWO, ZERO, Expr, Function, Symbol
from rectoverso.algebra.syntax.lexemes import spelled
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.theories.asymptotics import Approach, Remainder
from rectoverso.algebra.theories.congruences import Residue, with_modulus
from rectoverso.algebra.theories.logic import is_compound
from rectoverso.algebra.theories.matrices.notation import Grid
from rectoverso.algebra.theories.questions import expansions, linear, moments, propositions
from rectoverso.algebra.theories.questions.calculations import Operands, calculation
from rectoverso.algebra.theories.questions.question import require
from rectoverso.algebra.theories.questions.solution_sets import signs_chosen
from rectoverso.algebra.theories.questions.task import Check, entries

_MAX_ORDER = 8
_SLOPES = ("dy/dx", r"\fracdydx")


@calculation("value", "rewrite", label=r"[ISLℓ](_.)?", is_own_label=True)
def _value(given: Operands) -> Check:
    question, work, request = given.question, given.work, given.question.request
    if len(given.subjects) == 1 and is_compound(given.subjects[0].texts):
        return propositions.simplified(given)
    if question.order or expansions.is_cut_short(given.answer.texts):
        require(question.order or expansions.degree(given.expanded, given.variable) is None)
        require(request.wording == "named" or "o" in given.answer.texts)
        return expansions.taylor(given)
    if [s.texts[-1] for s in given.subjects][:-1] == ["%"] and "of" in question.operands[-1][1]:
        return given.equals(ex.Mul(*(work.read(subject.texts) for subject in given.subjects)))
    if given.subjects and spelled(given.subjects[0].texts) in _SLOPES and not question.definitions:
        return _implicit_slope(given)
    has_law = question.law or ("follows" in request.marks and len(given.subjects) > 1)
    if has_law and any(moments.is_random(subject.texts) for subject in given.subjects):
        given = moments.with_law(given)
    body = given.body
    if question.point and given.expanded.free:
        require(request.wording == "named")
        body = ex.substitute(given.expanded, {given.variable: work.read(question.point)})
    require(not question.bounds and not isinstance(work.expanded(body), Symbol | Grid))
    if "X" not in question.domain:  # ℝ[X] says what the factors may be, and nothing of a value
        given.assume_domain()
    check = given.equals(body)
    if "rewrite" in request.marks or question.is_blank:
        return check
    return check._replace(standing=_standing(given, work.expanded(body), check.standing))


def _implicit_slope(given: Operands) -> Check:
    """An answer may be simplified by the curve's equation, so only a near miss is accused."""
    relations = [s for s in given.question.relations if [g.text for g in s.signs] == ["="]]
    require(len(relations) == 1 and not given.question.point)
    curve = ex.sub(*map(given.work.read, relations[0].sides))
    require({"x", "y"} <= curve.free)
    given.work.assumptions.clear()  # it is compared off the curve too
    given.work.reader.notation.facts.clear()
    slope = ex.Neg(ex.Div(ex.derivative(curve, "x"), ex.derivative(curve, "y")))
    reading = f"the slope of the curve `{spelled(relations[0].texts)}`"
    return given.equals(slope, reading)._replace(standing="restated")


def _standing(given: Operands, body: Expr, at_most: Standing) -> Standing:
    """Without a verb such as “simplify”, a formula may be there to be explained or defined."""
    request, reader = given.question.request, given.work.reader
    is_operation = ex.contains(body, ex.Binder, ex.Prime, Grid)
    asks = request.marks & {"ask", "value", "is"}
    is_titled = request.wording == "foreign" or (request.wording == "titled" and not asks)
    if not body.free:
        require(request.wording == "named" or _waits(body))
        # Under the title “Boolean algebra” or “binary”, 1 + 1 is not 2.
        is_whole = all(isinstance(node, ex.Add | ex.Mul | ex.Number) for node in ex.walk(body))
        if (is_titled and not is_operation) or (is_whole and request.wording == "titled"):
            reader.doubt("the words before the formula may ask something else about it")
        return "asked"
    if is_titled:
        return "restated"
    has_law = any(fact.is_law for fact in reader.notation.facts)
    if is_operation or has_law or (request.wording == "named" and request.is_understood):
        return at_most
    return "link" if asks else "first"


def _waits(number: Expr) -> bool:
    """Whether it is a calculation, and not just the way to write π/6 or 3 + 4i."""
    nodes = ex.walk(number)
    if any(node.is_operator or isinstance(node, Function | ex.Power) for node in nodes):
        return True
    if ex.IMAGINARY in nodes:
        return not isinstance(number, ex.Add) and ex.contains(number, ex.Add)
    if isinstance(number, ex.Div):
        return any(ex.contains(part, ex.Add, ex.Div) for part in number.args)
    parts = [] if isinstance(number, Grid) else number.args
    return sum(ex.contains(part, ex.Number) for part in parts) > 1


@extension.rereading()
def _from_a_table(goal: Goal, claim: Claim) -> Iterator[Goal]:
    """A deck of derivatives or of primitives need not repeat its title on each card."""
    left, right = goal.pairs[0]
    is_unworded = claim.states and claim.standing in ("first", "restated")
    names = ex.variables(left) & {"x"} or ex.variables(left) & {"t"} or ex.variables(left)
    if is_unworded and len(names) == 1:
        for pair, tacit in (
            ((ex.derivative(left, min(names)), right), "if the derivative is asked for"),
            ((left, ex.derivative(right, min(names))), "if a primitive is asked for"),
        ):
            yield goal._replace(pairs=(pair,), tacit=tacit)


@extension.rereading()
def _to_some_order(goal: Goal, claim: Claim) -> Iterator[Goal]:
    """“Expand √(1 + x)” and “linearise sin x” are answered with the first terms of a series."""
    left, right = goal.pairs[0]
    is_function = isinstance(left, Function | ex.Power) or left.args[:1] == (ex.ONE,)
    if claim.states and goal.sign == "=" and is_function and len(names := left.free) == 1:
        x, order = Symbol(min(names)), expansions.degree(right, min(names))
        if order and expansions.degree(left, x.name) is None and not ex.applies(left, "fabs"):
            remainder = Remainder("o", ex.Power(x, ex.integer(order)))
            pairs = ((left, ex.Add(*ex.terms(right), remainder)),)
            near = goal.assuming(Approach(x, ZERO, ZERO))
            yield near._replace(pairs=pairs, tacit="as the first terms of an expansion at 0")


def _of_complex(function: str, given: Operands) -> Check:
    """The argument of sin 2x is 2x, and the conjugate of 1 + √2 is 1 - √2."""
    body = given.expanded
    if function == "fabs" and isinstance(body, Grid):
        return linear.norm(given)
    require(ex.occurs(ex.IMAGINARY, body) or (not body.free and function != "conj"))
    if function == "arg":  # π/3 [2π]
        texts = given.answer.texts
        angle = (with_modulus(texts, "=") or (texts,))[0]
        given = given._replace(answer=given.answer._replace(texts=angle))
    return given.equals(Function(function, body))


calculation("modulus", "norm", label=r"(\||‖|\\l[vV]ert).*|[rρ]")(partial(_of_complex, "fabs"))
calculation("argument", label=r"\\arg.*|[θφϕ]")(partial(_of_complex, "arg"))
calculation("conjugate", label=".\u0304.*|.\\^·")(partial(_of_complex, "conj"))
calculation("real_part", label=r"\\re.*")(partial(_of_complex, "re"))
calculation("imaginary_part", label=r"\\im.*")(partial(_of_complex, "im"))


def _of_integers(function: str, given: Operands) -> Check:
    parts = [part for s in given.subjects for part in entries(given.work.read(s.texts))]
    require(len(parts) > 1 and not ex.free(*parts))
    return given.equals(Function(function, *parts))


calculation("gcd", label=r"\\(gcd|pgcd|ggt|mcd).*")(partial(_of_integers, "gcd"))
calculation("lcm", label=r"\\(lcm|ppcm|kgv|mcm).*")(partial(_of_integers, "lcm"))


@calculation("square_root", label="[zδw](_.)?")
def _square_root(given: Operands) -> Check:
    body, value = given.expanded, signs_chosen(given.value)[0]
    if ex.occurs(ex.IMAGINARY, body, value) or value != given.value:
        return Check(f"a square root of `{tex(body)}`", ex.Compare("=", body, ex.Power(value, TWO)))
    return given.equals(Function("sqrt", body))


@calculation("coefficient", label="[ac](_.)?")
def _coefficient(given: Operands) -> Check:
    # The “in” before the polynomial is “at” in Italian.
    written = [*(s.texts for s in given.subjects), *filter(None, [given.question.point])]
    require(len(written) == 2)
    power, body = (given.work.expanded(given.work.read(texts)) for texts in written)
    require(type(power) in (Symbol, ex.Power) and len(power.free) == 1)
    order = require(expansions.degree(power, variable := min(power.free)))
    require(order <= _MAX_ORDER and expansions.degree(body, variable))
    slope = ex.Derivative(variable, body, ZERO, ex.integer(order))
    result = ex.Div(slope, Function("factorial", ex.integer(order)))
    return given.equals(result, f"the coefficient of `{tex(power)}` in `{tex(body)}`")


@calculation("remainder", label="r")
def _remainder(given: Operands) -> Check:
    numbers = [given.work.read(subject.texts) for subject in given.subjects]
    require(len(numbers) == 2 and not ex.free(*numbers))
    return given.equals(Residue(*numbers))


@calculation("discriminant", label="[ΔD]")
def _discriminant(given: Operands) -> Check:
    body, variable = given.expanded, given.variable
    require(expansions.degree(body, variable) == 2)
    c, b, twice_a = (ex.Derivative(variable, body, ZERO, ex.integer(k)) for k in range(3))
    result = ex.sub(ex.Power(b, TWO), ex.Mul(TWO, twice_a, c))
    return given.equals(result, f"the discriminant of `{tex(body)}`")
