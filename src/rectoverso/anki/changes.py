"""What a learner will see change, and the edits that would cost or misplace review history."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import NamedTuple

from rectoverso.anki import notetypes
from rectoverso.anki.history import Baseline
from rectoverso.anki.ledger import same_deck
from rectoverso.anki.record import Record
from rectoverso.core import clozes, variants
from rectoverso.core.diagnostic import Diagnostic, Span, warning
from rectoverso.core.model import Note


class FieldChange(NamedTuple):
    field: str
    before: str
    after: str


class Change(NamedTuple):
    guid: str
    id: str
    deck: str
    note: Note | None = None
    """None for a removed note."""
    former_deck: str = ""
    dropped: tuple[int, ...] = ()
    """The cloze numbers that are gone."""


class Changes(NamedTuple):
    added: list[Change]
    edited: list[Change]
    removed: list[Change]
    moved: list[Change]
    reversed_off: list[Change]
    clozes_dropped: list[Change]
    unchanged: int
    risks: list[Diagnostic]


def compare(
    baseline: Baseline, notes: Sequence[Note], records: Mapping[str, Record], is_whole: bool
) -> Changes:
    """`records` are those of the new release, which leaves out the notes of other projects."""
    before = baseline.records
    changes = Changes([], [], [], [], [], [], 0, [])
    unchanged = 0
    for note in notes:
        old, new = before.get(note.guid), records[note.guid]
        if old is new:
            unchanged += 1
            continue
        change = Change(note.guid, note.id, note.deck, note)
        if old is None or old.is_removed:
            changes.added.append(change)
            continue
        is_edited = new.stamp > old.stamp or new.digest != old.digest
        if not same_deck(old.deck, new.deck):
            changes.moved.append(change._replace(former_deck=old.deck))
        elif not is_edited:
            unchanged += 1
        if is_edited:
            changes.edited.append(change)
            changes.risks.extend(_risks_of_edit(note, old, baseline))
        lost = tuple(ordinal + 1 for ordinal in old.ordinals if ordinal not in new.ordinals)
        if lost and old.is_cloze == new.is_cloze:
            kind = changes.clozes_dropped if new.is_cloze else changes.reversed_off
            kind.append(change._replace(dropped=lost if new.is_cloze else ()))
    newly_gone = [
        guid
        for guid, old in (before.items() if is_whole else ())
        if not old.is_removed and (guid not in records or records[guid].is_removed)
    ]
    returned = dict(_new_guids(baseline, newly_gone, changes.added, records))
    changes.risks.extend(returned.values())
    changes.removed.extend(
        Change(guid, before[guid].id, before[guid].deck)
        for guid in newly_gone
        if guid in records or guid in returned
    )
    return changes._replace(unchanged=unchanged)


def field_changes(change: Change, baseline: Baseline) -> list[FieldChange]:
    """Empty when no package at hand holds the earlier text."""
    stored, note = baseline.notes.get(change.guid), change.note
    if stored is None or note is None:
        return []
    kind = notetypes.type_of(note.content)
    after = dict(zip(kind.content_fields, notetypes.content_fields(note.content), strict=True))
    before = (
        stored.fields
        if stored.type.id == kind.id
        else {next(iter(after)): question(note.guid, baseline)}
    )
    pairs = [(name, before.get(name, ""), value) for name, value in after.items()]
    pairs.append(("Id", baseline.records[change.guid].id, note.id))
    pairs.append(("Tags", " ".join(sorted(stored.tags)), " ".join(sorted(note.content.tags))))
    return [
        FieldChange(name, *_distinct_forms(old, new))
        for name, old, new in pairs
        # A derivation's steps stand in two fields.
        if old != new and not (name == "Hints" and before.get("Steps") != after.get("Steps"))
    ]


def question(guid: str, baseline: Baseline) -> str:
    """The first field that a note had."""
    stored = baseline.notes.get(guid)
    return next(iter(stored.fields.values()), "") if stored else ""


def plain(field: str) -> str:
    import html

    text = re.sub(r'<img src="([^"]*)"[^>]*>', r"[\1]", variants.first_only(field))
    text = re.sub(r"</?(?:span|em|strong|code|[abiu])\b[^>]*>", "", text)
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", text)).split())


def _distinct_forms(old: str, new: str) -> tuple[str, str]:
    """As text, unless only the markup changed."""
    return (plain(old), plain(new)) if plain(old) != plain(new) else (old, new)


def _risks_of_edit(note: Note, old: Record, baseline: Baseline) -> Iterator[Diagnostic]:
    if old.is_cloze != bool(note.content.clozes) or not old.digest:
        message = f"learners have `{note.id}` with another note type, so Anki will skip it"
        yield _risk("type-changed", message, note, "they must use Change Note Type, then import")
    elif old.is_cloze:
        before = _answers(question(note.guid, baseline))
        after = _answers(note.content.recto)
        # An answer that left its number for another takes no history with it.
        reused = {number for _, number in after}
        numbers = dict(sorted(after - before))
        for answer, number in sorted(before - after):
            if answer in numbers:
                effect = (
                    "its history goes to another text" if number in reused else "it starts afresh"
                )
                message = f"“{plain(answer)}” was c{number} and is now c{numbers[answer]}: {effect}"
                yield _risk("clozes-renumbered", message, note, "give it back its number")
                return


def _answers(field: str) -> set[tuple[str, int]]:
    answers: set[tuple[str, int]] = set()

    def collect(cloze: clozes.Cloze) -> str:
        answers.update((cloze.answer, number) for number in cloze.numbers)
        return cloze.answer

    clozes.fill(variants.first_only(field), collect)
    return answers


def _new_guids(
    baseline: Baseline, gone: Sequence[str], added: Sequence[Change], own: Container[str]
) -> Iterator[tuple[str, Diagnostic]]:
    """The notes that are gone but have come back under another GUID."""
    known = baseline.records
    # To go back to an earlier GUID is the repair, not the mistake.
    notes = [change.note for change in added if gone and change.note and change.guid not in known]
    by_id = {note.id: note for note in notes}
    by_digest = {note.digest: note for note in notes}
    by_question = {note.content.recto: note for note in notes}
    for guid in gone if notes else ():
        old = known[guid]
        if guid not in own:
            if new := by_digest.get(old.digest):
                message = (
                    f"`{new.id}` has a new namespace, so it comes as a new note, without history"
                )
                hint = "restore rectoverso.toml from version control"
                yield guid, _risk("namespace-changed", message, new, hint)
        elif (new := by_id.get(old.id)) and old.is_cloze != bool(new.content.clozes):
            kind = "a standard card" if old.is_cloze else "a cloze"
            message = f"`{new.id}` has become {kind}, so it comes as a new note, without history"
            yield (
                guid,
                _risk("type-changed", message, new, "to keep the history, keep its kind"),
            )
        elif new := by_digest.get(old.digest) or by_question.get(question(guid, baseline)):
            message = (
                f"`{old.id}` has become `{new.id}`, so it comes as a new note, without history"
            )
            yield guid, _risk("id-changed", message, new, f"give it back the id `{old.id}`")


def _risk(code: str, message: str, note: Note, hint: str) -> Diagnostic:
    return warning(code, message, Span(note.file, note.line, 1), hint)
