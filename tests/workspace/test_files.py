import os
import threading
import time
from pathlib import Path

import pytest

from rectoverso.core.diagnostic import InputError
from rectoverso.workspace import files
from rectoverso.workspace.files import Rewrite


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("before", [b"read", None])
def test_a_save_during_the_writing_stays_and_nothing_else_is_written(tmp_path, monkeypatch, before):
    deck = tmp_path / "deck"
    if before:
        deck.write_bytes(before)
    monkeypatch.setattr(os, "fsync", lambda _: deck.write_bytes(b"saved"))
    sources = {tmp_path / "new": Rewrite(None, b"new"), deck: Rewrite(before, b"edited")}
    with pytest.raises(InputError, match="saved while"):
        files.write_sources(tmp_path, sources, {tmp_path / "package": b"built"})
    assert contents(tmp_path) == {"deck": b"saved"}


def test_a_deleted_source_does_not_come_back(tmp_path):
    with pytest.raises(InputError):
        files.write_sources(tmp_path, {tmp_path / "deck": Rewrite(b"read", b"edited")})
    assert contents(tmp_path) == {}


def test_of_several_writers_one_wins(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: time.sleep(0.01))
    winners = []

    def write(data):
        try:
            files.write_sources(tmp_path, {tmp_path / "a": Rewrite(None, data)})
            winners.append(data)
        except InputError as failure:
            assert "saved while" in failure.diagnostic.message

    threads = [threading.Thread(target=write, args=(b"%d" % n,)) for n in range(4)]
    for step in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            step(thread)
    assert list(contents(tmp_path).values()) == winners


@pytest.mark.parametrize(("refusals", "left"), [(3, b"new"), (100, b"old")])
def test_a_file_that_windows_holds_open(tmp_path, monkeypatch, refusals, left):
    (path := tmp_path / "a").write_bytes(b"old")
    replace, attempts = Path.replace, iter(range(refusals))

    def refusing(draft, target):
        if next(attempts, None) is not None:
            failure = PermissionError(13, "Access is denied")
            failure.winerror = 5
            raise failure
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", refusing)
    monkeypatch.setattr(time, "sleep", lambda _: None)
    try:
        files.write_files({path: b"new"})
    except InputError as failure:
        assert "open in another program" in failure.diagnostic.message
    assert contents(tmp_path) == {"a": left}
