"""Which formulas of a verso are offered as its answer, and which only explain it."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rectoverso.algebra.asking.vocabulary import UNKNOWN, Clause, Kinds, Token, clauses
from rectoverso.algebra.claims.outline import Line, Outline
from rectoverso.algebra.claims.roles import letters
from rectoverso.algebra.syntax.lexemes import spelled
from rectoverso.algebra.syntax.statements import Statement, split_at, split_list
from rectoverso.algebra.theories.questions.question import Texts, is_system, parameters, rows

_CONDITIONS = frozenset({"let", "for", "in", "manner", "variable"})
_MAY_FOLLOW = _CONDITIONS | {"and", "or", "then", "because", "gives", "at", "is"}
_SENTENCE_END = re.compile(r"[.!?](?!\w)|\n\s*\n")


class Offer(NamedTuple):
    line: Line
    is_introduced: bool
    """Whether words that are not understood lead up to it."""
    joint: str
    """`and`, `or` or `,` if only that stands between it and the offer before."""
    remark: str
    """A word right after it that is not understood, which may restrict or reject it."""


class Answer(NamedTuple):
    """The last side of a chain."""

    offer: Offer
    label: Texts
    sign: str
    texts: Texts
    offset: int
    parameters: tuple[str, ...]

    @property
    def line(self) -> Line:
        return self.offer.line


def lines_of(outline: Outline, passage: int, start: int = 0) -> list[Line]:
    """With each row of a system as a line."""
    found: list[Line] = []
    for line in outline.lines(passage):
        if line.formula >= start and is_system([line.statement]):
            tex = outline.passages[passage].formulas[line.formula]
            found += (
                line._replace(rank=rank, statement=row, before="," if rank else line.before)
                for rank, row in enumerate(rows(tex))
            )
        elif line.formula >= start:
            found += _parted(line)
    return found


def whole_line(outline: Outline, part: Line) -> Line:
    """The outline's own line, of which `lines_of` may have given a part."""
    lines = [line for line in outline.lines(part.passage) if line.formula == part.formula]
    return lines[min(part.rank, len(lines) - 1)]


def _parted(line: Line) -> list[Line]:
    """x = 2 ∨ x = 3, as two lines."""
    whole = line.statement
    for at, side in enumerate(whole.sides[1:-1], 1):
        first, *others = split_at(side, {"∨", "∧"})
        if len(others) == 1 and first and others[0][1:]:
            left, right = Statement(whole.lead, whole.offset), Statement("", whole.signs[at].offset)
            left.sides, left.signs = [*whole.sides[:at], first], whole.signs[:at]
            right.sides, right.signs = [others[0][1:], *whole.sides[at + 1 :]], whole.signs[at:]
            left.unchecked = right.unchecked = whole.unchecked
            joint = " or " if others[0][0] == "∨" else " and "
            rest = line._replace(statement=right, before=joint)
            return [line._replace(statement=left, after=joint), *_parted(rest)]
    return [line]


def offers(lines: Sequence[Line]) -> Iterator[Offer]:
    """Those that are no condition, no reason and no aside in parentheses."""
    depth, is_reason, is_condition, follows_offer = 0, False, False, False
    for line in lines:
        depth = max(0, depth + line.before.count("(") - line.before.count(")"))
        sentence = _SENTENCE_END.split(line.before)
        if not depth:
            is_reason &= len(sentence) == 1 and ":" not in line.before
            for token in (t for clause in _clauses(sentence[-1]) for t in clause.tokens):
                is_reason = "because" in token.kinds or (is_reason and "then" not in token.kinds)
        before, joint = _leading(line.before), _joint(line.before)
        last = before[-1].kinds if before else UNKNOWN
        is_condition = bool(last & _CONDITIONS) or (is_condition and joint in ("and", "or"))
        is_letter = not line.statement.signs and len(line.statement.sides[0]) == 1
        is_condition |= is_letter and any("for" in t.kinds for t in before)  # “for all integers k”
        is_condition |= line.before.rstrip().endswith(("∀", "∃"))
        if depth or is_reason or is_condition or line.statement.unchecked:
            follows_offer &= bool(depth or is_condition)
            continue
        is_remark = follows_offer and len(_clauses(line.before)) == 1 and _remark(line.before)
        is_introduced = not all(token.kinds for token in before) or bool(is_remark and before)
        yield Offer(line, is_introduced, joint if follows_offer else "", _remark(line.after))
        follows_offer = True


def _clauses(gap: str) -> list[Clause]:
    return list(clauses((gap,)))


def _leading(gap: str) -> list[Token]:
    found = _clauses(gap)
    return found[-1].tokens if found and not found[-1].end else []


def _joint(gap: str) -> str:
    gap = re.sub(r"^[^(]*\)|\(.*?\)", "", gap).strip(" \n*_")
    words: Kinds = UNKNOWN.union(*(t.kinds or {"?"} for c in _clauses(gap) for t in c.tokens))
    if len(gap.split()) <= 3 and "?" not in words and (joints := words & {"and", "or"}):
        return max(joints)
    return "," if not gap.strip(" \n,;") else ""


def _remark(gap: str) -> str:
    found = _clauses(gap)
    if not found or gap.lstrip(" \n*_")[0] in ".,;:!?()⇒⇔—":
        return ""
    tokens = found[0].tokens
    if tokens[0].kinds & {"because", "manner", "then"}:
        return ""
    strange = [token for token in tokens if not token.kinds]
    return (strange or tokens)[0].text if strange or not tokens[0].kinds & _MAY_FOLLOW else ""


def as_answer(offer: Offer) -> Answer | None:
    """The last exact side of its chain, before any ≈ or ≠ that comments on it."""
    statement = offer.line.statement
    signs, sides = statement.signs, statement.sides
    if not signs:
        return Answer(offer, [], "=", sides[0], statement.offset, ())
    if signs[0].text not in "=≔≈↦∼→":
        return None
    count = next((at for at, sign in enumerate(signs) if at and sign.text not in "=↦"), len(signs))
    mapping = next((at for at, sign in enumerate(signs[:count]) if sign.text == "↦"), None)
    names = parameters(sides[mapping or 0], mapping is not None)
    last = signs[count - 1]
    return (
        Answer(offer, sides[0], last.text, sides[count], last.offset, names)
        if sides[count]
        else None
    )


def choose(
    found: Sequence[Offer], fits: Callable[[str], object], *, is_named: bool
) -> list[Answer]:
    """The formulas that answer, given a test of the labels that the answer would have.

    Several are forms of one answer, joined by “or”.
    """
    answers = [a for offer in found if not offer.remark and (a := as_answer(offer))]
    labelled = [a for a in answers if a.label and fits(spelled(a.label))]
    bare = [a for a in answers if _is_bare(a) and not a.offer.is_introduced]
    if bare and bare[0].offer is found[0] and not bare[0].line.statement.signs and not labelled:
        is_concluded = bare[-1].offer is found[-1] and _concludes(bare[-1])
        chosen = bare[-1:] if is_concluded else bare[:1]
    else:
        # A formula in the midst of a working is only mentioned.
        concluding = [a for a in bare if a.line.statement.signs or a.offer in found[-3:]]
        chosen = sorted(labelled + concluding, key=lambda answer: answer.line[:3])[-1:]
    if not chosen and is_named and len(answers) == 1 and _is_given(answers[0].offer):
        chosen = answers
    listed = [a for a in bare[1:] if a.offer.joint in (",", "and") and not a.line.statement.signs]
    if not labelled and listed and not any(_has_condition(answer) for answer in bare):
        return []  # several values, for a question that was read as asking one
    following = answers[answers.index(chosen[0]) + 1 :] if chosen else []
    chosen += [a for a in following[:1] if a.offer.joint == "or" and a in bare]
    are_cases = len(chosen) > 1 and all("".join(a.texts).lstrip("-").isdigit() for a in chosen)
    return [] if are_cases else chosen  # “0 or 1” are no forms of one value


def _is_given(offer: Offer) -> bool:
    """As after “the product rule gives”."""
    return not offer.is_introduced or bool(_leading(offer.line.before)[-1].kinds & {"gives", "is"})


def _is_bare(answer: Answer) -> bool:
    is_mapping = any(sign.text == "↦" for sign in answer.line.statement.signs[:1])
    return not letters(answer.label) or (is_mapping and ":" not in answer.label)


def _has_condition(answer: Answer) -> bool:
    return any(c.tokens[0].kinds & _CONDITIONS for c in _clauses(answer.line.after)[:1])


def _concludes(answer: Answer) -> bool:
    return any("then" in token.kinds for token in _leading(answer.line.before))


def unbraced(texts: Texts) -> Texts:
    """What {x ↦ Ceˣ, C ∈ ℝ} or {kπ | k ∈ ℤ} lists, without the range of its constant."""
    items = split_list(texts[1:-1], r"\mid", ":", ",", ";") if "∈" in texts else []
    if not items or "∈" in items[0]:
        return texts[1:-1]
    bars = split_list(items[0], "|")
    end = next(at for at, item in enumerate(items) if "∈" in item)
    return [text for item in items[:end] for text in (";", *item)][1:] if bars else []
