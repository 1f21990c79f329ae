"""The part that each formula of a question plays: its subject, a point, an order, a domain."""

import re
from collections.abc import Iterator
from typing import NamedTuple, TypeVar

from rectoverso.algebra.asking.request import COMPUTING, Request, Slot
from rectoverso.algebra.asking.vocabulary import IN_PROSE, Kinds
from rectoverso.algebra.claims.outline import Outline, split
from rectoverso.algebra.claims.roles import BLANKS, letters, subject
from rectoverso.algebra.syntax.lexemes import is_letter, spelled
from rectoverso.algebra.syntax.sets import NUMBER_SETS
from rectoverso.algebra.syntax.statements import Statement, is_call, is_name, name_end, split_list
from rectoverso.algebra.theories.congruences import ring_modulus

T = TypeVar("T")
Texts = list[str]
SIGNS_OF_MARKS = {"positive": ">", "negative": "<"}
_AT_A_POINT = frozenset({"derivative", "gradient", "tangent", "limit", "taylor", "equivalent"})
_POWER = re.compile(r"[a-z]\^\d")
_SYSTEM = re.compile(
    r"^\(\w+\)\s*:|\\left\s*\\(?:\{|lbrace)(?=\s*\\begin)|\\right\s*\.|&"
    r"|\\begin\{array\}\{\w*\}|\\(?:begin|end)\{(?:d?cases|aligned|array|matrix)\}"
)


class NotAsked(Exception):
    """The card does not ask for this after all, or does not answer it, and so claims nothing."""


def require(found: T | None) -> T:
    if not found:
        raise NotAsked
    return found


class Subject(NamedTuple):
    texts: Texts
    parameters: tuple[str, ...] = ()
    """If it is the body of a function."""
    name: str = ""


class Question:
    def __init__(self, request: Request, outline: Outline) -> None:
        self.request = request
        self.operands: list[tuple[Texts, Kinds]] = []
        """The bare formulas that play no other part, each with the words that lead to it."""
        self.relations: list[Statement] = []
        self.order = [kind[6:] for kind in request.marks if kind.startswith("order:")]
        require(len(self.order) <= 1)
        self.point: Texts = []
        if "infinity" in request.marks:
            self.point = ["-", "∞"] if "negative" in request.marks else ["∞"]
        self.variable = ""
        self.bounds: list[Texts] = []
        self.domain: Texts = []
        self.spent: set[Statement] = set()
        """What has been given a part, and is not to be assumed as well."""
        self.vague: set[str] = set()
        """The names that words which are not understood speak of."""
        self.doubts = [request.doubt] if request.doubt else []
        self.is_blank = False
        self.modulus = ring_modulus(outline)
        self._tending: Texts = []
        placed = [pair for slot in request.slots for pair in self._statements(slot, outline)]
        for at, (statement, slot) in enumerate(placed):
            following = placed[at + 1][1].lead if at + 1 < len(placed) else frozenset()
            if statement.signs:
                self._relation(statement, slot)
            elif slot.is_understood:
                self._bare(statement.sides[0], slot, following)
            elif is_name(side := statement.sides[0]) or is_call(side):
                self.vague |= set() if "of" in slot.lead else {side[0]}
            elif not is_set(side):
                self.doubts.append(f"what the question says of {spelled(side)} is not understood")
        if self._tending:
            self._ask_for_a_limit()
        self.definitions: dict[str, Statement] = {}
        for statement in (*outline.given, *self.relations):
            if name := subject(statement) or ("↦" if _maps(statement) else ""):
                self.definitions.setdefault(name, statement)
        laws = [kind[4:] for kind in request.marks if kind.startswith("law:")]
        is_written = any(sign.text == "∼" for s in self.relations for sign in s.signs)
        self.law = laws[0] if len(laws) == 1 and not is_written else ""
        """The family of distributions that words name, unless a formula does."""
        self.spent.update(s for s in self.relations if s.signs[0].text in "↦→" and not subject(s))

    def _statements(self, slot: Slot, outline: Outline) -> Iterator[tuple[Statement, Slot]]:
        _, tex, formula = slot.token
        found = [line.statement for line in outline.lines(0) if line.formula == formula]
        if (0, formula) in outline.unreadable:
            raise NotAsked
        if formula == IN_PROSE or is_system(found) or _SYSTEM.match(tex):
            self.spent.update(found)
            found = rows(tex)
        for rank, statement in enumerate(found):
            yield statement, slot._replace(lead=frozenset({"let"})) if rank else slot

    def _relation(self, statement: Statement, slot: Slot) -> None:
        (left, *_, right), sign = statement.sides, statement.signs[-1].text
        require(all(statement.sides[:-1]) and (right or sign in "=≈≡→"))
        is_placing = slot.lead & {"at", "for", "let"} and _AT_A_POINT.intersection(
            self.request.tasks
        )
        if right in BLANKS and sign == "→":
            self._tending, note = left, list(statement.signs[-1].note)
            if note[1:2] == ["→"]:
                self.variable, self.point = note[0], note[2:]
        elif right in BLANKS and sign in "=≈≡":
            self.operands.append((statement.sides[-2], slot.lead))
            self.is_blank = True
        elif sign == "→" and len(left) == 1 and is_letter(left[0]):
            self.variable = left[0]
            self._place(right)
        elif sign == "=" and is_placing and _is_point(left, right, "at" in slot.lead):
            self._place(right)
        elif "or" in slot.trail:
            raise NotAsked
        else:
            self.relations.append(statement)
            return
        self.spent.add(statement)

    def _ask_for_a_limit(self) -> None:
        """With “… → ?”."""
        is_sequence = not self.point and letters(self._tending) == {"n"}
        approach = [*"n→∞"] if is_sequence else [require(self.variable), "→", *require(self.point)]
        limit = [r"\lim", "_", "{", *approach, "}", "(", *self._tending, ")"]
        self.operands.append((limit, frozenset()))
        self.point, self.variable, self.is_blank = [], "", True

    def _bare(self, side: Texts, slot: Slot, following: Kinds) -> None:
        lead, is_short = slot.lead, len(side) == 1
        # The “e” of “84 e 126” makes no ordinal.
        is_counted = slot.trail & {"order", "ordinal"} and "and" not in slot.trail & following
        is_ranged = {"primitive", "area", "average"}.intersection(
            self.request.tasks
        ) or "law:Uniform" in self.request.marks
        if self.modulus and side[0] in (r"\mathbb{Z}", r"\mathbb{F}"):
            pass
        elif (
            is_ranged
            and side[2:]
            and side[-2] == "d"
            and r"\int" not in side
            and letters(side[-1:])
        ):
            self.variable = side[-1]  # “the integral of 3q dq”
            self.operands.append((side[:-2], lead))
        elif "modulo" in lead:
            self.modulus = side
        elif "order" in lead or (is_short and is_counted):
            if not is_short:
                raise NotAsked
            self.order = side
        elif "to" in lead and _POWER.fullmatch(spelled(side)) and self.operands:
            self.order = side[3:4]  # “up to x³”
        elif "noun" in slot.trail and len(side) == 3 and side[1] == "×":
            pass  # “the 2 × 2 matrix”
        elif is_short and is_letter(side[0]) and (lead & {"variable", "for"} or _tends(slot)):
            self.variable = side[0]
        elif (is_ranged and len(self.bounds) == 1) or (
            is_ranged and "from" in lead and following & {"to", "and"} and not self.bounds
        ):
            self.bounds.append(side)
        elif (
            "in" in lead
            and is_set(side)
            and not (side[0] == "(" and "gradient" in self.request.tasks)
        ):
            self.domain = side
        elif lead & {"at", "vanishing"} or ("to" in lead and self.variable and not self.point):
            self._place(side)
        elif "and" in lead and is_short and self.variable and is_letter(side[0]):
            require("solve" in self.request.tasks)  # “with respect to x and y”
        else:
            self.operands.append((side, lead))

    def _place(self, point: Texts) -> None:
        require(self.point in ([], point))  # else there are two questions
        self.point = point

    @property
    def formulas(self) -> list[Texts]:
        return [side for side, _ in self.operands if not _only_names(side)]

    def subjects(self, without: Texts | None = None) -> list[Subject]:
        """What is asked about: the formulas, or else the names, or else what is defined."""
        operands = [(side, lead) for side, lead in self.operands if side is not without]
        require(not any("part" in lead and not _only_names(side) for side, lead in operands))
        if formulas := [side for side, _ in operands if not _only_names(side)]:
            return list(map(Subject, formulas))
        owned = [side for side, lead in operands if "of" in lead]
        names = list(
            {spelled(side): side for side in owned or [side for side, _ in operands]}.values()
        )
        known = list(filter(None, map(self._defined, names)))
        if names and len(known) == len(names):
            return list({body.name: body for body in known}.values())
        is_computed = COMPUTING.issuperset(self.request.tasks)
        if names and "↦" not in self.definitions and (owned or is_computed):
            return list(map(Subject, names))
        defined = [self._body(s) for s in self.definitions.values() if s in self.relations]
        is_waiting = [is_operation(body.texts) and not body.parameters for body in defined] == [
            True
        ]
        require(names or is_waiting or self.request.wording == "named")
        varying = [body for body in defined if letters(body.texts)]  # and not the a of a = 2
        return varying or defined

    def subject(self) -> Subject:
        found = self.subjects()
        require(len(found) == 1)
        return found[0]

    def _defined(self, name: Texts) -> Subject | None:
        end = name_end(name)
        statement = self.definitions.get(spelled(name[:end]))
        if statement and (end == len(name) or statement.sides[0] == name):
            return self._body(statement)
        return None

    def _body(self, statement: Statement) -> Subject:
        left = statement.sides[0]
        name = spelled(left[: name_end(left)]) if subject(statement) else ""
        return Subject(statement.sides[1], parameters(left, _maps(statement)), name)


def parameters(left: Texts, is_mapping: bool) -> tuple[str, ...]:
    """The x of f(x) = …, of x ↦ … and of f : x ↦ …"""
    if is_mapping:
        listed = left[left.index(":") + 1 :] if ":" in left else left
    else:
        listed = left[name_end(left) :] if is_call(left) else []
    names = [text for text in listed if text not in ("(", ")", ",")]
    return tuple(names) if all(map(is_letter, names)) else ()


def is_operation(side: Texts) -> bool:
    is_derivative = side[-2:] == [")", "'"] or side[:4] == [r"\frac", "{", "d", "}"]
    return is_derivative or side[0] in (r"\int", r"\sum", r"\prod", r"\lim")


def _maps(statement: Statement) -> bool:
    return [sign.text for sign in statement.signs[:1]] == ["↦"]


def _only_names(side: Texts) -> bool:
    """Whether it is like A, (uₙ), (a, b) or f(x), and not like π, f′(x) or f(2)."""
    side = side[1:-1] if (side[0], side[-1]) == ("(", ")") and side[2:] else side
    if len(names := split_list(side, ",")) > 1:
        return all(len(name) == 1 and letters(name) for name in names)
    is_plain = "'" not in side and bool(letters(side[:1]) or side[0][0] == "\\")
    return is_plain and (is_name(side) or (bool(parameters(side, False)) and side[0] not in "EVP"))


def _tends(slot: Slot) -> bool:
    return bool(slot.lead & {"let", "at"}) and "to" in slot.trail and "article" not in slot.trail


def _is_point(left: Texts, right: Texts, is_after_at: bool) -> bool:
    if left[:1] == ["("] or is_after_at:
        return not is_call(left)
    return is_name(left) and left[0] in "xtz" and not letters(right)


def is_set(side: Texts) -> bool:
    if not side:
        return False
    if side[0] in ("[", "("):
        return side[-1] in ("]", "[", ")") and _has_two_ends(side)
    return side[0] in ("]", r"\{", "∅", r"\integers") or side[0] in NUMBER_SETS


def _has_two_ends(side: Texts) -> bool:
    first = side[: side.index("∪")] if "∪" in side else side
    return len(split_list(first[1:-1], ",", ";")) > 1


def is_system(statements: list[Statement]) -> bool:
    """Whether a brace or an environment holds relations, which cutting into statements skips."""
    sides = [statement.sides[0] for statement in statements if not statement.signs]
    is_braced = (s[0] == r"\begin" or (s[0] == r"\{" and s[-1] != r"\}") for s in sides if "=" in s)
    return any(is_braced)


def rows(tex: str) -> list[Statement]:
    return [statement for statement in split(_SYSTEM.sub(" ", tex)) if not statement.is_empty]
