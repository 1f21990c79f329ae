"""The shipped decks are proved from their own LaTeX."""

import re
import shutil
from pathlib import Path

import pytest

import rectoverso

CARDS = Path(__file__).parents[1] / "cards"


@pytest.fixture(scope="module")
def report():
    return rectoverso.check(CARDS, verdicts=True)


def verdicts_on(report, card, written):
    found = [v for v in report.verdicts if v.card == card and written in v.formula]
    assert found
    return found


def refutations_after(tmp_path, old, new):
    """The refutations in a copy of the decks where one text, wherever it stands, is replaced."""
    copy = Path(shutil.copytree(CARDS, tmp_path / "cards"))
    (path,) = [path for path in copy.glob("*.yaml") if old in path.read_text(encoding="utf-8")]
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    return [d for d in rectoverso.check(path).diagnostics if d.code == "refuted"]


def test_nothing_is_refuted_or_left_to_numbers_alone(report):
    assert not report.diagnostics
    assert {verdict.outcome for verdict in report.verdicts} == {"proved", "unchecked"}


def test_every_card_that_can_be_checked_asks_for_it(report):
    cards = [card for deck in rectoverso.load(CARDS).decks for card in deck.cards]
    verified = {card.id.value for card in cards if card.verify}
    assert verified == {verdict.card for verdict in report.verdicts if verdict.outcome == "proved"}


@pytest.mark.parametrize(
    ("card", "written"),
    [
        ("esperance-minimum", r"X \land Y"),
        ("preuve-risque-classification", r"p_0(X) > p_1(X)"),
        ("beta-binomial", r"\theta \mid Y = k"),
        ("preuve-beta-binomial", r"\theta \mid Y = k"),
        ("preuve-normal-normal", r"\mu \mid \mathbf{y}"),
        ("gamma-poisson", r"\lambda \mid \mathbf{y}"),
        ("preuve-gamma-poisson", r"\lambda \mid \mathbf{y}"),
        ("preuve-marginale-beta-binomial", r"\binom{n}{k}"),
        ("exemple-beta-binomial", "(17, 43)"),
        ("exemple-map", "0{,}276"),
        ("exemple-moyenne", "0{,}283"),
        ("exemple-facteur-de-bayes", "1{,}14"),
        ("exemple-normal-normal", "7{,}05"),
        ("exemple-gamma-poisson", "3{,}45"),
        ("intervalle-a-priori-normal", "15{,}9"),
    ],
)
def test_is_proved(report, card, written):
    assert {verdict.outcome for verdict in verdicts_on(report, card, written)} == {"proved"}


def test_steps_that_rest_on_conditioning_say_so(report):
    first, *_ = verdicts_on(report, "preuve-risque-classification", r"\mid X)\bigr]")
    tower, *_ = verdicts_on(report, "preuve-risque-classification", r"\mid X]\bigr]")
    for verdict in (first, tower):
        assert verdict.outcome == "unchecked"
        assert "conditioning" in verdict.detail


def test_counting_a_tie_twice_is_refuted_at_a_tie(tmp_path):
    (refutation,) = refutations_after(tmp_path, r"\ind_{Y < X}", r"\ind_{Y \le X}")
    assert refutation.severity == "error"
    assert re.search(r"with X = (\d), Y = \1, the left side is \1 and", refutation.message)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (r"{{c2::\beta + n - k}}", r"{{c2::\beta + n + k}}"),
        (r"{{c2::\beta + n}}", r"{{c2::\beta + 1}}"),
        (r"\mu_n = \frac{b}{a}", r"\mu_n = \frac{b}{2a}"),
        (r"\ind_{p_0(X) > p_1(X)}", r"\ind_{p_0(X) \ge p_1(X)}"),
        (r"\approx 1{,}14", r"\approx 1{,}41"),
    ],
)
def test_a_slip_is_an_error(tmp_path, old, new):
    assert {refutation.severity for refutation in refutations_after(tmp_path, old, new)} == {
        "error"
    }
