"""A card from named fields, whether a note, a package or a table gives them."""

import re
from collections.abc import Iterable
from functools import lru_cache

from rectoverso.core.clozes import OPENING
from rectoverso.core.diagnostic import Span
from rectoverso.core.model import Card, Step
from rectoverso.deckfile import keys
from rectoverso.importers.collector import Collector
from rectoverso.importers.texts import text

CLOZE = re.compile(OPENING)
STEP_LABEL = re.compile(r"(\d{1,3})(i?)")
"""`3` names the third step of a derivation, and `3i` its hint."""

FLAGS = (
    keys.FLAGS
    | dict.fromkeys(("vrai", "wahr", "verdadero", "vero", "verdadeiro", "waar"), True)
    | dict.fromkeys(("faux", "falsch", "falso", "onwaar"), False)
    | dict.fromkeys(("o", "ja", "sí", "sì", "si", "sim", "x", "✓", "✔", "✅"), True)
    | dict.fromkeys(("nein", "não", "nee", "-", "—"), False)
)
"""Besides a deck file's, what spreadsheets write in each language, and what people tick with."""

_ROLES = ("recto", "verso", "cloze", "bonus", "hints", "inverted", "source", "tags", "id", "guid")
# What Anki's own note types and spreadsheets call them, besides the keys of a deck file.
_FOREIGN_NAMES = {
    keys.fold(name): role
    for role, names in {
        "recto": "Vorderseite, Anverso, Fronte, Frente, Questions",
        "verso": "Rückseite, Reverso, Retro, Réponse, Réponses, Answers",
        "cloze": "Text, Texte, Texto, Testo",
        "bonus": "Back Extra, Verso Extra, Rückseite Extra",
        "inverted": "Add Reverse, Ajouter le verso",
        "hints": "Hint, Indice, Indices",
        "tags": "Tag, Étiquettes",
        "deck": "Deck, Paquet",
    }.items()
    for name in names.split(", ")
}
_CLOZE_TYPE = re.compile(r"cloze|trous|lücken|anidad|lacun|omiss|пропуск|填空|穴埋", re.IGNORECASE)
_REVERSED_TYPE = re.compile(
    r"(?<!no.)(?<!non.)(?:revers|invers|invert)|umgekehrt|(?:two|2|both).?(?:side|way)|double"
    r"|bidirec|deux sens|обратн",
    re.IGNORECASE,
)
_OPTIONAL = re.compile(r"op[tczi]{1,2}ion|faculta|выбор", re.IGNORECASE)


@lru_cache(maxsize=1024)
def role(name: str) -> str:
    """The key of a card that a field fills, or nothing."""
    key = keys.CARD.find(name := " ".join(name.split()))
    return key.name if key and key.name in _ROLES else _FOREIGN_NAMES.get(keys.fold(name), "")


def is_cloze_type(note_type: str) -> bool:
    return bool(_CLOZE_TYPE.search(note_type))


def is_reversed_type(note_type: str) -> bool:
    return bool(_REVERSED_TYPE.search(note_type)) and not _OPTIONAL.search(note_type)


def tags_in(written: str) -> tuple[str, ...]:
    return tuple(filter(None, (keys.as_tag(tag.strip("\"'")) for tag in keys.split_tags(written))))


def card_from(
    fields: Iterable[tuple[str, str]], start: Card, collector: Collector, span: Span
) -> Card | None:
    """Fill `start` with fields in Markdown. The first is the question, unless another says so."""
    rest = _Fields(fields)
    steps = rest.take_steps()
    flag, hints, source = rest.take("inverted"), rest.take("hints"), rest.take("source")
    question = rest.take_question()
    is_cloze = bool(CLOZE.search(question)) and not steps
    verso = "" if is_cloze else rest.take("verso") or ("" if steps else rest.take_first())
    if not question or not (is_cloze or verso or steps):
        lack = "neither an answer nor a cloze" if question else "no question"
        collector.leave_out(f"this note has {lack}", span, "complete it, and import again")
        return None
    bonus = rest.as_bonus()
    if rest.has_flag and not flag and bonus.lower() in keys.YES:
        message = f"`Bonus: {bonus}` looks like a misplaced flag; it was kept as the bonus"
        hint = "if the card was meant to be inverted, write `inverted: yes` in place of its bonus"
        collector.warn("misplaced-flag", message, span, hint)
    # Anki reverses a card whatever its flag's field holds.
    inverted = FLAGS.get(flag.casefold(), True) if flag else start.inverted
    return start._replace(
        recto=None if is_cloze else text(question),
        cloze=text(question) if is_cloze else None,
        verso=text(verso),
        steps=steps,
        bonus=text(bonus),
        hints=tuple(filter(None, [text(hints)])),
        inverted=inverted and bool(verso),
        source=text(source) or start.source,
        tags=tuple(dict.fromkeys(start.tags)),
    )


class _Fields:
    """Those that have not been given a place yet."""

    def __init__(self, fields: Iterable[tuple[str, str]]) -> None:
        self._left = [(name, value.strip()) for name, value in fields]
        self.has_flag = any(role(name) == "inverted" for name, _ in self._left)

    def take(self, wanted: str) -> str:
        index = next((i for i, (n, v) in enumerate(self._left) if v and role(n) == wanted), None)
        return "" if index is None else self._left.pop(index)[1]

    def take_first(self) -> str:
        self._left = [field for field in self._left if field[1]]
        unplaced = (i for i, (name, _) in enumerate(self._left) if role(name) != "bonus")
        return self._left.pop(next(unplaced, 0))[1] if self._left else ""

    def take_question(self) -> str:
        if question := self.take("recto") or self.take("cloze"):
            return question
        roles = [role(name) for name, _ in self._left]
        is_empty = not roles or roles[0] or "recto" in roles or "cloze" in roles
        return "" if is_empty else self._left.pop(0)[1]

    def take_steps(self) -> tuple[Step, ...]:
        steps: dict[int, Step] = {}
        for name, value in self._left:
            if value and (label := STEP_LABEL.fullmatch(name)):
                step = steps.get(number := int(label[1]), Step())
                steps[number] = (
                    step._replace(hint=text(value)) if label[2] else step._replace(step=text(value))
                )
        self._left = [field for field in self._left if not STEP_LABEL.fullmatch(field[0])]
        return tuple(steps[number] for number in sorted(steps))

    def as_bonus(self) -> str:
        """A field without a name of its own comes first, lest it seem part of another."""
        left = [("" if role(n) in ("bonus", "verso") else n, v) for n, v in self._left if v]
        left.sort(key=lambda field: bool(field[0]))
        return "\n\n".join(f"**{name}**\n\n{value}" if name else value for name, value in left)
