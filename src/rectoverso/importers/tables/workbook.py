"""The sheets of an Excel or OpenDocument workbook, each as a table with tabs."""

import csv
import io
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from rectoverso.core import limits, workers
from rectoverso.core.diagnostic import InputError, Span
from rectoverso.importers.collector import Collector
from rectoverso.importers.document import Document, Folder
from rectoverso.importers.tables.cells import Cell, filled_cells
from rectoverso.importers.texts import clean
from rectoverso.workspace import files

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")

_NEAR_COLUMNS = 30
_MOST_CELLS = 2_000_000


class Sheet(Document):
    """Its spans count rows, which may hold several lines."""

    def __init__(
        self, path: Path, folder: Folder, collector: Collector, title: str, cells: list[Cell]
    ) -> None:
        self._cells = cells
        self._numbers: list[int] = []
        self._place = files.display_name(path) + (title and f"[{title}]")
        super().__init__(path, folder, collector)
        self.name += title and f"::{title}"

    def span(self, line: int) -> Span:
        number = self._numbers[min(line, len(self._numbers) - 1)]
        return super().span(line)._replace(file=self._place, line=number)

    def _read(self) -> str:
        lines = []
        used = {cell.column for cell in self._cells}
        # Empty columns count in `#tags column:3`, but a stray cell far away must not widen rows.
        columns = sorted(used.union(range(min(used), min(max(used), min(used) + _NEAR_COLUMNS))))
        if len(columns) * len({cell.row for cell in self._cells}) > _MOST_CELLS:
            message = f"the table of this sheet has over {_MOST_CELLS:,} cells"
            hint = "put its cards in a sheet of their own"
            raise InputError("limit", message, Span(self._place), hint)
        for number, cells in groupby(self._cells, lambda cell: cell.row):
            texts = {cell.column: clean(cell.text).replace("\t", " ") for cell in cells}
            row = io.StringIO()
            csv.writer(row, "excel-tab", lineterminator="\n").writerow(
                texts.get(column, "") for column in columns
            )
            lines.append(row.getvalue())
            self._numbers += [number] * lines[-1].count("\n")
        for date in (cell for cell in self._cells if cell.is_date):
            message = f"the sheet holds this as a date, which became {date.text}"
            hint = "if it was typed as a fraction, format the cell as text and type it again"
            self.collector.warn("guessed", message, Span(self._place, date.row, 1), hint)
        return "".join(lines)


def sheets(path: Path, folder: Folder, collector: Collector) -> Iterator[Sheet]:
    data, seconds = files.read_bytes(path), limits.WORKBOOK_SECONDS
    try:
        # A small file may describe a sheet that fills the memory.
        found = workers.run(filled_cells, data, seconds=seconds, imports=["openpyxl", "xlrd"])
    except (TimeoutError, workers.WorkerLost):
        message = f"this workbook is too large to be read in {seconds} s"
        raise InputError("limit", message, files.span_of(path), "save its cards as CSV") from None
    except ValueError as failure:
        message, hint = f"cannot read this workbook: {failure}", "save its cards as CSV"
        raise InputError("bad-table", message, files.span_of(path), hint) from None
    for title, cells in found.items():
        yield Sheet(path, folder, collector, clean(title) if len(found) > 1 else "", cells)
