"""Verdicts for one card at a time, as the reader comes to it.

Proving a large project takes minutes and a single card may take seconds, so the work is done on
demand, by a process of its own that cannot hold up a save. The two exchange lines of JSON.
"""

import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from rectoverso.core.diagnostic import InputError
from rectoverso.core.memo import Memo
from rectoverso.core.model import Card, Deck
from rectoverso.preview.catalogue import Json, Sheet, verdict_as_json
from rectoverso.workspace import files
from rectoverso.workspace.attachments import Attachments, fingerprint

NO_ANSWER = b"null\n"


class Prover:
    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def verdicts(self, root: Path, sheet: Sheet, index: int) -> bytes:
        """As JSON; null when the file is no longer the one that the sheet was made from."""
        question = json.dumps([str(root), str(sheet.path), sheet.compiled.fingerprint, index])
        with self._turn, suppress(OSError):
            process = self._running()
            assert process.stdin and process.stdout
            process.stdin.write(f"{question}\n".encode())
            process.stdin.flush()
            return process.stdout.readline() or NO_ANSWER
        return NO_ANSWER

    def close(self) -> None:
        if process := self._process:
            process.kill()
            with self._turn:
                process.communicate()

    def _running(self) -> "subprocess.Popen[bytes]":
        if self._process is None or self._process.poll() is not None:
            self._process = subprocess.Popen(
                # -P: a yaml.py that lies among the decks is not to be imported.
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                process_group=0,
            )
        return self._process


def _answer_questions() -> None:
    # Ctrl-C is for the server, which ends this process. Windows sends it to both.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(10)
    memo = Memo()
    for line in sys.stdin:
        root, path, expected, index = json.loads(line)
        verdicts = None
        with suppress(InputError):
            data = files.read_bytes(Path(path))
            if fingerprint(data) == expected and index < len(cards := _cards(Path(path), data)):
                deck, card = cards[index]
                verdicts = _prove(deck, card, Attachments(Path(root), Path(path).parent), memo)
        try:
            sys.stdout.write(f"{json.dumps(verdicts)}\n")
            sys.stdout.flush()
        except BrokenPipeError:
            os._exit(0)  # the server was killed; a plain exit would try to flush again


@lru_cache(maxsize=8)
def _cards(path: Path, data: bytes) -> list[tuple[Deck, Card]]:
    from rectoverso.deckfile.reader import read_decks

    decks = read_decks(files.decode(files.display_name(path), data)).decks
    return [(deck, card) for deck in decks for card in deck.cards]


def _prove(deck: Deck, card: Card, attachments: Attachments, memo: Memo) -> list[Json]:
    from rectoverso.compile.compiler import DeckCompiler

    (compiled,) = DeckCompiler(deck, attachments, "prove", memo, []).cards([card])
    return list(map(verdict_as_json, compiled.verdicts))


if __name__ == "__main__":
    _answer_questions()
