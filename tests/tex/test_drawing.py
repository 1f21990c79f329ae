import pytest
from support import card, formulas

from rectoverso.tex import mathjax


@pytest.fixture(autouse=True)
def _no_engine(monkeypatch):
    judge = mathjax.judge
    monkeypatch.setattr(mathjax, "judge", lambda tex: pytest.fail(f"MathJax was asked: {tex}"))
    return judge


@pytest.mark.parametrize(
    ("tex", "mended"),
    [
        (r"\text{95\%} + x", r"\text{95%} + x"),
        (r"\frac{\text{95% a}}{\R}", r"\frac{\text{95% a}}{\mathbb{R}}"),
        (r"\text{a\&b\_c~d}", "\\text{a&b_c\xa0d}"),
        (r"\text{seuil \alpha, sur \R}", r"\text{seuil $\alpha$, sur $\mathbb{R}$}"),
        (r"\text{\'et\'{e} \c ca \emph{x}}", r"\text{été ça $\textit{x}$}"),
        (r"\text{\oe{}uf 5\%{}}", r"\text{œuf 5%}"),
        (r"\def\O{$(O)$}\O\text{ et \O}", r"(O)\text{ et $(O)$}"),
        (r"a \label{eq}", "a "),
        (r"a \\ b", r"\begin{gathered}a \\ b\end{gathered}"),
        (r"a \\", r"a \\"),
        ("a % why\n+ b", "a % why\n+ b"),
        ("a % { \\)\n+ b", "a \n+ b"),
        ("\\substack{a \\\\\n% b^{2} \\\\\nc}", "\\substack{a \\\\\n% b^{2} \\\\\nc}"),
        (r"\text{a \{b\} \$}", r"\text{a \{b\} \$}"),
    ],
)
def test_plain_intent_is_drawn_rightly(author, _no_engine, tex, mended):
    assert formulas(author.content(card(recto="q", verso=f"$${tex}$$")).verso) == [mended]
    assert _no_engine(mended) is None


@pytest.mark.parametrize(
    ("tex", "code", "column"),
    [
        ("95% x", "percent-comment", 8),
        (r"a \eqref{eq:x_1}", "unknown-label", 8),
        (r"\text{\alpah}", "text-command", 12),
        (r"\\alpha", "line-break", 6),
        (r"\left( a \\ b \right)", "line-break", 15),
    ],
)
def test_the_rest_is_warned_of(author, tex, code, column):
    report = author.check(card(recto="q", verso=f"${tex}$"))
    assert report.ok
    assert [(d.code, d.span.column) for d in report.diagnostics] == [(code, column)]


def test_a_reference_shows_the_tag_of_its_label(author):
    content = author.content(card(recto=r"$$a \label{e} \tag{2}$$", verso=r"$\eqref{e}$"))
    assert content.verso == r"\(\text{(2)}\)"
