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
_OF_PROGRESSIONS = frozenset({"step", "start"})
_LEADS = _PREPOSITIONS | {"order", "and", "vanishing", "is", "step", "modulo"}
_SAME_TASKS = {"one": "solve", "which": "solve"}
_SOLVED_TOO = frozenset({"primitive", "limit"})
"""Some say “solve the integral”."""
_SUBSCRIPT = re.compile(r"_\{.*?\}")
_DEFINITION = re.compile(r"\\?\w+\(\w\)\s*=")
_OPERATION = re.compile(r"(?:\\displaystyle\s*)?\\(?:i+nt|sum|prod|lim)(?![a-z])")
_NOT_IN_A_TITLE = _PREPOSITIONS | {"ask", "is", "has"}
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
    doubt: str
    """Why the question may ask for something else after all."""
    is_framed: bool
    """Whether it is set somewhere that is not understood: “in binary”, “on a clock”."""
    is_understood: bool
    """Whether all its words are."""


def request_of(question: Passage) -> Request | None:
    reading, found = _Reading(), clauses(question.prose, question.formulas)
    return reading.request() if all(map(reading.take, found)) else None


class _Reading:
    def __init__(self) -> None:
        self.cues = vocabulary().tasks | {"one"}
        self.tasks: list[str] = []
        self.slots: list[Slot] = []
        self.marks: set[str] = set()
        self.wording: Wording = "bare"
        self.doubt = ""
        self.is_framed, self.is_understood = False, True

    def request(self) -> Request | None:
        named = [task for task in self.tasks if task not in COMPUTING]
        if "solve" in named and _SOLVED_TOO.intersection(named):
            named.remove("solve")
        tasks = named or sorted(self.tasks)[:1]
        is_about_a_formula = any(slot.is_understood for slot in self.slots)
        if not tasks and (not is_about_a_formula or (self.doubt and not self.is_framed)):
            return None
        return Request(
            tuple(tasks or ["value"]),
            "named" if tasks else self.wording,
            tuple(self.slots),
            frozenset(self.marks),
            self.doubt,
            self.is_framed,
            self.is_understood,
        )

    def take(self, clause: Clause) -> bool:
        """False if the clause asks for something that is not understood."""
        tokens, kinds = clause.tokens, _kinds(clause.tokens)
        if "manner" in tokens[0].kinds and clause.end == "?":
            return False  # it asks how: “by what does one multiply to simplify $…$?”
        for at in range(1, len(tokens) - 1) if "modulo" in kinds else ():
            if "modulo" in tokens[at].kinds and "maths" in tokens[at - 1].kinds:  # and no |z|
                tokens[at] = tokens[at]._replace(kinds=frozenset({"modulo"}))
        if "manner" in kinds or "article" in kinds:
            tokens = self._without_manner(tokens) if "manner" in kinds else tokens
            if "maths" in kinds or clause.end != "?":  # else they may be what is asked for
                tokens = _without_epithets(tokens)
            kinds = _kinds(tokens)
        if clause.end == ")" and kinds & self.cues and [t.kinds for t in tokens[1:]] == [FORMULA]:
            return True  # “(variance 4)” asks for nothing
        strange = next((at for at, t in enumerate(tokens) if t.kinds <= _OF_ANSWERS), None)
        if strange is None:
            is_whether = clause.end == "?" and "is" in kinds and not kinds & {"ask", "which"}
            is_where = is_whether and "let" in tokens[0].kinds and not self.slots
            return not is_where and self._understand(tokens)  # not “where is $…$ defined?”
        self.is_understood = False
        if not self.tasks and not self.slots and (start := _titled_operation(tokens, strange)):
            self.wording = "titled"
            return self.take(clause._replace(tokens=tokens[start:]))
        doubt = f"“{tokens[strange].text}” is not understood in the question"
        is_asking = clause.end == "?" or bool(tokens[0].kinds & {"ask", *self.cues})
        if "in" in tokens[0].kinds and not kinds & self.cues:
            self.doubt, self.is_framed = doubt, clause.end == ","
        if "maths" not in kinds:  # a remark or a title, unless it goes on to ask for more
            if self.slots and (is_asking or kinds & self.cues) and clause.end != ")":
                self.doubt = doubt
            self.wording = self.wording if self.slots else "titled"
            return True
        if kinds & self.cues:  # what follows the task and its formula can only restrict them
            understood = tokens[:strange]
            self.doubt = doubt
            self.is_framed |= any(map(_frames, understood[-3:], understood[-3:][1:]))
            has_both = _kinds(understood) & self.cues and "maths" in _kinds(understood)
            return bool(has_both) and self._understand(understood)
        start = next(at for at, token in enumerate(tokens) if token.kinds == FORMULA)
        if not self.tasks and not self.slots and (wording := _heading(tokens, start)):
            self.wording = wording
            # An unknown verb with a method may ask for an estimate.
            is_approximate = wording == "foreign" and "manner" in _kinds(clause.tokens)
            return not is_approximate and self._understand(tokens[start:])
        if not is_asking:
            self.slots += _slots(tokens, is_understood=False)
        return not is_asking

    def _without_manner(self, tokens: list[Token]) -> list[Token]:
        """How to find the answer does not change it: “by parts”, “use the chain rule to …”."""
        start = next(at for at, token in enumerate(tokens) if "manner" in token.kinds)
        before, (word, *after) = tokens[:start], tokens[start:]
        if "maths" in _kinds(after[:1]) and " " not in word.text:
            if "remainder" in _kinds(before):
                return [*before, word._replace(kinds=frozenset({"and"})), *after]
            if "=" not in after[0].text:  # “simplify by 3”
                return [*before, word._replace(kinds=UNKNOWN), *after]
            if not _kinds(before) & self.cues:  # “defined on ℝ by f(x) = …”
                return [*before, word._replace(kinds=frozenset({"let"})), *after]
        if "maths" not in _kinds(after) or "maths" in _kinds(before) or self.slots:
            return before
        if before:  # “solve by factoring $…$”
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
            elif token.kinds & _OF_PROGRESSIONS and _opens_a_noun(tokens[at + 1 : at + 3]):
                return False  # “the common ratio of”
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
    if named & earlier & {"mean", "variance"}:
        return True  # “the mean of an exponential distribution with mean θ”
    others = earlier - COMPUTING - named - ({"solve"} if named & _SOLVED_TOO else set())
    return bool(others) and "and" not in _kinds(before[-2:])  # “the rank of the inverse”


def _opens_a_noun(tokens: list[Token]) -> bool:
    """Whether these are “of” and then anything but a number, which would be the value."""
    return len(tokens) == 2 and "of" in tokens[0].kinds and not tokens[1].text[:1].isdigit()


def _counts(token: Token) -> bool:
    return any(kind in ("maths", "ordinal") or kind.startswith("order:") for kind in token.kinds)


def _kinds(tokens: list[Token]) -> Kinds:
    return UNKNOWN.union(*[token.kinds for token in tokens])


def _frames(first: Token, second: Token) -> bool:
    return "in" in first.kinds and "article" in second.kinds


def _heading(tokens: list[Token], start: int) -> Wording | None:
    """“The double angle formula for $…$” is a title, and “bereken $…$” may be a verb."""
    formula, *rest = tokens[start:]
    is_last = all(token.kinds and token.kinds != FORMULA for token in rest)
    if not is_last or formula.formula == IN_PROSE or "=" in _SUBSCRIPT.sub("", formula.text):
        return None
    kinds = _kinds(tokens[:start])
    is_foreign = start <= _MAX_FOREIGN_WORDS and not kinds & _PREPOSITIONS
    is_sum = "sum" in tokens[0].kinds and formula.text.startswith(r"\sum")  # “sum of cubes $Σ…$”
    is_titled = "formula" in kinds or (is_sum and not tokens[start - 1].kinds & _PREPOSITIONS)
    return "titled" if is_titled else "foreign" if is_foreign else None


def _titled_operation(tokens: list[Token], strange: int) -> int:
    """Where the formula of “double integral $∫∫…$” stands. “Terms in $Σ…$” is about its formula."""
    start = next((at for at, token in enumerate(tokens) if token.kinds == FORMULA), 0)
    kinds = _kinds(tokens[:start])
    is_title = strange < start <= _MAX_EPITHETS and kinds and not kinds & _NOT_IN_A_TITLE
    bare = _SUBSCRIPT.sub("", tokens[start].text)
    return start if is_title and _OPERATION.match(bare) and "=" not in bare else 0


def _without_epithets(tokens: list[Token]) -> list[Token]:
    """In “the Gaussian integral $…$” and “l'intégrale de Gauss $…$”, the formula says it all."""
    end = next((at for at, token in enumerate(tokens) if token.kinds is FORMULA), len(tokens))
    if not end or tokens[end - 1].kinds & _PREPOSITIONS:
        return tokens
    starts = range(end - 1, max(end - _MAX_EPITHETS - 2, 0), -1)
    start = next((at for at in starts if "article" in tokens[at - 1].kinds), end)
    words = tokens[start:end]
    if all(token.kinds for token in words):
        return tokens
    heads = [t for t in (words[0], words[-1]) if t.kinds & {"noun", "primitive", "limit"}]
    is_defined = end < len(tokens) and _DEFINITION.match(tokens[end].text)  # “the sigmoid σ(x) = …”
    is_apposed = heads or is_defined or "rewrite" in _kinds(tokens[:start])  # whatever is expanded
    return tokens[:start] + heads[-1:] + tokens[end:] if is_apposed else tokens


def _slots(tokens: list[Token], *, is_understood: bool) -> list[Slot]:
    slots: list[Slot] = []
    lead, is_part = UNKNOWN, False
    has_task = bool(_kinds(tokens) & vocabulary().tasks - COMPUTING)
    for token, following in zip(tokens, [*tokens[1:], Token(UNKNOWN, "")], strict=False):
        if token.kinds == FORMULA:
            is_itself = "sum" in _kinds(tokens) and token.text.startswith(r"\sum")
            lead |= {"part"} if is_part and "of" in lead and not is_itself else set()
            slots.append(Slot(token, lead, following.kinds, is_understood))
            lead, is_part = UNKNOWN, False
        elif token.kinds & _LEADS and "modulus" not in token.kinds:
            lead = token.kinds
        elif token.kinds & {"ask", "result", "formula", "one", *vocabulary().tasks}:
            lead, is_part = UNKNOWN, False
        elif not token.kinds <= {"article", "plain"} and not _counts(token):
            # “The sum $S$” is $S$, while “the sum of $u$” and “the negative of $u$” are not $u$.
            lead, is_part = (
                lead - {"of", "from"},
                is_part or not (has_task and token.kinds <= _SORTS),
            )
    return slots
