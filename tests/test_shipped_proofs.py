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


def test_nothing_is_refuted_and_most_claims_are_confirmed(report):
    assert not report.diagnostics
    outcomes = [v.outcome for v in report.verdicts if v.reason != "no-claim"]
    assert outcomes.count("proved") + outcomes.count("consistent") >= 0.85 * len(outcomes)


@pytest.mark.parametrize(
    ("card", "written"),
    [
        ("esperance-minimum", r"X \land Y"),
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


@pytest.mark.parametrize(
    "card",
    ["theoreme-de-bayes", "theoreme-decision", "preuve-optimalite", "preuve-risque-classification"],
)
def test_every_claim_holds_in_models(report, card):
    outcomes = {v.outcome for v in report.verdicts if v.card == card and v.reason != "no-claim"}
    assert outcomes - {"proved"} == {"consistent"}


@pytest.mark.parametrize(
    ("card", "old", "new"),
    [
        ("esperance-minimum", r"\ind_{Y < X}", r"\ind_{Y \le X}"),
        ("preuve-optimalite", r"$$\ge \int", r"$$\le \int"),
        ("preuve-risque-classification", r"\ind_{p_0(X) > p_1(X)}", r"\ind_{p_0(X) \ge p_1(X)}"),
        ("preuve-risque-classification", r"p_{\ind_{X \notin", r"p_{\ind_{X \in"),
        ("preuve-risque-classification", r"&= \Prob(Y \ne g(X))", r"&= \Prob(Y = g(X))"),
        ("ordonnancement-optimal", r"\E[\rho_+ \land \rho_-]", r"\E[\rho_+ \lor \rho_-]"),
        ("ordonnancement-binaire", r"&= \eta(X) \, (1 -", r"&= \eta(X) \, (1 +"),
        ("theoreme-de-bayes", r"p(\theta)}{p(\mathbf{y})}", r"p(\mathbf{y})}{p(\theta)}"),
        ("beta-binomial", r"{{c2::\beta + n - k}}", r"{{c2::\beta + n + k}}"),
        ("preuve-beta-binomial", r"\theta^k (1", r"\theta^n (1"),
        ("preuve-normal-normal", r"- \frac{b^2}{a}", r"+ \frac{b^2}{a}"),
        ("preuve-gamma-poisson", r"e^{-n \lambda}", r"e^{-\lambda}"),
        ("preuve-sequentiel", r"\mid \theta) \, p(\theta)$$", r"\mid \theta) / p(\theta)$$"),
        ("preuve-moyenne-quadratique", "+ (m - a)^2$$", "- (m - a)^2$$"),
        ("preuve-mediane-absolue", r"\mathbf{y}) - \Prob", r"\mathbf{y}) + \Prob"),
        ("exemple-normal-normal", r"\frac{25 \times 7}{4}", r"\frac{25 \times 7}{2}"),
        ("ab-probabilite", "+ 0{,}0155^2", "+ 0{,}0155"),
        (
            "exercice-normal-normal",
            r"\plug{\frac{1}{\frac{1}{t} +",
            r"\plug{\frac{1}{\frac{2}{t} +",
        ),
        ("exercice-cote", r"\plug{\frac{c}{1 + c}}", r"\plug{\frac{c}{2 + c}}"),
        ("preuve-moyenne-ponderee", "(1 - w)", "(1 + w)"),
        ("preuve-marginale-beta-binomial", r"$$= B(\alpha + k,", r"$$= B(\alpha + n,"),
    ],
)
def test_a_slip_is_an_error(tmp_path, card, old, new):
    text = "---\n".join(path.read_text(encoding="utf-8") for path in sorted(CARDS.glob("*.yaml")))
    written = re.search(rf"(?ms)^  - id: {card}\n.*?(?=^  - id:|^---|\Z)", text)[0]
    assert old in written
    shutil.copy(CARDS / "preambule.sty", tmp_path)
    deck = "macros: \\input{preambule.sty}\ncards:\n" + written.replace(old, new, 1)
    (tmp_path / "deck.yaml").write_text(deck, encoding="utf-8")
    problems = rectoverso.check(tmp_path / "deck.yaml").diagnostics
    assert ("refuted", "error") in {(problem.code, problem.severity) for problem in problems}
