"""The mean, the variance and the standard deviation of a distribution, named or written."""

from collections.abc import Iterator
from functools import partial

from rectoverso.algebra import extension
from rectoverso.algebra.claims.roles import Claim
from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import ONE, Symbol
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.syntax.statements import is_name
from rectoverso.algebra.theories.probability.distributions import (
    FAMILIES,
    Distributed,
    Law,
    read_law,
)
from rectoverso.algebra.theories.probability.notation import Given, Variance, expectation
from rectoverso.algebra.theories.questions.calculations import Operands, calculation
from rectoverso.algebra.theories.questions.question import Subject, Texts, is_set, require
from rectoverso.algebra.theories.questions.task import Check, entries

_RANDOM = frozenset("XYZT")
_USUAL_PARAMETERS = {
    "Bernoulli": "p",
    "Binomial": "np",
    "Poisson": "λ",
    "Geometric": "p",
    "Uniform": "ab",
    "Exponential": "λ",
}


def _moment(name: str, given: Operands) -> Check:
    work, texts = given.work, [subject.texts for subject in given.subjects]
    if given.question.law or not ex.find(Distributed, *work.reader.notation.facts):
        if name == "mean" and not given.question.law and texts[1:] and not any(map(is_name, texts)):
            total = ex.add(*map(work.read, texts))
            return given.equals(ex.Div(total, ex.integer(len(texts))))
        given = with_law(given)
    facts = ex.find(Distributed, *work.reader.notation.facts)
    require(given.subjects or len(facts) == 1)
    variable = given.body if given.subjects else facts[0].variable
    require(variable.free & ex.free(*(fact.variable for fact in facts)))
    spread = Variance("Var", variable, Given())
    results = {"mean": expectation(variable), "variance": spread}
    shown = next((fact.law for fact in facts if fact.variable == variable), variable)
    reading = f"the {name} of {tex(shown)}"
    return given.equals(results.get(name) or ex.Function("sqrt", spread), reading)


calculation("mean", label="[E𝔼][(\\[].*|[μm](_.)?|x\u0304")(partial(_moment, "mean"))
calculation("variance", label=r"(V|\\var).*|σ(_.)?\^2(_.)?")(partial(_moment, "variance"))
calculation("deviation", label=r"σ(_.|\(.\))?")(partial(_moment, "standard deviation"))


def is_random(side: Texts) -> bool:
    return not _RANDOM.isdisjoint(side)


def with_law(given: Operands) -> Operands:
    """Assume the law that words or a bare formula give, and keep the subjects that are random."""
    bare = [side for side, _ in given.question.operands]
    random = [side for side in bare if is_random(side)]
    law = _law(given, [side for side in bare if side not in random])
    letter = next((text for side in random for text in side if text in _RANDOM), "X")
    given.work.assume(Distributed(Symbol(letter), law, Given()))
    return given._replace(subjects=list(map(Subject, random[-1:])))


def _law(given: Operands, bare: list[Texts]) -> Law:
    question, reader, family = given.question, given.work.reader, given.question.law
    if bare[:1] == [[*"χ^{2}"]]:
        family, bare = "ChiSquared", bare[1:]
    if bare and not is_set(bare[0]) and (law := read_law(reader, bare[0])):
        return law
    if family == "Uniform" and question.domain:
        return require(read_law(reader, ["U", "(", *question.domain, ")"]))
    require(family)
    if question.domain and not (family == "Geometric" and "0" not in question.domain):
        reader.doubt("the distribution may be another on this set")
    named = [s.sides[0] for s in question.relations if is_name(s.sides[0])]
    texts = question.bounds or bare or sorted(named, key=lambda name: name != ["n"])
    parameters = [part for node in map(given.work.read, texts) for part in entries(node)]
    if not parameters:
        parameters = list(map(Symbol, _USUAL_PARAMETERS.get(family, "")))
        require(given.value.free and given.value.free <= ex.free(*parameters))
    require(len(parameters) == len(FAMILIES[family].parameters))
    is_discrete = family == "Uniform" and "discrete" in question.request.marks
    return Law("DiscreteUniform" if is_discrete else family, *parameters)


@extension.rereading()
def _in_other_conventions(goal: Goal, claim: Claim) -> Iterator[Goal]:
    for fact in ex.find(Distributed, *goal.conditions) if claim.pose else ():
        if fact.law.name == "Geometric":
            shift = partial(ex.replace, replacements={fact.variable: ex.sub(fact.variable, ONE)})
            yield goal.map_sides(shift)._replace(tacit="if the failures are counted, from 0")
        elif fact.law.name in ("Gamma", "Normal") and not isinstance(fact.law.args[1], ex.Power):
            first, scale = fact.law.args
            second = ex.Div(ONE, scale) if fact.law.name == "Gamma" else ex.Power(scale, ex.TWO)
            other = fact.with_args(fact.variable, fact.law.with_args(first, second), fact.given)
            scaled = goal.without(fact).assuming(other)
            yield scaled._replace(tacit="if the second parameter is a scale")
