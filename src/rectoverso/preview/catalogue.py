"""A project's cards and problems as the author's page reads them, one sheet for each deck file.

templates/preview/author/catalogue.js is the other end.
"""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rectoverso.compile.compiled import CompiledFile, Verdict
from rectoverso.core.diagnostic import Diagnostic, InputError, Span, has_errors
from rectoverso.core.source import Source
from rectoverso.driver.compilation import Compilation
from rectoverso.preview.card_lines import CardLines
from rectoverso.preview.cards import Json, LinkedCard, card_as_json, dumps, linked_cards
from rectoverso.workspace import files
from rectoverso.workspace.attachments import Medium, fingerprint

_OPENING_CARDS = 12


class Sheet(NamedTuple):
    path: Path
    compiled: CompiledFile
    cards: list[LinkedCard]
    diagnostics: list[Diagnostic]
    card_lines: CardLines
    """Of the cards that it shows, which are earlier ones while the file cannot be read."""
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
        diagnostics: dict[str, list[Diagnostic]] = defaultdict(list)
        for diagnostic in compilation.assembly.diagnostics:
            diagnostics[diagnostic.span.file].append(diagnostic)
        earlier = {sheet.path: sheet for sheet in self.sheets.values()}
        sheets = {}
        for path, cards in linked_cards(compilation).items():
            file = compilation.compiled[path]
            own = diagnostics.pop(file.name, [])
            sheet = _sheet(path, file, cards, own, earlier.get(path))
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
            sheets[key] = sheet._replace(json=dumps(content))
            if not (room := room - len(content["cards"])):
                break
        return Catalogue(sheets, arrivals=self.arrivals)

    @property
    def media(self) -> dict[str, Medium]:
        sheets = self.sheets.values()
        return {name: medium for s in sheets for name, medium in s.compiled.media.items()}

    def json(self, since: int = 0) -> str:
        """For a page that already has the sheets of revision `since`."""
        news = (f'"{k}":{s.json}' for k, s in self.sheets.items() if self.arrivals[k] > since)
        return (
            f'{{"revision":{self.revision},"order":{dumps(list(self.sheets))},'
            f'"problems":{dumps([_problem(d) for d in self.problems])},'
            f'"sheets":{{{",".join(news)}}}}}'
        )


def verdict_as_json(verdict: Verdict) -> Json:
    outcome = verdict.outcome if verdict.role == "claim" else verdict.role
    found = {"outcome": outcome, "detail": verdict.detail, "position": verdict.position}
    return found | _place(verdict.span)


def _sheet(
    path: Path,
    file: CompiledFile,
    cards: list[LinkedCard],
    diagnostics: list[Diagnostic],
    earlier: Sheet | None,
) -> Sheet:
    if earlier and earlier[1:4] == (file, cards, diagnostics):
        return earlier
    source, lines = _source(path, file), [diagnostic.span.line for diagnostic in diagnostics]
    if earlier and not cards and has_errors(diagnostics):
        # While a file cannot be read, its last cards stay, with their pictures.
        shown = [card | {"stale": True} for card in json.loads(earlier.json)["cards"]]
        file = file._replace(media=earlier.compiled.media)
        card_lines = earlier.card_lines
        owners = card_lines.cards_after_edit(source.text, lines)
    else:
        shown = [_card(card, source) for card in cards]
        card_lines = CardLines.of(source, (card.compiled for card in cards))
        owners = list(map(card_lines.card_at, lines))
    problems = [_problem(d) | {"card": card} for d, card in zip(diagnostics, owners, strict=True)]
    text = dumps({"file": file.name, "cards": shown, "problems": problems})
    key = fingerprint(f"{file.fingerprint}{file.attachments!a}{text}".encode())
    return Sheet(path, file, cards, diagnostics, card_lines, text, key)


def _source(path: Path, file: CompiledFile) -> Source:
    """Empty if the file has been saved again, in which case another sheet is about to follow."""
    with suppress(InputError):
        if fingerprint(data := files.read_bytes(path)) == file.fingerprint:
            return files.decode(file.name, data)
    return Source(file.name, "")


def _card(card: LinkedCard, source: Source) -> Json:
    compiled, notes, is_held_back = card
    return card_as_json(notes) | {
        "id": notes[0].id,
        "line": compiled.line,
        "source": source.text[compiled.start : compiled.end],
        "isHeldBack": is_held_back,
        "verdicts": list(map(verdict_as_json, compiled.verdicts)),
    }


def _problem(diagnostic: Diagnostic) -> Json:
    severity, code, message, span, hint, _ = diagnostic
    return {"severity": severity, "code": code, "message": message, "hint": hint, **_place(span)}


def _place(span: Span) -> Json:
    start = span.column - span.excerpt_column
    end = start + span.length
    # Cut here, because JavaScript counts a character such as 𝔼 as two.
    excerpt = span.excerpt[:start], span.excerpt[start:end], span.excerpt[end:]
    return {"place": str(span), "line": span.line, "excerpt": excerpt if span.excerpt else None}
