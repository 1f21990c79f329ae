"""CSV and TSV, as spreadsheets and Anki's text export write them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, takewhile, zip_longest
from typing import NamedTuple

from rectoverso.core.diagnostic import InputError
from rectoverso.core.model import Card, Deck
from rectoverso.deckfile import keys
from rectoverso.importers import fields, prose
from rectoverso.importers.anki.html import Fields
from rectoverso.importers.document import Document
from rectoverso.importers.harvest import deck_name, identifier
from rectoverso.importers.tidy import tidy

# In order of preference: French text is full of commas, and so its tables use semicolons.
_SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|"}
_OPTION = re.compile(
    r"#(separator|html|tags|columns|deck|notetype|if matches|\w+ column):(.*)|(sep)=(.)\s*"
)
_HTML = re.compile(r"</(?:div|span|p|li)>|&(?:nbsp|lt|gt|amp);|\[sound:|\[/(?:\$\$?|latex)\]")
_TERMS = {"term": "recto", "terme": "recto", "definition": "verso"}
_ABOUT_THE_NOTE = ("deck", "tags", "id", "guid", "notetype")
_SAMPLE_ROWS = 200
_MOST_TITLE_ROWS = 10


class _Row(NamedTuple):
    line: int
    cells: list[str]


def is_export(document: Document) -> bool:
    lines = [line for line in document.lines[:_SAMPLE_ROWS] if line.strip()]
    return bool(lines) and bool(_OPTION.match(lines[0]) or all("\t" in x.strip() for x in lines))


def names_its_columns(document: Document) -> bool:
    first = document.lines[0]
    return bool(_OPTION.match(first)) or _is_header(
        _Row(0, re.split(r'"?[,;\t]"?', first.strip('"')))
    )


def read(document: Document) -> None:
    _Table(document).read()


class _Table:
    def __init__(self, document: Document) -> None:
        self.document = document
        found = list(takewhile(bool, map(_OPTION.fullmatch, document.lines)))
        self.options = {o[1] or "separator": o[2] or o[4] or "" for o in found if o}
        self.first_line = len(found)
        self.separator = self._separator()
        declared = self.options.get("html", "").strip()
        self.is_html = declared == "true" if declared else bool(_HTML.search(document.text))

    def read(self) -> None:
        rows = list(self._rows(self.separator))
        if not rows:
            return
        names, rows = self._columns(rows)
        for row in rows:
            self._add(row, names)

    def _rows(self, separator: str) -> Iterator[_Row]:
        lines = (f"{line}\n" for line in self.document.lines[self.first_line :])
        reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)
        line = self.first_line
        try:
            for cells in reader:
                if any(map(str.strip, cells)):
                    yield _Row(line, [cell.strip() for cell in cells])
                line = self.first_line + reader.line_num
        except csv.Error as failure:
            hint = 'put a cell that holds quotes between quotes, and double its own: "a ""b"" c"'
            message = f"cannot read this row: {failure}"
            raise InputError("bad-table", message, self.document.span(line), hint) from None

    def _separator(self) -> str:
        written = self.options.get("separator", "")
        named = (_SEPARATORS | {"colon": ":"}).get(written.strip().lower(), written)
        if len(named) == 1 and named not in '" ':
            return named
        return max(_SEPARATORS.values(), key=self._fitness)

    def _fitness(self, separator: str) -> tuple[bool, float]:
        """Whether it reveals a header, and what share of the rows it cuts alike."""
        rows: list[_Row] = []
        try:
            rows.extend(islice(self._rows(separator), _SAMPLE_ROWS))
        except InputError:
            rows.append(_Row(0, []))
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        has_header = any(len(row.cells) > 1 and _is_header(row) for row in rows[:_MOST_TITLE_ROWS])
        return has_header, max(widths.values(), default=0) / max(len(rows), 1)

    def _columns(self, rows: list[_Row]) -> tuple[list[str], list[_Row]]:
        """The name of each column, and the rows that hold cards."""
        titles = enumerate(rows[:_MOST_TITLE_ROWS])
        header = next((index for index, row in titles if _is_header(row)), None)
        if "columns" in self.options:
            names = self.options["columns"].split(self.separator)
        elif header is not None:
            for row in rows[:header]:
                self.document.leave_out("this row stands above the header", row.line)
            names, rows = rows[header].cells, rows[header + 1 :]
            rows = [row for row in rows if row.cells != names]
            if not any(fields.role(name) in ("recto", "verso") for name in names):
                names = [_TERMS.get(keys.fold(name), name) for name in names]
        else:
            used = {index for row in rows for index, cell in enumerate(row.cells) if cell}
            widths = Counter(len(row.cells) for row in rows)
            width = max(widths) if self.options else widths.most_common(1)[0][0]
            names = ["" if index >= min(used) else "unused" for index in range(width)]
            if not self.options:
                message = "no row names the columns, so this one was taken for a card"
                hint = "add a first row such as `recto`, `verso`, `tags`"
                self.document.warn("guessed", message, rows[0].line, hint)
        for name in _ABOUT_THE_NOTE:
            number = self.options.get(f"{name} column", "").strip()
            if re.fullmatch("[1-9][0-9]{0,2}", number):
                names += [""] * (int(number) - len(names))
                names[int(number) - 1] = name
        return names, rows

    def _add(self, row: _Row, names: list[str]) -> None:
        document, span = self.document, self.document.span(row.line)
        if any(row.cells[len(names) :]):
            message = "this row has more cells than the others; the last ones went into its bonus"
            hint = f"put a cell that holds {self.separator!r} between double quotes"
            document.warn("guessed", message, row.line, hint)
        about = {name: self.options.get(name, "") for name in ("deck", "notetype")}
        content = []
        for name, cell in zip_longest(names, row.cells, fillvalue=""):
            if (role := fields.role(name) or name) in _ABOUT_THE_NOTE:
                about[role] = cell or about.get(role, "")
            elif name != "unused":
                content.append((name, self._markdown(cell, row.line)))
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
        if card := fields.card_from(content, start, document.harvest, span):
            document.harvest.add(
                card, Deck(deck_name(about["deck"] or document.name), lang=""), span
            )

    def _markdown(self, cell: str, line: int) -> str:
        def medium(name: str) -> str | None:
            return self.document.medium(name, line, anywhere=True)

        if self.is_html:
            return Fields(medium, dollars_are_maths=not self.options).to_markdown(cell)
        masked = prose.Masked(cell)
        return masked.restore(masked.with_hard_breaks(tidy(masked, masked.text, medium)))


def _is_header(row: _Row) -> bool:
    names = [fields.role(cell) or _TERMS.get(keys.fold(cell[:20])) for cell in row.cells if cell]
    return ("recto" in names and "verso" in names) or (
        ("cloze" in names or "recto" in names) and (all(names) or sum(map(bool, names)) > 1)
    )
