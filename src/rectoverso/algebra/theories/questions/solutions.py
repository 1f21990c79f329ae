"""Statements about the solutions of a problem, which a model settles by finding them."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any

from rectoverso.algebra import extension
from rectoverso.algebra.claims.roles import Claim
from rectoverso.algebra.extension import evaluation, translation
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.sampling.arithmetic import (
    EXACT,
    Mismatch,
    Undefined,
    Unsettled,
    Value,
    floats,
    show,
)
from rectoverso.algebra.sampling.evaluator import Compiled, Evaluator, Model
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import Expr, Named, Symbol, child
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.theories.questions.roots import (
    Condition,
    Equations,
    Parameters,
    Point,
    roots,
)

_PERIODS = range(-60, 61)
_FARTHEST_PERIODIC = 15
_INTEGERS = range(-40, 201)
_COST_OF_A_SEARCH = 150_000
"""In steps, so that a problem with parameters is solved in a few models only."""


class AboutUnknowns(Named):
    """Named by the unknowns, with commas, which it binds in its problem."""

    is_operator = True
    problem: Expr = child(0)
    answer: Expr = child(-1)

    @property
    def unknowns(self) -> tuple[str, ...]:
        return tuple(self.name.split(","))

    def _find_free(self) -> frozenset[str]:
        return ex.free(*self.args) - set(self.unknowns)

    def refute(self, model: Parameters) -> str | None:
        """What is wrong with it in this model, if anything."""
        raise NotImplementedError


class Solution(Expr):
    """A value for each unknown."""

    def shown(self) -> str:
        return tex(self.args[0]) if len(self.args) == 1 else f"({', '.join(map(tex, self.args))})"


class Rounded(Solution):
    """As after ≈, where even a whole number is."""


class Periodic(ex.Binder):
    """A solution for each integer."""

    template = "{0}"
    is_operator = False


class Solutions(Expr):
    def shown(self) -> str:
        return r"\{" + ", ".join(map(tex, self.args)) + r"\}"


class Solve(AboutUnknowns):
    """Each of the `Solutions` satisfies the problem. The second argument is i over ℂ, else 1."""

    is_whole = False

    def _find_free(self) -> frozenset[str]:
        return super()._find_free() | self.answer.free  # the z of x = 1 - z

    def refute(self, model: Parameters) -> str | None:
        is_complex = self.args[1] == ex.IMAGINARY
        equalities = tuple(part for part in ex.conjuncts(self.problem) if part.name == "=")
        equations = Equations(equalities, self.unknowns, model, is_complex)
        problem = Condition(self.problem, self.unknowns, model, is_complex)
        listed = list(self._listed(model, is_complex))

        def found() -> list[Point]:
            candidates = roots(equalities, self.unknowns, model, is_complex)
            return [root for root in candidates if problem.holds(root)]

        for point, slack, period in listed:
            if period:  # only some of a family lie in the interval that is asked about
                is_solution = abs(period) > 4 or equations.is_root(point)
            else:
                is_solution = problem.holds(point) or (
                    slack > 0 and any(_within(point, r, slack) for r in found())
                )
            if not is_solution and model and equations.is_at_pole(point):
                raise Undefined  # for these parameters there is no such problem
            if not is_solution:
                return f"{self._shown(point)} is not a solution"
        for root in found() if self.is_whole else ():
            is_far = any(period for *_, period in listed) and abs(root[0]) > _FARTHEST_PERIODIC
            covers = (
                _within(p, root, slack) or equations.are_one_root(root, p) for p, slack, _ in listed
            )
            if not is_far and not any(covers):
                return f"the solution {self._shown(root)} is missing"
        return None

    def _listed(self, model: Parameters, is_complex: bool) -> Iterator[tuple[Point, float, float]]:
        """Each point, how far rounding may have moved it, and its rank if it is one of a family."""
        compile = Evaluator(floats(is_complex), integers="nkm").compile
        for entry in self.answer.args:
            solution = entry.body if isinstance(entry, Periodic) else entry
            values = list(map(compile, solution.args))
            slack = _slack(solution) or (0.5 if isinstance(solution, Rounded) else 0)
            for k in _PERIODS if isinstance(entry, Periodic) else (0,):
                point = tuple(value({**dict(model), entry.name: float(k)}) for value in values)
                if any(isinstance(number, Value) for number in point):
                    raise Unsettled
                yield point, slack, (k or 0.5) if isinstance(entry, Periodic) else 0

    def _shown(self, point: Point) -> str:
        tidy = (x if not x.imag or abs(x.real) > 1e-9 else x.imag * 1j for x in point)
        tidy = (x.real if abs(x.imag) < 1e-9 else x for x in tidy)
        return ", ".join(f"{name} = {show(x)}" for name, x in zip(self.unknowns, tidy, strict=True))


class SolveWholly(Solve):
    """And there is no other solution."""

    is_whole = True


def _slack(node: Expr) -> float:
    """How far rounding may have moved it. Two decimals or more may also have been cut off."""
    places = min((len(n.decimals) for n in ex.find(ex.Number, node) if n.decimals), default=0)
    return 0 if not places else 0.05 if places == 1 else 10.0**-places


def may_be_in_degrees(problem: Expr, answer: Expr) -> bool:
    is_large = any(number.value >= 10 for number in ex.find(ex.Number, answer))
    return is_large and not ex.occurs(ex.PI, answer) and ex.applies(problem, "sin", "cos", "tan")


def _within(point: Point, root: Point, slack: float) -> bool:
    return all(abs(a - b) < slack for a, b in zip(point, root, strict=True))


class Implies(AboutUnknowns):
    """Within a domain of one real unknown, the answer holds wherever the problem does."""

    def refute(self, model: Parameters) -> str | None:
        conditions = [Condition(part, self.unknowns, model, False) for part in self.args]
        problem, domain, answer = conditions
        if ex.contains(domain.node, ex.IsInteger):
            points = [(float(n), True) for n in sorted(_INTEGERS, key=abs)]
        else:
            boundaries = [x for part in reversed(conditions) for x in part.boundaries()]
            points = _test_points(boundaries, self.answer)
        truths = []
        for x, may_tie in points:
            try:
                if domain.holds((x,)):
                    truths.append((x, *(c.holds((x,), may_tie=may_tie) for c in (problem, answer))))
            except (OverflowError, Unsettled):
                continue
        return self._mismatch(truths)

    def _mismatch(self, truths: list[tuple[Any, ...]]) -> str | None:
        if not any(in_problem for _, in_problem, _ in truths):
            raise Undefined
        lost = next(
            (x for x, in_problem, in_answer in truths if in_problem and not in_answer), None
        )
        return None if lost is None else f"{self.name} = {show(lost)} satisfies that, but not this"


class Meets(Implies):
    """The answer holds for some solution of the problem."""

    def _mismatch(self, truths: list[tuple[Any, ...]]) -> str | None:
        lost = super()._mismatch(truths)
        return None if any(all(truth[1:]) for truth in truths) else lost


class Equivalent(Implies):
    """The answer holds just where the problem does."""

    def _mismatch(self, truths: list[tuple[Any, ...]]) -> str | None:
        for x, in_problem, in_answer in truths:
            if in_problem != in_answer:
                what = "is a solution, and is left out" if in_problem else "is not a solution"
                return f"{self.name} = {show(x)} {what}"
        if not truths:
            raise Undefined
        return None


def _test_points(boundaries: list[float], answer: Expr) -> list[tuple[float, bool]]:
    """Each boundary, with True, and some points between and beyond them."""
    marks: list[float] = []
    for x in boundaries:
        if not any(abs(x - mark) < 1e-4 * max(1, abs(x)) for mark in marks):
            marks.append(float(x))
    marks = sorted(marks) or [0.0]
    slack = _slack(answer)
    rounded = {x for a, b in pairwise(marks) if b - a < slack for x in (a, b)}
    between = [a + (b - a) / 2 for a, b in pairwise(marks) if b - a >= slack]
    beyond = [marks[0] - 1.1, marks[-1] + 1.1, marks[0] - 3.3, marks[-1] + 3.3]
    return [(x, False) for x in between + beyond] + [(x, True) for x in marks if x not in rounded]


@evaluation(AboutUnknowns)
def _settle(evaluator: Evaluator, node: AboutUnknowns, *_: Compiled) -> Compiled:
    def holds(model: Model) -> bool:
        values = [model[name] for name in sorted(node.free)]
        if evaluator.arithmetic is EXACT or any(isinstance(value, Value) for value in values):
            raise Unsettled
        numbers = (complex(value) if value.imag else float(value.real) for value in values)
        if fault := _fault(node, tuple(zip(sorted(node.free), numbers, strict=True))):
            raise Mismatch(fault)
        evaluator.spend(_COST_OF_A_SEARCH)
        return True

    return holds


@lru_cache(maxsize=64)
def _fault(node: AboutUnknowns, model: Parameters) -> str | None:
    return node.refute(model)


evaluation(Solution, Solutions, Periodic)(lambda *_: lambda _: None)


@extension.rereading()
def _for_positive_parameters(goal: Goal, _: Claim) -> Iterator[Goal]:
    """Whoever solves |x| = a has a ≥ 0 in mind."""
    if isinstance(node := goal.pairs[0][0], AboutUnknowns):
        yield from for_positive_names(goal, node)


@extension.rereading()
def _with_a_decimal_comma(goal: Goal, _: Claim) -> Iterator[Goal]:
    """{0,5} may hold one number."""
    node, truth = goal.pairs[0]
    match node.args[-1:]:
        case [Solutions(args=[Solution(args=[whole]), Solution(args=[ex.Number(decimals)])])]:
            size = whole.term if isinstance(whole, ex.Neg) else whole
            if isinstance(size, ex.Number) and (size.name + decimals).isdigit():
                number = ex.replace(whole, {size: ex.Number(f"{size.name},{decimals}")})
                read = node.with_args(*node.args[:-1], Solutions(Solution(number)))
                yield goal._replace(pairs=((read, truth),)).noting("a decimal comma")


def for_positive_names(goal: Goal, node: Expr) -> Iterator[Goal]:
    if names := sorted(ex.variables(node) - goal.declared):
        positive = goal.assuming(*(ex.compare(Symbol(name), ">", ex.ZERO) for name in names))
        yield positive._replace(tacit=f"for positive {', '.join(names)}")


@translation(Solve)
def _by_polynomials(to: Any, node: Solve) -> Any:
    """Each is a root; and they are all, if there are as many as the equations can have."""
    sympy, equations = to.sympy, ex.conjuncts(node.problem)
    if any(part.name != "=" for part in equations) or ex.contains(node.answer, Periodic):
        raise Declined("only plain equations are solved exactly")
    unknowns = [sympy.Dummy() for _ in node.unknowns]
    points = {tuple(to.arguments(solution)) for solution in node.answer.args}
    outer, to.symbols = to.symbols, to.symbols | dict(zip(node.unknowns, unknowns, strict=True))
    gaps = [to.translate(ex.sub(*part.args)) for part in equations]
    to.symbols = to.symbols | outer
    if not all(gap.is_polynomial(*unknowns) for gap in gaps) or (node.is_whole and node.free):
        raise Declined("only polynomial equations are solved exactly")
    values = (
        gap.xreplace(dict(zip(unknowns, point, strict=True))) for point in points for gap in gaps
    )
    if any(value.expand() != 0 for value in values):
        return sympy.false
    polynomials = [sympy.Poly(gap, *unknowns) for gap in gaps]
    if not node.is_whole:
        return sympy.true
    if len(unknowns) > 1:
        rows = [[p.coeff_monomial(x) for x in unknowns] for p in polynomials]
        is_linear = all(p.is_linear for p in polynomials)
        return sympy.S(bool(points and is_linear and sympy.Matrix(rows).rank() == len(unknowns)))
    simple = polynomials[0].sqf_part()
    is_real = node.args[1] != ex.IMAGINARY and simple.domain.is_Numerical
    count = simple.count_roots() if is_real and len(points) < simple.degree() else simple.degree()
    return sympy.S(len({x.evalf(12, chop=True) for (x,) in points}) == count)
