"""The sheets of an Excel or OpenDocument workbook, each as a table with tabs."""

import csv
import datetime
import io
from collections.abc import Iterator
from pathlib import Path

from rectoverso.core import limits, workers
from rectoverso.core.diagnostic import InputError, Span
from rectoverso.importers.document import Document, Folder, clean
from rectoverso.importers.harvest import Harvest
from rectoverso.workspace import files

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")

_Rows = list[tuple[int, list[object]]]


class Sheet(Document):
    """Its spans count rows, which may hold several lines."""

    def __init__(
        self, path: Path, folder: Folder, harvest: Harvest, title: str, rows: _Rows
    ) -> None:
        self._rows = rows
        self._numbers: list[int] = []
        self._place = files.display_name(path) + (title and f"[{title}]")
        super().__init__(path, folder, harvest)
        self.name += title and f"::{title}"

    def span(self, line: int) -> Span:
        number = self._numbers[min(line, len(self._numbers) - 1)]
        return super().span(line)._replace(file=self._place, line=number)

    def _read(self) -> str:
        lines = []
        for number, values in self._rows:
            row = io.StringIO()
            csv.writer(row, "excel-tab", lineterminator="\n").writerow(map(_shown, values))
            lines.append(row.getvalue())
            self._numbers += [number] * lines[-1].count("\n")
            for date in (value for value in values if isinstance(value, datetime.date)):
                message = f"the sheet holds this as a date, which became {_shown(date)}"
                hint = "if it was typed as a fraction, format the cell as text and type it again"
                self.harvest.warn("guessed", message, Span(self._place, number, 1), hint)
        return "".join(lines)


def sheets(path: Path, folder: Folder, harvest: Harvest) -> Iterator[Sheet]:
    data, seconds = files.read_bytes(path), limits.WORKBOOK_SECONDS
    try:
        # A small file may describe a sheet that fills the memory.
        found = workers.run(_cells, data, seconds=seconds, imports=["python_calamine"])
    except (TimeoutError, workers.WorkerLost):
        message = f"this workbook is too large to be read in {seconds} s"
        raise InputError("limit", message, files.span_of(path), "save its cards as CSV") from None
    except ValueError as failure:
        message, hint = f"cannot read this workbook: {failure}", "save its cards as CSV"
        raise InputError("bad-table", message, files.span_of(path), hint) from None
    for title, rows in found.items():
        yield Sheet(path, folder, harvest, clean(title) if len(found) > 1 else "", rows)


def _cells(data: bytes) -> dict[str, _Rows]:
    """The rows that hold something, with their numbers, of each sheet that has any."""
    from python_calamine import CalamineError, CalamineWorkbook

    found: dict[str, _Rows] = {}
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for title in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(title)
            numbered = enumerate(sheet.to_python(), sheet.start[0] + 1 if sheet.start else 1)
            if rows := [(n, list[object](row)) for n, row in numbered if any(x != "" for x in row)]:
                found[title] = rows
    except (CalamineError, OSError) as failure:
        raise ValueError(str(failure)) from None
    return found


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    # A spreadsheet shows 15 digits at most, and so 0.1 + 0.2 as 0.3.
    return clean(f"{value:.15g}" if isinstance(value, float) else str(value)).replace("\t", " ")
