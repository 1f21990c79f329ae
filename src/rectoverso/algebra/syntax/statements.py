r"""Cut a formula into statements, and each statement at its relation signs.

`a &= b \\ &= c \quad \text{si } x > 0` holds the chain a = b = c and the statement x > 0.
"""

import re
from collections.abc import Container
from typing import NamedTuple

from rectoverso.algebra import extension
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.syntax.lexemes import WORD, group_end, is_letter, is_number
from rectoverso.algebra.syntax.lexer import lex
from rectoverso.algebra.syntax.spellings import ACCENTS

ORDERS = frozenset("<>≤≥")
COMPARISONS = ORDERS | {"=", "≠"}
CLAIMS = COMPARISONS | set("≈∝∼≡≔≟")
"""The signs that get a verdict."""
SIGNS = CLAIMS | {*"∈∉→↦⊥⊂⊃", r"\succ", r"\succeq", r"\ll", r"\gg", r"\cong"}

OPENERS = frozenset({"{", "(", "[", r"\{", r"\langle", r"\begin"})
CLOSERS = frozenset({"}", ")", "]", r"\}", r"\rangle", r"\end"})
_OPERATORS = frozenset("+-·×/±∓")
_GAPS = frozenset({"&", r"\quad", r"\\"})
_PUNCTUATION = frozenset(",;⇒⇐⇔∀∃")
_NOTABLE = SIGNS | OPENERS | _GAPS | _PUNCTUATION | set(":.]")
_SEVERAL_WORDS = re.compile(r'"\s*\(|"\s*\S+\s+\S|"\s+\S+\s+$')


class Sign(NamedTuple):
    text: str
    offset: int
    note: tuple[str, ...] = ()
    """What stands under it, such as x → 0."""


class Link(NamedTuple):
    """Two sides and the sign between them."""

    left: list[str]
    sign: Sign
    right: list[str]


class Statement:
    """A chain of sides and signs. A bare expression has one side; `= b` has an empty first one."""

    __slots__ = ("lead", "offset", "sides", "signs", "unchecked")

    def __init__(self, lead: str = "", offset: int = 0) -> None:
        self.lead = lead
        """The words and punctuation between the statement before and this one."""
        self.offset = offset
        self.sides: list[list[str]] = [[]]
        self.signs: list[Sign] = []
        self.unchecked: set[int] = set()
        r"""The sides that `\unchecked` touches."""

    @property
    def is_empty(self) -> bool:
        return not (self.signs or self.sides[0])

    @property
    def links(self) -> list[Link]:
        return list(map(Link, self.sides, self.signs, self.sides[1:]))

    @property
    def texts(self) -> list[str]:
        return self.sides[0] + [t for link in self.links for t in (link.sign.text, *link.right)]


def split_statements(tex: str, connectives: Container[str] = ()) -> list[Statement]:
    """A word among `connectives` parts two statements. The last is empty if words end the TeX."""
    texts, offsets, unchecked = lex(tex)
    statements = [Statement()]
    index = 0
    while index < len(texts):
        text = texts[index]
        current = statements[-1]
        side = current.sides[-1]
        end = index + 1
        if not side and not current.signs:
            current.offset = offsets[index]
        if text not in _NOTABLE and text[0] != WORD:
            side.append(text)
        elif text in "[](" and _starts_interval(current, texts, index):
            end = interval_end(texts, index)
            side += texts[index:end]
        elif text in OPENERS:
            end = _bracket_end(texts, index)
            if text == "(" and _is_aside(texts, index, end, current):
                _begin(statements, ",")
                texts[end - 1], end = ",", index + 1
            else:
                side += _without_gaps(texts[index:end])
        elif text in ("=", ",") and _is_conditioning(current, texts, index):
            side.append(text)
        elif text == "⊥" and current.signs and not side:
            pass  # the second half of ⫫
        elif text in SIGNS:
            if texts[end : end + 2] == ["_", "{"]:
                end = group_end(texts, end + 1)
            current.signs.append(Sign(text, offsets[index], tuple(texts[index + 3 : end - 1])))
            current.sides.append([])
        elif text in _GAPS:
            end = _skip_gaps(texts, index)
            if _ends_statement(current, texts, end):
                _begin(statements, "\n" if r"\\" in texts[index:end] else "")
        elif text in _PUNCTUATION or (text == ":" and (not side or "∀" in current.lead)):
            _begin(statements, text)
        elif text == "." and (end == len(texts) or texts[end] in _GAPS):
            pass
        elif _is_connective(text, connectives) and texts[end : end + 1] != ["="]:
            _begin(statements, text[1:])
        else:
            side.append(text)
        if unchecked and any(at in marked for marked in unchecked for at in offsets[index:end]):
            current.unchecked.add(len(current.signs))
        index = end
    return _join_lists(statements) if len(statements) > 1 else statements


def _is_connective(text: str, connectives: Container[str]) -> bool:
    if text[0] != WORD or extension.operand[text]:
        return False
    phrase = text[1:].strip(" ,:~").lower().replace("-", " ")
    return phrase in connectives or bool(_SEVERAL_WORDS.match(text))


def _starts_interval(current: Statement, texts: list[str], index: int) -> bool:
    side = current.sides[-1]
    if current.signs and current.signs[-1].text == "∈":
        return not side or side[-1] in "∪∩∖×"
    if side and side[-1] in "∪∩∖":
        return texts[index] != "(" or "∞" in texts[index:]
    is_half_open = texts[index] == "[" and texts[index : interval_end(texts, index)][-1] != "]"
    return not side and (texts[index] == "]" or (is_half_open and "," in texts[index:]))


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
        if index and texts[index - 1] in ("∈", "∉", r"\integers") and text in "[](":
            end = interval_end(texts, index)
        else:
            end = _bracket_end(texts, index) if text in OPENERS else index + 1
        parts[-1] += texts[index:end]
        index = end
    return parts


def split_list(texts: list[str], *separators: str) -> list[list[str]]:
    if (wanted := set(separators)).isdisjoint(texts):
        return [texts[:]]
    first, *others = split_at(texts, wanted)
    return [first, *(part[1:] for part in others)]


def with_decimals(texts: list[str]) -> list[str]:
    """In a list that semicolons part, 0,5 is one number."""
    match texts:
        case [*sign, whole, ",", decimals] if (whole + decimals).isdigit():
            return [*sign, f"{whole},{decimals}"]
    return texts


def _is_aside(texts: list[str], start: int, end: int, current: Statement) -> bool:
    """Whether a parenthesis is a remark such as (x > 0), rather than the event of P(X > 0)."""
    side = current.sides[-1]
    if texts[end - 1] != ")" or (end < len(texts) and texts[end] not in (".", ",", *_GAPS)):
        return False
    if side and (not current.signs or "ℙ" in side or "P" in side or side[-1] in "pf𝔼𝟙"):
        return False
    return len(split_at(texts[start + 1 : end - 1], ORDERS | {"≠", "∈"})) > 1


def _is_conditioning(current: Statement, texts: list[str], index: int) -> bool:
    r"""Whether a sign belongs to the left side of `\theta \mid Y = k \sim …`."""
    side = current.sides[-1]
    is_conditional = r"\mid" in side or side.count("|") == 1
    return is_conditional and ("∼" in texts[index:] or "⊥" in (s.text for s in current.signs))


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


def split_conditional(texts: list[str]) -> list[list[str]]:
    r"""Cut at `\mid`, or at a bar that pairs with no other."""
    parts = split_list(texts, r"\mid")
    bars = split_list(texts, "|") if len(parts) == 1 else []
    if not bars or len(bars) % 2:
        return parts
    # In |X| | Y and X | |Y|, it is the first to follow an operand while no bar is open.
    for count in range(1, len(bars), 2):
        before = [text for part in bars[:count] for text in ("|", *part)][1:]
        if before and before[-1] not in _OPERATORS | COMPARISONS:
            return [before, texts[len(before) + 1 :]]
    return parts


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
                if follower.sides == [["…"]]:  # X₁, …, Xₙ ~ D
                    del joined[position]
                    position -= 1
                    continue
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
