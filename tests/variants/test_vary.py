import html
import re
import subprocess
import sys

import pytest
from support import card, formulas, visible

from rectoverso.algebra import compute

SUM = {
    "recto": r"$\plug{a} + \plug{b}$ ?",
    "verso": r"$\compute{a + b}$",
    "vary": r"a, b \in \{1, \dots, 50\}",
}


def variants(field):
    """The TeX of each variant of each place in a field."""
    templates = re.findall("<template.*?</template>", field)
    return [[html.unescape(tex) for tex in formulas(template)] for template in templates]


@pytest.mark.parametrize(
    ("vary", "values"),
    [
        (r"a \in \{-2, \ldots, 2\} \setminus \{0\}", "-2 -1 1 2"),
        (r"a \in \{2, 4, \dots, 9\} \cup \{\pm 1\}", "2 4 6 8 1 -1"),
        (r"$a \in \llbracket 1, 3 \rrbracket$", "1 2 3"),
        (r"a \in \{3, 2, \dots, 1\}", "1 2 3"),
        (r"a \in \{1, \dots, 7\}" "\n" r"a \equiv 1 \pmod 3", "1 4 7"),
        (r"a \in \{1, \dots, 7\}" "\n" r"a \equiv 0 \pmod 3", "3 6"),
        (r"a \in \{1, \dots, 7\}" "\n" r"a \mid 6", "1 2 3 6"),
        (r"a \in \Z \cap [1, 3]", "1 2 3"),
        (r"a \in ]0.10, 0.20[" "\na < 0.135", "0.11 0.12 0.13"),
        (r"a \in \{0.1, 0.2, \dots, 0.4\}", "0.1 0.2 0.3 0.4"),
        (r"a \in \{0, \frac{\pi}{2}, \dots, \pi\}", r"0 \frac{\pi}{2} \pi"),
        (r"a \in \{1, \dots, n - 1\}" "\n" r"n \in \{1, 3\}", "1 2"),
        (r"a = 1/n" "\n" r"n \in \{0, 1, 2\}" "\n" r"n \ne 0", r"1 \frac{1}{2}"),
        (r"p, q \in \{1, \dots, 12\}" "\na = \\sqrt{p^2 + q^2}\na \\in \\N\np < q", "5 10 13 15"),
        (r"a \in \{-2, \dots, 2\}" "\nf(x) = x^2 - 1\nf(a) > 0", "-2 2"),
    ],
)
def test_all_variants_are_drawn_where_there_are_few(author, vary, values):
    content = author.content(card(recto="q", verso=r"$\plug{a}$", vary=vary))
    assert sorted(variants(content.verso)[0]) == sorted(values.split())


def test_variants_are_distinct_and_each_answer_is_its_questions(author):
    content = author.content(card(**SUM))
    (questions,), (sums,) = variants(content.recto), variants(content.verso)
    assert len(set(questions)) == 24
    assert [str(sum(map(int, question.split("+")))) for question in questions] == sums
    assert len(variants(author.content(card(**SUM, variants="60")).verso)[0]) == 60


def test_the_draw_is_pinned():
    """A change here would change the fields of every varied note that learners have."""
    drawn = compute.draw((r"a, b \in \{1, \dots, 50\}",), (), 3, ".").variants
    assert [dict(variant) for variant in drawn] == [
        {"a": "47", "b": "50"},
        {"a": "10", "b": "32"},
        {"a": "16", "b": "15"},
    ]


def test_rewording_keeps_the_numbers_and_computes_nothing(author, monkeypatch):
    before = author.content(card(**SUM))
    monkeypatch.setattr(compute, "compute", None)
    monkeypatch.setattr(compute, "draw", None)
    after = author.content(card(**SUM | {"recto": "Combien font " + SUM["recto"]}, id="new"))
    assert (variants(after.recto), after.verso) == (variants(before.recto), before.verso)


def test_a_card_gains_vary_and_keeps_its_history(author, learner):
    learner.receive(*author.build(card(id="a", recto="1 + 1 ?", verso="2")).packages)
    learner.review(learner.cards[0])
    learner.receive(*author.build(card(id="a", **SUM)).packages).assert_sound()
    (shown,) = learner.cards
    assert shown.reps == 1
    a, b, total = map(int, re.findall(r"\d+", visible(shown.answer())))
    assert a + b == total


def test_a_cloze_stays_on_every_variant(author, learner):
    text = r"$\plug{a} {{c1::x}} + 2 {{c2::\plug{a}}}$"
    learner.receive(
        *author.build(card(cloze=text, vary=r"a \in \{0, -1\}")).packages
    ).assert_sound()
    assert [sorted(variants(shown.question())[0]) for shown in learner.cards] == [
        [r"-{[...]} + 2 \times ({-1})", r"0 {[...]} + 2 \times {0}"],
        [r"-{x} + 2 \times ({[...]})", r"0 {x} + 2 \times {[...]}"],
    ]


def test_both_commands_work_without_vary_and_yield_to_a_decks_own(author):
    texts = {"recto": r"$\plug{a x}$", "verso": r"$\compute[1]{a / 4}$", "given": "a = 3"}
    assert author.content("lang: fr\ncards:\n" + card(**texts))[:2] == (r"\(3 x\)", r"\(0{,}8\)")
    own = "macros: |\n  \\def\\plug#1{(#1)}\ncards:\n"
    assert author.content(own + card(**texts))[:2] == (r"\((a x)\)", r"\(0.8\)")


@pytest.mark.parametrize(
    ("texts", "code", "line", "words"),
    [
        ({"verso": r"$\plug{\sqrt{a^2}} = \plug{a}$", "verify": "yes"}, "refuted", 4, "a = -1"),
        ({"verso": r"$\compute{\frac{1}{a}}$"}, "cannot-compute", 4, "a = 0"),
        ({"verso": r"$\plug{\frac{x}{a}}$"}, "bad-vary", 4, "a = 0"),
        ({"verso": r"$\plug{a} \alpah$"}, "unknown-command", 4, r"\alpah"),
        ({"verso": r"$\compute[x]{a}$"}, "cannot-compute", 4, "decimals"),
        ({"verso": r"$\compute[2]{a x + y}$"}, "cannot-compute", 4, "has no value"),
        ({"verso": "$a$"}, "unused-vary", 6, "change nothing"),
        ({"vary": "a \\in \\{0, 1\\}\nb = 1/a"}, "bad-vary", 7, "a = 0"),
        ({"vary": "a \\in \\{1\\}\na > 1"}, "bad-vary", 7, "a = 1"),
        ({"vary": "a, b, c \\in \\{1, \\dots, 999\\}\na^3 + b^3 = c^3"}, "bad-vary", 7, "trials"),
        ({"vary": r"a \in \N"}, "bad-vary", 6, "a has no value"),
        ({"vary": "a = b\nb = a"}, "bad-vary", 6, "each other"),
        ({"vary": r"a \in \{1, 2, 4, \dots, 64\}"}, "bad-vary", 6, "not equal"),
        ({"vary": "a entre 1 et 9"}, "bad-vary", 6, "not understood"),
        ({"vary": r"a \in \{1, \dots, 10^9\}"}, "limit", 6, "100,000"),
        ({"variants": "201"}, "limit", 8, "200"),
        ({"variants": "0"}, "bad-value", 8, "whole number"),
    ],
)
def test_a_fault_names_its_place_and_its_values(author, texts, code, line, words):
    usual = {"recto": "q", "verso": r"$\plug{a}$", "vary": r"a \in \{-1, \dots, 9\}"}
    (problem,) = author.check(card(**usual | texts)).diagnostics
    assert (problem.code, problem.span.line) == (code, line)
    assert words in problem.message


@pytest.mark.parametrize(
    ("deck", "loaded"),
    [
        (card(recto="q", verso="$x^2$"), []),
        (card(**SUM), ["rectoverso.algebra.compute", "rectoverso.tex.plug"]),
    ],
)
def test_only_what_a_deck_uses_is_imported(author, deck, loaded):
    author.write(deck)
    heavy = ["matplotlib", "numpy", "rectoverso.algebra.compute", "rectoverso.tex.plug", "sympy"]
    program = "import rectoverso, sys; rectoverso.build()\n"
    program += f"print(sorted({{*{heavy}}} & {{*sys.modules}}))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == f"{loaded}\n"
