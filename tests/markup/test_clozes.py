import pytest
from support import card, formulas, visible

from rectoverso.tex import mathjax


def study(author, learner, text, **more):
    learner.receive(*author.build(card(cloze=text, **more)).packages).assert_sound()
    for side in (side for shown in learner.cards for side in (shown.question(), shown.answer())):
        assert [mathjax.judge(tex) for tex in formulas(side)] == [None] * len(formulas(side))
    return [(visible(shown.question()), visible(shown.answer())) for shown in learner.cards]


@pytest.mark.parametrize(
    ("text", "question", "answer"),
    [
        ("{{c1::$e^{-t^{2}}$}}", "[...]", r"\(e^{-t^{2}}\)"),
        (r"$\cos^2 t={{c1::1}}$", r"\(\cos^2 t={[...]}\)", r"\(\cos^2 t={1}\)"),
        ("$a<b$ et {{c1::$c>d$}}", r"\(a<b\) et [...]", r"\(a<b\) et \(c>d\)"),
        (r"$\sqrt{{c1::a}}$", r"\(\sqrt{[...]}\)", r"\(\sqrt{a}\)"),
        (r"${{c1::\frac{a}{b^{2}}}}$", r"\({[...]}\)", r"\({\frac{a}{b^{2}}}\)"),
        (r"$x^{{{c1::2}}}$", r"\(x^{{[...]}}\)", r"\(x^{{2}}\)"),
        (r"$x={{c1::1::un nombre}}$", r"\(x={[\text{un nombre}]}\)", r"\(x={1}\)"),
        (r"$\text{si {{c1::pair}}}$", r"\(\text{si [...]}\)", r"\(\text{si pair}\)"),
        (r"${{c1::\R}}x$", r"\({[...]}x\)", r"\({\mathbb{R}}x\)"),
        ("{{c1::$a::b$::deux mots}}", "[deux mots]", r"\(a::b\)"),
        ("{{c1::{a, b}}} std::x }}", "[...] std::x }}", "{a, b} std::x }}"),
        (r"$\ce{A -> {{c1::2H2O}} }$", r"\(\ce{A -> [...] }\)", r"\(\ce{A -> 2H2O }\)"),
        (r"$\ce{A ->{{c1::O2}}}$", r"\(\ce{A -> [...]}\)", r"\(\ce{A -> O2}\)"),
        (r"$\ce{SO4^{{c1::2-}}}$", r"\(\ce{SO4^{[...]}}\)", r"\(\ce{SO4^{2-}}\)"),
        (r"$\ce{{c1::H2O}}$", r"\(\ce{[...]}\)", r"\(\ce{H2O}\)"),
        (r"$\pu{9.8 {{c1::m s-2}}}$", r"\(\pu{9.8 [...]}\)", r"\(\pu{9.8 m s-2}\)"),
        (r"$\ce{H2}{{c1::x}}$", r"\(\ce{H2}{[...]}\)", r"\(\ce{H2}{x}\)"),
        (r"${{c1::\sum}}_k k$", r"\([...]_k k\)", r"\(\sum _k k\)"),
        (r"$\sum_k{{c1::^n}} k$", r"\(\sum_k[...] k\)", r"\(\sum_k^n k\)"),
        (r"${{c1::a+b}}^2$", r"\({[...]}^2\)", r"\({a+b}^2\)"),
        ("[$]x={{c1::1}}[/$]", r"\(x={[...]}\)", r"\(x={1}\)"),
        ("{{c1::`std::vector`}}", "[...]", "std::vector"),
        ("{{c1::_a_}} `f({{c1::x}})`", "[...] f([...])", "a f(x)"),
        ("```python\nx = {{c1::3}}\n```", "x = [...]", "x = 3"),
        (
            r"$\begin{matrix}a\\{{c1::b & c}}\end{matrix}$",
            r"\(\begin{matrix}a\\{}[...]\end{matrix}\)",
            r"\(\begin{matrix}a\\{}b & c\end{matrix}\)",
        ),
    ],
)
def test_both_sides_as_anki_renders_them(author, learner, text, question, answer):
    assert study(author, learner, text) == [(question, answer)]


def test_nested_clozes_make_a_card_each(author, learner):
    sides = study(author, learner, "{{c1::a {{c3::b}}}}")
    assert sides == [("[...]", "a b"), ("a [...]", "a b")]


def test_one_cloze_may_stand_on_several_cards(author, learner):
    sides = study(author, learner, "{{c1,2::x}} {{c2::y}} ${{c3,1::z}}$")
    assert [question for question, _ in sides] == [
        r"[...] y \({[...]}\)",
        r"[...] [...] \({z}\)",
        r"x y \({[...]}\)",
    ]


def test_a_macro_takes_a_cloze_as_its_argument(author, learner):
    ((question, _),) = study(author, learner, r"$\newcommand{\rac}[1]{\sqrt#1}\rac{{c1::ab}}$")
    assert question == r"\(\sqrt{[...]}\)"


def test_other_fields_make_no_card(author, learner):
    assert len(study(author, learner, "{{c1::a}}", bonus="`{{c2::b}}`")) == 1


def test_a_hint_cannot_become_a_command(author, learner):
    study(author, learner, "{{c1::a::sound:x.mp3}}")
    assert not learner.cards[0].question_av_tags()


@pytest.mark.parametrize(
    ("text", "code", "column"),
    [
        ("a {{c1::b}", "unclosed-cloze", 7),
        ("$x={{c1::1$}}", "unclosed-cloze", 8),
        ("rien", "bad-cloze", 5),
        ("{{c0::a}}", "bad-cloze", 5),
        ("{{c1,501::a}}", "bad-cloze", 5),
        ("{{c1, 2::a}}", "bad-cloze", 5),
        ("{{c501::a}}", "bad-cloze", 5),
        ("{{c1::a}} {c2::b}}", "bad-cloze", 15),
        (r"$\def\f#1{}x\f{{c1::a}}$", "bad-cloze", 19),
        ("{{c1::}}", "bad-cloze", 5),
        ("{{c1::a}} {{c2:b}}", "bad-cloze", 15),
        (r"${{c1::\alpah}}$", "unknown-command", 12),
        # Filled in, it renders; but not as the question shows it.
        (r"$x={{c1::1::\alpah}}$", "unknown-command", 17),
        (r"$\left( {{c1::a \right) & b}}$", "cannot-render", 29),
    ],
)
def test_faulty_clozes(author, text, code, column):
    assert author.problems(card(cloze=text)) == [(code, 2, column)]
