"""A deck file's YAML tree as decks, cards and steps."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import PurePath
from typing import Any, NamedTuple

from rectoverso.core import limits
from rectoverso.core.diagnostic import Diagnostic, Span, did_you_mean, error
from rectoverso.core.model import Card, Deck, Slot, Step, Text
from rectoverso.core.source import Source
from rectoverso.deckfile import edits, keys, recovery
from rectoverso.deckfile.tree import Collection, Node, Scalar, is_list, is_mapping
from rectoverso.deckfile.values import Values

_PLAIN_DECK = Deck("")
_NO_CONTENT = frozenset(("slot", "id", "inverted", "drill", "verify"))


class DeckFile(NamedTuple):
    decks: tuple[Deck, ...]
    diagnostics: list[Diagnostic]
    repairs: tuple[edits.Edit, ...] = ()
    """What `fix` does about the values that YAML would damage."""


def read_decks(source: Source, defaults: Deck = _PLAIN_DECK) -> DeckFile:
    """Read all that can be read: a card with a fault of its own is reported and left out."""
    documents, damages, failure = recovery.parse(source)
    reader = _Reader(Values(source, damages), defaults)
    reader.values.diagnostics += [failure] if failure else []
    decks = tuple(filter(None, map(reader.deck, documents)))
    diagnostics = [*reader.values.diagnostics, *(damage.diagnostic for damage in damages.values())]
    return DeckFile(decks, diagnostics, recovery.safe_repairs(source, damages))


class _Reader:
    def __init__(self, values: Values, defaults: Deck) -> None:
        self.values = values
        self.defaults = defaults
        self.source = values.source
        self._card_starts: set[int] = set()
        self._readers: dict[keys.Kind, Callable[[Node, bool], Any]] = {
            "text": values.text,
            "name": values.name,
            "texts": values.texts,
            "flag": values.flag,
            "tags": values.tags,
            "codes": values.codes,
            "steps": self._steps,
            "cards": self._cards,
        }

    def deck(self, node: Node) -> Deck | None:
        if is_mapping(node):
            fields = self._fields(node, keys.DECK)
        else:
            fields = {"cards": self._cards(node, False)}
        if not any(fields.values()):
            return None
        lang = fields.pop("lang", None)
        code = keys.language_code(lang.value) if lang else self.defaults.lang
        if not code:
            message = "this is not a language code, such as fr or en"
            self.values.diagnostics.append(error("bad-value", message, lang.span()))
        name = self._deck_name(fields.pop("deck", None))
        return self.defaults._replace(name=name, lang=code or "en", **fields)

    def _deck_name(self, written: Text | None) -> str:
        stem = PurePath(self.source.name).stem.encode(errors="surrogateescape")
        name = written.value if written else stem.decode(errors="replace")
        parts = [
            " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", part).strip(": ").split())
            for part in unicodedata.normalize("NFC", name).split("::")
        ]
        name = "::".join(parts)
        active = keys.ACTIVE_IN_A_NAME.search(name)
        if active or not all(parts):
            problem = f"Anki would act on the `{active[0]}` in" if active else "a part is empty in"
            span = written.span() if written else Span(self.source.name)
            hint = "name the deck in plain words, as in `deck: Maths::Analyse`"
            self.values.diagnostics.append(
                error("bad-deck-name", f"{problem} this deck's name", span, hint)
            )
        return name

    def _cards(self, node: Node, in_flow: bool) -> tuple[Card, ...]:
        return tuple(filter(None, map(self._card, self._items(node, "cards"))))

    def _card(self, node: Node) -> Card | None:
        if not is_mapping(node):
            if not _is_empty(node):
                self._misshapen(node, "a card is made of keys, such as `recto:` and `verso:`")
            return None
        if node.start in self._card_starts:
            self.values.fail("bad-structure", "an alias repeats this whole card", node)
            return None
        self._card_starts.add(node.start)
        diagnostics = self.values.diagnostics
        before = len(diagnostics)
        fields = self._fields(node, keys.CARD)
        if "id" not in fields:
            fields["slot"] = self._slot(node)
        card = Card(**fields, start=node.start, end=node.end)
        if card.allow:
            diagnostics[before:] = [d for d in diagnostics[before:] if not d.is_among(card.allow)]
        if _NO_CONTENT.issuperset(fields):
            return None
        if fault := _fault(card):
            # A misspelt key already explains what the card lacks.
            if not any(d.severity == "error" for d in diagnostics[before:]):
                self.values.fail("bad-card", fault, node.items[0])
            return card if card.recto or card.cloze else None
        return card

    def _steps(self, node: Node, in_flow: bool) -> tuple[Step, ...]:
        items = self._items(node, "steps")
        if len(items) > limits.STEPS:
            self.values.fail("limit", f"a derivation has at most {limits.STEPS:,} steps", node)
            return ()
        in_flow = isinstance(node, Collection) and node.is_flow
        steps = (self._step(item, in_flow) for item in items)
        return tuple(step for step in steps if step.hint or step.step)

    def _step(self, node: Node, in_flow: bool) -> Step:
        if is_mapping(node) and _has_keys(node):
            fields = self._fields(node, keys.STEP)
            return Step(**fields, slot=None if "id" in fields else self._slot(node))
        return Step(step=self.values.text(node, in_flow))

    def _items(self, node: Node, what: str) -> list[Node]:
        if is_list(node):
            return node.items
        if not _is_empty(node):
            self._misshapen(node, f"the {what} must be a list, each starting with `- `")
        return []

    def _misshapen(self, node: Node, message: str) -> None:
        slip = recovery.odd_typing(self.source, node.start)
        self.values.diagnostics.append(
            slip or error("bad-structure", message, self.values.span(node))
        )

    def _fields(self, mapping: Collection, table: keys.Table) -> dict[str, Any]:
        """The values by their keys' own names, without those that are empty."""
        fields: dict[str, Any] = {}
        inherited: dict[str, Any] = {}
        seen: dict[str, Node] = {}
        for written, node in _pairs(mapping):
            spelling = written.value if isinstance(written, Scalar) else ""
            key = table.find(spelling)
            if spelling == "<<":
                inherited = self._merged(node, table) | inherited
            elif key is None:
                self._unknown_key(written, spelling, table)
            elif key.name in seen:
                self._duplicate_key(key, written, seen[key.name], table)
            else:
                seen[key.name] = written
                value = self._readers[key.kind](node, mapping.is_flow)
                if value or value is False:
                    fields[key.name] = value
        if inherited:
            # An identity belongs to one card, so it is never inherited.
            hidden = {*seen, "id", "guid"}
            fields |= {name: value for name, value in inherited.items() if name not in hidden}
        return fields

    def _merged(self, node: Node, table: keys.Table) -> dict[str, Any]:
        if not isinstance(node, Collection):
            self.values.fail("bad-structure", "`<<` takes the alias of a mapping", node)
            return {}
        if node.is_mapping:
            return self._fields(node, table)
        parts = (self._merged(item, table) for item in reversed(node.items))
        return {name: value for part in parts for name, value in part.items()}

    def _unknown_key(self, written: Node, spelling: str, table: keys.Table) -> None:
        if slip := recovery.odd_typing(self.source, written.start):
            self.values.diagnostics.append(slip)
            return
        if table is keys.DECK and keys.CARD.find(spelling):
            hint = "this key belongs to a card; a card starts with `- ` and its keys line up"
        else:
            hint = did_you_mean(keys.fold(spelling), table.by_spelling) or (
                f"the keys are {', '.join(key.name for key in table.keys)}"
            )
        self.values.fail("unknown-key", f"a {table.subject} has no key `{spelling}`", written, hint)

    def _duplicate_key(self, key: keys.Key, again: Node, first: Node, table: keys.Table) -> None:
        earlier = self.values.span(first)
        separator = "a line `---`" if table is keys.DECK else "a dash, `- `"
        self.values.diagnostics.append(
            error(
                "duplicate-key",
                f"this {table.subject} already has `{key.name}`, on line {earlier.line}",
                self.values.span(again),
                f"a new {table.subject} starts with {separator}",
                earlier,
            )
        )

    def _slot(self, mapping: Collection) -> Slot | None:
        for written, node in _pairs(mapping):
            if isinstance(written, Scalar) and written.value.lower() == "id":
                if isinstance(node, Scalar) and node.style in ("", "'", '"'):
                    return edits.slot_in_empty_value(self.source, node)
                return None
        return edits.slot_in_mapping(self.source, mapping) if mapping.items else None


def _pairs(mapping: Collection) -> Iterator[tuple[Node, Node]]:
    items = iter(mapping.items)
    return zip(items, items, strict=True)


def _is_empty(node: Node) -> bool:
    return not (node.value.strip() if isinstance(node, Scalar) else node.items)


def _has_keys(mapping: Collection) -> bool:
    """Tells a step with keys, even misspelt, from a sentence in which YAML found a colon."""
    first = mapping.items[0] if mapping.items else None
    if len(mapping.items) != 2 or not isinstance(first, Scalar) or first.value == "<<":
        return True
    return bool(keys.find_anywhere(first.value) or did_you_mean(first.value, keys.STEP.by_spelling))


def _fault(card: Card) -> str | None:
    if card.variants and not card.vary:
        return "`variants` needs `vary`"
    if card.cloze:
        names = ("recto", "verso", "steps", "inverted", "drill")
        extra = next((name for name in names if getattr(card, name)), None)
        return extra and f"a card with `cloze` takes no `{extra}`; `bonus` shows with the answer"
    if not card.recto:
        return "this card needs a `recto` or a `cloze`"
    if not card.verso:
        if not card.steps:
            return "this card needs a `verso` or `steps`"
        if card.inverted:
            return "an inverted card needs a `verso`, which becomes its question"
    if card.drill:
        if not card.steps:
            return "`drill` needs `steps`"
        if not all(step.id or step.slot for step in card.steps):
            return "a drilled step needs room for its id: write it as `- step: …`"
    return None
