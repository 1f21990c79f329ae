"""Escaping a card's texts, so that they say in a deck what they said in their source.

Other programs show a lone `$` or a mistyped cloze as it is, where a deck file has an error. What
is wrong inside a formula stays, for `check` to report.
"""

import re
from collections.abc import Sequence
from functools import partial

from rectoverso.core.clozes import Mark
from rectoverso.core.model import BLANK_FIELD, Card, Text
from rectoverso.importers.texts import map_texts
from rectoverso.markup import placeholders, prose
from rectoverso.markup.scanner import Maths, scan
from rectoverso.markup.text import stray_clozes

_MAY_DROP_TEXT = re.compile(r"\]\((?!media/[\w.-]+\))|\]:|!\[(?!\])|\|.*\n|\n.*\||```|~~~")
_OURS = re.compile(r"(?i:https?://)|media/")
_TABLE = re.compile(r"^(.+)\n([ \t>]*+[|:-][-|: \t]*+)$((?:\n.*\S.*)*+)", re.MULTILINE)
_BAR = re.compile(r"(?<!\\)\|")
_LINK_SIGN = re.compile(r"(!\[[^\[\]\ufdd0]*+\]\(media/[\w.-]++\))|\\.|\](?=[(:])")
_FENCE = re.compile(r"(```++|~~~++)(?=.*\ufdd0)")
_SHOWS = re.compile(r"\A\**+[^\W\d_]")
_MOST_SIGNS = 200


class Unrepairable(Exception):
    """With what the card has, for a message."""


def repaired(card: Card, signs: list[str]) -> Card:
    """The card; and in `signs`, each that was kept as text but may have been meant as markup."""
    card = map_texts(card, partial(_repaired, signs=signs))
    if card.recto and _is_blank(card.recto):
        raise Unrepairable("a question that shows nothing")
    return (
        card._replace(inverted=False)
        if card.verso and card.inverted and _is_blank(card.verso)
        else card
    )


def _is_blank(text: Text) -> bool:
    if _SHOWS.search(text.value):
        return False
    pieces = scan(text.value).pieces
    if any(isinstance(piece, Maths) and piece.tex.strip() for piece in pieces):
        return False
    masked, _ = _masked(text.value, pieces)
    html = prose.to_html(placeholders.PLACEHOLDER.sub("", masked), lambda target, alt: target)
    return bool(BLANK_FIELD.fullmatch(html))


def _repaired(text: str, is_cloze: bool, signs: list[str]) -> str:
    remedies = [_widened_tables, _without_links, _without_blocks]
    for _ in range(_MOST_SIGNS):
        pieces, problems = scan(text, clozes=is_cloze)
        if (
            place := (problems[0].offset, problems[0].length)
            if problems
            else is_cloze and _stray_cloze(text)
        ):
            start, length = place
            signs.append(text[start : start + length])
            text = _as_text(text, start, any(p.start < start < p.end for p in pieces))
        elif is_cloze and not any(not isinstance(p, Maths) or p.marks for p in pieces):
            raise Unrepairable("no cloze that is well formed")
        elif not _MAY_DROP_TEXT.search(text):
            return text
        else:
            masked, kept = _masked(text, pieces)
            if not _drops_text(masked):
                return text
            if not remedies:
                raise Unrepairable("Markdown that would drop some of its text")
            text = _restored(remedies.pop(0)(masked), kept)
    raise Unrepairable("too many signs that do not pair up")


def _stray_cloze(text: str) -> tuple[int, int] | None:
    return next(((m.start(), len(m[0])) for m in stray_clozes(text, is_cloze=True)), None)


def _as_text(text: str, start: int, in_formula: bool) -> str:
    before, rest = text[:start], text[start:]
    if rest[0] == "{":
        braces = len(rest) - len(rest.lstrip("{"))
        # No escape works in a formula, where an empty group parts the brace from the `c`.
        return before + rest[: braces - 1] + ("{{}" if in_formula else "&#123;") + rest[braces:]
    if rest[:2] in (r"\(", r"\)", r"\["):
        # As Markdown shows it, unless it would make a link.
        return (
            before
            + ("&#91;" if rest[1] == "[" else "&#40;" if before.endswith("]") else rest[1])
            + rest[2:]
        )
    return before + (r"\$\$" + rest[2:] if rest.startswith("$$") else f"\\{rest}")


def _masked(text: str, pieces: Sequence[Maths | Mark]) -> tuple[str, list[str]]:
    parts, done = list[str](), 0
    for index, piece in enumerate(pieces):
        placeholder = (
            placeholders.for_formula if isinstance(piece, Maths) else placeholders.for_mark
        )
        parts += text[done : piece.start], placeholder(index)
        done = piece.end
    return "".join(parts) + text[done:], [text[piece.start : piece.end] for piece in pieces]


def _restored(masked: str, kept: list[str]) -> str:
    return placeholders.PLACEHOLDER.sub(lambda found: kept[int(found[1])], masked)


def _drops_text(masked: str) -> bool:
    from rectoverso.markup.markdown import surplus_cells

    targets = []

    def embed(target: str, alt: str) -> str:
        targets.append(target)
        return ""

    html = prose.to_html(masked, embed)
    is_lost = {*placeholders.PLACEHOLDER.findall(masked)} - {
        *placeholders.PLACEHOLDER.findall(html)
    }
    has_surplus = "<table>" in html and any(surplus_cells(masked))
    return bool(is_lost or has_surplus) or not all(map(_OURS.match, targets))


def _widened_tables(masked: str) -> str:
    def cells(row: str) -> int:
        return len(_BAR.split(row.strip("> \t").removeprefix("|").removesuffix("|")))

    def widened(table: re.Match[str]) -> str:
        head, rule, body = table.groups()
        more = max(map(cells, body.split("\n"))) - cells(rule)
        if more <= 0 or "|" not in rule:
            return table[0]
        return f"{head.rstrip(' |')} |{' |' * more}\n{rule.rstrip(' |')}|{'---|' * more}{body}"

    return _TABLE.sub(widened, masked)


def _without_links(masked: str) -> str:
    return _LINK_SIGN.sub(lambda found: r"\]" if found[0] == "]" else found[0], masked)


def _without_blocks(masked: str) -> str:
    """The first line of a block of code shows nothing, and nor does a table past its width."""
    return _BAR.sub(r"\\|", _FENCE.sub(lambda fence: "".join(f"\\{c}" for c in fence[0]), masked))
