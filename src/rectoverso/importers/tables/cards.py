"""A table's rows as cards."""

import re
from collections import Counter
from functools import cached_property
from itertools import zip_longest
from typing import TYPE_CHECKING

from rectoverso.core.model import Card, Deck
from rectoverso.deckfile import keys
from rectoverso.importers import fields, prose
from rectoverso.importers.collector import Candidate
from rectoverso.importers.tables.delimited import (
    MOST_TITLE_ROWS,
    TERMS,
    Delimited,
    Row,
    is_header,
    role,
    whole_cells,
)
from rectoverso.importers.texts import deck_name, identifier
from rectoverso.importers.tidy import tidy

if TYPE_CHECKING:
    from rectoverso.importers.anki.html import FieldConverter

_FROM_ANKI = re.compile(r"</(?:div|span|p|li)>|&nbsp;|\[sound:|\[/(?:\$\$?|latex)\]")
_ENTITY = re.compile("&(?:lt|gt|amp);")
_ONE_LETTER = re.compile(r"(?<!\\)<([abipsu])>", re.IGNORECASE)
_ABOUT_THE_NOTE = ("deck", "tags", "id", "guid", "notetype")
_UNUSED = "\0"


def read(table: Delimited) -> None:
    rows = table.rows()
    if any(sum(map(bool, r.cells)) > 1 or fields.CLOZE.search("".join(r.cells)) for r in rows):
        _Reader(table).read(rows)
    elif rows:
        hint = "a card takes two cells of a row, or a cloze"
        table.document.leave_out("no row of this table is a card", rows[0].line, hint)


class _Reader:
    def __init__(self, table: Delimited) -> None:
        self.document = table.document
        self.options = table.options
        self.separator, *self.rivals = table.separators
        self._line = 0
        declared = self.options.get("html", "").strip().lower()
        self.is_html = declared == "true" if declared else _FROM_ANKI.search(self.document.text)

    def read(self, rows: list[Row]) -> None:
        titles = enumerate(rows[:MOST_TITLE_ROWS])
        header = next((index for index, row in titles if is_header(row)), None)
        if "columns" in self.options:
            names = re.split(f"[\t{re.escape(self.separator)}]", self.options["columns"])
        elif header is not None:
            for row in rows[:header]:
                self.document.leave_out("this row stands above the header", row.line)
            names, rows = (
                rows[header].cells,
                [r for r in rows[header:] if r.cells != rows[header].cells],
            )
            if not any(role(name) in ("recto", "verso") for name in names):
                names = [TERMS.get(keys.fold(name), name) for name in names]
        else:
            names = self._nameless(rows)
        for name in _ABOUT_THE_NOTE:
            number = self.options.get(f"{name} column", "").strip()
            if re.fullmatch("[1-9][0-9]{0,2}", number):
                names += [""] * (int(number) - len(names))
                names[int(number) - 1] = name
        # A column that numbers the rows is no part of their cards.
        names = [_UNUSED if name in ("#", "N°", "n°") else role(name) or name for name in names]
        for row in rows:
            self._add(row, names)

    def _nameless(self, rows: list[Row]) -> list[str]:
        first = min(index for row in rows for index, cell in enumerate(row.cells) if cell)
        if self.options:
            width = max(len(row.cells) for row in rows)
        else:
            widths = Counter(len(whole_cells(row.cells, self.separator)) for row in rows)
            width = max(widths, key=lambda width: (width > 1, widths[width]))
            message = "no row names the columns, so this one was taken for a card"
            if self.rivals:
                message += f", and cut at {self.separator!r} though {self.rivals[0]!r} would do too"
            hint = "add a first row such as `recto`, `verso`, `tags`"
            self.document.warn("guessed", message, rows[0].line, hint)
        return [_UNUSED] * first + [""] * (width - first)

    def _add(self, row: Row, names: list[str]) -> None:
        document, span, cells = self.document, self.document.span(row.line), row.cells
        if any(cells[len(names) :]) and len(whole := whole_cells(cells, self.separator)) > 1:
            cells = whole
        if any(cells[len(names) :]):
            message = "this row has more cells than the others; the last ones went into its bonus"
            hint = f"put a cell that holds {self.separator!r} between double quotes"
            document.warn("guessed", message, row.line, hint)
        about = {name: self.options.get(name, "") for name in ("deck", "notetype")}
        content = []
        for name, cell in zip_longest(names, cells, fillvalue=""):
            if name in _ABOUT_THE_NOTE:
                about[name] = cell or about.get(name, "")
            elif name == "inverted" and not about["notetype"]:
                content.append((name, self._flag(cell, row.line)))
            elif name != _UNUSED:
                content.append((name, cell and self._markdown(cell, row.line)))
        if "optional" in about["notetype"] and len(content) > 2 and not content[2][0]:
            content[2] = "inverted", content[2][1]
        start = Card(
            id=identifier(about.get("id", "")),
            guid=identifier(about.get("guid", "")),
            inverted=fields.is_reversed_type(about["notetype"]),
            tags=fields.tags_in(self.options.get("tags", ""))
            + fields.tags_in(about.get("tags", "")),
            source=document.citation,
        )
        if card := fields.card_from(content, start, document.collector, span):
            deck = Deck(deck_name(about["deck"] or document.name), lang="")
            document.collector.add(Candidate(card, deck, span, has_local_id=bool(card.id)))

    def _flag(self, cell: str, line: int) -> str:
        if not cell or cell.casefold() in fields.FLAGS:
            return cell
        message = f"`{cell[:40]}` is neither yes nor no, so this card is not inverted"
        self.document.warn("guessed", message, line, "write yes or no")
        return "no"

    def _markdown(self, cell: str, line: int) -> str:
        self._line = line
        if self.is_html or ("html" not in self.options and _ENTITY.search(cell)):
            return self._converter.to_markdown(
                cell if "html" in self.options else _with_lone_tags_as_text(cell)
            )
        masked = prose.Masked(cell)
        text = tidy(masked, _with_lone_tags_as_text(masked.text), self._medium)
        return masked.restore(masked.with_hard_breaks(text))

    @cached_property
    def _converter(self) -> "FieldConverter":
        from rectoverso.importers.anki.html import FieldConverter

        return FieldConverter(self._medium, dollars_are_maths=not self.options)

    def _medium(self, name: str) -> str | None:
        return self.document.medium(name, self._line, anywhere=True)


def _with_lone_tags_as_text(cell: str) -> str:
    """Where nothing closes it, `<a>` is the group that a generates, and `a<b>c` compares."""
    lower = cell.lower()
    closed = {letter for letter in "abipsu" if f"</{letter}>" in lower}
    return _ONE_LETTER.sub(lambda m: m[0] if m[1].lower() in closed else f"&lt;{m[1]}>", cell)
