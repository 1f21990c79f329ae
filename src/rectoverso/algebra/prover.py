"""Ask sympy for a proof of what no number has refuted."""

from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from rectoverso.algebra import chance, verdicts
from rectoverso.algebra.arithmetic import precise
from rectoverso.algebra.cases import Fact, in_every_case, with_facts
from rectoverso.algebra.display import show
from rectoverso.algebra.evaluation import LEVEL, Values
from rectoverso.algebra.findings import Outcome
from rectoverso.algebra.identities import (
    is_constant_zero,
    vanishes,
    vanishes_on_each_step,
    vanishes_plainly,
)
from rectoverso.algebra.inequalities import has_sign, has_sign_at_extrema
from rectoverso.algebra.moments import Expectation
from rectoverso.algebra.problems import Problem
from rectoverso.algebra.spot_check import Result, Survey, Trial, holds
from rectoverso.algebra.symbolic import Translator
from rectoverso.algebra.tree import ZERO, Node, compare, conjuncts, symbol, symbols, walk
from rectoverso.algebra.verdicts import Counterexample, Unrefuted, Verdict

Expr = Any
_OPEN = (sympy.Sum, sympy.Product, sympy.Integral, sympy.Derivative, AppliedUndef)


def attempt_proof(
    unrefuted: Unrefuted, declared: set[str], may_be_matrices: bool
) -> Verdict | Counterexample:
    problem, survey = unrefuted
    if matrices := _possible_matrices(problem, declared, may_be_matrices):
        return _without_commuting(problem, matrices)
    proof = _Proof(problem, survey)
    if proof.succeeds():
        return proof.verdict(declared)
    return proof.exact_counterexample() or unrefuted.verdict


def _possible_matrices(problem: Problem, declared: set[str], may_be_matrices: bool) -> set[str]:
    """Capitals are numbers only if the relation does something that matrices cannot."""
    if problem.sign != "=" or problem.ops & {"expect", "matrix"} or len(problem.pairs) > 1:
        return set()
    if any(node.op == "matrix" for node in walk(*problem.written)):
        return set()
    scalars = set(declared) | problem.integers
    for node in walk(*problem.sides):
        if node.op == "div":
            scalars |= symbols(node.args[1])
        elif node.op == "cases" or (node.op == "function" and node.name not in ("exp", "fabs")):
            scalars |= symbols(node)
    free = symbols(*problem.sides) - scalars
    found = {name for name in free if "(" not in name and (may_be_matrices or name[0].isupper())}
    return found if len(found) > 1 else set()


def _without_commuting(problem: Problem, matrices: set[str]) -> Verdict:
    names = ", ".join(sorted(matrices))
    is_polynomial = problem.ops <= {"symbol", "number", "add", "neg", "mul", "div", "pow"} and all(
        not symbols(node.args[1]) for node in walk(*problem.sides) if node.op == "pow"
    )
    if is_polynomial:
        table = {n: sympy.Symbol(n, commutative=n not in matrices) for n in symbols(*problem.sides)}
        left, right = map(Translator(table, sympy.Id).translate, problem.pairs[0])
        if sympy.expand(left - right) == 0:
            return Verdict("proved", f"for numbers or matrices {names}")
    return Verdict(
        "unchecked", f"it holds for numbers, but {names} may be matrices: say so in given"
    )


class _Proof:
    def __init__(self, problem: Problem, survey: Survey) -> None:
        self.problem, self.survey = problem, survey
        self.domain = _signs_where_defined(problem, survey)
        self.conditions = [part for c in problem.conditions + self.domain for part in conjuncts(c)]
        arguments = [argument for law in problem.laws.values() for argument in law.arguments]
        names = symbols(*problem.sides, *self.conditions, *arguments)
        self.symbols = {name: self._symbol(name) for name in names}
        self.expectation = Expectation(problem, self.symbols)
        self.translator = self.expectation.translator
        self.pairs = [tuple(map(self.translator.translate, pair)) for pair in problem.pairs]

    def _symbol(self, name: str) -> Expr:
        if name in self.problem.complexes:
            return sympy.Dummy(real=True) + sympy.I * sympy.Dummy(real=True)
        known = {"integer" if name in self.problem.integers else "real": True}
        for condition in self.conditions:
            if condition.op == "compare" and symbol(name) in condition.args:
                known |= _sign_from(condition, symbol(name))
        return sympy.Symbol(name, **known)

    def _facts(self) -> list[Fact]:
        facts = []
        for condition in self.conditions:
            if condition.op == "compare" and condition.name in "<≤":
                low, high = map(self.translator.translate, condition.args)
                ends = (low.args[0], -low.args[0]) if isinstance(low, sympy.Abs) else (low,)
                facts += [Fact(high - end, condition.name == "<") for end in ends if end.is_real]
        return facts

    def succeeds(self) -> bool:
        if self.problem.sign == "∝":
            variable = self.symbols[self.problem.variable]
            left, right = (_log_derivative(side, variable) for side in self.pairs[0])
            return self._shows(left - right, "=")
        return all(self._relates(*pair) for pair in self.pairs)

    def _relates(self, left: Expr, right: Expr) -> bool:
        sign = self.problem.sign
        if left.has(sympy.nan, sympy.zoo) or right.has(sympy.nan, sympy.zoo):
            return False
        if left.is_infinite or right.is_infinite:
            return bool(sympy.Rel(left, right, _OPERATORS[sign]) == sympy.true)
        difference = left - right if sign in ">≥" else right - left
        if sign == "=" and _is_magnitude(left) and _is_magnitude(right):
            difference = right**2 - left**2
        if self.expectation.open and sign != "≠":
            pointwise = self.expectation.pointwise(difference)
            difference = difference if pointwise is None else pointwise
        return self._shows(difference, sign)

    def _shows(self, difference: Expr, sign: str) -> bool:
        """That the difference is zero, non-zero or positive, as the sign demands."""
        if sign in "=≤≥" and vanishes_plainly(difference):
            return True

        def settles(expr: Expr) -> bool:
            if sign == "≠":
                return has_sign(expr, is_strict=True) or has_sign(-expr, is_strict=True)
            return vanishes(expr) if sign == "=" else has_sign(expr, is_strict=sign in "<>")

        for case in self._listed_cases(difference):
            if not (
                in_every_case(case, settles)
                or (
                    (shifted := with_facts(case, self._facts())) != case
                    and in_every_case(shifted, settles)
                )
                or (sign == "=" and self._by_parity(case))
                or (sign == "=" and vanishes_on_each_step(case))
                or self._by_derivative(case, sign)
            ):
                return False
        return True

    def _listed_cases(self, expr: Expr) -> list[Expr]:
        """One case for each value of a symbol such as σ ∈ {-1, 1}."""
        found = [expr]
        for condition in self.conditions:
            if condition.op == "or" and all(part.name == "=" for part in condition.args):
                choices = [
                    tuple(map(self.translator.translate, part.args)) for part in condition.args
                ]
                found = [case.subs(*choice) for case in found for choice in choices]
        return found

    def _by_parity(self, expr: Expr) -> bool:
        integers = sorted((x for x in expr.free_symbols if x.is_integer), key=str)
        if not integers or not expr.has(sympy.floor, sympy.ceiling, sympy.sin, sympy.cos):
            return False
        half = sympy.Dummy(integer=True)
        return all(vanishes(expr.subs(integers[0], 2 * half + rest)) for rest in (0, 1))

    def _by_derivative(self, expr: Expr, sign: str) -> bool:
        if len(expr.free_symbols) != 1 or sign == "≠" or expr.has(*_OPEN):
            return False
        (variable,) = expr.free_symbols
        plain = sympy.Dummy(real=True)
        domain = sympy.S.Reals
        for condition in self.conditions:
            if condition.op == "compare" and symbols(condition) == {variable.name}:
                relation = Translator({variable.name: plain}, sympy.Id).translate(condition)
                domain &= relation.as_set()
        expr = expr.subs(variable, plain)
        if sign == "=":
            return is_constant_zero(expr, plain, domain)
        return has_sign_at_extrema(expr, plain, domain, is_strict=sign in "<>")

    def _at(self, expr: Expr, values: Values) -> Expr:
        exact: dict[Expr, Expr] = {}
        for name, value in values.items():
            if name in self.symbols:
                parts = self.symbols[name].as_real_imag()
                exact |= {
                    part: sympy.Rational(repr(number))
                    for part, number in zip(parts, (value.real, value.imag), strict=True)
                    if part.is_Symbol
                }
        return expr.subs(exact)

    def _converges(self, values: Values) -> bool:
        return all(self._at(proviso, values) == sympy.true for proviso in self.translator.provisos)

    def verdict(self, declared: set[str]) -> Verdict:
        # An author who says “for x ≠ 0, ln x² = 2 ln x” has claimed it for negative x too.
        described = declared | symbols(*self.problem.conditions)
        if narrowed := [show(c) for c in self.domain if symbols(c) & described]:
            needed = ", ".join(narrowed)
            return Verdict("consistent", f"it needs {needed}, which is more than is given")
        trials = self.survey.having(Result.HOLDS, Result.UNSETTLED)
        if all(self._converges(trial.point.values) for trial in trials):
            has_provisos = any(proviso.free_symbols for proviso in self.translator.provisos)
            extra = ["convergent sums and integrals"] * has_provisos
            return Verdict(
                "proved", verdicts.assumptions(self.problem, self.survey, self.domain, extra)
            )
        outcome: Outcome = "consistent" if self.survey.having(Result.HOLDS) else "unchecked"
        return Verdict(outcome, "it holds only where it converges: state that condition in given")

    def exact_counterexample(self) -> Counterexample | None:
        """Where numerical methods did not settle, compare sympy's closed forms instead."""
        if self.problem.sign == "∝" or self.expectation.open or len(self.pairs) > 1:
            return None
        if any(side.has(*_OPEN) for side in self.pairs[0]):
            return None
        gap = self.pairs[0][0] - self.pairs[0][1]
        if (
            self.problem.sign == "="
            and gap.is_Rational
            and gap != 0
            and not symbols(*self.problem.sides)
        ):
            return Counterexample(self.problem, f"the two sides differ by {sympy.N(abs(gap), 3)}")
        number = precise(60, is_complex=True).number
        for trial in self.survey.having(Result.UNSETTLED):
            if trial.point.kind.is_generic and self._converges(trial.point.values):
                exact = [self._at(side, trial.point.values).evalf(50) for side in self.pairs[0]]
                if all(value.is_Number and value is not sympy.nan for value in exact):
                    left, right = (number(str(v).replace("oo", "inf")) for v in exact)
                    is_divergent = any(v.is_infinite for v in exact) and len(trial.point.values) > 1
                    margin = 1e-30 * min(abs(left), abs(right), 1e30) + 1e-45
                    is_tie = left == right or abs(left - right) <= margin
                    if not (
                        is_divergent or is_tie or holds(self.problem.sign, left, right, margin)
                    ):
                        failure = Trial(trial.point, Result.FAILS, (left, right))
                        return self._counterexample(failure)
        return None

    def _counterexample(self, failure: Trial) -> Counterexample:
        problem = self.problem
        sampled = chance.spelt_out(problem) if "expect" in problem.ops else problem
        return verdicts.counterexample(problem, sampled, self.survey, failure)


_OPERATORS = {"=": "==", "≠": "!=", "<": "<", "≤": "<=", ">": ">", "≥": ">="}


def _is_magnitude(expr: Expr) -> bool:
    """Whether it is made of absolute values and real roots, and so is told by its square."""
    return (
        not expr.is_number
        and not (expr.has(sympy.I) and expr.as_coeff_Mul()[1].is_Mul)  # √z √w need not be √(zw)
        and all(
            isinstance(factor, sympy.Abs)
            or (factor.is_number and factor.is_positive)
            or (factor.is_Pow and factor.exp == sympy.S.Half)
            for factor in sympy.Mul.make_args(expr)
        )
    )


def _sign_from(condition: Node, variable: Node) -> dict[str, bool]:
    """What a comparison with a constant says of the sign of a symbol."""
    is_above = condition.args[1] == variable
    other = condition.args[not is_above]
    if symbols(other) or condition.name == "=":
        return {}
    if condition.name == "≠":
        return {"nonzero": True} if other == ZERO else {}
    bound = Translator({}, sympy.Id).translate(other) * (1 if is_above else -1)
    if bound.is_positive or (bound.is_zero and condition.name == "<"):
        return {"positive" if is_above else "negative": True}
    return {"nonnegative" if is_above else "nonpositive": True} if bound.is_zero else {}


def _signs_where_defined(problem: Problem, survey: Survey) -> list[Node]:
    """The symbols that a logarithm, a root or a real power confines to one sign."""
    defined = [trial.point.values for trial in survey.having(Result.HOLDS, Result.UNSETTLED)]
    undefined = [trial.point.values for trial in survey.having(Result.UNDEFINED)]
    found = []
    for name in sorted(symbols(*problem.sides) & set(defined[0]) - problem.complexes - {LEVEL}):
        lowest = min(values[name] for values in defined)
        if lowest >= 0 and any(values[name] < 0 for values in undefined):
            found.append(compare(symbol(name), ">" if lowest else "≥", ZERO))
    return found


def _log_derivative(expr: Expr, variable: Expr) -> Expr:
    """(ln f)′, factor by factor: f ∝ g exactly when these are equal."""
    if not expr.has(variable):
        return sympy.S.Zero
    if expr.is_Mul:
        return sympy.Add(*(_log_derivative(factor, variable) for factor in expr.args))
    base, exponent = expr.as_base_exp()
    if exponent == 1:
        return expr.diff(variable) / expr
    return exponent.diff(variable) * sympy.log(base) + exponent * _log_derivative(base, variable)
