import pytest

from rectoverso.core import limits


def pairs(found):
    return [(card["recto"], card.get("verso")) for card in found.cards]


def test_a_quarto_book_gives_its_theorems_with_their_macros(author, importing):
    author.write(
        r"""
        book:
          title: Stats
          chapters: [{part: One, chapters: [means.qmd, more.qmd]}]
        format:
          html:
            include-in-header: [{file: mathjax.html}]
          pdf:
            include-in-header: {text: '\newcommand{\E}{\symbf{E}} \DeclareMathOperator{\V}{V}'}
        """,
        "book/_quarto.yml",
    )
    author.write(
        r"""<script>MathJax = {tex: {macros: {E:"\\bs{E}", bs: ['\\mathbb{#1}', 1]}}};</script>""",
        "book/mathjax.html",
    )
    author.write("::: {.hidden}\n$$\\def\\one{1}$$\n:::\n", "book/_macros.qmd")
    author.write(
        r"""
        # Means {-}

        {{< include _macros.qmd >}}

        ## Sums {#sec-sums .unnumbered}

        ::: {#thm-lin}
        ## Linearity
        It holds^[A note.] [see @knuth, p. 2] for [all]{.smallcaps} $X$ (see @fig-a):
        $$\E[X + \one] = \E[X] + \one$$ {#eq-lin}

        ::: {.proof}
        By $\V$ and @sec-sums.
        ```{r, echo=FALSE}
        ":::"
        ```
        :::
        :::
        """,
        "book/means.qmd",
    )
    author.write(
        """
        # More

        ::: {#exr-a}
        Use @thm-lin on $X$.
        :::

        ::: {#exr-b}
        Which is unsolved?
        :::

        ::: {#sol-a}
        It is $1$.
        :::
        """,
        "book/more.qmd",
    )
    author.write("**Old**: a draft that is not in the book.", "book/old.qmd")
    author.write(r"\begin{document}\begin{theorem}Rendered.\end{theorem}", "book/Stats.tex")
    found = importing(source="book")
    statement = "It holds for all $X$:\n\n$$\\E[X + \\one] = \\E[X] + \\one$$"
    assert [deck.name for deck in found.decks] == ["Stats::Means", "Stats::More"]
    assert pairs(found) == [
        ("*Sums*\n\nTheorem: **Linearity**", statement),
        (f"*Sums*\n\nProof: **Linearity**\n\n{statement}", r"By $\V$ and *Sums*."),
        ("*More*\n\nUse Linearity on $X$.", "It is $1$."),
    ]
    assert r"\newcommand{\E}{\bs{E}}" in found.decks[0].macros.value


def test_a_bookdown_book_shares_macros_between_its_chapters(author, importing):
    author.write("book_filename: b\n", "book/_bookdown.yml")
    author.write("---\ntitle: Walks\n---\n\\newcommand{\\Var}{\\mathrm{V}}\n", "book/index.Rmd")
    author.write(
        r"""
        # (PART) First {-}

        # Steps

        ```{theorem, var, name="Variance of a walk"}
        \begin{equation}
        \Var = n (\#eq:var)
        \end{equation}
        ```

        ::: {.corollary #sd name="Spread"}
        By Theorem \@ref(thm:var), that is \@ref(eq:var), it grows.
        :::
        """,
        "book/01.Rmd",
    )
    found = importing(source="book")
    assert [deck.name for deck in found.decks] == ["Walks::Steps"]
    assert pairs(found) == [
        ("*Steps*\n\nTheorem: **Variance of a walk**", r"$$\Var = n$$"),
        (
            "*Steps*\n\nCorollary: **Spread**",
            r"By Theorem (Variance of a walk), that is $\Var = n$, it grows.",
        ),
    ]


@pytest.mark.parametrize(
    "written",
    [
        "::: callout-note\n## Bias\nIt is so.\n:::",
        '::: {.callout-tip title="Bias"}\nIt is so.\n::::::',
        "::: {.columns}\n::: {.column}\n**Bias**: It is so.\n:::\n:::\n:::",
    ],
)
def test_callouts_and_layout(importing, written):
    assert pairs(importing(f"# T\n\n{written}\n", "a.qmd")) == [("*T*\n\n**Bias**?", "It is so.")]


def test_a_value_that_code_computes_gives_no_card(importing):
    found = importing("# T\n\n**Mean**: it is `r mean(x)`.\n\n**Bias**: It is so.\n", "a.qmd")
    assert pairs(found) == [("*T*\n\n**Bias**?", "It is so.")]


def test_bars_in_a_formula_do_not_end_a_cell(importing):
    found = importing("# T\n\n| Law | Density |\n|-|-|\n| Laplace | $e^{-|x|}$ |\n", "a.qmd")
    assert pairs(found) == [("*T*\n\nLaw: **Laplace**\n\nDensity?", "$e^{-|x|}$")]


def test_an_index_that_cannot_be_read_keeps_no_other_chapter_out(author, importing):
    author.write("book_filename: b\n", "book/_bookdown.yml")
    with author.write(b"", "book/index.Rmd").open("wb") as index:
        index.truncate(limits.FILE_BYTES + 1)
    author.write("# Rings\n\n**Ring**: a set with two laws.\n", "book/01.Rmd")
    found = importing(source="book")
    assert [verso for _, verso in pairs(found)] == ["a set with two laws."]
    assert [d.span.file for d in found.report.diagnostics if d.severity == "error"] == [
        "book/index.Rmd"
    ]
