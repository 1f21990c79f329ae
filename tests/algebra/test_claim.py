"""`claim:` says what an answer must satisfy."""

import json

import pytest
from algebra.batches import twins

import rectoverso


def check(folder, **card):
    (folder / "deck.yaml").write_text(json.dumps([{"id": "a", "recto": "Which one?", **card}]))
    return rectoverso.check(folder / "deck.yaml")


def codes(report):
    return [(problem.code, problem.severity) for problem in report.diagnostics]


@pytest.mark.parametrize(
    "line",
    [
        r"$⟦‖2⟧\pi r^2$ ¦ \answer = \int_0^r 2 \pi t \, dt",
        r"⟦42‖48⟧ ¦ \answer = 6 \times 7",
        r"$A = \frac12 \cdot 3 \cdot 4 = 6⟦‖ + 1⟧$ ¦ \answer = 6",
        r"$x \mapsto e^{⟦‖2⟧x}$ ¦ \answer' = \answer",
        r"$3$ or $-⟦3‖2⟧$ ¦ \answer^2 = 9",
        r"$⟦‖-⟧x$ ¦ \answer = \sqrt{x^2}, \quad x > 0",
        r"$⟦11‖10⟧$ ¦ \answer^2 > 100",
    ],
)
def test_an_answer_is_held_to_its_claim(tmp_path, line):
    right, wrong = (check(tmp_path, verso=verso, claim=claim) for verso, claim in twins(line))
    assert codes(right) == []
    assert {"proved", "consistent"} & {verdict.outcome for verdict in right.verdicts}
    assert set(codes(wrong)) == {("refuted", "error")}


def test_a_claim_that_cannot_be_checked_is_an_error(tmp_path):
    report = check(tmp_path, verso="$1$", claim=r"\answer = \oint f")
    assert codes(report) == [("nothing-checked", "error")]


def test_a_claim_replaces_the_reading_of_the_question(tmp_path):
    card = {"recto": "Differentiate $x^3$.", "verso": "$6x$"}
    assert codes(check(tmp_path, **card)) == [("refuted", "warning")]
    assert codes(check(tmp_path, **card, claim=r"\answer = \frac{d^2}{dx^2} x^3")) == []


def test_marking_a_mistake_is_enough_under_verify(tmp_path):
    assert codes(check(tmp_path, verso=r"$\unchecked{2 + 2 = 5}$", verify=True)) == []
