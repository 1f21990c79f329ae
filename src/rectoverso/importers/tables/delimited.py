"""Text as rows of cells, as spreadsheets, Anki and people write it."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from rectoverso.core.diagnostic import InputError
from rectoverso.deckfile import keys
from rectoverso.importers import fields
from rectoverso.importers.document import Document

TERMS = {"term": "recto", "terme": "recto", "definition": "verso"}
MOST_TITLE_ROWS = 10

# In order of preference: French text is full of commas, and so its tables use semicolons.
_SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|"}
# A spreadsheet that saves the file again may quote such a line, and pads it with empty cells.
_OPTION = re.compile(
    r'("?)(?:#(separator|html|tags|columns|deck|notetype|if matches|\w+ column):|sep=)'
    r"(.+?)\1(?P<padding>[,;\t]*+) *"
)
_BRACKET = re.compile(r"[][(){}$]")
_SAMPLE_ROWS = 200
_HOW_TO_QUOTE = 'put a cell that holds quotes between quotes, and double its own: "a ""b"" c"'


class Row(NamedTuple):
    line: int
    cells: list[str]


class Delimited:
    def __init__(self, document: Document, separator: str = "") -> None:
        self.document = document
        self.options: dict[str, str] = {}
        """Those of the `#name:value` lines with which Anki's export starts."""
        self._first_line = 0
        self._given = separator
        for number, line in enumerate(document.lines):
            if option := _OPTION.fullmatch(line):
                self.options[option[2] or "separator"] = option[3]
                self._given = self._given or option["padding"][:1]
                self._first_line = number + 1
            elif line.strip(",;\t ") and not line.startswith("#"):
                break

    @cached_property
    def separators(self) -> list[str]:
        """The one that fits best, then any that fit as well."""
        written = self._given or self.options.get("separator", "")
        named = (_SEPARATORS | {"colon": ":"}).get(written.strip().lower(), written)
        if len(named) == 1 and named not in '" ':
            return [named]
        fitness = {separator: self._fitness(separator) for separator in _SEPARATORS.values()}
        best = [separator for separator in fitness if fitness[separator] == max(fitness.values())]
        # No text holds a tab by chance.
        return best[:1] if best[0] == "\t" else best

    def names_its_columns(self) -> bool:
        return bool(self.options) or any(map(is_header, self._sample(self.separators[0])[:1]))

    def has_tabs(self) -> bool:
        """Whether a plain text file is a table."""
        rows = self._sample("\t") if "\t" in self.document.text else []
        filled = sum(sum(map(bool, row.cells)) > 1 for row in rows)
        return (
            bool(self.options)
            or filled > 0.75 * len(rows)
            or any(map(is_header, rows[:MOST_TITLE_ROWS]) if filled else ())
        )

    def rows(self) -> list[Row]:
        return list(self._rows(self.separators[0], reports=True))

    def _rows(self, separator: str, reports: bool = False) -> Iterator[Row]:
        lines, number = self.document.lines, self._first_line
        counts = Counter(line.count(separator) for line in lines[number : number + _SAMPLE_ROWS])
        usual = max(counts, key=lambda count: (count > 0, counts[count]), default=0)
        while number < len(lines):
            line = lines[number]
            if line.startswith("#") and self._is_comment(number, separator, reports):
                number += 1
                continue
            cells, size = self._record(number, separator)
            # Lines that are each a whole row were not meant to be one.
            are_rows = size > 1 and all(
                x.count(separator) == usual for x in lines[number : number + size] if x
            )
            if separator == "\t" and (cells is None or (are_rows and not self.options)):
                cells, size = list(map(_unquoted, line.split("\t"))), 1
            elif cells is None:
                message = "the quotes of this row do not pair up"
                raise InputError("bad-table", message, self.document.span(number), _HOW_TO_QUOTE)
            elif are_rows and reports and not self.options:
                message = f"a quote here closes on line {number + size}, so this is one row"
                self.document.warn("guessed", message, number, _HOW_TO_QUOTE)
            if any(map(str.strip, cells)):
                yield Row(number, [cell.strip() for cell in cells])
            number += size

    def _record(self, number: int, separator: str) -> tuple[list[str] | None, int]:
        """The cells of the row that starts on this line, and how many lines it takes."""
        lines = self.document.lines
        if '"' not in lines[number]:
            return lines[number].split(separator), 1
        rest = (f"{lines[n]}\n" for n in range(number, len(lines)))
        reader = csv.reader(rest, delimiter=separator, strict=True, skipinitialspace=True)
        try:
            return next(reader), reader.line_num
        except csv.Error:
            return None, 1

    def _is_comment(self, number: int, separator: str, reports: bool) -> bool:
        """As in Anki, but for a header; and `#P,…` is a card unless Anki's options are there."""
        first, *others = cells = self.document.lines[number].split(separator)
        if not any(map(str.strip, others)):
            return not fields.CLOZE.search(first)
        is_marked = bool(self.options) or first.startswith("# ")
        is_comment = is_marked and not is_header(Row(number, cells))
        if is_comment and reports:
            hint = "if it is a card, put its first cell between double quotes"
            self.document.leave_out("this row was taken for a comment", number, hint)
        return is_comment

    def _sample(self, separator: str) -> list[Row]:
        rows = [Row(0, [])]
        with suppress(InputError):
            rows.extend(islice(self._rows(separator), _SAMPLE_ROWS))
            del rows[0]  # it stood for the row that could not be read
        return rows

    def _fitness(self, separator: str) -> tuple[bool, float]:
        """Whether it reveals a header, and what share of the rows it cuts alike."""
        rows = self._sample(separator) if separator in self.document.text else []
        cut = [row.cells for row in rows if len(row.cells) > 1]
        has_header = any(len(row.cells) > 1 and is_header(row) for row in rows[:MOST_TITLE_ROWS])
        widths = Counter(len(whole_cells(cells, separator)) for cells in cut)
        alike = max((count for width, count in widths.items() if width > 1), default=0)
        # A row that is cut into another number of cells still counts for something.
        share = (alike + len(cut) / 4) / max(len(rows), 1)
        return has_header, share


def is_header(row: Row) -> bool:
    names = [role(cell) or TERMS.get(keys.fold(cell[:20])) for cell in row.cells if cell.strip()]
    if "cloze" in names or "recto" in names:
        return all(names) or sum(map(bool, names)) > 1
    # The questions are then in the first column that has no known name.
    roles = set(map(role, row.cells)) - {""}
    return "verso" in roles and len(roles) > 1


def role(name: str) -> str:
    return fields.role(name.strip("#*: \xa0"))


def whole_cells(cells: list[str], separator: str) -> list[str]:
    """Join again what a separator has cut inside brackets or a formula, as in `[0;1]`."""
    joined: list[str] = []
    start, depth = 0, Counter[str]()
    for index, cell in enumerate(cells):
        depth.update(_BRACKET.findall(cell))
        # French intervals face either way, as in `]0;1[`.
        is_open = (
            (depth["["] + depth["]"]) % 2
            or depth["$"] % 2
            or depth["("] > depth[")"]
            or depth["{"] > depth["}"]
        )
        if not is_open or separator == "\t":
            joined.append(separator.join(cells[start : index + 1]))
            start, depth = index + 1, Counter()
    return joined + cells[start:]


def _unquoted(cell: str) -> str:
    is_quoted = re.fullmatch(r'"(?:[^"]|"")*+"', cell)
    return cell[1:-1].replace('""', '"') if is_quoted else cell
