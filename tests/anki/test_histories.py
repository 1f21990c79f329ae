"""Random histories of a project, through builds and imports into the real Anki."""

import re
import shutil
import tempfile
from pathlib import Path

import yaml
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from support import Learner

import rectoverso

FILES = ("one", "two")
INDEX = st.integers(0, 20)


class History(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        (self.folder / "cards").mkdir()
        self.learner = Learner(self.folder / "anki")
        self.decks = {"one": "A", "two": "A::B"}
        self.cards = {name: [] for name in FILES}
        self.removed = []
        self.earlier_versos = {}
        self.picture = 0
        self.serial = 0
        self.reviews = {}
        self.tagged = {}  # the fields that a note had when the learner tagged it
        self.built = {}  # the fields of each note in the latest build that held it
        self.stale_tags = set()

    def teardown(self):
        self.learner.collection.close()
        shutil.rmtree(self.folder)

    def fresh(self):
        self.serial += 1
        return f"x{self.serial}"

    def pick(self, index):
        cards = [(name, card) for name in FILES for card in self.cards[name]]
        return cards[index % len(cards)]

    # The author

    @initialize()
    def start(self):
        for name in FILES:
            self.add(name)
            self.add(name)
        self.cards["one"][0]["bonus"] = "![](f.png)"
        self.publish(part=None, is_imported=True)

    @rule(name=st.sampled_from(FILES))
    def add(self, name):
        self.cards[name].append({"id": self.fresh(), "recto": self.fresh(), "verso": self.fresh()})

    @rule(index=INDEX)
    def edit(self, index):
        _, card = self.pick(index)
        self.earlier_versos[card["id"]], card["verso"] = card["verso"], self.fresh()

    @rule(index=INDEX)
    def revert(self, index):
        _, card = self.pick(index)
        card["verso"] = self.earlier_versos.get(card["id"], card["verso"])

    @rule(index=INDEX, is_moved=st.booleans())
    def remove_or_move(self, index, is_moved):
        name, card = self.pick(index)
        if len(self.cards[name]) > 1:
            self.cards[name].remove(card)
            other = self.cards[FILES[1 - FILES.index(name)]]
            (other if is_moved else self.removed).append(card)

    @precondition(lambda self: self.removed)
    @rule(name=st.sampled_from(FILES))
    def restore(self, name):
        self.cards[name].append(self.removed.pop())

    @rule(name=st.sampled_from(FILES))
    def reorder(self, name):
        self.cards[name].reverse()

    @rule(name=st.sampled_from(FILES), deck=st.sampled_from(["A", "A::B", "C", "one"]))
    def rename(self, name, deck):
        self.decks[name] = deck

    @rule(index=INDEX)
    def toggle_inverted(self, index):
        _, card = self.pick(index)
        card["inverted"] = not card.get("inverted")

    @rule(index=INDEX, place=INDEX)
    def insert_drilled_step(self, index, place):
        _, card = self.pick(index)
        card["drill"] = True
        steps = card.setdefault("steps", [])
        steps.insert(place % (len(steps) + 1), {"id": self.fresh(), "step": self.fresh()})

    @rule()
    def replace_picture(self):
        self.picture += 1

    # The learner

    @rule(index=INDEX)
    def review(self, index):
        cards = self.learner.cards
        self.learner.review(card := cards[index % len(cards)])
        self.reviews[card.id] = self.reviews.get(card.id, 0) + 1

    @rule(index=INDEX)
    def tag(self, index):
        notes = self.learner.notes
        note = notes[index % len(notes)]
        stamp = note.mod
        self.learner.collection.tags.bulk_add([note.id], "mine")
        # As if days had gone by: the tag is older than any build to come.
        self.learner.collection.db.execute("UPDATE notes SET mod = ? WHERE id = ?", stamp, note.id)
        self.tagged[note.guid] = stamp

    # A release

    @rule(part=st.sampled_from([None, None, *FILES]), is_imported=st.booleans())
    def publish(self, part, is_imported):
        cards = self.folder / "cards"
        (cards / "f.png").write_bytes(b"picture %d" % self.picture)
        for name in FILES:
            document = {"deck": self.decks[name], "cards": self.cards[name]}
            (cards / f"{name}.yaml").write_text(yaml.safe_dump(document))
        report = rectoverso.build(cards / f"{part}.yaml" if part else cards, self.folder / "build")
        assert report.ok
        for note in report.notes:
            top = note.deck.partition("::")[0]
            content, was_removed, former_top = self.built.get(note.guid, (note.content, False, top))
            if content != note.content or (was_removed and former_top != top):
                self.stale_tags.add(note.guid)
            self.built[note.guid] = note.content, False, top
        if not part:
            for guid in self.built.keys() - {note.guid for note in report.notes}:
                content, _, top = self.built[guid]
                is_left = any(deck.partition("::")[0] == top for deck in self.decks.values())
                self.built[guid] = content, True, top if is_left else None
        if is_imported:
            self.learner.receive(*report.packages)
            self.check_texts(report)
            self.check_searches(report, is_whole=not part)

    def check_texts(self, report):
        notes = {note.guid: note for note in self.learner.notes}
        assert len(notes) == len(self.learner.notes)
        for built in report.notes:
            note = notes[built.guid]
            assert (note["Recto"], note["Verso"]) == built.content[:2]
            assert bool(note["Inverted"]) == built.content.inverted
            assert len(note.cards()) >= 1 + built.content.inverted
            for name in re.findall('src="(.*?)"', note["Bonus"]):
                picture = Path(self.learner.collection.media.dir(), name)
                assert picture.read_bytes() == b"picture %d" % self.picture
            if built.guid in self.stale_tags:
                self.stale_tags.remove(built.guid)
                self.tagged.pop(built.guid, None)
        assert all("mine" in notes[guid].tags for guid in self.tagged)

    def check_searches(self, report, is_whole):
        def found(*searches):
            return {
                card.id for search in searches if search for card in self.learner.search(search)
            }

        current = {note.guid: note.deck for note in rectoverso.check(self.folder / "cards").notes}
        held = {card.id: (card.note().guid, card.did) for card in self.learner.cards}
        removed = {id for id, (guid, _) in held.items() if guid not in current}
        if not is_whole:
            assert found(report.searches.removed) <= removed
            return
        name_of = self.learner.collection.decks.name
        moved = {
            id
            for id, (guid, deck) in held.items()
            if current.get(guid, name_of(deck)) != name_of(deck)
        }
        assert found(*report.searches.moved.values()) == moved
        assert found(report.searches.removed) == removed
        tops = {deck.partition("::")[0] for deck in current.values()}
        described = "".join(map(self.learner.description, tops))
        assert found(*re.findall("<code[^>]*>(.*?)</code>", described)) == removed | moved

    @invariant()
    def every_review_is_kept(self):
        assert {card.id: card.reps for card in self.learner.cards if card.reps} == self.reviews


TestHistories = History.TestCase
TestHistories.settings = settings(
    max_examples=settings.default.max_examples // 10, stateful_step_count=40
)
