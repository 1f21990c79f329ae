"""The default check's first look at a relation: no context, one point, floats only."""

from collections.abc import Iterator

from rectoverso.algebra import rounding
from rectoverso.algebra.context import Context
from rectoverso.algebra.outline import Outline, Relation
from rectoverso.algebra.problems import Problem, pose
from rectoverso.algebra.screening import may_hold_identity
from rectoverso.algebra.shapes import has_shape_of_equation, is_named
from rectoverso.algebra.spot_check import seems_false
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
    if not (_NEVER_PLAIN.isdisjoint(relation.left) and _NEVER_PLAIN.isdisjoint(relation.right)):
        return False
    try:
        return all(_fails(problem, relation) for problem in pose(relation, _NO_CONTEXT))
    except Exception:  # whatever cannot be read or evaluated is not suspected
        return False


def _fails(problem: Problem, relation: Relation) -> bool:
    if problem.doubts or problem.unknown_functions or problem.ops & {"expect", "call"}:
        return False
    free = symbols(*problem.sides)
    # Capitals are often matrices, sets or events, and inequalities come with conditions.
    if any(name[0].isupper() for name in free) or (free and problem.sign != "="):
        return False
    if problem.sign == "≈":
        found = rounding.shown_side(problem)
        return found is not None and not rounding.fits(problem, *found, quickly=True)
    return seems_false(problem) and not (relation.is_first and has_shape_of_equation(problem))
