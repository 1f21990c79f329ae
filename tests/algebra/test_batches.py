"""Whole cards, through `check`. tests/bench/everyday.py measures the other batches."""

from collections import defaultdict

import pytest
from algebra.batches import FOLDER, deck, read

import rectoverso


def outcomes(cards, folder):
    """By default, and without proofs, which are slow and change no refutation."""
    (folder / "deck.yaml").write_text(deck(cards, verify=False), encoding="utf-8")
    found = defaultdict(set)
    for verdict in rectoverso.check(folder / "deck.yaml").verdicts:
        assert verdict.reason != "internal-error", verdict
        found[cards[int(verdict.card.removeprefix("card-"))]].add(verdict.outcome)
    return found


@pytest.mark.parametrize("name", ["questions.txt", "other_questions.txt", "everyday-1.jsonl"])
def test_no_right_card_draws_a_warning(name, tmp_path):
    assert outcomes(read(FOLDER / name)[0], tmp_path) == {}


def test_every_wrong_answer_draws_a_warning(tmp_path):
    wrong = read(FOLDER / "questions.txt")[1]
    found = outcomes(wrong, tmp_path)
    assert [card for card in wrong if found[card] != {"refuted"}] == []


def test_a_verdict_does_not_depend_on_the_cards_before_it(tmp_path):
    wrong = read(FOLDER / "everyday-2.jsonl")[1]
    assert outcomes(wrong, tmp_path) == outcomes(wrong[::-1], tmp_path)
