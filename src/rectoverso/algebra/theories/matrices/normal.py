"""Means of polynomials in a normal vector, or in a vector whose mean and covariance are given."""

from functools import partial
from itertools import combinations, product
from typing import Any, NamedTuple

from rectoverso.algebra.extension import evaluation
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.resolve.goal import Described, Goal
from rectoverso.algebra.sampling.arithmetic import Arithmetic, Undefined, as_real
from rectoverso.algebra.sampling.evaluator import Compiled, Evaluator, Model, remembering, total
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import ZERO, Expr, Symbol
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.theories.matrices import notation as la
from rectoverso.algebra.theories.matrices.values import Matrix, as_matrix, column
from rectoverso.algebra.theories.probability.distributions import Distributed
from rectoverso.algebra.theories.probability.notation import (
    Expectation,
    Independent,
    Moment,
    Outer,
    covariance,
    expectation,
)

_EXACT_DEGREE = 5
_LINEAR = (ex.Add, ex.Neg, la.Transpose, la.Trace, la.Entry, la.Grid, la.Stacked, la.NormalMean)
_PRODUCTS = (ex.Mul, Outer, la.Inner, la.Infix)


class _Law(NamedTuple):
    mean: Expr
    covariance: Expr
    degree: int
    """Of the polynomials whose mean it determines."""
    facts: tuple[Expr, ...]


def is_of_vectors(node: Expr) -> bool:
    is_normal = isinstance(node, Distributed) and node.args[1].name == "Normal"
    return is_normal and _is_a_matrix(node.args[1].args[1])


def _is_a_matrix(spread: Expr) -> bool:
    """As Σ and σ²I are, and not σ²."""
    return any(
        isinstance(part, la.Grid | la.Marked)
        or (isinstance(part, Symbol | ex.Item) and la.letter(part.name) in "ΣΛΩI")
        for part in ex.walk(spread)
    )


def _laws(goal: Goal) -> dict[str, _Law]:
    values = {c.left: c for c in goal.conditions if type(c) is ex.Compare and c.name == "="}
    laws = {}
    for x in map(Symbol, sorted(goal.names)):
        mean, spread = values.get(expectation(x)), values.get(covariance(x, x))
        if spread and _is_a_matrix(spread.right) and not ex.contains(spread.right, Moment):
            centre = mean.right if mean else Symbol(f"μ_{x.name}")
            laws[x.name] = _Law(centre, spread.right, 2, (spread, *filter(None, [mean])))
    for fact in goal.conditions:
        if isinstance(fact, Distributed):
            if fact.law.name != "Normal" or type(fact.variable) is not Symbol or fact.given.args:
                raise Declined(f"{tex(fact)} is not understood beside vectors")
            centre, variance = fact.law.args
            laws[fact.variable.name] = _Law(centre, variance, _EXACT_DEGREE, (fact,))
    return laws


def with_normal_vectors(goal: Goal) -> Goal:
    laws = _laws(goal)
    if isinstance(claim := goal.pairs[0][0], Distributed):
        goal = _by_moments(goal, claim, laws)
    averaged = ex.variables(*ex.find(Moment, *goal.sides))
    if not laws or (averaged.isdisjoint(laws) and not ex.find(Distributed, *goal.conditions)):
        return goal
    facts = [fact for law in laws.values() for fact in law.facts]
    known = ex.free(*facts)
    if ex.free(*(part for law in laws.values() for part in law[:2])) & laws.keys():
        raise Declined("a vector whose law depends on another is not understood")
    without_law = ex.variables(
        *(m for m in ex.find(Moment, *goal.sides) if m.free.isdisjoint(laws))
    )
    if others := sorted(without_law | {n for n in averaged - known if la.letter(n) in "xyzεϵYZ"}):
        goal = goal.doubting(f"the distribution of {others[0]} is not given")
    stated = [c for c in goal.conditions if type(c) is Independent and c.free <= laws.keys()]
    pairs = map(set, combinations(random := sorted(averaged & laws.keys()), 2))
    if any(pair not in [fact.free for fact in stated] for pair in pairs):
        goal = goal.doubting("the joint distribution is not given")
        goal = goal._replace(tacit=f"if {' and '.join(random)} are independent")
    goal = goal.without(*facts, *stated).map_sides(
        partial(ex.rewrite, rule=partial(_lowered, laws))
    )
    for name, law in laws.items():
        # The X of σ²(XᵀX)⁻¹ is any matrix, and the Σ of σ²Σ⁻¹ is not.
        factors = (f.base if type(f) is ex.Power else f for f in ex.factors(law.covariance))
        matrices = [f for f in factors if isinstance(f, Symbol | ex.Item) and not la.is_identity(f)]
        matrices = [f for f in matrices if la.letter(f.name).isupper()]
        goal = goal.assuming(Described("vector", Symbol(name)))
        goal = goal.assuming(Described("definite", *matrices)) if len(matrices) == 1 else goal
    return goal


def _by_moments(goal: Goal, claim: Distributed, laws: dict[str, _Law]) -> Goal:
    """An affine function of normal vectors is normal, so two moments settle its law."""
    y, names = claim.variable, claim.variable.free & laws.keys()
    is_affine = names and all(laws[x].degree > 2 and _degree(y, x) == 1 for x in names)
    if claim.law.name != "Normal" or claim.given.args or not is_affine:
        raise Declined("only an affine function of normal vectors has a known law", "unstated")
    return goal._replace(
        pairs=tuple(zip((covariance(y, y), expectation(y)), claim.law.args[::-1], strict=True)),
        compared="the covariance or the mean of the left side is {0}, and that of the law {1}",
    )


def _lowered(laws: dict[str, _Law], node: Expr) -> Expr:
    if not isinstance(node, Moment):
        return node
    if type(node) is not Expectation or node.given.args:
        raise Declined("only means and covariances of a normal vector are understood")
    body = node.body
    for name in sorted(body.free & laws.keys()):
        mean, spread, degree, _ = laws[name]
        if _degree(body, name) > degree:
            raise Declined(f"only means of polynomials in {name} up to degree {degree} are known")
        body = la.NormalMean(name, body, la.Filled(name="0") if mean == ZERO else mean, spread)
    return body


def _degree(node: Expr, name: str) -> float:
    if name not in node.free or isinstance(node, Symbol):
        return name in node.free
    degrees = [_degree(arg, name) for arg in node.args]
    match node:
        case ex.Power(la.Norm("" | "2", [base]), ex.Number("2" | "4" as order)):
            return _degree(base, name) * int(order)
        case ex.Power(_, ex.Number(order)) if order.isdigit():
            return degrees[0] * int(order)
        case ex.Div() if not degrees[1]:
            return degrees[0]
    if isinstance(node, _PRODUCTS):
        return sum(degrees)
    return max(degrees) if isinstance(node, _LINEAR) else float("inf")


def _root(matrix: Matrix, arithmetic: Arithmetic) -> list[Matrix]:
    """Columns whose outer products add up to a semidefinite matrix, by Cholesky's method."""
    columns, negligible = [], matrix.negligible * 100
    if (matrix - matrix.transposed()).largest > negligible:
        raise Undefined
    for at in range(len(matrix.square())):
        if (pivot := as_real(matrix.rows[at][at])) > negligible:
            columns.append(column(matrix.rows[at]) / arithmetic.function("sqrt")(pivot))
            matrix -= columns[-1] * columns[-1].transposed()
    if matrix.largest > negligible:
        raise Undefined
    return columns


@evaluation(la.NormalMean)
def _cubature(
    evaluator: Evaluator, node: ex.Binder, body: Compiled, mean: Compiled, spread: Compiled
) -> Compiled:
    """The 2n² + 1 points of McNamee and Stenger, which are exact up to degree 5."""
    over, arithmetic = evaluator.bind(node, body), evaluator.arithmetic

    def value(model: Model) -> Any:
        f, centre = over(model), mean(model)
        axes = _root(as_matrix(spread(model)) * arithmetic.number("3"), arithmetic)
        n, steps = len(axes), [(axis, -axis) for axis in axes]
        terms = [f(centre) * (36 + 2 * n * (n - 7))]
        terms += (f(centre + step) * (8 - 2 * n) for both in steps for step in both)
        terms += (f(centre + a + b) for two in combinations(steps, 2) for a, b in product(*two))
        return total(terms) / arithmetic.number("36")

    return remembering(node.free, value)
