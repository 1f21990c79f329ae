"""Means, probabilities and posteriors under given distributions, as sums and integrals."""

from collections.abc import Collection, Iterable
from itertools import combinations
from typing import Any

from rectoverso.algebra.extension import Stage, evaluation, rewriting, translation
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import (
    INFINITY,
    ONE,
    TRUE,
    ZERO,
    Add,
    Cases,
    Compare,
    Div,
    Expr,
    Function,
    Item,
    Mul,
    Neg,
    Symbol,
)
from rectoverso.algebra.syntax.lexemes import plain
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.theories.probability.distributions import Distributed, Law
from rectoverso.algebra.theories.probability.notation import (
    CONDITIONS,
    Density,
    Expectation,
    Given,
    Independent,
    Moment,
    Outer,
    expectation,
    random_names,
)
from rectoverso.algebra.theories.proportionality import Varying
from rectoverso.algebra.theories.samples import mean_of

_INDICES = (Symbol("i"), Symbol("j"), Symbol("k"))
_WHOLE_SAMPLE = Symbol("sample")


class DiscreteMean(ex.Sum):
    """A sum of something times a mass function, over all its support. Then comes the law."""


class ContinuousMean(ex.Integral):
    pass


@rewriting((Stage.OBJECTS, Distributed))
def _under_laws(goal: Goal) -> Goal:
    return _Network(goal).rewritten()


class _Network:
    """The variables that have a law, each of which may depend on earlier ones."""

    def __init__(self, goal: Goal) -> None:
        facts = [fact for fact in goal.conditions if isinstance(fact, Distributed)]
        self.goal = goal.without(*facts)
        self.laws: dict[str, Law] = {}
        self.samples: set[str] = set()
        """The Y of Y_i ~ …, which stands for Y_1 to Y_n."""
        for fact in facts:
            variable = fact.variable
            index = variable.args[0] if isinstance(variable, Item) else None
            if index in _INDICES and not ex.occurs(index, fact.law):
                variable = Symbol(ex.family(variable.name))
                self.samples.add(variable.name)
            if not isinstance(variable, Symbol | Item) or tex(variable) in fact.law.free:
                self.goal = self.goal.doubting(f"it may rest on {tex(fact)}")
            elif not any(isinstance(part, CONDITIONS) for part in fact.given.args):
                self.laws.setdefault(tex(variable), fact.law)
        self.needs: list[Expr] = []

    def rewritten(self) -> Goal:
        def named(node: Expr) -> Expr:
            return Symbol(tex(node)) if isinstance(node, Item) and tex(node) in self.laws else node

        self.goal = self.goal.rewrite(named)
        self.laws = {
            k: law.with_args(*(ex.rewrite(a, named) for a in law.args))
            for k, law in self.laws.items()
        }
        self.random = random_names(self.goal, frozenset(self.laws))
        goal = self.goal
        if goal.has(ex.Primitive) and goal.has(Moment):
            raise Declined("beside a distribution, an integral needs its bounds", "ambiguous")
        if isinstance(claimed := goal.pairs[0][0], Distributed):
            goal = self._posterior(claimed)
        lowered = goal.rewrite(self._lowered)
        goal = lowered._replace(
            doubts=self.goal.doubts, tacit=self.goal.tacit, caveats=goal.caveats + self.goal.caveats
        )
        if unused := sorted(ex.free(*ex.find(Moment, *goal.sides)) & self.laws.keys()):
            goal = goal.doubting(f"it may rest on the distribution of {unused[0]}")
        for name, law in self.laws.items():
            goal = (
                goal.assuming(*law.requirements())
                if not law.free & set(self.laws) - goal.names
                else goal
            )
            if name in ex.free(*goal.sides) and name not in self.samples:
                goal = goal.assuming(*law.supports(Symbol(name)), Varying(Symbol(name)))
        means = {bar: mean for name in self.samples for bar, mean in mean_of(name.lower()).items()}
        goal = goal.map(lambda node: ex.replace(node, means))
        parameters = ex.free(*self.laws.values())
        usable = [c for c in goal.conditions if type(c) is Independent and c.free <= set(self.laws)]
        deviations = (Symbol(name) for name in sorted(parameters) if ex.family(name) == "σ")
        self.needs += (ex.compare(deviation, ">", ZERO) for deviation in deviations)
        goal = goal.without(*usable).by_convention(*self.needs)
        return goal._replace(declared=goal.declared | parameters)

    def _posterior(self, claim: Distributed) -> Goal:
        """θ | y ~ D says that the prior times the likelihood is proportional to D's density."""
        prior = self.laws.get(claim.variable.name)
        if prior and claim.given.args and prior.support() == claim.law.support():
            if not self._ancestors(self._observed(claim.given)[0]) & {claim.variable.name}:
                raise Declined("it describes a model", "no-claim")
            density = Density("p", Compare("=", claim.variable, claim.variable), claim.given)
            return self.goal._replace(
                sign="∝", pairs=((density, claim.law.density(claim.variable)),)
            )
        if (
            claim.given.args
            or not claim.variable.free
            <= self.random | self.goal.declared | ex.free(*self.laws.values()) | claim.law.free
        ):
            raise Declined(
                "only a posterior whose prior and likelihood are given can be checked", "unstated"
            )
        # The first moments tell two laws apart, though they do not prove them equal.
        self.laws["·"] = claim.law
        self.random |= {"·"}
        powers = [
            [ex.Power(x, ex.integer(k)) for x in (claim.variable, Symbol("·"))] for k in (1, 2, 3)
        ]
        self.goal = self.goal._replace(
            compared="a moment of the left side is {0}, and that of the law {1}"
        )
        goal = self.goal._replace(pairs=tuple((expectation(a), expectation(b)) for a, b in powers))
        return goal.unprovable("the first three moments agree")

    def _key(self, name: str) -> str | None:
        """The variable with a law that a name, or the value in lower case, stands for."""
        bare = plain(name).removesuffix("°")
        return next(
            (
                key
                for key in (name, bare, bare[0].lower() + bare[1:], bare[0].upper() + bare[1:])
                if key in self.laws
            ),
            None,
        )

    def _observed(self, *parts: Expr) -> tuple[dict[str, Expr], list[Expr]]:
        """The values that variables with a law are fixed at, and the other conditions."""
        fixed, others = {}, []
        for part in (c for given in parts for arg in given.args for c in ex.conjuncts(arg)):
            variable, value = (
                part.args if type(part) is Compare and part.name == "=" else (part, part)
            )
            key = self._key(variable.name) if isinstance(variable, Symbol) else None
            if key is None or (value != variable and value.free & self.random - {key}):
                others.append(part)
            else:
                is_value = key.isupper() and value.name != key and plain(value.name) == key.lower()
                fixed[key] = (
                    _WHOLE_SAMPLE
                    if key in self.samples
                    else Symbol(key.lower())
                    if is_value
                    else value
                )
        return fixed, others

    def _ancestors(self, names: Iterable[str]) -> set[str]:
        found = set(names) & set(self.laws)
        for _ in self.laws:
            found |= ex.free(*(self.laws[name] for name in found)) & set(self.laws)
        return found

    def _lowered(self, node: Expr) -> Expr:
        if isinstance(node, Density):
            (subjects, strange), (known, others) = (
                self._observed(Given(node.body)),
                self._observed(node.given),
            )
            if strange or others:
                return node
            return _quotient(
                self._weight(ONE, subjects | known, known), self._weight(ONE, known, known)
            )
        if not isinstance(node, Expectation):
            return node
        if self.samples & {ex.family(name) for name in node.body.free}:
            raise Declined("a mean over a whole sample is not understood")
        fixed, events = self._observed(node.given)
        if not node.free & set(self.laws) and not fixed:
            return node
        if not all(isinstance(event, CONDITIONS) for event in events):
            raise Declined(
                "conditioning on a variable without a distribution is not understood here"
            )
        if _WHOLE_SAMPLE in fixed.values():
            self.goal = self.goal.unprovable("it holds for every sample that was tried")
        factors = [ex.indicator(ex.all_of(*events))] if events else []
        above, below = (
            self._weight(ex.mul(*body, *factors), fixed, fixed) for body in ([node.body], [])
        )
        if (above.free | below.free) & self.random - set(self.laws):
            self._assume_independence(node.free & self.random)
            above, below = expectation(above), below if below == ONE else expectation(below)
        return _quotient(above, below)

    def _weight(self, body: Expr, fixed: dict[str, Expr], known: dict[str, Expr]) -> Expr:
        """Integrate over what is not fixed, and multiply by the density of what is."""
        if isinstance(body, Add | Neg):  # linearity needs no joint distribution
            return body.map(lambda term: self._weight(term, fixed, known))
        names = self._ancestors({*body.free, *fixed})
        self._assume_independence(
            {n for n in names if not self.laws[n].free & names and n not in fixed}
        )
        for name in sorted(names, key=lambda name: (-len(self._ancestors([name])), name)):
            law = self.laws[name]
            if name not in fixed:
                body = self._mean(name, body, law)
            elif name not in known or not self._ancestors([name]) <= set(known):
                density = self._likelihood(name, fixed[name])
                body = density if body == ONE else Mul(density, body)
        return ex.substitute(body, fixed)

    def _likelihood(self, name: str, value: Expr) -> Expr:
        law = self.laws[name]
        if value == _WHOLE_SAMPLE:
            return ex.Product(
                "i", law.density(Item(name.lower() + "_", _INDICES[0])), ONE, Symbol("n")
            )
        return self._at(law, value, law.density(value))

    def _at(self, law: Law, value: Expr, term: Expr) -> Expr:
        """A term that only counts where the value is in the law's support."""
        if self._is_open(law, value):
            self.needs += law.supports(value)
            return term
        tests = [test for test in law.supports(value) if test not in self.goal.conditions]
        return Cases(term, ex.all_of(*tests), ZERO, TRUE) if tests else term

    def _is_open(self, law: Law, bound: Expr) -> bool:
        """Whether a reader takes it to lie in the support, since the card says nothing else."""
        for integral in ex.find(ex.Integral, *self.goal.sides):
            ends = zip(integral.args[1:3], law.support(), strict=True)
            is_wider = any(end != own and ex.occurs(INFINITY, end) for end, own in ends)
            if is_wider and integral.name in bound.free:
                return False
        return bool(bound.free) and (
            not bound.free <= self.goal.declared or bound.name in self.laws
        )

    def _assume_independence(self, names: Collection[str]) -> None:
        stated = [f.free for f in ex.find(Independent, *self.goal.conditions) if not f.args[2].args]
        if any(set(pair) not in stated for pair in combinations(names, 2)):
            listed = " and ".join(sorted(names))
            self.goal = self.goal.doubting("the joint distribution is not given")
            self.goal = self.goal._replace(tacit=f"if {listed} are independent")

    def _mean(self, name: str, body: Expr, law: Law) -> Expr:
        variable, (low, high) = Symbol(name), law.support()
        rest, lows, highs = list[Expr](), list[Expr](), list[Expr]()
        for factor in ex.factors(body):
            is_event = isinstance(factor, Cases) and factor == ex.indicator(factor.args[1])
            for part in ex.conjuncts(factor.args[1]) if is_event else ():
                is_upper = part.args[:1] == (variable,)
                is_bound = type(part) is Compare and variable in part.args and part.name != "≠"
                if not is_bound or name in (bound := part.args[is_upper]).free:
                    rest.append(ex.indicator(part))
                elif part.name == "=":
                    term = ex.substitute(
                        Mul(ex.replace(body, {part: TRUE}), law.density(variable)), {name: bound}
                    )
                    return self._at(law, bound, term) if law.is_discrete else ZERO
                else:
                    (highs if is_upper else lows).append(self._end(law, bound, part.name, is_upper))
            rest += [] if is_event else [factor]
        if law.name == "Normal" and law.args != (ZERO, ONE) and not lows and not highs:
            # In standard units, no peak is too far or too narrow for the quadrature.
            scaled = Add(law.args[0], Mul(Function("sqrt", law.args[1]), variable))
            return self._mean(name, ex.substitute(body, {name: scaled}), Law("Normal", ZERO, ONE))
        weighted = Mul(ex.mul(*rest), law.density(variable))
        if not lows and not highs:
            return (DiscreteMean if law.is_discrete else ContinuousMean)(
                name, weighted, low, high, law
            )
        low, high = _tightest("max", lows or [low]), _tightest("min", highs or [high])
        if lows and highs:
            self.needs += [ex.compare(low, "≤", high)] * (not ex.free(low, high) & self.random)
        return (ex.Sum if law.is_discrete else ex.Integral)(name, weighted, low, high)

    def _end(self, law: Law, bound: Expr, sign: str, is_upper: bool) -> Expr:
        """The end of a sum or an integral for X < bound, or for X > bound."""
        low, high = law.support()
        other = self.laws.get(bound.name)
        is_inside = (
            other.support() == (low, high)
            if other
            else self._is_open(law, bound) and not bound.free & self.random
        )
        self.needs += law.supports(bound) if is_inside and not other else []
        if law.is_discrete:
            if not is_inside:
                bound = Function("floor" if is_upper == (sign == "≤") else "ceil", bound)
            bound = Add(bound, Neg(ONE) if is_upper else ONE) if sign == "<" else bound
            low, high = (
                (Add(low, Neg(ONE)), high)
                if is_upper
                else (low, high if high == INFINITY else Add(high, ONE))
            )
        if not is_inside:
            bound = bound if low == Neg(INFINITY) else Function("max", bound, low)
            bound = bound if high == INFINITY else Function("min", bound, high)
        return bound


def _tightest(choice: str, bounds: list[Expr]) -> Expr:
    return Function(choice, *bounds) if len(bounds) > 1 else bounds[0]


def _quotient(above: Expr, below: Expr) -> Expr:
    return above if below == ONE else Div(above, below)


evaluation(Law)(lambda *_: lambda _: None)


@translation(DiscreteMean, ContinuousMean)
def _by_moments(to: Any, node: ex.Ranged) -> Any:
    """The mean of a polynomial, from the derivatives at 0 of the law's generating function."""
    sympy, law = to.sympy, node.args[3]
    assert isinstance(law, Law)
    x, t = sympy.Dummy(real=True), sympy.Dummy(real=True)
    averaged = to.under(node.name, x, node.body.args[0])
    if law.family.generator and averaged.is_polynomial(x):
        generator = to.under("·t", t, law.formula(law.family.generator, t=Symbol("·t")))
        terms = sympy.Poly(averaged, x).terms()
        return sum(weight * generator.diff(t, order).subs(t, 0) for (order,), weight in terms)
    plainly = ex.Sum if law.is_discrete else ex.Integral
    if averaged.is_polynomial(x) and not law.is_discrete:
        powers = (
            ex.Power(Symbol(node.name), ex.integer(k)) for (k,) in sympy.Poly(averaged, x).monoms()
        )
        moments = (
            plainly(node.name, Mul(p, node.body.args[1]), node.low, node.high) for p in powers
        )
        return sum(
            c * to.translate(m)
            for c, m in zip(sympy.Poly(averaged, x).coeffs(), moments, strict=True)
        )
    return to.translate(plainly(node.name, *node.args[:3]))


translation(Outer)(lambda to, node: to.sympy.Mul(*to.arguments(node)))
