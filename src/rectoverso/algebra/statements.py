r"""Cut a formula into statements, and each statement at its relation signs.

`a &= b \\ &= c \quad \text{si } x > 0` holds the chain a = b = c and the statement x > 0.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from rectoverso.algebra.lexemes import WORD, group_end, is_letter, is_number, lex
from rectoverso.algebra.spellings import ACCENTS
from rectoverso.algebra.tree import Declined

ORDERS = frozenset("<>≤≥")
COMPARISONS = ORDERS | {"=", "≠"}
CLAIMS = COMPARISONS | set("≈∝∼≡≔≟")
"""The signs that get a verdict."""
SIGNS = CLAIMS | {*"∈∉→↦⊥", r"\subset", r"\subseteq", r"\ll", r"\gg", r"\cong"}

OPENERS = frozenset({"{", "(", "[", r"\{", r"\langle", r"\begin"})
CLOSERS = frozenset({"}", ")", "]", r"\}", r"\rangle", r"\end"})
_OPERATORS = frozenset("+-·/±∓")
_GAPS = frozenset({"&", r"\quad", r"\\"})
_PUNCTUATION = frozenset(",;⇒⇔∀∃")
_NOTABLE = SIGNS | OPENERS | _GAPS | _PUNCTUATION | set(":.]")
_CONNECTIVE = re.compile(
    r'"\W*(si|if|pour|for|et|and|ou|or|où|where|avec|with|when|donc|so|car|ssi|iff|alors|then)\b'
    r'|"\s*\(|"\s*\S+\s+\S',
    re.IGNORECASE,
)


class Sign(NamedTuple):
    text: str
    offset: int


@dataclass(slots=True)
class Statement:
    """A chain of sides and signs. A bare expression has one side; `= b` has an empty first one."""

    lead: str = ""
    """The words and punctuation between the statement before and this one."""
    sides: list[list[str]] = field(default_factory=lambda: [[]])
    signs: list[Sign] = field(default_factory=list)


def split_statements(tex: str) -> list[Statement]:
    """The last statement is empty when words end the formula."""
    texts, offsets = lex(tex)
    statements = [Statement()]
    index = 0
    while index < len(texts):
        text = texts[index]
        current = statements[-1]
        side = current.sides[-1]
        end = index + 1
        if text not in _NOTABLE and text[0] != WORD:
            side.append(text)
        elif current.signs and not side and current.signs[-1].text == "∈" and text in "[](":
            end = interval_end(texts, index)
            side += texts[index:end]
        elif text in OPENERS:
            end = _bracket_end(texts, index)
            if text == "(" and _is_aside(texts, index, end, current):
                _begin(statements, ",")
                texts[end - 1], end = ",", index + 1
            else:
                side += _without_gaps(texts[index:end])
        elif text in ("=", ",") and _is_conditioning(side, texts, index):
            side.append(text)
        elif text == "⊥" and current.signs and not side:
            pass  # the second half of ⫫
        elif text in SIGNS:
            current.signs.append(Sign(text, offsets[index]))
            current.sides.append([])
        elif text in _GAPS:
            end = _skip_gaps(texts, index)
            if _ends_statement(current, texts, end):
                _begin(statements, "\n" if r"\\" in texts[index:end] else "")
        elif text in _PUNCTUATION or (text == ":" and (not side or "∀" in current.lead)):
            _begin(statements, text)
        elif text == "." and (end == len(texts) or texts[end] in _GAPS):
            pass
        elif text[0] == WORD and _CONNECTIVE.match(text) and texts[end : end + 1] != ["="]:
            _begin(statements, text[1:])
        else:
            side.append(text)
        index = end
    return _join_lists(statements) if len(statements) > 1 else statements


def _begin(statements: list[Statement], lead: str) -> None:
    if statements[-1].signs or statements[-1].sides[0]:
        statements.append(Statement(lead))
    else:
        statements[-1].lead += " " + lead


def _skip_gaps(texts: list[str], index: int) -> int:
    while index < len(texts) and texts[index] in _GAPS:
        index += 1
    return index


def _without_gaps(group: list[str]) -> list[str]:
    """A long bracket may run over two rows. In a matrix, rows and columns mean something."""
    if _GAPS.isdisjoint(group) or r"\begin" in group or "→" in group:
        return group
    return [text for text in group if text not in _GAPS]


def _bracket_end(texts: list[str], start: int) -> int:
    if texts[start] == "{":
        return group_end(texts, start)
    depth, index = 0, start
    while index < len(texts):
        text = texts[index]
        if text == "{":  # braces are sure to balance; the brackets of ]0, 1[ within them are not
            index = group_end(texts, index)
            continue
        depth += (text in OPENERS) - (text in CLOSERS)
        index += 2 if text == r"\end" else 1
        if depth == 0:
            break
    return index


def interval_end(texts: list[str], start: int) -> int:
    """The index after an interval such as ]0, 1] or [0, 1), whose brackets need not pair."""
    index = start + 1
    while index < len(texts) and texts[index] not in ("[", "]", ")"):
        index = _bracket_end(texts, index) if texts[index] in ("(", "{") else index + 1
    return index + 1


def split_at(texts: list[str], separators: frozenset[str] | set[str]) -> list[list[str]]:
    """Cut at the separators outside all brackets. Each part but the first starts with its own."""
    parts: list[list[str]] = [[]]
    index = 0
    while index < len(texts):
        text = texts[index]
        if text in separators:
            parts.append([])
        if index and texts[index - 1] == "∈" and text in "[](":
            end = interval_end(texts, index)
        else:
            end = _bracket_end(texts, index) if text in OPENERS else index + 1
        parts[-1] += texts[index:end]
        index = end
    return parts


def split_list(texts: list[str], *separators: str) -> list[list[str]]:
    first, *others = split_at(texts, set(separators))
    return [first, *(part[1:] for part in others)]


def _is_aside(texts: list[str], start: int, end: int, current: Statement) -> bool:
    """Whether a parenthesis is a remark such as (x > 0), rather than the event of P(X > 0)."""
    side = current.sides[-1]
    if texts[end - 1] != ")" or (end < len(texts) and texts[end] not in (".", ",", *_GAPS)):
        return False
    if side and (not current.signs or "ℙ" in side or "P" in side or side[-1] in "pf𝔼𝟙"):
        return False
    return len(split_at(texts[start + 1 : end - 1], ORDERS | {"≠", "∈"})) > 1


def _is_conditioning(side: list[str], texts: list[str], index: int) -> bool:
    r"""Whether a sign belongs to the left side of `\theta \mid Y = k \sim …`."""
    return (r"\mid" in side or side.count("|") == 1) and "∼" in texts[index:]


def _ends_statement(current: Statement, texts: list[str], following: int) -> bool:
    side = current.sides[-1]
    if not side or side[-1] in _OPERATORS or following == len(texts) or texts[following] in SIGNS:
        return False
    if texts[following] not in _OPERATORS:
        return True
    # A row that starts with a minus goes on with the sum, unless it is an equation of its own.
    for text in split_at(texts[following : following + 200], SIGNS | {r"\\"})[1:2]:
        return text[0] in SIGNS and texts[following] == "-"
    return False


def name_end(texts: list[str]) -> int:
    r"""How many lexemes at the start spell one name, such as `\bar y_n'`; 0 if none do."""
    if not texts:
        return 0
    first = texts[0]
    if first in ACCENTS and len(texts) > 3 and texts[3] == "}":
        end = 4
    elif is_letter(first) or first[0] == WORD or first.startswith(r"\math"):
        end = 1
    else:
        return 0
    try:
        while end < len(texts) and texts[end] in ("_", "'"):
            end = group_end(texts, end + 1) if texts[end] == "_" else end + 1
    except Declined:
        return 0
    return end


def is_name(texts: list[str]) -> bool:
    return 0 < name_end(texts) == len(texts)


def is_call(texts: list[str]) -> bool:
    """Whether a side looks like f(x) or f'(1, y): a name, then a parenthesis without a sum."""
    end = name_end(texts)
    if not end or texts[end : end + 1] != ["("] or _bracket_end(texts, end) != len(texts):
        return False
    return texts[0] in "fgh" or not {"+", "-"} & set(texts[end + 2 :])


def _join_lists(statements: list[Statement]) -> list[Statement]:
    """Spread `a, b > 0` over its names, and give `k = 0, 1, …` its whole list back."""
    joined: list[Statement] = []
    for statement in statements:
        side = statement.sides[0]
        if statement.signs and is_name(side):
            follower, position = statement, len(joined) - 1
            while position >= 0 and follower.lead.strip() == ",":
                follower = joined[position]
                if follower.signs or not is_name(follower.sides[0]):
                    break
                follower.sides += statement.sides[1:]
                follower.signs = statement.signs
                position -= 1
        elif not statement.signs and side and joined and joined[-1].signs:
            listed = statement.lead.strip() == "," and (is_number(side[0]) or side[0] in "…-")
            if listed or (statement.lead == "\n" and side[0][0] != WORD):
                joined[-1].sides[-1] += [",", *side]
                continue
        joined.append(statement)
    return joined
