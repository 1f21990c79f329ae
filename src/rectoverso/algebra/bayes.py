"""Densities that a prior and a likelihood imply: p(θ), p(y | θ), p(θ | y) and ℙ(Y = k)."""

from typing import NamedTuple

from rectoverso.algebra.context import Context, Likelihood
from rectoverso.algebra.laws import Distribution
from rectoverso.algebra.read_events import CONDITIONING, between, split_conditional
from rectoverso.algebra.read_names import family, spelled
from rectoverso.algebra.reader import read
from rectoverso.algebra.statements import is_name, split_list
from rectoverso.algebra.tree import ONE, Declined, Node, div, mul, symbol

_DENSITY_LETTERS = ("p", "P", "ℙ", "f", "π")


class Density(NamedTuple):
    tree: Node
    variable: str
    """The parameter, as a function of which ∝ is meant."""
    is_normalised: bool = True


def in_support(value: Node, distribution: Distribution) -> list[Node]:
    low, high = distribution.support()
    if distribution.law.is_discrete:
        return [Node("whole", (value,)), *between(low, value, high, "≤", "≤")]
    return between(low, value, high, "<", "<")


def density_parts(side: list[str]) -> list[list[str]] | None:
    """The θ and the y of a side that is p(θ | y) or p(θ), and nothing more."""
    if len(side) < 4 or side[0] not in _DENSITY_LETTERS or (side[1], side[-1]) != ("(", ")"):
        return None
    inside = side[2:-1]
    if ")" in inside and "(" not in inside[: inside.index(")")]:
        return None
    return split_conditional(inside)


def implied_density(parts: list[list[str]], context: Context) -> Density | None:
    """May add to the context what the data must satisfy."""
    subject = spelled(parts[0])
    known = spelled(parts[1]) if len(parts) == 2 else None
    if subject in context.laws and len(parts) == 1:
        return Density(context.laws[subject].density(symbol(subject)), subject)
    if subject in context.laws and subject in context.likelihoods and known:
        prior = context.laws[subject].density(symbol(subject))
        likelihood = _likelihood(context.likelihoods[subject], parts[1], context)
        return Density(mul(prior, likelihood), subject, is_normalised=False)
    if known and known in context.likelihoods:
        return Density(_likelihood(context.likelihoods[known], parts[0], context), known)
    for parameter, observed in context.likelihoods.items():
        is_mass = observed.distribution.law.is_discrete and subject.startswith(
            observed.variable + "="
        )
        if is_mass and not known and parameter in context.laws:
            given_parameter = _likelihood(observed, parts[0], context)
            return Density(context.laws[parameter].average(given_parameter, parameter), parameter)
    return None


def _likelihood(likelihood: Likelihood, data: list[str], context: Context) -> Node:
    variable, distribution = likelihood
    letter = family(variable).lower()
    if variable.endswith(("_i", "_j", "_k")):
        whole_sample = (letter, letter.upper(), rf"\mathbf{letter}", f"{letter}_1,…,{letter}_n")
        if spelled(data).lower() not in whole_sample:
            raise Declined(CONDITIONING)
        size = symbol("n")
        observation = Node("item", (symbol("i"),), f"{letter}_i")
        mean = div(Node("sum", (observation, ONE, size), "i"), size)
        context.values.setdefault(symbol(spelled([r"\bar", "{", letter, "}"])), mean)
        context.declared.add(observation.name)
        return Node("product", (distribution.density(observation), ONE, size), "i")
    match split_list(data, "="):
        case [name, value] if spelled(name) == variable:
            observed = read(value, context.notation([value]))
        case [name] if is_name(name) and spelled(name) in (variable, variable.lower()):
            observed = symbol(variable.lower())
        case _:
            raise Declined(CONDITIONING)
    context.conditions += in_support(observed, distribution)
    return distribution.density(observed)
