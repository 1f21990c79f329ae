"""A project's cards and problems as the JSON that the page reads, one sheet for each deck file.

templates/preview/catalogue.js is the other end.
"""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from rectoverso.compile.compiled import CompiledCard, CompiledFile, Verdict
from rectoverso.core.diagnostic import Diagnostic, InputError, Span, has_errors
from rectoverso.core.model import Note
from rectoverso.driver.compilation import Compilation
from rectoverso.preview import sides
from rectoverso.workspace import files
from rectoverso.workspace.attachments import fingerprint

Json = dict[str, Any]

_OPENING_CARDS = 12
_SOUND = re.compile(r"\[sound:(rv-[\w.]+)\]")


class Sheet(NamedTuple):
    path: Path
    compiled: CompiledFile
    ids: list[str]
    diagnostics: list[Diagnostic]
    json: str
    key: str
    """Changes with anything that the page or a verdict depends on."""


class Catalogue(NamedTuple):
    """Never changed once made, so that the server's threads may read it freely."""

    sheets: Mapping[str, Sheet] = {}
    """By key, in the project's order."""
    problems: Sequence[Diagnostic] = ()
    """Those that belong to no deck file, such as a preamble's."""
    revision: int = 0
    arrivals: Mapping[str, int] = {}
    """The revision since which each sheet has been here."""

    def updated(self, compilation: Compilation) -> "Catalogue":
        """The next revision, in which only the sheets that have changed are made again."""
        notes: dict[str, list[Note]] = defaultdict(list)
        for note in compilation.assembly.notes:
            notes[note.file].append(note)
        diagnostics: dict[str, list[Diagnostic]] = defaultdict(list)
        for diagnostic in compilation.assembly.diagnostics:
            diagnostics[diagnostic.span.file].append(diagnostic)
        earlier = {sheet.path: sheet for sheet in self.sheets.values()}
        sheets = {}
        for path in compilation.project.selected:
            file = compilation.compiled[path]
            own = diagnostics.pop(file.name, [])
            sheet = _sheet(path, file, notes[file.name], own, earlier.get(path))
            sheets[sheet.key] = sheet
        revision = self.revision + 1
        return Catalogue(
            sheets,
            [diagnostic for rest in diagnostics.values() for diagnostic in rest],
            revision,
            {key: self.arrivals.get(key, revision) for key in sheets},
        )

    def failed(self, diagnostic: Diagnostic) -> "Catalogue":
        """The same cards, under a problem that keeps the project from being read at all."""
        return self._replace(problems=[diagnostic], revision=self.revision + 1)

    def opening(self) -> "Catalogue":
        """Only the first cards, as revision 0: a page shows them while the rest is on its way."""
        sheets, room = {}, _OPENING_CARDS
        for key, sheet in self.sheets.items():
            content = json.loads(sheet.json)
            del content["cards"][room:]
            sheets[key] = sheet._replace(json=_dumps(content))
            if not (room := room - len(content["cards"])):
                break
        return Catalogue(sheets, arrivals=self.arrivals)

    @property
    def media(self) -> dict[str, Path]:
        sheets = self.sheets.values()
        return {name: Path(path) for s in sheets for name, path in s.compiled.media.items()}

    def json(self, since: int = 0) -> str:
        """For a page that already has the sheets of revision `since`."""
        news = (f'"{k}":{s.json}' for k, s in self.sheets.items() if self.arrivals[k] > since)
        return (
            f'{{"revision":{self.revision},"order":{_dumps(list(self.sheets))},'
            f'"problems":{_dumps([_problem(d) for d in self.problems])},'
            f'"sheets":{{{",".join(news)}}}}}'
        )


def verdict_as_json(verdict: Verdict) -> Json:
    span, _, outcome, detail, formula = verdict
    return {"outcome": outcome, "detail": detail, "formula": formula, **_place(span)}


def _sheet(
    path: Path,
    file: CompiledFile,
    notes: list[Note],
    diagnostics: list[Diagnostic],
    earlier: Sheet | None,
) -> Sheet:
    ids = [note.id for note in notes]
    if earlier and (earlier.compiled, earlier.ids, earlier.diagnostics) == (file, ids, diagnostics):
        return earlier
    if earlier and not notes and has_errors(diagnostics):
        # While a file cannot be read, its last cards stay, with their pictures.
        cards = [card | {"stale": True} for card in json.loads(earlier.json)["cards"]]
        file = file._replace(media=earlier.compiled.media)
        owners: Mapping[int, int] = {}
    else:
        compiled = [card for deck in file.decks for card in deck.cards]
        remaining = iter(notes)
        cards = [_card(card, list(islice(remaining, len(card.drafts)))) for card in compiled]
        owners = _owners(path, compiled) if diagnostics else {}
    problems = [_problem(d) | {"card": owners.get(d.span.line)} for d in diagnostics]
    text = _dumps({"file": file.name, "cards": cards, "problems": problems})
    key = fingerprint(f"{file.fingerprint}{file.attachments!a}{text}".encode())
    return Sheet(path, file, ids, diagnostics, text, key)


def _card(card: CompiledCard, notes: list[Note]) -> Json:
    main = notes[0]
    return {
        "id": main.id,
        "deck": main.deck,
        "tags": main.content.tags,
        "line": card.line,
        "pairs": list(_pairs(notes)),
        "verdicts": list(map(verdict_as_json, card.verdicts)),
    }


def _pairs(notes: list[Note]) -> Iterator[Json]:
    """Each card that Anki makes of one card of the deck file."""
    for step, note in enumerate(notes):
        for ordinal, question, answer in sides.render(note):
            label = "Reversed" if ordinal else "Forward"
            if step or note.content.clozes:
                label = f"Step {step}" if step else f"Cloze {ordinal + 1}"
            yield {
                "label": label,
                "ordinal": ordinal,
                "question": _with_players(question),
                "answer": _with_players(answer),
            }


def _with_players(html: str) -> str:
    return _SOUND.sub(r'<audio controls preload="none" src="\1"></audio>', html)


def _owners(path: Path, cards: Sequence[CompiledCard]) -> dict[int, int]:
    """For each line that is part of a card, the index of that card."""
    owners = {}
    with suppress(InputError):
        lines = re.split(r"\r\n?|\n", files.read_source(path).text)
        for index, card in enumerate(cards):
            if 0 < card.line <= len(lines):  # the file may have been saved again
                owners.update(dict.fromkeys(_list_item(lines, card.line), index))
    return owners


def _list_item(lines: Sequence[str], number: int) -> range:
    """The numbers of the lines of the YAML list item that holds the line `number`."""

    def indent(line: int) -> float:
        text = lines[line - 1].lstrip()
        return len(lines[line - 1]) - len(text) if text and text[0] != "#" else math.inf

    first = number
    while not lines[first - 1].lstrip().startswith("-"):
        # Up to the line that holds this one, which is the nearest that is indented less.
        first = next((n for n in range(first - 1, 0, -1) if indent(n) < indent(first)), 0)
        if not first:
            return range(number, number + 1)
    last = number
    while last < len(lines) and indent(last + 1) > indent(first):
        last += 1
    return range(first, last + 1)


def _problem(diagnostic: Diagnostic) -> Json:
    severity, code, message, span, hint, _ = diagnostic
    return {"severity": severity, "code": code, "message": message, "hint": hint, **_place(span)}


def _place(span: Span) -> Json:
    start = span.column - span.excerpt_column
    end = start + span.length
    # Cut here, because JavaScript counts a character such as 𝔼 as two.
    excerpt = span.excerpt[:start], span.excerpt[start:end], span.excerpt[end:]
    return {"place": str(span), "excerpt": excerpt if span.excerpt else None}


def _dumps(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))
