"""Random histories of a git repository, for a learner with two devices and Anki's own server."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from itertools import count
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)
from support import Learner, git

import rectoverso

INDEX = st.integers(0, 20)
DEVICE = st.integers(0, 1)
DECK = st.sampled_from(["A", "A::B", "A::C"])


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    environment = os.environ | {
        "SYNC_HOST": "127.0.0.1",
        "SYNC_PORT": str(port),
        "SYNC_USER1": "learner:secret",
        "SYNC_BASE": str(tmp_path_factory.mktemp("server")),
    }
    command = [sys.executable, "-m", "anki.syncserver"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        try:
            for _ in range(600):
                with socket.socket() as client:
                    if client.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            with pytest.MonkeyPatch.context() as patch:
                patch.setenv("no_proxy", "127.0.0.1")
                yield f"http://127.0.0.1:{port}/"
        finally:
            process.kill()


class Devices(list):
    def __init__(self, folder, server):
        super().__init__(Learner(folder / name) for name in ("computer", "phone"))
        self.login = self[0].collection.sync_login("learner", "secret", server)
        for device, is_first in zip(self, (True, False), strict=True):
            device.collection.close_for_full_sync()
            device.collection.full_upload_or_download(
                auth=self.login, server_usn=None, upload=is_first
            )
            device.collection.reopen(after_full_sync=True)

    def sync(self):
        for device in (*self, self[0]):
            time.sleep(0.002)  # Anki tells changes by the millisecond
            outcome = device.collection.sync_collection(self.login, sync_media=False)
            assert outcome.required == outcome.NO_CHANGES

    def assert_no_duplicates(self):
        for device in self:
            cards = [(card.note().guid, card.ord) for card in device.cards]
            assert len(cards) == len(set(cards))
            assert len(device.notes) == len({note.guid for note in device.notes})

    def close(self):
        for device in self:
            device.collection.close()


@pytest.mark.parametrize("is_upgrade", [False, True])
def test_two_devices_that_import_two_releases(author, tmp_path, server, is_upgrade):
    devices = Devices(tmp_path, server)
    shutil.copytree(Path(__file__).with_name("release-1"), author.folder, dirs_exist_ok=True)
    devices[0].receive(*(Path("build").iterdir() if is_upgrade else author.build().packages))
    author.edit("cards:\n", "cards:\n  - {recto: new, verso: r}\n", "cards/cours.yaml")
    author.edit("verso: Paris", "verso: Rome, inverted: yes", "cards/cours.yaml")
    devices[1].receive(*author.build().packages)
    devices.sync()
    devices.assert_no_duplicates()
    assert [len(device.notes) for device in devices] == [32, 32]
    devices.close()


class Repository(RuleBasedStateMachine):
    def __init__(self, server):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.devices = Devices(self.folder, server)
        self.serial = count()
        self.work = self.folder / "work"
        self.published = None
        self.has_left_the_line = False  # whether the lock may lack what was last published
        self.contents = {}  # all that any build has given each note
        self.tagged = set()
        self.reviews = 0

    def teardown(self):
        self.devices.close()
        shutil.rmtree(self.folder)

    def git(self, *arguments):
        return git(*arguments, folder=self.work)

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", "edit")

    def configure(self):
        # A conflict over a card goes to our side. Over the lock, its markers may stay.
        attributes = "*.yaml merge=binary\n" + "*.lock merge=text\n" * self.has_markers
        (self.work / ".git/info").mkdir(exist_ok=True)
        (self.work / ".git/info/attributes").write_text(attributes)

    def change(self, index, **changes):
        paths = sorted(self.work.glob("cards/*.yaml"))
        path = paths[index % len(paths)]
        deck = json.loads(path.read_text())
        deck["deck"] = changes.pop("deck", deck["deck"])
        deck["cards"][0] |= changes
        path.write_text(json.dumps(deck))

    # The authors

    @initialize(has_markers=st.booleans())
    def start(self, has_markers):
        (self.work / "cards").mkdir(parents=True)
        (self.work / ".gitignore").write_text("/build/")
        self.git("init", "--initial-branch=main")
        self.has_markers = has_markers
        self.configure()
        for _ in range(4):
            self.add("A")
        self.publish(device=0, has_previous=False)
        self.git("branch", "other")
        self.sync()

    @rule(deck=DECK)
    def add(self, deck):
        id = f"x{next(self.serial)}"
        deck = {"deck": deck, "cards": [{"id": id, "recto": id, "verso": "r"}]}
        (self.work / f"cards/{id}.yaml").write_text(json.dumps(deck))

    @rule(index=INDEX, verso=st.sampled_from("rst"), is_inverted=st.booleans())
    def edit(self, index, verso, is_inverted):
        self.change(index, verso=verso, inverted=is_inverted)

    @rule(index=INDEX, deck=DECK)
    def move(self, index, deck):
        self.change(index, deck=deck)

    @rule(index=INDEX)
    def remove(self, index):
        if paths := sorted(self.work.glob("cards/*.yaml"))[1:]:
            paths[index % len(paths)].unlink()

    @rule()
    def try_out(self):
        self.build()

    def build(self, previous=None):
        report = rectoverso.build(self.work / "cards", self.work / "build", previous=previous)
        assert report.ok, report.diagnostics
        for note in report.notes:
            self.contents.setdefault(note.guid, set()).add(note.content)
        self.commit()
        return report

    @rule()
    def clean(self):
        self.commit()
        self.git("clean", "-xdf")

    @rule()
    def clone(self):
        (package,) = self.build().packages
        clone = self.folder / f"clone{next(self.serial)}"
        self.git("clone", ".", str(clone))
        self.work = clone
        for branch in ("main", "other"):
            self.git("branch", branch, f"origin/{branch}")
        self.configure()
        report = rectoverso.build(clone / "cards", clone / "build", locked=True)
        assert not report.is_lock_behind
        assert report.packages[0].read_bytes() == package.read_bytes()

    @rule()
    def switch(self):
        self.commit()
        is_on_main = b"main" in self.git("branch", "--show-current").stdout
        assert self.git("switch", "other" if is_on_main else "main").returncode == 0
        self.has_left_the_line = True

    @rule()
    def merge(self):
        self.commit()
        for branch in ("main", "other"):
            self.git("merge", "--no-edit", branch)
            self.commit()
        # Either side may have built a card that neither had recorded when they parted.
        self.has_left_the_line = True

    @rule()
    def revert(self):
        self.commit()
        changes = self.git("log", "--no-merges", "--format=%H", "cards").stdout.split()
        if len(changes) > 1:
            self.git("revert", "--no-commit", changes[0].decode())
            self.commit()
            self.has_left_the_line = True

    # The learner

    @rule(device=st.sampled_from([0, 1, None]), has_previous=st.booleans())
    def publish(self, device, has_previous):
        previous = self.published if has_previous or self.has_left_the_line else None
        report = self.build(previous=previous)
        self.published = shutil.copy(report.packages[0], self.folder / "published.apkg")
        self.has_left_the_line = False
        if device is not None:
            held = {note.guid: note for note in self.devices[device].receive(self.published).notes}
            for note in report.notes:
                assert held[note.guid]["Verso"] == note.content.verso
                assert len(held[note.guid].cards()) > note.content.inverted

    @rule(device=DEVICE, index=INDEX)
    def review(self, device, index):
        cards = self.devices[device].cards
        self.devices[device].review(cards[index % len(cards)])
        self.reviews += 1

    @rule(device=DEVICE, index=INDEX)
    def tag(self, device, index):
        learner = self.devices[device]
        note = learner.notes[index % len(learner.notes)]
        learner.collection.tags.bulk_add([note.id], "mine")
        # As if days had gone by: the tag is older than any build to come.
        learner.collection.db.execute("UPDATE notes SET mod = ? WHERE id = ?", note.mod, note.id)
        if len(self.contents[note.guid]) == 1:
            self.tagged.add((device, note.guid))

    @invariant()
    def tags_stay_on_notes_that_no_build_changed(self):
        for device, guid in self.tagged:
            (note,) = (note for note in self.devices[device].notes if note.guid == guid)
            assert "mine" in note.tags or len(self.contents[guid]) > 1

    @rule()
    def sync(self):
        self.devices.sync()
        self.devices.assert_no_duplicates()
        for device in self.devices:
            query = "SELECT count() FROM revlog WHERE cid IN (SELECT id FROM cards)"
            assert device.collection.db.scalar(query) == self.reviews


def test_random_histories(server):
    examples = settings(max_examples=settings.default.max_examples // 15, stateful_step_count=30)
    run_state_machine_as_test(lambda: Repository(server), settings=examples)
