"""Cards from the notes that Rectoverso built: the way back from `rectoverso.compile.notes`."""

from collections.abc import Iterable, Iterator
from html import unescape

from bs4 import Tag

from rectoverso.anki import notetypes
from rectoverso.anki.reader import StoredNote
from rectoverso.core.model import Card, Step, Text
from rectoverso.importers.anki.html import FieldConverter
from rectoverso.importers.html.parsing import parse
from rectoverso.importers.texts import identifier, text

Drills = dict[str, dict[int, StoredNote]]
"""The notes of drilled steps: by their card's id, then by their place in it."""

_OWN_FIELDS = [note_type.fields for note_type in notetypes.NOTE_TYPES]


def is_own(note: StoredNote) -> bool:
    return tuple(note.fields) in _OWN_FIELDS


def digest(note: StoredNote) -> str:
    """Of what the note shows, without its id."""
    names = next(t.content_fields for t in notetypes.NOTE_TYPES if t.fields == tuple(note.fields))
    return notetypes.digest([note.fields[name] for name in names], ())


def find_drills(notes: Iterable[StoredNote]) -> Drills:
    own = list(filter(is_own, notes))
    derivations = {_id(note) for note in own if note.fields.get("Steps")}
    drills: Drills = {}
    for note in own:
        card_id, recto = _id(note).rpartition("/")[0], note.fields.get("Recto", "")
        if card_id in derivations and 'class="rv-asked"' in recto:
            drills.setdefault(card_id, {})[len(_rows(recto)) - 1] = note
    return drills


def own_card(note: StoredNote, drills: Drills, converter: FieldConverter) -> Card:
    def read(html: str) -> Text | None:
        return text(converter.to_markdown(html)) if html else None

    fields, drilled = note.fields, drills.get(_id(note), {})
    steps = []
    for index, row in enumerate(_rows(fields.get("Steps", ""))):
        step = Step(read("".join(_blocks(row, "hint"))), read("".join(_blocks(row, "step"))))
        if drill := drilled.get(index):
            step = step._replace(
                id=identifier(_id(drill).rpartition("/")[2]), guid=identifier(drill.guid)
            )
        steps.append(step)
    # The card's own hints come first, then those of its steps.
    hints = list(_blocks(parse(fields["Hints"]), "hint")) if fields["Hints"] else []
    own_hints = hints[: len(hints) - sum(step.hint is not None for step in steps)]
    return Card(
        id=identifier(_id(note)),
        guid=identifier(note.guid),
        recto=read(fields.get("Recto", "")),
        cloze=read(fields.get("Text", "")),
        verso=(verso := read(fields.get("Verso", ""))),
        bonus=read(fields["Bonus"]),
        hints=tuple(filter(None, map(read, own_hints))),
        steps=tuple(step for step in steps if step.hint or step.step),
        inverted=bool(verso and fields["Inverted"].strip()),
        drill=any(step.guid and (step.hint or step.step) for step in steps),
        tags=note.tags,
        source=read(fields["Source"]),
    )


def _id(note: StoredNote) -> str:
    return unescape(note.fields["Id"])


def _rows(html: str) -> list[Tag]:
    derivation = parse(html).find("ol", class_="rv-steps") if html else None
    return derivation.find_all("li", recursive=False) if derivation else []


def _blocks(parent: Tag, kind: str) -> Iterator[str]:
    return (block.decode_contents() for block in parent.find_all("div", class_=f"rv-{kind}"))
