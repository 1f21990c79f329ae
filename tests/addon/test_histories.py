"""Random histories of an author, and of a learner who has the add-on, against the real Anki."""

import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import yaml
from addon_support import apply, deck_of, filter_cards, snapshot
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule
from support import Learner

import rectoverso
from rectoverso.anki import notetypes

FILES = ("one", "two")
INDEX = st.integers(0, 30)
DECKS = st.sampled_from(["A", "A::B", "A::C::D", "E", "E::B"])
AUTHORS_TAGS = st.sampled_from(["exam", "Hard", "ch::1"])
LEARNERS_TAGS = st.sampled_from(["mine", "marked", "leech"])


@dataclass
class Mine:
    """What the learner did to one note."""

    tags: set = field(default_factory=set)
    edits: dict = field(default_factory=dict)
    contested: set = field(default_factory=set)
    """The fields that some build changed since the learner last received the note."""


class History(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        (self.folder / "cards").mkdir()
        self.learner = Learner(self.folder / "anki")
        self.collection = self.learner.collection
        self.decks = {"one": "A", "two": "A::B"}
        self.cards = {name: [] for name in FILES}
        self.removed, self.earlier_bonuses, self.serial = [], {}, 0
        self.whole_builds = []
        self.received = {}  # the author's note, by GUID
        self.mine, self.placed, self.suspended = {}, {}, set()

    def teardown(self):
        self.collection.close()
        shutil.rmtree(self.folder)

    def fresh(self):
        self.serial += 1
        return f"x{self.serial}"

    def pick(self, index):
        cards = [(name, card) for name in FILES for card in self.cards[name]]
        return cards[index % len(cards)]

    def pick_held(self, index):
        cards = sorted(self.learner.cards, key=lambda card: (card.note()["Id"], card.ord))
        return cards[index % len(cards)]

    # The author

    @initialize(has_addon=st.booleans())
    def start(self, has_addon):
        for name in FILES:
            self.add(name, is_cloze=False)
            self.add(name, is_cloze=name == "one")
        self.cards["two"][0]["inverted"] = True
        self.publish(part=None, is_opened=has_addon, at_once=True)
        if not has_addon:
            self.learner.receive(*self.report.packages)
            self.received = {note.guid: note for note in self.report.notes}

    @rule(name=st.sampled_from(FILES), is_cloze=st.booleans())
    def add(self, name, is_cloze):
        texts = {"recto": self.fresh(), "verso": self.fresh()}
        texts = {"cloze": "{{c1::a}} {{c2::b}} " + self.fresh()} if is_cloze else texts
        self.cards[name].append({"id": self.fresh(), "bonus": self.fresh(), **texts})

    @rule(index=INDEX, is_reverted=st.booleans())
    def change_bonus(self, index, is_reverted):
        _, card = self.pick(index)
        text = self.earlier_bonuses.get(card["id"]) if is_reverted else None
        self.earlier_bonuses[card["id"]], card["bonus"] = card["bonus"], text or self.fresh()

    @rule(index=INDEX)
    def change_question(self, index):
        _, card = self.pick(index)
        card["cloze" if "cloze" in card else "recto"] += self.fresh()

    @rule(index=INDEX, tag=AUTHORS_TAGS)
    def toggle_tag(self, index, tag):
        _, card = self.pick(index)
        card["tags"] = sorted({*card.get("tags", ())} ^ {tag})

    @rule(index=INDEX)
    def toggle_second_card(self, index):
        _, card = self.pick(index)
        if "cloze" not in card:
            card["inverted"] = not card.get("inverted")
        elif "c2" in card["cloze"]:
            card["cloze"] = card["cloze"].replace("{{c2::b}}", "(b)")
        else:
            card["cloze"] = card["cloze"].replace("(b)", "{{c2::b}}")

    @rule(index=INDEX, is_moved=st.booleans())
    def remove_or_move(self, index, is_moved):
        name, card = self.pick(index)
        if len(self.cards[name]) > 1:
            self.cards[name].remove(card)
            (self.cards[FILES[1 - FILES.index(name)]] if is_moved else self.removed).append(card)

    @rule(name=st.sampled_from(FILES))
    def restore(self, name):
        self.cards[name] += self.removed[-1:]
        del self.removed[-1:]

    @rule(name=st.sampled_from(FILES), deck=DECKS)
    def rename(self, name, deck):
        self.decks[name] = deck

    # The learner

    @rule(index=INDEX, flag=st.integers(0, 3))
    def study(self, index, flag):
        card = self.pick_held(index)
        if card.queue != -1:
            self.learner.review(card)
        self.collection.set_user_flag_for_cards(flag, [card.id])

    @rule(index=INDEX, tag=LEARNERS_TAGS)
    def tag(self, index, tag):
        note = self.pick_held(index).note()
        self.collection.tags.bulk_add([note.id], tag)
        self.mine.setdefault(note.guid, Mine()).tags.add(tag)

    @rule(index=INDEX, name=st.sampled_from(["Recto", "Bonus"]))
    def write(self, index, name):
        note = self.pick_held(index).note()
        name = name if name in note else "Bonus"
        note[name] = f"my {self.fresh()}"
        self.collection.update_note(note)
        self.mine.setdefault(note.guid, Mine()).edits[note.keys().index(name)] = note[name]

    @rule(index=INDEX)
    def suspend(self, index):
        if (card := self.pick_held(index)).queue != -1:
            self.collection.sched.suspend_cards([card.id])
            self.suspended.add(card.id)

    @rule(index=INDEX, deck=st.sampled_from(["Mine", "A::Mine"]))
    def move(self, index, deck):
        card = self.pick_held(index)
        self.collection.set_deck([card.id], self.collection.decks.id(deck))
        self.placed[card.id] = deck

    @rule(search=st.sampled_from(["deck:*", "card:1", "deck:A::B", "tag:nothing"]))
    def filter(self, search):
        filter_cards(self.learner, search)

    @rule(index=INDEX)
    def open_an_earlier_release(self, index):
        earlier = [paths for paths, was_opened in self.whole_builds if was_opened]
        before = snapshot(self.learner)
        if earlier:
            assert not apply(self.learner, *earlier[index % len(earlier)]).has_changes
        assert snapshot(self.learner) == before

    # A release

    @rule(
        part=st.sampled_from([None, None, None, *FILES]),
        is_opened=st.sampled_from([True, True, False]),
        at_once=st.booleans(),
    )
    def publish(self, part, is_opened, at_once):
        cards = self.folder / "cards"
        for name in FILES:
            document = {"deck": self.decks[name], "cards": self.cards[name]}
            (cards / f"{name}.yaml").write_text(yaml.safe_dump(document))
        source = cards / f"{part}.yaml" if part else cards
        self.report = report = rectoverso.build(source, self.folder / "build")
        assert report.ok, report.diagnostics
        for note in (note for note in report.notes if note.guid in self.received):
            self.mine.setdefault(note.guid, Mine()).contested |= self.changed_fields(note)
        if not part:
            (kept := self.folder / self.fresh()).mkdir()
            self.whole_builds.append(([shutil.copy(p, kept) for p in report.packages], is_opened))
        if is_opened:
            self.open(report, [report.packages] if at_once else [[p] for p in report.packages])
            self.check_cards(report, is_whole=not part)

    def changed_fields(self, note):
        pair = (notetypes.content_fields(n.content) for n in (note, self.received[note.guid]))
        return {index for index, (new, old) in enumerate(zip(*pair, strict=True)) if new != old}

    def open(self, report, batches):
        progress, replaced = self.progress(), set()
        for batch in batches:
            before = snapshot(self.learner)
            apply(self.learner, *batch)
            if snapshot(self.learner) != before:
                self.collection.undo()
                assert snapshot(self.learner) == before
            replaced |= {each.text for each in apply(self.learner, *batch).replaced}
        after = snapshot(self.learner)
        assert not any(apply(self.learner, *batch).has_changes for batch in batches)
        assert snapshot(self.learner) == after
        assert progress.items() <= self.progress().items()
        self.check_notes(report, replaced)

    def progress(self):
        return {
            card.id: (card.reps, card.type, card.due, card.ivl, card.flags, card.odid and card.did)
            for card in self.learner.cards
        }

    def check_notes(self, report, replaced):
        notes = {note.guid: note for note in self.learner.notes}
        assert len(notes) == len(self.learner.notes)
        for built in report.notes:
            mine = self.mine.setdefault(built.guid, Mine())
            for index, text in list(mine.edits.items()):
                if text in replaced:
                    assert index in mine.contested
                    del mine.edits[index]
                else:
                    assert index not in self.changed_fields(built)
            expected = dict(enumerate(notetypes.content_fields(built.content))) | mine.edits
            note = notes[built.guid]
            assert note.fields[: len(expected)] == list(expected.values())
            tags = {tag for tag in note.tags if not tag.startswith("rectoverso::")}
            assert tags == mine.tags | set(built.content.tags)
            self.received[built.guid], mine.contested = built, set()

    def check_cards(self, report, is_whole):
        built = {note.guid: note for note in report.notes}
        for note in self.learner.notes:
            if note.guid not in built and not is_whole:
                continue
            wanted = notetypes.ordinals(built[note.guid].content) if note.guid in built else ()
            held = {card.ord for card in note.cards()}
            assert held >= set(wanted)
            assert ("rectoverso::removed" in note.tags) == (not wanted)
            assert ("rectoverso::dropped-card" in note.tags) == bool(wanted and held - set(wanted))
            assert self.mine.get(note.guid, Mine()).tags <= set(note.tags)
            for card in note.cards():
                assert (card.queue == -1) == (card.ord not in wanted or card.id in self.suspended)
                if card.id in self.placed:
                    assert deck_of(self.learner, card) == self.placed[card.id]
                elif wanted:
                    # A new card joins the first of its note.
                    beside = {self.placed.get(each.id) for each in note.cards()}
                    assert deck_of(self.learner, card) in {built[note.guid].deck, *beside}
                    if deck_of(self.learner, card) in beside:
                        self.placed[card.id] = deck_of(self.learner, card)


TestHistories = History.TestCase
TestHistories.settings = settings(
    max_examples=settings.default.max_examples // 5, stateful_step_count=50
)
