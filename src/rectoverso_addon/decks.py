"""The author's decks in the learner's collection, who may have renamed them or moved cards out."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from anki.decks import DEFAULT_DECK_ID, DeckDict, DeckId

from .holdings import HeldCard
from .manifest import Record, checksum, normalized
from .package import with_parents
from .receipts import Receipt
from .step import Step

_OPTIONS = ("conf", "newLimit", "reviewLimit", "desiredRetention")


class Decks:
    def __init__(
        self,
        step: Step,
        descriptions: Mapping[str, tuple[str, bool]],
        known: Mapping[str, list[Any]],
    ) -> None:
        self._step, self._collection = step, step.collection
        self._descriptions = descriptions
        self._by_id: dict[DeckId, DeckDict] = {d["id"]: d for d in step.collection.decks.all()}
        self._by_name = {_key(deck["name"]): deck for deck in self._by_id.values()}
        self._known = {name: entry for name, entry in known.items() if entry[0] in self._by_id}
        self._decided: dict[object, bool] = {}

    def ensure(self, name: str, model: DeckId | None = None) -> DeckId:
        """A new deck takes the options of `model`, which its cards come from."""
        if deck := self._find(name):
            return DeckId(deck["id"])
        source = self._by_id.get(model) if model else None
        if parent := _parent(name):
            above = source and self._by_name.get(_key(_parent(source["name"])), source)
            self.ensure(parent, above["id"] if above else None)
        deck = self._collection.decks.new_deck_legacy(False)
        deck |= {key: source[key] for key in _OPTIONS if key in source} if source else {}
        deck |= {"name": self._local_name(name), "collapsed": False, "browserCollapsed": False}
        id = DeckId(self._step.run(self._collection.decks.add_deck_legacy, deck).id)
        self._by_id[id] = self._by_name[_key(deck["name"])] = self._collection.decks.get(id) or deck
        self._known[_key(name)] = [id, None]
        return id

    def must_move(self, card: HeldCard, record: Record, receipt: Receipt | None) -> bool:
        """Whether the author moved the note, and the card is still where the author had put it."""
        base = receipt.deck if receipt else ""
        if base == record.deck or not (base or record.former_decks):
            return False
        # With one change since the receipt, no other deck can have been the author's meanwhile.
        is_exact = receipt and base and record.revision <= receipt.revision + 1
        formers = (base,) if is_exact else (*filter(None, [base]), *record.former_decks)
        case = card.home, record.deck, formers, bool(base)
        if case not in self._decided:
            self._decided[case] = self._is_former(*case)
        return self._decided[case]

    def is_in(self, home: DeckId, former: str, present: str) -> bool:
        """False too if the learner renamed the former deck, other than along with the present."""
        kin = set(with_parents(_key(present)))
        shared = max((name for name in with_parents(former) if _key(name) in kin), default="")
        expected = (shared and self._local_name(shared)) + former[len(shared) :]
        return _key(expected) == _key(self._name_of(home))

    def move(self, moves: Mapping[HeldCard, str]) -> None:
        cards: dict[DeckId, list[HeldCard]] = {}
        for held, name in moves.items():
            cards.setdefault(self.ensure(name, held.home), []).append(held)
        filtered = []
        for deck, moved in cards.items():
            if plain := [card.id for card in moved if not card.is_filtered]:
                self._step.run(self._collection.set_deck, plain, deck)
            # set_deck would take them out of their filtered deck.
            for card in (self._collection.get_card(c.id) for c in moved if c.is_filtered):
                card.odid = deck
                filtered.append(card)
        if filtered:
            self._step.run(self._collection.update_cards, filtered)

    def remove_emptied(self, sources: Iterable[DeckId]) -> None:
        names = {_key(name) for id in sources for name in with_parents(self._name_of(id))}
        if not names:
            return
        assert self._collection.db
        used = set(self._collection.db.list("SELECT did FROM cards UNION SELECT odid FROM cards"))
        used |= {deck["id"] for name in self._descriptions if (deck := self._find(name))}
        staying = {
            _key(name)
            for id, deck in self._by_id.items()
            if id in used or id == DEFAULT_DECK_ID or _key(deck["name"]) not in names
            for name in with_parents(deck["name"])
        }
        if emptied := [self._by_name.pop(name)["id"] for name in sorted(names - staying)]:
            self._step.run(self._collection.decks.remove, emptied)
            self._known = {name: e for name, e in self._known.items() if e[0] not in emptied}

    def describe(self) -> bool:
        """Take each description that the author has changed. Return whether any was."""
        is_changed = False
        for name, (text, is_markdown) in self._descriptions.items():
            if deck := self._find(name):
                last = self._known.get(_key(name), [0, None])[1]
                self._known[_key(name)] = [deck["id"], checksum(text)]
                is_new = bool(text) if last is None else checksum(text) != last
                if is_new and (deck["desc"], deck.get("md", False)) != (text, is_markdown):
                    changed = deck | {"desc": text, "md": is_markdown}
                    self._step.run(self._collection.decks.update_dict, changed)
                    is_changed = True
        return is_changed

    @property
    def receipts(self) -> dict[str, list[Any]]:
        return self._known

    def _is_former(
        self, home: DeckId, present: str, formers: Sequence[str], has_receipt: bool
    ) -> bool:
        if home not in self._by_id or self._find(present) is self._by_id[home]:
            return False
        if "" in formers and not has_receipt:
            # Nothing kept their names. A deck made by hand starts folded; an imported one does not.
            return not self._by_id[home]["browserCollapsed"]
        return any(self.is_in(home, name, present) for name in formers)

    def _name_of(self, id: DeckId) -> str:
        return str(self._by_id[id]["name"])

    def _find(self, name: str) -> DeckDict | None:
        if entry := self._known.get(_key(name)):
            return self._by_id[entry[0]]
        return self._by_name.get(_key(self._local_name(name)))

    def _local_name(self, name: str) -> str:
        """What the author's deck is called here, or would be."""
        local = ""
        for level in with_parents(name):
            if entry := self._known.get(_key(level)):
                local = self._name_of(entry[0])
                continue
            local = _below(local, level.rpartition("::")[2])
            while self._by_name.get(_key(local), {}).get("dyn"):  # as Anki's import does
                local += "+"
        return local


@lru_cache(maxsize=4096)
def _key(name: str) -> str:
    """Equal for two names that Anki takes for one."""
    return normalized(name).casefold()


def _parent(name: str) -> str:
    return name.rpartition("::")[0]


def _below(parent: str, leaf: str) -> str:
    return f"{parent}::{leaf}" if parent else leaf
