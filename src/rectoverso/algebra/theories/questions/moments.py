"""The mean, the variance and the standard deviation of a distribution, named or written."""

from functools import partial

from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import Symbol
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.syntax.statements import is_name
from rectoverso.algebra.theories.probability.distributions import (
    FAMILIES,
    Distributed,
    Law,
    read_law,
)
from rectoverso.algebra.theories.probability.notation import Given, Moment, Variance, expectation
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
    facts = ex.find(Distributed, *work.reader.notation.facts)
    is_general = not (given.question.law or facts) and len(texts) == 1 and is_random(texts[0])
    if is_general:  # the variance of aX + b, in terms of that of X
        require(not is_name(texts[0]) and ex.contains(given.value, Moment))
        require(given.body.free & _RANDOM <= given.value.free)
    elif given.question.law or not facts:
        if name == "mean" and not given.question.law and texts[1:] and not any(map(is_name, texts)):
            total = ex.add(*map(work.read, texts))
            return given.equals(ex.Div(total, ex.integer(len(texts))))
        given = with_law(given)
        facts = ex.find(Distributed, *work.reader.notation.facts)
    require(given.subjects or len(facts) == 1)
    variable = given.body if given.subjects else facts[0].variable
    require(is_general or variable.free & ex.free(*(fact.variable for fact in facts)))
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
