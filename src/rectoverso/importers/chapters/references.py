"""A card cannot send its reader to Theorem 2 or to equation (3): it says what they are."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from rectoverso.core.model import Card, Text
from rectoverso.importers import prose
from rectoverso.importers.chapters import kinds, sentences
from rectoverso.importers.chapters.blocks import Block, walk
from rectoverso.importers.chapters.chains import display, rows_of, unaligned
from rectoverso.importers.language import Phrasing
from rectoverso.importers.texts import map_texts, texts_of

UNKNOWN = "\ufdd4"
"""Stands for something that the card cannot show, such as a figure's number."""

REFERENCE = re.compile(r"\\(eq|c)?ref\{([^{}]*+)\}")
RECALLED = re.compile(r"\ufdd7\d+\ufdd8")
"""Stands for the number that a formula will get on the card."""
_IN_PROSE = re.compile(rf"(?:\b([^\W\d]{{1,20}}+)\s)?{REFERENCE.pattern}")
_LONE = re.compile(rf"\$({REFERENCE.pattern})\$")
_ASIDE = re.compile(
    rf"\s?\([^(){UNKNOWN}]{{0,60}}+{UNKNOWN}[^()]{{0,60}}+\)"
    rf"|(?:^|(?<=[.,;])\s+)(?i:see|voir|cf\.?)\s[^.{UNKNOWN}]{{0,30}}+{UNKNOWN}[^.]{{0,30}}+\.?"
)
_DOUBLED = re.compile(r"\((\(\w+\)|\ufdd7\d+\ufdd8)\)")
_LONGEST_QUOTATION = 160
_LONGEST_IN_A_LINE = 100
_LONGEST_RECALLED = 1000


class Target(NamedTuple):
    block: Block
    section: str


def reference(label: str, says_its_kind: bool = False) -> str:
    r"""Every reader writes a reference as LaTeX does; `\cref` reads "Theorem 2", and `\ref` "2"."""
    return f"\\{'c' * says_its_kind}ref{{{label.strip().lower()}}}"


def targets_in(blocks: Sequence[Block]) -> dict[str, Target]:
    targets, section = {}, ""
    for block in walk(blocks):
        section = block.text if block.kind == "heading" else section
        if block.label:
            targets[block.label.lower()] = Target(block, section)
    return targets


def starred(tex: str) -> str:
    """Inside a formula, there is no room to say more."""
    return REFERENCE.sub(lambda found: r"(\ast)" if found[1] == "eq" else r"{\ast}", tex)


def kind_word(block: Block, phrasing: Phrasing) -> str:
    kind = kinds.of_name(block.name.rpartition(":")[2]) if block.kind == "directive" else ""
    return phrasing.word(kind) if kind and kind != "hint" else ""


class References:
    def __init__(
        self,
        phrasing: Phrasing,
        find: Callable[[str], Target | None],
        clean: Callable[[str, int], str],
    ) -> None:
        self._phrasing, self._find, self._clean = phrasing, find, clean
        self._recalled: dict[str, int] = {}

    def resolved(self, text: str, line: int) -> str:
        if "ref{" not in text and UNKNOWN not in text:
            return text
        masked = prose.Masked(_LONE.sub(r"\1", text))
        text = _IN_PROSE.sub(lambda found: self._referred(found, line), masked.text)
        return starred(masked.restore(_DOUBLED.sub(r"\1", _ASIDE.sub("", text))))

    def with_recalled(self, card: Card) -> Card:
        """Number the long formulas that a card refers to, and set them under its text."""
        marks = dict.fromkeys(m[0] for value in texts_of(card) for m in RECALLED.finditer(value))
        if not marks:
            return card
        formulas = list(self._recalled)
        for number, mark in enumerate(marks, 1):
            formula = display(starred(formulas[int(mark[1:-1])]))
            is_asked = card.recto and mark in card.recto.value
            # One that the card already shows may be its answer.
            is_new = not any(formula in value for value in texts_of(card))
            note = f"({number})\n\n{formula}"
            if is_asked and is_new:
                card = card._replace(recto=Text(f"{card.question.value}\n\n{note}"))
            else:
                bonus = f"{card.bonus.value}\n\n{note}" if card.bonus else note
                card = card._replace(bonus=Text(bonus))
            card = replaced(card, mark, f"({number})")
        return card

    def _referred(self, found: re.Match[str], line: int) -> str:
        word, form, label = found[1] or "", found[2], found[3].strip().lower()
        before = f"{word} " if word else ""
        # bookdown refers to the theorem `x` as `thm:x`.
        target = self._find(label) or self._find(label.partition(":")[2])
        shown = self._shown(target, line) if target else ""
        if not target or not shown:
            return before + UNKNOWN
        kind = kind_word(target.block, self._phrasing)
        if target.block.kind == "heading":
            return f"{before}*{shown}*"
        if word and shown.lower().startswith(before.lower()):
            return word + shown[len(word) :]
        if kind and form != "c" and kinds.of_word(word):
            return f"{before}({shown})"
        return f"{before}{kind} ({shown})" if kind and not target.block.text else before + shown

    def _shown(self, target: Target, line: int) -> str:
        """A formula, a title, a short statement, or else the section that holds it."""
        block = target.block
        if block.kind == "maths":
            return self._formula(block.text)
        if block.kind == "item":
            return block.text
        if block.kind not in ("heading", "directive") or block.name in ("figure", "image"):
            return ""
        said = block.text
        if not said and kind_word(block, self._phrasing):
            first, *others = block.children or (block,)
            is_short = first.kind == "paragraph" and len(first.text) <= _LONGEST_QUOTATION
            said = first.text.rstrip(".") if is_short and not others else target.section
        shown = sentences.plain(self._clean(said, line))
        return "" if "ref{" in shown else shown

    def _formula(self, tex: str) -> str:
        if not tex or len(tex) > _LONGEST_RECALLED or "`" in tex:
            return ""
        rows = rows_of(unaligned(tex))
        line = " ".join(" ".join(rows[0]).split()).rstrip(".,\\ ") if len(rows) == 1 else ""
        if 0 < len(line) <= _LONGEST_IN_A_LINE and not re.search(r"\\(?:begin|tag)|ref\{", line):
            return f"${line}$"
        return f"\ufdd7{self._recalled.setdefault(tex, len(self._recalled))}\ufdd8"


def replaced(card: Card, old: str, new: str) -> Card:
    return map_texts(card, lambda value, _: value.replace(old, new))
