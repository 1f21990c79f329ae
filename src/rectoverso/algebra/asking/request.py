"""What the words of a question ask for.

The phrase that asks is understood whole or not at all. “The degree of $P$” and “the sign of the
derivative of $f$” ask for nothing, because each holds a word that is not known: no list says what
else can be asked.
"""

import re
from typing import Literal, NamedTuple

from rectoverso.algebra.asking.vocabulary import (
    FORMULA,
    IN_PROSE,
    UNKNOWN,
    Clause,
    Kinds,
    Token,
    clauses,
    vocabulary,
)
from rectoverso.algebra.findings import Passage

Wording = Literal["named", "bare", "titled", "foreign"]
"""The words name a task; there are none but “what is”; a title stands before the formula; or a
word or two that are not known do, as in another language."""

COMPUTING = frozenset({"value", "rewrite"})
_PREPOSITIONS = frozenset({"of", "at", "in", "for", "from", "to", "variable", "let", "manner"})
_SORTS = frozenset({"real", "complex", "integer", "positive", "negative"})
_OF_ANSWERS = frozenset({"gives", "none", "because"})
_SAME_TASKS = {"one": "solve", "which": "solve"}
_SOLVED_TOO = frozenset({"primitive", "limit"})
"""Some say “solve the integral”."""
_SUBSCRIPT = re.compile(r"_\{.*?\}")
_MAX_FOREIGN_WORDS = 2
_MAX_EPITHETS = 3


class Slot(NamedTuple):
    """A formula of the question, with the kinds of the words on either side of it."""

    token: Token
    lead: Kinds
    trail: Kinds
    is_understood: bool
    """Whether the words of its clause are."""


class Request(NamedTuple):
    tasks: tuple[str, ...]
    wording: Wording
    slots: tuple[Slot, ...]
    marks: Kinds
    """The kinds of all the words that were understood."""
    is_understood: bool
    """Whether all the words were."""
    doubt: str = ""
    """Why the question may ask for something else after all."""


def request_of(question: Passage) -> Request | None:
    reading = _Reading()
    for clause in clauses(question.prose, question.formulas):
        if not reading.take(clause):
            return None
    return reading.request()


class _Reading:
    def __init__(self) -> None:
        self.cues = vocabulary().tasks | {"one"}
        self.tasks: list[str] = []
        self.slots: list[Slot] = []
        self.marks: set[str] = set()
        self.wording: Wording = "bare"
        self.is_understood = True
        self.doubt = ""

    def request(self) -> Request | None:
        named = [task for task in self.tasks if task not in COMPUTING]
        if "solve" in named and _SOLVED_TOO.intersection(named):
            named.remove("solve")
        tasks = named or sorted(self.tasks)[:1]
        if not tasks and (self.doubt or not any(slot.is_understood for slot in self.slots)):
            return None
        wording: Wording = "named" if tasks else self.wording
        slots, marks = tuple(self.slots), frozenset(self.marks)
        return Request(
            tuple(tasks or ["value"]), wording, slots, marks, self.is_understood, self.doubt
        )

    def take(self, clause: Clause) -> bool:
        """False if the clause asks for something that is not understood."""
        tokens = _without_epithets(self._without_manner(clause.tokens))
        strange = next((at for at, t in enumerate(tokens) if t.kinds <= _OF_ANSWERS), None)
        kinds = _kinds(tokens)
        if strange is None:
            # “Where is $…$ defined?”
            is_whether = clause.end == "?" and "is" in kinds and not kinds & {"ask", "which"}
            is_where = is_whether and "let" in tokens[0].kinds and not self.slots
            return not is_where and self._understand(tokens)
        self.is_understood = False
        doubt = f"“{tokens[strange].text}” is not understood in the question"
        is_asking = clause.end == "?" or bool(tokens[0].kinds & {"ask", *self.cues})
        if "maths" not in kinds:
            # A remark changes nothing, unless it asks or sets a frame, as “in binary” does.
            is_frame = tokens[0].kinds & {"in", "at"}
            is_late = bool(self.slots) and (is_asking or kinds & self.cues) and clause.end != ")"
            self.doubt = doubt if is_frame or is_late else self.doubt
            self.wording = self.wording if self.slots else "titled"
            return True
        understood = tokens[:strange]
        if kinds & self.cues:
            self.doubt = doubt
            has_both = any(t.kinds & self.cues for t in understood) and _formulas(understood)
            return bool(has_both) and self._understand(understood)
        if _formulas(tokens) == tokens[-1:] and not self.tasks and not self.slots:
            is_foreign = len(tokens) <= _MAX_FOREIGN_WORDS + 1 and not kinds & _PREPOSITIONS
            is_whole = tokens[-1].formula != IN_PROSE and "=" not in _SUBSCRIPT.sub(
                "", tokens[-1].text
            )
            if is_whole and (is_foreign or "formula" in kinds):
                self.wording = "titled" if "formula" in kinds else "foreign"
                return self._understand(tokens[-1:])
        self.slots += _slots(tokens, is_understood=False)
        return not is_asking

    def _without_manner(self, tokens: list[Token]) -> list[Token]:
        """How to find the answer does not change it: “by parts”, “use the chain rule to …”."""
        start = next((at for at, token in enumerate(tokens) if "manner" in token.kinds), None)
        if start is None:
            return tokens
        before, after = tokens[:start], tokens[start + 1 :]
        if after and after[0].kinds == FORMULA and tokens[start].text.count(" ") == 0:
            if "=" in after[0].text and not any(token.kinds & self.cues for token in before):
                return [
                    *before,
                    Token(frozenset({"let"}), ""),
                    *after,
                ]  # “defined on ℝ by f(x) = …”
            if "=" not in after[0].text:
                return [*before, Token(UNKNOWN, tokens[start].text), *after]  # “simplify by 3”
        if not _formulas(after) or _formulas(before) or self.slots:
            return before
        if before:  # “solve by factoring $…$”, or “by parts, the integral of $…$”
            resumed = (at for at, t in enumerate(after) if t.kinds & {"maths", *self.cues})
            return before + after[next(resumed) :]
        purposes = (at for at, token in enumerate(after) if token.kinds & {"to", "for"})
        return after[next(purposes, len(after)) + 1 :]

    def _understand(self, tokens: list[Token]) -> bool:
        tasks: set[str] = set()
        for at, token in enumerate(tokens):
            if named := {_SAME_TASKS.get(cue, cue) for cue in token.kinds & self.cues}:
                if _is_subordinate(named, tasks, tokens[:at]):
                    return False
                tasks |= named
                self.tasks += sorted(named.difference(self.tasks))
            elif "order" in token.kinds and not any(map(_counts, tokens[max(at - 1, 0) : at + 2])):
                return False  # “the degree of”
            self.marks |= token.kinds
        self.slots += _slots(tokens, is_understood=True)
        return True


def _is_subordinate(named: set[str], earlier: set[str], before: list[Token]) -> bool:
    """Whether the words before a task make it part of another question."""
    start = max((at + 1 for at, t in enumerate(before) if t.kinds == FORMULA), default=0)
    phrase, previous = _kinds(before[start:]), _kinds(before[-1:])
    if named <= COMPUTING:  # “the constant term of the expansion”
        return "noun" in phrase and "article" in previous
    if "amount" in _kinds(before[-1 - ("of" in previous) :]) or ("has" in phrase and not start):
        return True  # “combien de solutions”, “what has the derivative”
    is_turned = "article" in previous and _kinds(before) & {"is", "of"} and "ask" not in phrase
    if start and not earlier and is_turned:
        return True  # “2x is the derivative of what”
    if "noun" in phrase and "noun" not in previous and not named <= earlier:
        return True  # “the sum of the roots”
    others = earlier - COMPUTING - named - ({"solve"} if named & _SOLVED_TOO else set())
    return bool(others) and "and" not in _kinds(before[-2:])  # “the rank of the inverse”


def _counts(token: Token) -> bool:
    return any(kind in ("maths", "ordinal") or kind.startswith("order:") for kind in token.kinds)


def _kinds(tokens: list[Token]) -> Kinds:
    return UNKNOWN.union(*[token.kinds for token in tokens])


def _formulas(tokens: list[Token]) -> list[Token]:
    return [token for token in tokens if token.kinds == FORMULA]


def _without_epithets(tokens: list[Token]) -> list[Token]:
    """In “the Gaussian integral $…$” and “l'intégrale de Gauss $…$”, the formula says it all."""
    kept: list[Token] = []
    phrase: list[Token] = []
    for token in (*tokens, Token(FORMULA, "")):
        if token.kinds != FORMULA:
            phrase.append(token)
            continue
        start = max((at + 1 for at, t in enumerate(phrase) if "article" in t.kinds), default=0)
        words = phrase[start:]
        heads = [t for t in words[:1] + words[-1:] if t.kinds & {"noun", "primitive", "limit"}]
        heads = heads or [Token(frozenset({"noun"}), "")] * ("rewrite" in _kinds(phrase[:start]))
        is_apposed = start and heads and words and not words[-1].kinds & _PREPOSITIONS
        if is_apposed and len(words) <= _MAX_EPITHETS + 1 and not all(t.kinds for t in words):
            phrase[start:] = heads[-1:]
        kept += [*phrase, token]
        phrase = []
    return kept[:-1]


def _slots(tokens: list[Token], *, is_understood: bool) -> list[Slot]:
    slots: list[Slot] = []
    lead = owner = UNKNOWN
    for token, following in zip(tokens, [*tokens[1:], Token(UNKNOWN, "")], strict=False):
        if token.kinds == FORMULA:
            # “The sum of $u_n$” is not $u_n$, while “the sum $u_n$” is.
            is_part = (
                "of" in lead
                and owner
                and not owner & {"ask", "result", *vocabulary().tasks, "formula", "one"}
                and not _counts(Token(owner, ""))
            )
            slots.append(
                Slot(token, lead | {"part"} if is_part else lead, following.kinds, is_understood)
            )
            lead = owner = UNKNOWN
        elif token.kinds & _PREPOSITIONS or token.kinds & {"order", "and", "vanishing", "is"}:
            lead = token.kinds
        elif not token.kinds <= {"article", "plain", "ordinal"}:
            owner = token.kinds | (owner if token.kinds <= _SORTS else UNKNOWN)
            lead = UNKNOWN if token.kinds & vocabulary().tasks else lead - {"of", "from"}
    return slots
