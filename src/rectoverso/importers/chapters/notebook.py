"""The Markdown cells of a Jupyter notebook, as one chapter."""

import base64
import json
from contextlib import suppress
from typing import Any

from rectoverso.core.diagnostic import InputError, Span
from rectoverso.importers.document import Document
from rectoverso.importers.settings import lookup, mapping, read_json, string
from rectoverso.importers.texts import clean
from rectoverso.workspace import files

SUFFIX = ".ipynb"
_CELL_BREAK = ("", "+++", "")
_NEAR = 20_000


class Notebook(Document):
    """Its lines are those of its cells, but its spans are in the file."""

    def span(self, line: int) -> Span:
        return self._file.span(self._offsets[min(line, len(self._offsets) - 1)])

    def medium(self, written: str, line: int, **options: bool) -> str | None:
        with suppress(KeyError, ValueError):
            name = written.removeprefix("attachment:")
            return self.collector.attach(
                name, base64.b64decode(self._attachments[name, self._cells[line]])
            )
        return super().medium(written, line, **options)

    def _read(self) -> str:
        self._file = files.read_source(self.path)
        cells = lookup(read_json(self._file), "cells")
        if not isinstance(cells, list):
            hint = "save it again with a current Jupyter"
            raise InputError(
                "bad-settings", "this notebook has no cells", Span(self._file.name), hint
            )
        self._offsets, self._cells = [0], [0]
        self._attachments: dict[tuple[str, int], str] = {}
        lines, offset = [""], 0
        for index, cell in enumerate(cells):
            offset = max(self._file.text.find('"cell_type"', offset + 1), offset)
            if string(cell, "cell_type") != "markdown":
                continue
            for name, forms in mapping(cell, "attachments").items():
                self._attachments[name, index] = _joined(next(iter(mapping(forms).values()), ""))
            position = offset
            for line in (*clean(_joined(cell.get("source"))).split("\n"), *_CELL_BREAK):
                typed = json.dumps(line, ensure_ascii=False)[:-1]
                position = max(self._file.text.find(typed, position, position + _NEAR), position)
                lines.append(line)
                self._offsets.append(position)
                self._cells.append(index)
        return "\n".join(lines)


def _joined(value: Any) -> str:
    return "".join(map(str, value)) if isinstance(value, list) else str(value or "")
