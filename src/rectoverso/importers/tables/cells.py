"""What the cells of a workbook show. Hidden sheets show nothing."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring

from rectoverso.importers.tables.numbers import formatted

_TABLE, _TEXT, _STYLE, _OFFICE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("table", "text", "style", "office")
)
_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"
_GAPS = {f"{_TEXT}s": " ", f"{_TEXT}tab": " ", f"{_TEXT}line-break": "\n"}


class Cell(NamedTuple):
    row: int
    column: int
    """Both count from 1."""
    text: str
    is_date: bool = False


_Sheets = Iterator[tuple[str, Iterator[Cell]]]


def filled_cells(data: bytes) -> dict[str, list[Cell]]:
    """By sheet, in the order of reading. Raises ValueError for a damaged file."""
    try:
        if not data.startswith(b"PK"):
            read = _old_excel
        else:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                read = _open_document if "content.xml" in archive.namelist() else _excel
        found = {title: sorted(c for c in cells if c.text.strip()) for title, cells in read(data)}
    except Exception as failure:  # the libraries let through whatever damage leads them to
        raise ValueError(str(failure)[:200] or type(failure).__name__) from None
    return {title: cells for title, cells in found.items() if cells}


def _cell(row: int, column: int, value: object, code: str) -> Cell:
    if isinstance(value, bool):
        text = str(value).upper()
    elif isinstance(value, int | float):
        text = formatted(value, code)
    elif isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        text = f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    elif isinstance(value, datetime.datetime):
        text = str(value).removesuffix(" 00:00:00")
    else:
        text = str(value)
    return Cell(row, column, text, isinstance(value, datetime.date))


def _shifted(text: str, position: str | None) -> str:
    """Without its position, the 2 of x² would be a factor."""
    tag = (position or "")[:3]
    return f"<{tag}>{text}</{tag}>" if tag in ("sub", "sup") and text.strip() else text


def _excel(data: bytes) -> _Sheets:
    from openpyxl import load_workbook
    from openpyxl.cell.rich_text import CellRichText
    from openpyxl.utils.escape import unescape
    from openpyxl.worksheet.worksheet import Worksheet

    def cells(sheet: Worksheet) -> Iterator[Cell]:
        # `iter_rows` would make every empty cell up to the furthest one that has a style.
        for (row, column), cell in sheet._cells.items():
            if isinstance(value := cell.value, CellRichText):
                value = "".join(
                    run if isinstance(run, str) else _shifted(run.text, run.font.vertAlign)
                    for run in value
                )
            if value is not None and cell.data_type != "e":
                value = unescape(value) if isinstance(value, str) else value
                yield _cell(row, column, value, cell.number_format)

    with warnings.catch_warnings(action="ignore"):  # about what it would lose in saving
        workbook = load_workbook(io.BytesIO(data), data_only=True, rich_text=True)
    return ((s.title, cells(s)) for s in workbook.worksheets if s.sheet_state == "visible")


def _old_excel(data: bytes) -> _Sheets:
    import xlrd
    from openpyxl.styles.numbers import is_timedelta_format
    from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

    book = xlrd.open_workbook(file_contents=data, formatting_info=True, logfile=io.StringIO())
    positions = [{1: "sup", 2: "sub"}.get(font.escapement) for font in book.font_list]

    def cells(sheet: xlrd.sheet.Sheet) -> Iterator[Cell]:
        for row in range(sheet.nrows):
            for column, cell in enumerate(sheet.row(row)):
                style = book.xf_list[sheet.cell_xf_index(row, column)]
                code = book.format_map[style.format_key].format_str or "General"
                value: object = cell.value
                if cell.ctype == xlrd.XL_CELL_DATE:
                    epoch = MAC_EPOCH if book.datemode else WINDOWS_EPOCH
                    value = from_excel(float(cell.value), epoch, is_timedelta_format(code))
                elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
                    value = bool(value)
                elif runs := sheet.rich_text_runlist_map.get((row, column)):
                    value = "".join(
                        _shifted(str(cell.value)[start:end], positions[font])
                        for (start, font), (end, _) in pairwise(
                            [(0, style.font_index), *runs, (len(str(value)), 0)]
                        )
                    )
                if cell.ctype != xlrd.XL_CELL_ERROR:
                    yield _cell(row + 1, column + 1, value, code)

    return ((sheet.name, cells(sheet)) for sheet in book.sheets() if not sheet.visibility)


def _open_document(data: bytes) -> _Sheets:
    """It keeps each cell's text as it was shown."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        root = fromstring(archive.read("content.xml"))
    styles = {
        style.get(f"{_STYLE}name"): {key: x for part in style for key, x in part.items()}
        for style in root.iter(f"{_STYLE}style")
    }

    def text(element: Element) -> str:
        inner = (element.text or "") + "".join(text(c) + (c.tail or "") for c in element)
        style = styles.get(element.get(f"{_TEXT}style-name"), {})
        position = style.get(f"{_STYLE}text-position", "")
        position = re.sub("^-.*", "sub", re.sub("^[1-9].*", "super", position))
        return _GAPS.get(element.tag) or _shifted(inner, position)

    def cells(table: Element) -> Iterator[Cell]:
        for rows, row in _repeated(table.iter(f"{_TABLE}table-row"), "rows"):
            for columns, cell in _repeated(iter(row), "columns"):
                shown = re.sub(" +", " ", "\n".join(map(text, cell.findall(f"{_TEXT}p"))))
                kind = cell.get(f"{_CALC}value-type") or cell.get(f"{_OFFICE}value-type")
                if shown and kind != "error" and cell.tag == f"{_TABLE}table-cell":
                    yield from (Cell(r, c, shown, kind == "date") for r in rows for c in columns)

    for table in root.iter(f"{_TABLE}table"):
        if styles.get(table.get(f"{_TABLE}style-name"), {}).get(f"{_TABLE}display") != "false":
            yield table.get(f"{_TABLE}name", ""), cells(table)


def _repeated(elements: Iterator[Element], kind: str) -> Iterator[tuple[range, Element]]:
    """Each row or cell, with the numbers of those that it stands for."""
    start = 1
    for element in elements:
        end = start + int(element.get(f"{_TABLE}number-{kind}-repeated", 1))
        yield range(start, end), element
        start = end
