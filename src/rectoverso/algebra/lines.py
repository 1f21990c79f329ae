"""The language that `given`, `claim`, `vary` and plots share: a LaTeX statement a line."""

import rectoverso.algebra.theories  # noqa: F401 (their rules)
from rectoverso.algebra.claims.outline import split
from rectoverso.algebra.resolve.context import Context
from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.resolve.resolver import draft, resolve
from rectoverso.algebra.syntax.expressions import ZERO, Compare, Div, Expr, IsInteger
from rectoverso.algebra.syntax.reader import Notation
from rectoverso.algebra.syntax.statements import split_list


def read_line(tex: str, context: Context | None = None) -> list[Expr]:
    """What a line states, or the bare expression that it is. Raises Declined."""
    context = context or Context()
    found: list[Expr] = []
    for statement in split(tex):
        if statement.signs:
            found += context.read(statement)
        elif not statement.is_empty:
            parts = split_list(statement.sides[0], r"\mid")
            first, *multiple = map(context.reader(statement.sides).read, parts)
            found.append(IsInteger(Div(multiple[0], first)) if multiple else first)
    return found


def goal_for(node: Expr, context: Context) -> Goal:
    """A goal whose first side is the expression, ready to evaluate or to translate."""
    return resolve(draft(Compare("=", node, ZERO), Notation(), context))
