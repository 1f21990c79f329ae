import re
from argparse import Namespace
from collections.abc import Iterator
from typing import Any, NamedTuple

from rectoverso import api
from rectoverso.anki.changes import Change, Changes, FieldChange, field_changes, plain, question
from rectoverso.anki.history import Baseline
from rectoverso.anki.searches import Searches
from rectoverso.cli import summary
from rectoverso.cli.json_output import diagnostic_as_json, print_json
from rectoverso.cli.markdown_output import code
from rectoverso.cli.printing import progress, say, show_diagnostics

_CONTEXT = 40


class _Entry(NamedTuple):
    change: Change
    question: str
    fields: list[FieldChange]

    @property
    def remark(self) -> str:
        if self.change.former_deck:
            return f"{self.change.former_deck} → {self.change.deck}"
        return ", ".join(f"c{number}" for number in self.change.dropped)


_Entries = dict[str, list[_Entry]]


def run(arguments: Namespace) -> int:
    with progress() as advance:
        report = api.diff(arguments.old, arguments.paths, progress=advance)
    baseline, changes, searches = report.baseline, report.changes, report.searches
    if not (baseline and changes and searches):
        show_diagnostics(report.diagnostics)
        return 1
    entries = {
        kind: [_entry(change, baseline, is_edit=kind == "edited") for change in notes]
        for kind, notes in summary.kinds_of_change(changes).items()
    }
    if arguments.format == "json":
        print_json(_as_json(entries, changes, searches))
    elif arguments.format == "markdown":
        say("\n".join(_as_markdown(entries, changes, searches)))
    else:
        say("\n".join((*_as_text(entries, changes, searches), *summary.scope(report))))
    return 0


def _entry(change: Change, baseline: Baseline, is_edit: bool) -> _Entry:
    asked = change.note.content.recto if change.note else question(change.guid, baseline)
    return _Entry(change, plain(asked), field_changes(change, baseline) if is_edit else [])


def _as_json(entries: _Entries, changes: Changes, searches: Searches) -> dict[str, Any]:
    def as_json(entry: _Entry) -> dict[str, Any]:
        change = entry.change
        details = {
            "fields": [field._asdict() for field in entry.fields],
            "former_deck": change.former_deck,
            "numbers": change.dropped,
        }
        common = {
            "id": change.id,
            "guid": change.guid,
            "deck": change.deck,
            "question": entry.question,
        }
        return common | {name: value for name, value in details.items() if value}

    return {
        **{kind.replace(" ", "_"): list(map(as_json, found)) for kind, found in entries.items()},
        "unchanged": changes.unchanged,
        "risks": list(map(diagnostic_as_json, changes.risks)),
        "searches": searches._asdict(),
    }


def _as_text(entries: _Entries, changes: Changes, searches: Searches) -> Iterator[str]:
    for kind, found in entries.items():
        if found:
            yield f"{kind.capitalize()}:"
        for entry in found:
            yield f"  {entry.change.id}: {entry.remark or _shortened(entry.question)}"
            for field in entry.fields:
                before, after = _around_the_change(field)
                yield f"    {field.field}\n      - {before}\n      + {after}"
    for risk in changes.risks:
        yield f"warning[{risk.code}]: {risk.span}: {risk.message}; {risk.hint}"
    yield f"{summary.change_counts(changes)}."
    for advice, search in summary.housekeeping(changes, searches):
        yield f"{advice}\n  {search}".rstrip()


def _as_markdown(entries: _Entries, changes: Changes, searches: Searches) -> Iterator[str]:
    yield f"{summary.change_counts(changes)}."
    if changes.risks:
        yield "\n### Review history at risk\n"
        yield from (f"- {code(risk.message)}" for risk in changes.risks)
    for kind, found in entries.items():
        if found:
            yield f"\n### {kind.capitalize()}\n"
        for entry in found:
            yield f"- {code(entry.change.id)}: {code(entry.remark or _shortened(entry.question))}"
            for field in entry.fields:
                yield f"  - {field.field}: {' → '.join(map(code, _around_the_change(field)))}"
    if housekeeping := list(summary.housekeeping(changes, searches)):
        yield "\n### After importing"
    for advice, search in housekeeping:
        yield "\n" + re.sub(r"[\\`*_<>\[\]$&@#~|]", r"\\\g<0>", advice)
        if search:
            yield f"\n    {search}"


def _around_the_change(field: FieldChange) -> tuple[str, str]:
    """Both texts without most of the start and the end that they share."""
    before, after = field.before, field.after
    start = _shared(before, after)
    end = _shared(before[start:][::-1], after[start:][::-1])
    start, end = max(start - _CONTEXT, 0), max(end - _CONTEXT, 0)
    lead, trail = "…" if start else "", "…" if end else ""
    return (
        f"{lead}{before[start : len(before) - end]}{trail}",
        f"{lead}{after[start : len(after) - end]}{trail}",
    )


def _shared(one: str, other: str) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(one), len(other)))


def _shortened(text: str) -> str:
    return text if len(text) <= 2 * _CONTEXT else f"{text[: 2 * _CONTEXT]}…"
