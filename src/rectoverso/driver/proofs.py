"""Verdicts for one card at a time, as the reader of a preview comes to it.

Proving a large project takes minutes and a single card may take seconds, so the work is done on
demand, by a worker that cannot hold up a save.
"""

import threading
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from rectoverso.compile.compiled import CompiledFile, Verdict
from rectoverso.compile.compiler import DeckCompiler
from rectoverso.core import workers
from rectoverso.core.diagnostic import InputError
from rectoverso.core.memo import Memo
from rectoverso.core.model import Card, Deck
from rectoverso.deckfile.reader import read_decks
from rectoverso.workspace import files
from rectoverso.workspace.attachments import Attachments, fingerprint
from rectoverso.workspace.project import Project
from rectoverso.workspace.settings import Settings

_turn = threading.Lock()
"""A page asks for all its visible cards at once, and each would start a worker."""
_memo = Memo()


def prove_card(
    project: Project, path: Path, compiled: CompiledFile, index: int
) -> tuple[Verdict, ...] | None:
    """None when the file is no longer the one that was compiled."""
    with _turn, suppress(InputError, workers.WorkerLost):
        return workers.run(
            _prove, project.root, project.settings, path, compiled.fingerprint, index
        )
    return None


def _prove(
    root: Path, settings: Settings, path: Path, expected: str, index: int
) -> tuple[Verdict, ...] | None:
    data = files.read_bytes(path)
    if fingerprint(data) != expected or index >= len(cards := _cards(path, data, settings)):
        return None
    deck, card = cards[index]
    compiler = DeckCompiler(deck, settings, Attachments(root, path.parent), "prove", _memo, [])
    return compiler.cards([card])[0].verdicts


@lru_cache(maxsize=8)
def _cards(path: Path, data: bytes, settings: Settings) -> list[tuple[Deck, Card]]:
    decks = read_decks(files.decode(files.display_name(path), data), settings.defaults).decks
    return [(deck, card) for deck in decks for card in deck.cards]
