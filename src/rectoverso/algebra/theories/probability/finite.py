"""Sums and integrals over a set that is not written out, which is tried as {1, 2, 3}.

There a density is a mass function, a measure is a list of weights, and an argmin exists.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any

from rectoverso.algebra import extension
from rectoverso.algebra.claims.roles import Claim
from rectoverso.algebra.extension import Stage, evaluation, rewriting
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.resolve.goal import Goal, Sort
from rectoverso.algebra.sampling.arithmetic import Arithmetic, Undefined, Value, as_real
from rectoverso.algebra.sampling.evaluator import Compiled, Evaluator, Model, total
from rectoverso.algebra.sampling.models import Draw, StandIn
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import TRUE, ZERO, Call, Compare, Expr, Holds, Symbol
from rectoverso.algebra.syntax.lexemes import is_letter, plain, spelled
from rectoverso.algebra.syntax.read_calculus import read_body, read_integrand
from rectoverso.algebra.syntax.reader import Reader
from rectoverso.algebra.syntax.sets import Member, between, membership, read_condition, read_set
from rectoverso.algebra.syntax.statements import Link, is_name, split_conditional, split_list
from rectoverso.algebra.theories.probability.notation import (
    Given,
    Moment,
    expectation,
    random_names,
)
from rectoverso.algebra.theories.probability.reading import read_given
from rectoverso.algebra.theories.probability.tails import Tail, as_tail, is_tail, with_usual_values

POINTS = (1.0, 2.0, 3.0)
_EXTREMA = ("argmin", "argmax")
_FUNCTIONS = frozenset("fghuvφϕψXY")
_X = Symbol("x")


class Over(ex.Binder):
    is_abstract = True
    template = r"\sum_{{{name}}} {0}"


class ArgMin(ex.Binder):
    template = r"\operatorname{{argmin}}_{{{name}}} {0}"


class Weight(Call):
    """What a measure gives to a point."""


class Point(Sort):
    is_finite = True

    def candidates(self, draw: Draw) -> Iterator[Any]:
        return iter(draw.random.sample(POINTS, len(POINTS)))


class Table(Sort):
    """A function from points to points."""

    label = "any"
    is_opaque = True

    def candidates(self, draw: Draw) -> Iterator[Any]:
        yield StandIn(draw.random.randrange(1000), None)


class Masses(Table):
    is_finite = True

    def candidates(self, draw: Draw) -> Iterator[Any]:
        yield _Masses(draw.random.sample(range(1, 10), len(POINTS)))


class _Masses(Value):
    def __init__(self, weights: list[int]) -> None:
        self.weights = weights

    def __call__(self, arithmetic: Arithmetic, arguments: list[Any]) -> Any:
        if len(arguments) > 1 or arguments[0] not in POINTS:
            raise Undefined
        return arithmetic.number(str(self.weights[int(arguments[0]) - 1])) / sum(self.weights)

    def __str__(self) -> str:
        return f"({', '.join(f'{weight}/{sum(self.weights)}' for weight in self.weights)})"


def _is_whole_space(texts: list[str] | None) -> bool:
    """Whether a set is 𝒳, Ω, Θ, E, ℝ or X(Ω), or a product of such."""
    parts = split_list(texts or ["Ω"], "×")
    return all(
        part[-3:] == ["(", "Ω", ")"]
        or part[0] in ("Ω", "Θ", "E", r"\mathbb{R}")
        or plain(part[0]) != part[0]
        for part in parts
        if part
    )


def _within(reader: Reader, variable: Expr, domain: list[str] | None, body: Expr) -> Expr:
    if _is_whole_space(domain):
        return body
    return ex.Cases(body, Member(variable, read_set(reader, domain or [])), ZERO, TRUE)


@extension.operand(r"\sum")
def _sum(reader: Reader) -> Expr | None:
    reader.take()
    below, above = reader.scripts()
    names, *domain = split_list(below or [], "∈")
    variables = split_list(names, ",")
    if above or not all(map(is_name, variables)):
        return None
    body = reader.binding(spelled(variables[-1]), lambda: read_body(reader, spelled(variables[0])))
    if not ex.contains(body, Moment, Call):
        raise Declined("the sum has no bounds")
    for name in map(spelled, variables):
        body = Over(name, _within(reader, Symbol(name), domain[0] if domain else None, body))
    return body


@extension.operand(r"\int", first=True)
def _against_a_bare_measure(reader: Reader) -> Expr | None:
    """∫ f dμ and ∫ X dP, unless the letter is a variable of the integrand, as in ∫ μ² dμ."""
    rest = reader.texts[reader.at :]
    ends = [at for at, text in enumerate(rest) if text == "d"]
    if not ends or rest[ends[0] + 1] not in ("μ", "ν", "P"):
        return None
    is_variable = any(a == rest[ends[0] + 1] and b != "(" for a, b in pairwise(rest[: ends[0] + 1]))
    return None if is_variable else _against_a_measure(reader)


@extension.operand(r"\int")
def _against_a_measure(reader: Reader) -> Expr | None:
    reader.take()
    domain, above = reader.scripts()
    if above:
        return None
    body = read_integrand(reader)
    if not (reader.next.isalpha() or reader.next == "("):
        return None
    measure = [*reader.enclosed()] if reader.next == "(" else [reader.take()]
    below = reader.enclosed() if reader.accept("_") else []
    names = [spelled(n) for n in split_list(reader.enclosed(), ",")] if reader.next == "(" else []
    if measure in (["ℙ"], ["P"], ["F"]):
        return _against_a_law(reader, body, domain, below, names)
    factors = split_list([*measure, *["_", *below] * bool(below)], r"\otimes")
    if not names and measure[0] not in "μνλm":  # ∫_Θ … dθ
        names, factors = [spelled(factors[0])], []
    elif not names:  # ∫ f dμ
        names = ["x", "y"][: len(factors)]
        body = _at_a_point(reader, body, names)
    if len(factors) == len(names):
        body = ex.mul(body, *map(Weight, map(spelled, factors), map(Symbol, names)))
    domains = split_list(domain, "×") if domain else [["Ω"]] * len(names)
    if len(domains) != len(names):
        raise Declined("the set does not match the variables of the integral")
    for name, part in zip(names, domains, strict=True):
        body = Over(name, _within(reader, Symbol(name), part, body))
    return body


def _at_a_point(reader: Reader, body: Expr, names: list[str]) -> Expr:
    """The f, fₙ and 𝟙_A of an integrand that does not write its variable."""
    point = list(map(Symbol, names))

    def rule(node: Expr) -> Expr:
        if isinstance(node, Symbol | ex.Item) and ex.family(node.name) in _FUNCTIONS:
            return Call(node.name, *node.args, *point)
        if isinstance(node, Holds):
            if type(node.args[0]) is not Symbol or len(point) > 1:
                raise Declined("this set is not understood")
            name = node.args[0].name
            return TRUE if _is_whole_space([name]) else Member(point[0], Symbol(name))
        return node

    return ex.rewrite(body, rule)


def _against_a_law(
    reader: Reader, body: Expr, domain: list[str] | None, law: list[str], names: list[str]
) -> Expr:
    """∫ f(y) dℙ_{Y | X = x}(y) is 𝔼[f(Y) | X = x], and ∫_A X dℙ is 𝔼[X 𝟙_A]."""
    if not law:
        if names not in ([], ["ω"]):
            raise Declined("it does not say which variable this is the law of", "ambiguous")
        body = ex.rewrite(
            body, lambda n: Symbol(n.name) if n.args == (Symbol("ω"),) and type(n) is Call else n
        )
        if domain and not _is_whole_space(domain):
            body = ex.Mul(body, ex.indicator(read_condition(reader, domain)))
        return expectation(body)
    subject, *known = split_conditional(law)
    variables = reader.read_list(subject[1:-1] if subject[0] == "(" else subject)
    if len(variables) != len(names) or (len(names) > 1 and not _is_whole_space(domain)):
        raise Declined("the law does not match the variables of the integral")
    body = ex.substitute(body, dict(zip(names, variables, strict=True)))
    return expectation(_within(reader, variables[0], domain, body), read_given(reader, known))


@extension.operand("𝔼", "E", "𝐄", first=True)
def _mean_under(reader: Reader) -> Expr | None:
    """𝔼_{x ~ p}[f(x)] is Σ p(x) f(x)."""
    reader.take()
    match reader.enclosed() if reader.accept("_") else []:
        case [name, "∼", "p" | "q" as letter, *rest] if is_letter(name) and rest[:1] in ([], ["("]):
            mass = reader.read([letter, *rest]) if rest else Call(letter, Symbol(name))
            is_closed = reader.next in ("[", "(")
            body = reader.read(reader.enclosed()) if is_closed else read_body(reader, name)
            return Over(name, ex.Mul(mass, body))
    return None


@extension.operand("ℙ", "P")
def _law_of_a_set(reader: Reader) -> Expr | None:
    """ℙ_X(A) is ℙ(X ∈ A)."""
    reader.take()
    below = reader.enclosed() if reader.accept("_") else []
    if below not in (["X"], ["Y"], ["Z"]) or reader.next != "(":
        return None
    inside = Member(Symbol(below[0]), read_set(reader, reader.enclosed()))
    return expectation(ex.indicator(inside), Given())


@extension.statement("∈", "=", first=True)
def _extremum(reader: Reader, link: Link) -> Expr | None:
    """g(x) ∈ argmin_{a ∈ 𝒴} r(x, a) defines g, where 𝒴 is not written out."""
    end = link.right.index("_") if "_" in link.right[:9] else 0
    word = "".join(filter(str.isalpha, spelled(link.right[:end]))) if end else ""
    if word not in _EXTREMA:
        return None
    rest = Reader(reader.notation, link.right[end + 1 :])
    match rest.enclosed():
        case [name, "∈", *domain] if (
            is_letter(name) and domain[0] != r"\mathbb{R}" and _is_whole_space(domain)
        ):
            body = rest.binding(name, lambda: rest.read(rest.texts[rest.at : -4]))
            best = ArgMin(name, body if word == "argmin" else ex.Neg(body))
            return Compare("=", reader.read(link.left), best)
    raise Declined(f"{word} is only understood over a set that is not written out")


def _tested(body: Expr) -> frozenset[str]:
    """The names that events compare with a random variable, or that pick an event."""
    moments = ex.find(Moment, body)
    return ex.free(
        *ex.find(Compare, *moments), *(i for h in ex.find(Holds, *moments) for i in h.args[0].args)
    )


@rewriting((Stage.OBJECTS, ex.Binder))
def _as_finite_sums(goal: Goal) -> Goal:
    """What runs over the values of a variable without a law runs over the points."""
    needs: list[Expr] = []

    def rule(node: Expr) -> Expr:
        if not isinstance(node, ex.Sum | ex.Integral | ex.Primitive):
            return node
        is_mass = any(
            f.name in "pq" and f.args == (Symbol(node.name),) for f in ex.find(Call, node)
        )
        if is_tail(node) and not is_mass:
            return node if isinstance(node, ex.Primitive) else as_tail(node)
        is_whole = isinstance(node, ex.Primitive) or node.args[1:3] == (
            ex.Neg(ex.INFINITY),
            ex.INFINITY,
        )
        if node.name not in _tested(node.body) and not (is_mass and is_whole):
            return node
        is_sum, variable = isinstance(node, ex.Sum), Symbol(node.name)
        if is_whole:
            return Over(node.name, node.body)
        low, high = node.args[1:3]
        if is_sum and type(high) is Symbol and not ex.occurs(high, *ex.find(Moment, *goal.sides)):
            high = ex.INFINITY  # the n of Σ₁ⁿ is the number of values
        needs.extend(ex.Not(ex.IsInteger(end)) for end in (low, high) if end.free and not is_sum)
        inside = ex.all_of(*between(low, variable, high, "≤", "≤"))
        return Over(node.name, ex.Cases(node.body, inside, ZERO, TRUE))

    rewritten = goal.rewrite(rule, ex.Binder)
    if rewritten.has(ex.Primitive) and rewritten.has(Moment):
        raise Declined("an integral without bounds is no primitive beside a mean", "ambiguous")
    if not rewritten.has(Over, ArgMin):
        return with_usual_values(rewritten) if rewritten.has(Tail) else goal
    return _on_points(_with_measures(_with_partitions(rewritten.assuming(*needs))))


def _with_measures(goal: Goal) -> Goal:
    """μ(A) is the weight of A. A density is one against the counting measure, if it may choose."""
    measures = {weight.name for weight in ex.find(Weight, *goal.sides)}
    is_counting = any(
        isinstance(node, Moment) or (type(node) is Call and node.name in "pq")
        for node in ex.walk(*goal.sides)
    )
    if measures and goal.has(ex.Limit):
        raise Declined("a limit of integrals against a measure is not understood")
    if len({ex.family(name) for name in measures}) > 1 and not is_counting:
        goal = goal.doubting("it may rest on how its measures are related")

    def rule(node: Expr) -> Expr:
        if type(node) is Call and node.name in measures and type(node.args[0]) is Symbol:
            inside = TRUE if _is_whole_space([node.args[0].name]) else membership(_X, node.args[0])
            return Over(_X.name, ex.Cases(rule(Weight(node.name, _X)), inside, ZERO, TRUE))
        return ex.ONE if is_counting and isinstance(node, Weight) else node

    return goal.rewrite(rule) if measures else goal


@extension.rereading()
def _with_probability_measures(goal: Goal, _: Claim) -> Iterator[Goal]:
    if measures := {weight.key: Masses() for weight in ex.find(Weight, *goal.sides)}:
        yield goal.with_sorts(measures)._replace(tacit="for a probability measure")


def _with_partitions(goal: Goal) -> Goal:
    """Events B_i that are summed over are taken for a partition: the values of one variable."""
    indices = {Symbol(node.name) for node in ex.find(Over, *goal.sides)}
    tests = ex.find(Compare, *ex.find(Moment, *goal.sides))
    listed: dict[Expr, Expr] = {
        t.right: t.right.args[0]
        for t in tests
        if type(t.right) is ex.Item and t.right.args[0] in indices
    }
    goal = goal.map_sides(lambda side: ex.replace(side, listed))  # the x_i of ℙ(X = x_i) is point i
    events = (h.args[0] for h in ex.find(Holds, *goal.sides) if isinstance(h.args[0], ex.Item))
    if not (families := {item.name for item in events if item.args[0] in indices}):
        return goal

    def rule(node: Expr) -> Expr:
        if isinstance(node, Holds) and node.args[0].name in families:
            return Compare("=", Symbol("X" + node.args[0].name[:-1]), node.args[0].args[0])
        return node

    names = ", ".join(sorted(name + "i" for name in families))
    return goal.rewrite(rule).noting(f"the {names} as a partition")


def _on_points(goal: Goal) -> Goal:
    nodes = ex.walk(*goal.sides)
    events = {node.args[0].name for node in nodes if isinstance(node, Holds)}
    random = random_names(goal) - events if goal.has(Moment) else frozenset()
    sorts: dict[str, Sort] = dict.fromkeys(random, Point())
    points = {node.name for node in nodes if isinstance(node, Over | ArgMin)}
    for call in (node for node in nodes if type(node) in (Call, Weight)):
        assert isinstance(call, Call)
        is_known = Masses() in (sorts.get(call.key), goal.sorts.get(call.key))
        is_mass = call.name in ("p", "q") and len(call.args) == 1 and call.args[0].name in points
        if not call.name.startswith("𝟙"):
            sorts[call.key] = Masses() if is_mass or is_known else Table()
    goal = goal.without(*(ex.IsInteger(Symbol(name)) for name in random))  # as the points are
    return goal.with_sorts(sorts).unprovable("it holds on every finite set that was tried")


@evaluation(Over)
def _total(evaluator: Evaluator, node: ex.Binder, body: Compiled) -> Compiled:
    over = evaluator.bind(node, body)

    def value(model: Model) -> Any:
        term, terms = over(model), []
        for point in POINTS:
            with suppress(ZeroDivisionError):  # what is conditioned on a null event weighs nothing
                terms.append(term(point))
        if not terms:
            raise Undefined
        return total(terms)

    return value


@evaluation(ArgMin)
def _best(evaluator: Evaluator, node: ex.Binder, body: Compiled) -> Compiled:
    over, zero = evaluator.bind(node, body), evaluator.arithmetic.number("0")
    return lambda model: zero + min(POINTS, key=lambda a: round(float(as_real(over(model)(a))), 9))
