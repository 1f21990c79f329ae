"""When a counterexample accuses a card, and when it only shows that no identity was meant.

Most equalities in notes are definitions, equations or laws of some model. Each rule here gives
the reason why a relation that fails on numbers is still no mistake.
"""

import math
import unicodedata
from collections import Counter
from functools import cached_property
from itertools import chain, zip_longest

from rectoverso.algebra.chance import random_names
from rectoverso.algebra.context import Context
from rectoverso.algebra.equations import (
    is_crossing_of_lines,
    is_linear_system,
    is_one_of_several,
    sets_to_a_constant,
)
from rectoverso.algebra.hypotheses import Hypotheses
from rectoverso.algebra.outline import Relation
from rectoverso.algebra.read_events import is_named_event
from rectoverso.algebra.read_names import family, spelled
from rectoverso.algebra.screening import ANSWER_ROLES
from rectoverso.algebra.shapes import (
    computes,
    has_shape_of_equation,
    is_named,
    letters,
    looks_like_matrices,
)
from rectoverso.algebra.statements import is_name
from rectoverso.algebra.tree import BINDERS, PI, contains, occurrences, symbols, walk
from rectoverso.algebra.verdicts import Counterexample
from rectoverso.algebra.wording import Topic, speaks_of

DEFINITION = "it is a definition, or gives a value"
EQUATION = "it reads as an equation, not as an identity"
NEEDS_VERIFY = "it fails for some values, but only verify: yes holds this kind of relation to all"
_BUILT_IN = frozenset("BβEPV")
_PARTS = frozenset({r"\min", r"\max", r"\sgn", r"\sign", "𝟙"})
_MOMENTS = frozenset("μσmpλρ")
"""Letters that often stand for a mean or a variance, without a word of it."""


def _unknown_function(found: Counterexample) -> str | None:
    if not found.problem.unknown_functions or found.is_a_tie:
        return None
    return f"nothing says what the function {found.problem.unknown_functions[0]} is"


def _named_quantity(on_left: set[str], on_right: set[str], unknown: set[str]) -> str | None:
    """The S of (1 - q)S = 1 - qⁿ, or a β_1 that the right side writes out."""
    arriving = {family(name) for name in on_right - on_left}
    for name in sorted((on_left ^ on_right) & unknown):
        is_decorated = len(unicodedata.normalize("NFD", name)) > 1
        is_replaced = is_decorated and name in on_left and arriving and family(name) not in arriving
        if name[0].isupper() or is_replaced:
            return name
    return None


def _decomposes(relation: Relation) -> bool:
    """x = sgn(x)|x| splits x into parts, where x = max(x, 0) may be an assignment."""
    name, right = relation.left[0], relation.right
    is_split = not _PARTS.isdisjoint(right) and right.count(name) > 1
    return len(relation.left) == 1 and is_split and letters(right) == {name}


def _is_change_of_unit(ratio: float) -> bool:
    """A power of ten, as from metres to centimetres, or the 60 and 3600 of minutes and hours."""
    scales = [math.log10(ratio / base) for base in (1, 60, 3600)] if math.isfinite(ratio) else []
    return any(abs(scale - round(scale)) < 0.005 for scale in scales) and ratio > 2


def _as_angles(found: Counterexample) -> str | None:
    problem = found.problem
    if problem.sign not in "=≈":
        return None
    is_angle = PI in walk(*problem.sides) or problem.ops & {"asin", "acos", "atan", "arg"}
    if is_angle and abs(found.ratio / math.degrees(1) - 1) < 0.02:
        return "one side may be in degrees"
    is_plain = problem.ops <= {"number", "constant", "mul", "div", "neg"}
    are_angles = is_plain and all(PI in walk(side) for side in problem.sides)
    if are_angles and abs(math.remainder(found.gap, math.tau)) < 1e-9:
        return "angles may be equal up to whole turns"
    return None


class Policy:
    def __init__(self, hypotheses: Hypotheses, *, strict: bool) -> None:
        self.hypotheses = hypotheses
        self.outline = hypotheses.outline
        self.strict = strict

    @cached_property
    def _texts(self) -> list[str]:
        pieces = (zip_longest(p.prose, p.formulas, fillvalue="") for p in self.outline.passages)
        return [" ".join(chain.from_iterable(passage)) for passage in pieces]

    def says(self, topic: Topic, relation: Relation) -> bool:
        """Whether the question, or the passage of the relation, speaks of something."""
        return any(speaks_of(topic, self._texts[index]) for index in {0, relation.place.passage})

    def not_a_claim(self, relation: Relation) -> str | None:
        """Why the relation is not offered as true for all values, whatever its mathematics."""
        if relation.sign.text == "≔":
            return "it is a definition"
        if reason := self.hypotheses.why_assumed(relation.place):
            return reason
        if relation.is_first and relation.sign.text == "=" and is_named(relation.left):
            return None if self._is_defined_elsewhere(relation) else DEFINITION
        return None

    def _is_defined_elsewhere(self, relation: Relation) -> bool:
        left = relation.left
        if not self.strict:
            return False
        if spelled(left) in self.hypotheses.given_names or spelled(left) in ("π", "e"):
            return True
        if _decomposes(relation):
            return True
        # f'(x), f(2), u_3 and ℙ(X = 1) follow from a definition; f(x) again may be a new one.
        context = self.hypotheses.context_for(relation)
        if is_name(left):
            return left[0] + "_" in context.formulas and left[-2:-1] != ["n"]
        opening = left.index("(")
        callee = spelled(left[:opening])
        if callee.rstrip("'") not in context.formulas and left[0] + "_" not in context.formulas:
            return callee in _BUILT_IN or bool(context.laws)
        is_restated = callee in context.formulas and is_name(left[opening + 1 : -1])
        return not is_restated or callee in self.hypotheses.given_names

    def excuse(self, relation: Relation, context: Context, found: Counterexample) -> str | None:
        """Why a relation that has a counterexample is not refuted."""
        return (
            self.not_a_claim(relation)
            or next(iter(found.problem.doubts), None)
            or _unknown_function(found)
            or self._by_wording(relation, found)
            or self._by_continuation(relation, found)
            or self._by_shape(relation, context, found)
            or self._as_equation(relation, found)
            or self._under_expectation(relation, found)
            or (None if self.strict else self._by_default(relation, found))
        )

    def _by_wording(self, relation: Relation, found: Counterexample) -> str | None:
        problem = found.problem
        free = symbols(*problem.sides)
        is_algebraic = bool(free) and not computes(*problem.written)
        is_solvable = is_algebraic or (found.one_sided_symbols and not symbols(problem.written[1]))
        is_numeric = not free and problem.sign == "="
        is_close = found.ratio < 1.25 or (found.gap < 1 and found.ratio < 1.5)
        is_near_zero = any(note.endswith("→ 0") for note in problem.conventions)
        is_one_case = bool(free) and r"\begin" not in relation.left + relation.right
        is_open = found.holds_somewhere and not free <= self.hypotheses.given.declared
        rules: list[tuple[bool, Topic, str]] = [
            (True, "mistake", "the card speaks of a mistake, which this may be an example of"),
            (True, "other arithmetic", "the card may not be about ordinary arithmetic"),
            (not free, "numerals", "its numbers may not be written in base 10"),
            (is_numeric and is_close, "rounding", "its result may be rounded"),
            (
                is_numeric and _is_change_of_unit(found.ratio),
                "units",
                "its sides may differ in unit",
            ),
            (is_algebraic, "not numbers", "its symbols may not be numbers"),
            (bool(free & set("αζωφϕ")), "named number", "its Greek letter may be a known number"),
            (is_solvable and relation.is_first, "equation", "it is an equation to solve"),
            (is_algebraic and problem.compared == "side", "approximation", "it may be approximate"),
            (is_near_zero, "infinity", "the expansion may be meant at infinity"),
            (is_one_case, "otherwise", "it is one of several cases"),
            (is_open, "restriction", "the card's words may restrict its symbols: do so in given"),
        ]
        excuses = (why for applies, topic, why in rules if applies and self.says(topic, relation))
        return next(excuses, None)

    def _by_continuation(self, relation: Relation, found: Counterexample) -> str | None:
        if not relation.is_sure:
            return "it is not clear which formula it continues"
        if not relation.continues:
            return None
        earlier = self.outline.passages[relation.continues.passage]
        left, right = found.problem.written
        if earlier.role != "recto" or computes(left):
            return None
        # “Differentiate x³” is answered by “= 3x²”, and “x² + x at 2” by “= 6”.
        is_evaluated = found.one_sided_symbols and not symbols(right)
        if is_evaluated or speaks_of("operation", " ".join(earlier.prose)):
            return "the question asks for something other than a rewriting of its formula"
        return None

    def _by_shape(self, relation: Relation, context: Context, found: Counterexample) -> str | None:
        problem = found.problem
        left, right = problem.written
        if problem.sign == "=" and left.op == right.op == "number":
            return "it equates two bare numbers, as a contradiction does"
        if not symbols(left, right) and (reason := _as_angles(found)):
            return reason
        if problem.sign == "≠" and found.holds_somewhere:
            return "≠ between expressions only says that they differ in general"
        if problem.sign == "∝":
            return None
        if relation.head == ["0"] and symbols(left) and symbols(right):
            return "a chain that starts from 0 is an equation, whose sides may be scaled"
        unknown = symbols(*problem.sides) - context.declared - set(problem.laws)
        on_left, on_right = (symbols(*sides) for sides in zip(*problem.pairs, strict=True))
        on_left |= symbols(*(value for law in problem.laws.values() for value in law.arguments))
        indices = {node.name for node in walk(left) if node.op in BINDERS}
        is_apart = not (on_left | indices) & on_right
        if on_right & unknown and is_apart and problem.compared == "side":
            return "the two sides have no symbol in common, as in a definition or a law"
        if (
            found.one_sided_symbols
            and not found.has_lawless_variables
            and (quantity := _named_quantity(on_left, on_right, unknown))
        ):
            return f"{quantity} stands on one side only, and nothing says what it is"
        if looks_like_matrices(problem, context.declared):
            return "its capitals may be matrices"
        if computes(left, right):
            return None
        counts = Counter(name for side in problem.sides for name in occurrences(side))
        lone = [name for name in unknown if counts[name] == 1 and name not in problem.integers]
        if 2 * len(lone) > len(counts) and found.one_sided_symbols:
            return EQUATION
        if relation.is_first and not problem.uses_definitions and has_shape_of_equation(problem):
            return EQUATION
        return None

    def _as_equation(self, relation: Relation, found: Counterexample) -> str | None:
        problem = found.problem
        is_open = relation.is_first and problem.sign == "=" and symbols(*problem.sides)
        if not is_open or problem.compared != "side" or self.says("rewriting", relation):
            return None
        has_few_solutions = found.one_sided_symbols and not found.holds_somewhere
        if is_linear_system(problem) or (has_few_solutions and sets_to_a_constant(problem)):
            return EQUATION
        if computes(*problem.written):
            return None
        if speaks_of("story", " ".join(self.outline.passages[0].prose)):
            return "it may put a problem into an equation"
        is_equation = is_crossing_of_lines(problem) or is_one_of_several(relation, self.outline)
        return EQUATION if is_equation else None

    def _under_expectation(self, relation: Relation, found: Counterexample) -> str | None:
        problem = found.problem
        if not found.has_lawless_variables:
            return None
        left, right = problem.written
        if found.is_a_tie:
            return "ties may have probability 0" if self.says("continuity", relation) else None
        is_pointwise = left.op == right.op == "expect" and not contains(left.args[0], "expect")
        if is_pointwise or relation.head is not relation.left:  # a later step may use the law
            return "the two sides differ under 𝔼, which refutes nothing without a distribution"
        random = random_names(problem)
        on_left, on_right = (symbols(side) for side in problem.pairs[0])
        is_expansion = on_left < on_right <= random and right.op == "add"  # as in total probability
        is_alike = on_left & random == on_right & random and on_right <= on_left
        if not (is_alike or is_expansion) or {name[0] for name in on_left - random} & _MOMENTS:
            return "it may rest on the distributions, which are not given"
        tests = [n for n in walk(*problem.sides) if n.op == "compare" and not is_named_event(n)]
        needs_support = tests or (problem.sign != "=" and "cases" not in problem.ops)
        if needs_support and (found.holds_somewhere or any(test.name == "=" for test in tests)):
            return "it may rest on the values that the variables can take, which are not given"
        if self.says("chance", relation):
            return "it may rest on what the card says of the distributions"
        return None

    def _by_default(self, relation: Relation, found: Counterexample) -> str | None:
        if self.outline.passages[relation.place.passage].role not in ANSWER_ROLES:
            return "it is not part of the answer"
        return NEEDS_VERIFY if found.holds_somewhere or found.one_sided_symbols else None
