"""The default check's first look at a relation: no context, one point, floats only."""

from collections.abc import Iterator

from rectoverso.algebra import rounding
from rectoverso.algebra.context import Context
from rectoverso.algebra.outline import Outline, Relation
from rectoverso.algebra.posing import pose
from rectoverso.algebra.problems import Problem
from rectoverso.algebra.screening import may_hold_identity
from rectoverso.algebra.shapes import has_shape_of_equation, is_named, letters
from rectoverso.algebra.spot_check import depends_on_one_sided_symbols, seems_false
from rectoverso.algebra.tree import symbols

_NO_CONTEXT = Context()
_NEVER_PLAIN = frozenset({"𝔼", "ℙ", r"\var", r"\cov", r"\mid"})


def suspects(outline: Outline) -> Iterator[Relation]:
    """The relations that are plainly offered as identities, and seem to be false."""
    for passage, formula in may_hold_identity(outline.passages):
        yield from filter(_is_suspect, outline.relations(passage, formula))


def _is_suspect(relation: Relation) -> bool:
    if relation.sign.text in "∼∝≡≔≟" or (relation.is_first and is_named(relation.left)):
        return False
    if relation.sign.text not in "=≈" and letters(relation.left, relation.right):
        return False  # an inequality between symbols comes with conditions
    if not (_NEVER_PLAIN.isdisjoint(relation.left) and _NEVER_PLAIN.isdisjoint(relation.right)):
        return False
    try:
        return all(_fails(problem, relation) for problem in pose(relation, _NO_CONTEXT))
    except Exception:  # whatever cannot be read or evaluated is not suspected
        return False


def _fails(problem: Problem, relation: Relation) -> bool:
    if problem.doubts or problem.unknown_functions or problem.ops & {"expect", "call"}:
        return False
    if any(name[0].isupper() for name in symbols(*problem.sides)):
        return False  # capitals are often matrices, sets or events
    if problem.sign == "≈":
        found = None if symbols(*problem.sides) else rounding.shown_side(problem)
        return found is not None and not rounding.fits(problem, *found, quickly=True)
    if not seems_false(problem) or (relation.is_first and has_shape_of_equation(problem)):
        return False
    return not depends_on_one_sided_symbols(problem)
