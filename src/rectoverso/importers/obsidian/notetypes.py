"""Which names open a field in each type of note. Without settings, the notes have to tell."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from rectoverso.deckfile import keys
from rectoverso.importers.fields import STEP_LABEL, is_cloze_type, role
from rectoverso.importers.obsidian.blocks import LABEL, Block

_STOCK_TYPE = re.compile(
    r"(?:basic|basique|básico|einfach|généralités|cloze|texte à trous)(?: \(.*\))?", re.IGNORECASE
)
_TEXT = re.compile(r"[$?{`]|==|\[\[|[.:]\s*$|: |.{60}")
_WORD_AS_LABEL = re.compile(r"(?<!\S)((?:Back |Add )?[^\W\d]\w{0,30}):(?!\S)")
# These start sentences too, unlike `Back:` or `Verso:`.
_ALSO_PROSE = ("question", "questions", "answer", "answers", "reponse", "reponses", "reverse")
_NOT_FIELDS = ("tags", "id", "guid", "deck")


class Note(NamedTuple):
    type: str
    """Empty if its line is missing."""
    lines: list[str]


class NoteTypes:
    def __init__(self, declared: Mapping[str, Sequence[str]], blocks: Sequence[Block]) -> None:
        self._declared = declared
        self._uses: Counter[str] = Counter()
        self._labels: dict[str, Counter[str]] = {}
        for block in blocks:
            note = self._split(block)
            self._uses[note.type] += 1
            self._labels.setdefault(note.type, Counter()).update(set(_labels(note.lines, block)))

    def read(self, block: Block) -> tuple[str, list[tuple[str, str]]]:
        """The note's type, and its fields in order. Text before any name has an empty one."""
        note = self._split(block)
        fields = self.fields(note, block)
        if fields[0][1]:
            return note.type, fields
        starts_with_its_answer = len(fields) > 1 and role(fields[1][0]) == "verso"
        if starts_with_its_answer and not self._is_known(note.type):
            return "", [("", note.type), *fields[1:]]  # what looked like a type is the question
        return note.type, fields[1:]

    def fields(self, note: Note, block: Block) -> list[tuple[str, str]]:
        names = self._names(note, list(dict.fromkeys(_labels(note.lines, block))))
        declared = self._declared.get(note.type, ())
        values: dict[str, list[str]] = {"": []} | {name: [] for name in declared}
        current = values[declared[0] if declared else ""]
        for line in _cut(note.lines, names) if block.is_inline else note.lines:
            if (label := LABEL.match(line)) and label[1] in names:
                current = values.setdefault(names[label[1]], [])
                line = line[label.end() :].lstrip(" \xa0")
            current.append(line)
        return [(name, "\n".join(lines).strip()) for name, lines in values.items()]

    def _split(self, block: Block) -> Note:
        index = next((i for i, line in enumerate(block.lines) if line.strip()), 0)
        first = "".join(block.lines[index : index + 1]).strip()
        is_type = first in self._declared or not (_TEXT.search(first) or LABEL.match(first))
        return Note(first, block.lines[index + 1 :]) if is_type else Note("", block.lines)

    def _is_known(self, note_type: str) -> bool:
        return note_type in self._declared or bool(_STOCK_TYPE.fullmatch(note_type))

    def _names(self, note: Note, labels: list[str]) -> dict[str, str]:
        """The field that each of the note's labels opens; prose such as `Example:` opens none."""
        if declared := self._declared.get(note.type):
            spellings = {name.casefold(): name for name in declared}
            return {x: spellings[x.casefold()] for x in labels if x.casefold() in spellings}
        labels = [label for label in labels if role(label) not in _NOT_FIELDS]
        sure = {role(x) for x in labels if keys.fold(x) not in _ALSO_PROSE}
        has_steps = any(label.endswith("i") and STEP_LABEL.fullmatch(label) for label in labels)
        names = []
        for label in labels:
            if STEP_LABEL.fullmatch(label):
                is_field = has_steps
            elif role(label):
                is_field = keys.fold(label) not in _ALSO_PROSE or role(label) not in sure
            else:
                is_field = self._is_usual_label(note.type, label, labels)
            names += [label] * is_field
        has_answer = has_steps or is_cloze_type(note.type) or "verso" in map(role, names)
        return {name: name for name in (names if has_answer or len(names) > 1 else labels)}

    def _is_usual_label(self, note_type: str, label: str, labels: list[str]) -> bool:
        if _STOCK_TYPE.fullmatch(note_type):
            return False
        uses = self._labels.get(note_type, Counter())[label]
        is_upper_case = label.isupper() and len(label) > 3 and labels[0].isupper()
        return is_upper_case or (uses > 1 and uses * 2 >= self._uses[note_type])


def _labels(lines: list[str], block: Block) -> Iterable[str]:
    if block.is_inline:
        return _WORD_AS_LABEL.findall(" ".join(lines))
    return (label[1] for label in map(LABEL.match, lines) if label)


def _cut(lines: list[str], names: Mapping[str, str]) -> list[str]:
    """An inline note, with each field on a line of its own."""
    text = " ".join(lines)
    return _WORD_AS_LABEL.sub(lambda m: "\n" * (m[1] in names) + m[0], text).split("\n")
