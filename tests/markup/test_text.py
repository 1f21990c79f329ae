import html

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import card, formulas, visible

from rectoverso.markup import markdown, prose


def verso(author, text):
    return author.content(card(recto="q", verso=text)).verso


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$a<b$ et $c>d$", r"\(a&lt;b\) et \(c&gt;d\)"),
        ("On a $$e^{2t}$$ puis $e^t$", r"On a \[e^{2t}\] puis \(e^t\)"),
        (r"$\bar{u}_{n} - \bar{v}_{n}$", r"\(\bar{u}_{n} - \bar{v}_{n}\)"),
        (r"$x * y * z$, $\{x\}$", r"\(x * y * z\), \(\{x\}\)"),
        (r"\(\begin{matrix}p\\q\end{matrix}\)", r"\(\begin{matrix}p\\q\end{matrix}\)"),
        (r"\[a\] \begin{align}a&=b\end{align}", r"\[a\] \[\begin{align}a&amp;=b\end{align}\]"),
        ("$a$$b$", r"\(a\)\(b\)"),
        ("$ x^2 $ et $ y $, $ 2 + 2 $", r"\( x^2 \) et \( y \), \( 2 + 2 \)"),
        ("$5$ et $2x$, 3$x$", r"\(5\) et \(2x\), 3\(x\)"),
        (r"$f = 1 \text{ si $x > 0$}$", r"\(f = 1 \text{ si $x &gt; 0$}\)"),
        (r"3\$ ou 7\$, voir `df$a + df$b`", "3$ ou 7$, voir <code>df$a + df$b</code>"),
        ("entre 5 $ et 10 $", "entre 5 $ et 10 $"),
        ("5 $ + 3 $ = 8 $", "5 $ + 3 $ = 8 $"),
        ("5$, puis 10$", "5$, puis 10$"),
        ("from $5 to $10, or $5-$10", "from $5 to $10, or $5-$10"),
        ("5 $ si $x > 1$", r"5 $ si \(x &gt; 1\)"),
        ("$5 if $x$ wins", r"$5 if \(x\) wins"),
        ("**$n$**ième", r"<strong>\(n\)</strong>ième"),
        ("a<br>b <sub>i</sub> <kbd>K</kbd>", "a<br>b <sub>i</sub> <kbd>K</kbd>"),
        ("a<b>c <i class=x>", "a&lt;b&gt;c &lt;i class=x&gt;"),
        ("<script>x</script>", "&lt;script&gt;x&lt;/script&gt;"),
        ("[a](javascript:alert(1))", "[a](javascript:alert(1))"),
        ("[a](https://e.org/$x)", '<a href="https://e.org/$x">a</a>'),
        ("[0,1]: segment", "[0,1]: segment"),
        *((text, text) for text in ("+", "- 1", "+ ∞", "12.", "2*3*4", "E[X](1-p)")),
        ("> 0", "&gt; 0"),
        ("__ _", "<hr>"),
        ("$ AB $", r"\( AB \)"),
        ("```\n$a\n```", "<pre><code>$a\n</code></pre>"),
    ],
)
def test_text_becomes_html(author, text, expected):
    assert verso(author, text) == expected


@pytest.mark.parametrize("text", ["- a\n  $$\n  x > y\n  $$\n- b", "> a\n> $$\n> x > y\n> $$"])
def test_a_display_on_lines_of_its_own(author, text):
    assert [tex.strip() for tex in formulas(verso(author, text))] == ["x > y"]


def test_tables_and_highlighted_code(author):
    table = verso(author, "| a | b |\n|---|---|\n| $P(A|B)$ | c |")
    assert r"<td>\(P(A|B)\)</td>" in table
    assert '<span class="hl-k">def</span>' in verso(author, "```python\ndef f(): pass\n```")


@pytest.mark.parametrize(
    ("text", "code", "column"),
    [
        ("Soit $x et $y$", "unclosed-formula", 10),
        ("a $$x$", "unclosed-formula", 7),
        (r"a \(x", "unclosed-formula", 7),
        (r"a \begin{cases} x", "unclosed-formula", 7),
        ("les signes $ et $ seuls", "unclosed-formula", 16),
        ("Soit $2x+1 et y", "unclosed-formula", 10),
        ("$x=1$ et y=2$", "unclosed-formula", 17),
        (r"x\) seul", "unclosed-formula", 6),
        (r"$\R$ et \R", "stray-command", 13),
        ("le signe $ seul", "unclosed-formula", 14),
        ("![](absent.png)", "missing-media", 9),
        ("{{c1::a}}", "stray-cloze", 5),
    ],
)
def test_faults_are_reported_at_their_place(author, text, code, column):
    assert author.problems(card(recto="q", verso=text)) == [(code, 4, column)]


def test_a_formula_in_a_pictures_path_is_named_as_typed(author):
    (problem,) = author.check(card(recto="q", verso=r"![](a\[b\].png)")).diagnostics
    assert problem.message == "there is no file ab.png"


@pytest.mark.parametrize("cell", ["$x$", "plain"])
def test_a_cell_that_markdown_would_drop_is_an_error(author, cell):
    assert author.problems(card(recto="q", verso=f"|a|\n|-|\n|b|{cell}|")) == [("lost-text", 6, 8)]


@pytest.mark.parametrize(
    "text",
    [
        "[sound:a.mp3]",
        "`[latex]x[/latex]`",
        r"[\$]x[/\$]",
        "[[type:Verso]]",
        "[anki:tts lang=en]a[/anki:tts]",
    ],
)
def test_ankis_own_commands_stay_text(author, learner, text):
    (shown,) = learner.receive(*author.build(card(recto=text, verso="a")).packages).cards
    assert visible(shown.question()) == text.replace("\\", "").strip("`")
    assert "[[type:" not in shown.question()
    assert not shown.question_av_tags()


def test_a_formula_means_what_its_own_deck_defines(author):
    decks = (
        f"macros: \\def\\pi{{{x}}}\ncards: [{{recto: {x}, verso: $\\pi$}}]" for x in ("a", "b")
    )
    notes = author.check("\n---\n".join(("- {recto: q, verso: $\\pi$}", *decks))).notes
    assert [note.content.verso for note in notes] == [r"\(\pi\)", r"\(a\)", r"\(b\)"]


def test_a_literal_delimiter_is_not_maths(author):
    assert verso(author, r"a \\(b") == r"a \<span></span>(b"


ATOMS = r"""
    a 1 < > ' " * _{i} _*a ^{t^{2}} \{ \} | \| :: ` [ ] ](x) ~ \& \$ \\ \frac{a}{\sqrt{b}} <b>
    [sound:x] é
"""
FORMULAS = st.lists(st.sampled_from(ATOMS.split()), min_size=1, max_size=7).map(
    lambda atoms: r"\begin{matrix}x " + " x ".join(atoms) + r" &y\end{matrix}"
)
CONTEXTS = [
    "@",
    "a *b* @ c_d",
    "**@**",
    "- a\n- @",
    "1. @",
    "> @",
    "# @",
    "| a |\n|---|\n| @ |",
    "[@](https://e.org)",
    "`a` @ `b`\n\n```\n$\n```",
]


@given(
    tex=FORMULAS,
    context=st.sampled_from(CONTEXTS),
    delimiters=st.sampled_from(["$@$", "$$@$$", r"\(@\)", r"\[@\]", "@"]),
    wrapper=st.sampled_from([None, "{{c1::@}}", "@ {{c1::a}}"]),
)
def test_any_formula_reaches_the_field_unchanged(author, tex, context, delimiters, wrapper):
    text = context.replace("@", (wrapper or "@").replace("@", delimiters.replace("@", tex)))
    content = author.content(card(cloze=text) if wrapper else card(recto=text, verso="a"))
    assert formulas(content.recto) == [tex]
    assert content.clozes == ((1,) if wrapper else ())


SIGNS = [
    *'ab1.)-+=>#|:*_`\\[]()<&;~!"',
    " ",
    " ",
    "\n",
    "\n\n",
    "\xa0",
    "    ",
    "<b>",
    "</b>",
    "&amp;",
    *["\n- ", "\n- a", " **a** ", " *a", "b* ", "**", "\ufdd00\ufdd1"],
    *["*a*", "**a**", "{", "}", "'", "’"],
]


@given(
    st.lists(st.sampled_from(SIGNS), min_size=4, max_size=14)
    .map("".join)
    .map(str.strip)
    .filter(lambda text: text and not prose._SIGNED_ANSWER.fullmatch(text))
)
def test_the_short_cuts_agree_with_markdown_it(text):
    def embed(target, alt):
        return html.escape(f"{target}/{alt}")

    assert markdown.blocks_to_html(text, embed) in (
        prose.to_html(text, embed),
        f"<p>{prose.to_html(text, embed)}</p>",
    )


SOUP = r"""
    $ $$ \( \) \[ \] { } {{c1:: {{c2:: }} :: ` ``` \begin{a} \end{a} \text{ \frac % ![ ]( ) | \\
    x ^ >
"""


@given(
    st.lists(st.sampled_from([*SOUP.split(), " ", "\n"]), min_size=1, max_size=14).map("".join),
    st.booleans(),
)
def test_any_text_is_rendered_or_refused_at_a_place(author, text, is_cloze):
    report = author.check(card(cloze=f"a{text}") if is_cloze else card(recto=f"a{text}", verso="b"))
    assert all(problem.span.line > 1 for problem in report.diagnostics)
    assert not any("\ufdd0" <= character <= "\ufdef" for character in report.notes[0].content.recto)
