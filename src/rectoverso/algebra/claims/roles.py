"""The role of each statement, from its form, its place and the word before it."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from rectoverso.algebra.claims.cues import ROLES, words
from rectoverso.algebra.claims.outline import Line
from rectoverso.algebra.findings import Place, Role
from rectoverso.algebra.syntax.expressions import Expr
from rectoverso.algebra.syntax.lexemes import is_letter, spelled
from rectoverso.algebra.syntax.read_names import CONSTANTS
from rectoverso.algebra.syntax.reader import Reader
from rectoverso.algebra.syntax.statements import (
    ORDERS,
    Link,
    Statement,
    is_call,
    is_name,
    name_end,
    split_list,
)

BLANKS: tuple[list[str], ...] = ([], ["?"], ["…"], [r"\square"], ["_"], [r"\Box"])
_BARS = ("|", r"\lvert", r"\rvert")
_OPERATORS = frozenset({r"\sum", r"\prod", r"\lim", r"\int", r"\arctan"})

Standing = Literal["asked", "link", "first", "restated"]
"""How surely a relation is offered as true for all values: it answers a question, goes on with a
chain, starts one, or gives a second value to a name."""


class Description(NamedTuple):
    """Names with a word of the table `sorts` beside them, as in “x and y are positive”."""

    sort: str
    names: tuple[list[str], ...]


class Assumption(NamedTuple):
    statement: Statement
    is_usable: bool = True
    """If not, it may belong to another case or to an example, and only prevents an accusation."""
    is_definition: bool = False
    """If so, the rest of its chain is claimed and not assumed."""


class Claim(NamedTuple):
    place: Place
    line: Line
    link: Link
    role: Role = "claim"
    standing: Standing = "first"
    chain: tuple[list[str], ...] = ()
    """The sides around it, the first of which heads the chain."""
    assumptions: Callable[[], list[Assumption | Description]] = list
    """Besides `given`. Most claims are settled before these are needed."""
    doubts: tuple[str, ...] = ()
    is_marked: bool = False
    r"""By `\unchecked`."""
    reading: str = ""
    """How the card was read, if it does not write this relation."""
    states: Callable[[Reader], Expr] | None = None
    """Gives what is claimed, if the link does not state it. Its last argument is the answer."""
    needs_verify: bool = False
    """Whether the reading is too bold to warn an author who did not ask."""


def letters(*sides: list[str]) -> set[str]:
    return set(filter(is_letter, set[str]().union(*sides))) - CONSTANTS.keys()


def role_of(line: Line, previous: Role | None) -> Role:
    statement = line.statement
    if not statement.signs or not statement.sides[0]:
        return "claim"
    cues, gap = ROLES.ending(line.before), line.before.strip(" \n,")
    is_joined = len(words(gap)) == 1
    if "⇔" in line.before + line.after or "⇐" in line.before + line.after:
        return "equation"
    if (is_joined and "or" in cues) or (len(words(line.after)) == 1 and _is_or(line.after)):
        return "equation"
    if "to_prove" in cues or (line.part == "recto" and previous == "claim" and "and" in cues):
        return "claim"
    if subject(statement):
        return "definition"
    is_posed = "condition" in cues or (is_joined and "and" in cues and previous == "hypothesis")
    is_premise = line.after.strip(" \n,").startswith("⇒") or gap.endswith(("∀", "∃"))
    if line.part == "recto" or is_posed or is_premise or is_bound(statement):
        return "hypothesis"
    return "claim"


def _is_or(gap: str) -> bool:
    return "or" in ROLES.starting(gap)


def subject(statement: Statement) -> str | None:
    """The name that a statement has the form of a definition of: f for f(x) = …, u_ for u_n = …"""
    if not statement.signs or not statement.sides[0] or statement.sides[1] in BLANKS:
        return None
    (left, right), sign = statement.sides[:2], statement.signs[0].text
    end = name_end(left)
    if sign == "↦":
        return spelled(left[:end]) if ":" in left else None
    if sign == "∈" and is_call(left) and "argm" in "".join(filter(str.isalpha, spelled(right[:8]))):
        return spelled(left[:end])
    if sign == "≔":
        return spelled(left[:end] or left)
    if sign != "=" or not end or (end < len(left) and not _is_signature(left, end)):
        return None
    if end == len(left) and left[0] in CONSTANTS and len(left) == 1:
        gives_digits = right[0][:2] in ("3.", "3,", "2.", "2,")
        return None if gives_digits or _OPERATORS & set(right) else left[0]
    if left[end - 1] == "'" and end < len(left) and r"\lim" in right:
        return None
    name = left[:end]
    is_circular = any(
        right[at : at + end] == name
        and name_end(right[at : at + 20]) == end
        and (end == len(left) or right[at + end : at + end + 1] in (["("], ["^"]))
        for at, text in enumerate(right)
        if text == name[0] and right[max(at - 2, 0) : at] != ["_", "{"] and right[at - 1] != "d"
    )
    return None if is_circular else spelled(left[:end])


def _is_signature(side: list[str], end: int) -> bool:
    """Whether a side is f(x, y), and not f(2), Γ(s), E(X) or the density f_X(x)."""
    if not is_call(side) or side[0] in "ΓζB" or any(map(str.isupper, side[1:end])):
        return False
    parameters = split_list(side[end + 1 : -1], ",", ";")
    is_operator = side[0] in "EPVHI" and any(map(str.isupper, side[end:]))
    return not is_operator and all(is_name(name) and letters(name) for name in parameters)


def is_bound(statement: Statement) -> bool:
    """Whether it is like x > 0, |x| < 1, 0 ≤ k ≤ n, n ∈ ℕ or X ⊥ Y."""
    signs = {sign.text for sign in statement.signs}
    if signs & {"∈", "∉", "⊥", r"\succ", r"\succeq"}:
        return True
    if signs <= {"⊂", "⊃"}:
        return all(map(is_name, statement.sides))
    if signs == {"∼"} or signs == {"→"}:
        return is_name(statement.sides[0]) and (signs == {"∼"} or len(statement.sides[0]) == 1)
    if not signs <= ORDERS | {"≠"} or not all(statement.sides):
        return False
    sides = [[text for text in side if text not in _BARS] for side in statement.sides]
    others = [side for side in sides if not (is_name(side) and letters(side))]
    # x ≤ |x| is a claim, since it has a letter on both sides.
    is_apart = len({tuple(side) for side in sides}) == len(sides) and not any(
        letters(side) & letters(*(other for other in sides if other is not side)) for side in others
    )
    is_simple = all(len(letters(side)) <= (len(side) <= 3) for side in others)
    return is_apart and is_simple and len(others) < len(sides)
