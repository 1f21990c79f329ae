import base64
import json

import pytest


def pairs(found):
    return [(card.get("recto") or card["cloze"], card.get("verso")) for card in found.cards]


def test_terms_carry_their_heading(importing):
    found = importing(r"""
        # Les lois

        ## Poisson

        - Prior : $\lambda$
        - **Posterior : $\mu$**

        ## Gauss

        **Prior** : une loi qui est normale.

        **Remarque :** ceci est dans la marge.
        """)
    assert pairs(found) == [
        ("*Poisson*\n\n**Prior** ?", r"$\lambda$"),
        ("*Poisson*\n\n**Posterior** ?", r"$\mu$"),
        ("*Gauss*\n\n**Prior** ?", "une loi qui est normale."),
    ]
    assert (found.decks[0].name, found.decks[0].lang) == ("Les lois", "fr")
    assert all(card["tags"] == ["draft"] for card in found.cards)
    assert found.problems == [("left-out", 12)]


def test_statements_nested_in_both_kinds_of_fence(importing):
    found = importing(r"""
        # Series

        ::::{prf:theorem} Geometric sum
        :label: geo

        If $|q| < 1$ {cite}`euler`, then
        ```{math}
        :label: sum
        \sum q^n = \frac{1}{1-q}
        ```
        ```{code-cell} python
        print("never shown")
        ```
        :::{prf:proof}
        Multiply {eq}`sum` by {math}`1-q`:
        $$
        S
        - qS = 1
        $$ (step)
        The {term}`limit <Limit>` exists by {prf:ref}`geo`.[^1]
        :::
        ::::

        ```{prf:example}
        Take $q = 1/2$.
        ```
        """)
    body = "If $|q| < 1$, then\n\n$$\\sum q^n = \\frac{1}{1-q}$$"
    assert found.cards == [
        {
            "recto": "*Series*\n\nTheorem: **Geometric sum**",
            "verso": body,
            "bonus": "**Example**\n\nTake $q = 1/2$.",
            "tags": ["draft"],
        },
        {
            "recto": f"*Series*\n\nProof: **Geometric sum**\n\n{body}",
            "steps": [
                (r"Multiply $\sum q^n = \frac{1}{1-q}$ by $1-q$:", "$$\nS\n- qS = 1\n$$"),
                (None, "The limit exists by Geometric sum."),
            ],
            "tags": ["draft"],
        },
    ]


@pytest.mark.parametrize(
    ("written", "recto", "verso"),
    [
        (
            ":::{prf:definition}\nA **ring** is this.\n:::",
            "Definition: **ring**",
            "A **ring** is this.",
        ),
        (":::{prf:lemma}\nIf $a$, then $b$.\n:::", "Lemma: If $a$, then …", "If $a$, then $b$."),
        ("**Theorem 2 (Rolle).** It is so.", "Theorem: **Rolle**", "It is so."),
        ("> [!theorem] Rolle\n> It is so.", "Theorem: **Rolle**", "It is so."),
        ("```{admonition} Why?\n:class: tip\nBecause.\n```", "**Why?**", "Because."),
        ('!!! note "Bias"\n    It is so.', "**Bias**?", "It is so."),
        ("```{glossary}\nRing\n  A set.\n```", "**Ring**?", "A set."),
        ("::::{tab-set}\n:::{tab-item} One\n__Ring__: A set.\n:::\n::::", "**Ring**?", "A set."),
        (
            ":::{list-table}\n* - Law\n  - Mean\n* - Beta\n  - $m$\n:::",
            "Law: **Beta**\n\nMean?",
            "$m$",
        ),
        (":::{glossary}\nRing\n: A set.\n:::", "**Ring**?", "A set."),
        (
            "A set with two laws is called a **ring**. More.",
            "Definition: **ring**",
            "A set with two laws is called a **ring**.",
        ),
        ("```{exercise}\nAdd $1$.\n```\n```{solution} x\nDone.\n```", "Add $1$.", "Done."),
        (
            "The mean is $$m = s/n$$ where $s$ is the sum.",
            "The mean is",
            "$$m = s/n$$\n\nwhere $s$ is the sum.",
        ),
        (
            "The system is\n\n$$a &= 1 \\\\ b &= 2$$",
            "The system is",
            "$$\n\\begin{aligned}\na &= 1 \\\\ b &= 2\n\\end{aligned}\n$$",
        ),
        ("| Law | Mean |\n|-|-|\n| Poisson | $m$ |", "Law: **Poisson**\n\nMean?", "$m$"),
    ],
)
def test_each_shape_gives_its_card(importing, written, recto, verso):
    assert pairs(importing(f"# Book\n\n## Part\n\n{written}\n")) == [(f"*Part*\n\n{recto}", verso)]


def test_an_aligned_chain_is_a_derivation(importing):
    found = importing(r"""
        # Squares

        **Lemma.** A square expands.

        **Proof.** Expand the square:
        \begin{align*}
        (a+b)^2 &= (a+b)(a+b) && \text{by definition} \\
          &= a^2 + ab \\ &\quad + ba + b^2 \\
          &= a^2 + 2ab + b^2 \quad \text{(commuting)}.
        \end{align*}
        """)
    assert found.cards[1]["steps"] == [
        ("Expand the square:", "$$(a+b)^2$$"),
        ("by definition", "$$= (a+b)(a+b)$$"),
        (None, r"$$= a^2 + ab \quad + ba + b^2$$"),
        ("commuting", "$$= a^2 + 2ab + b^2$$"),
    ]


def test_a_summary_gives_clozes_that_its_heading_does_not_betray(importing):
    found = importing(
        "# T\n\n## Variance\n\n### Summary\n\n- The **variance** of $X$ is **not** odd at all.\n"
    )
    assert pairs(found) == [
        ("*Summary*\n\nThe {{c1::variance}} of $X$ is **not** odd at all.", None)
    ]


def test_a_book_gives_its_title_macros_and_pictures(author, importing):
    author.write(
        r"""
        title: Course
        sphinx:
          config:
            mathjax3_config:
              tex:
                macros:
                  "RR": "\\mathbb{R}"
                  norm: ['\|#1\|', 1]
        """,
        "book/_config.yml",
    )
    author.write(b"png", "book/img/ball.png")
    author.write("x,y\n1,2\n", "book/data.csv")
    author.write("**Licence**: none\n", "book/README.md")
    author.write(
        r"""
        # Norms on $\mathbb{R}$

        $\newcommand{\B}{B}$

        ````{prf:definition} Ball
        $\B = \{\norm{x} < 1\} \subset \RR$
        ```{figure} ../img/ball.png
        :width: 50%
        The ball.
        ```
        ![](drawn-by-code.png)
        ````
        """,
        "book/ch/1.md",
    )
    found = importing(source="book")
    assert [deck.name for deck in found.decks] == ["Course::Norms on R"]
    assert found.cards[0]["verso"].endswith("\n\n![](media/ball-8f8cbb7d.png)\n\nThe ball.")
    assert found.problems == [("missing-media", 11)]


def test_a_notebook_gives_its_markdown_cells(importing):
    picture = {"a.png": {"image/png": base64.b64encode(b"png").decode()}}
    cells = [
        {"cell_type": "code", "source": ["**Code**: never"]},
        {"cell_type": "markdown", "source": ["# Title\n", "\n", "Only prose."]},
        {
            "attachments": picture,
            "cell_type": "markdown",
            "source": "**Ring**: ![](attachment:a.png)",
        },
    ]
    text = json.dumps({"cells": cells}, indent=1)
    found = importing(text, "n.ipynb")
    assert pairs(found) == [("*Title*\n\n**Ring**?", "![](media/a-8f8cbb7d.png)")]
    assert "Only prose." in text.split("\n")[found.problems[0][1] - 1]


def test_a_listing_with_start_and_end_is_still_a_chapter(importing):
    found = importing("# T\n\n**Loop**: it repeats.\n\n```\nSTART\nrepeat\nEND\n```\n")
    assert pairs(found) == [("*T*\n\n**Loop**?", "it repeats.")]


@pytest.mark.parametrize(
    "sequel",
    [
        "- its entries are positive;\n- its rows sum to $1$.",
        "1. its entries are positive;\n2. its rows sum to $1$.",
        "$$P u = u,$$\n\nwhere $u$ is constant.",
    ],
)
@pytest.mark.parametrize(
    ("start", "kept"),
    [
        ("A **stochastic matrix** is a square matrix $P$ such that", None),
        ("We say that $P$ is **stochastic** if:", None),
        ("**Stochastic matrix**: a matrix $P$ such that", "a matrix $P$ such that"),
        ("**Definition.** A **stochastic matrix** has", "A **stochastic matrix** has"),
    ],
)
def test_a_definition_takes_what_ends_its_sentence(importing, start, kept, sequel):
    found = importing(f"# T\n\n{start}\n\n{sequel}\n\nNow for more.\n")
    assert [verso for _, verso in pairs(found)] == [f"{kept or start}\n\n{sequel}"]


@pytest.mark.parametrize("before", ["", " "])
def test_a_formula_with_a_blank_inside_its_dollars_stays_whole(importing, before):
    matrix = r"y=\begin{pmatrix}1\\3\end{pmatrix}"
    found = importing(f"# T\n\n**Vecteur** : On pose ${before}{matrix} $et $a=1$.\n")
    assert " ".join(pairs(found)[0][1].split()) == f"On pose ${matrix}$ et $a=1$."


@pytest.mark.parametrize(
    "fragment",
    [
        "Adding the two lines gives\n\n$$a = b$$",
        "$$a = b$$",
        "| Year | Sales |\n|-|-|\n| First | 12 |\n| Second | 15 |",
        "This set is called a **ring**.",
        "The number $k$ is called the **rank**.",
        "A **ring** is a set such that:",
        "**Week 3**: the lecture is on Monday.",
        "**We have thus shown**: $a = b$.",
        ":::{prf:example} A die\nThrow it.\n:::",
    ],
)
def test_a_fragment_gives_no_card(importing, fragment):
    found = importing(f"# T\n\n**Ring**: a set.\n\n## Part\n\n{fragment}\n")
    assert (len(found.cards), found.problems) == (1, [("left-out", 7)])


@pytest.mark.parametrize(
    ("statement", "question"),
    [
        ("Let $f$ be smooth. Then $f$ is continuous.", "Let $f$ be smooth. Then $f$ is …"),
        ("A map is open if and only if it is so.", "A map is open if and only if …"),
        ("Every bounded sequence has a limit point.", "Every bounded sequence has …"),
        ("For all $x$, $f(x) = x^2$.", "For all $x$, $f(x) =$ …"),
        (
            "We have\n$$\\forall x > 0, f(x) \\le 1.$$",
            "We have\n\n$$\\forall x > 0, f(x) \\le \\; ?$$",
        ),
        ("These are equivalent:\n- $a$;\n- $b$.", "These are equivalent:\n\n- $a$;\n- …"),
        ("Suppose\n$$a = 1.$$\nThen $b = 2$.", "Suppose\n\n$$a = 1.$$\n\nThen $b =$ …"),
    ],
)
def test_a_statement_without_a_name_is_asked_by_its_start(importing, statement, question):
    found = importing(f"# T\n\n:::{{prf:lemma}}\n{statement}\n:::\n")
    assert pairs(found)[0][0] == f"*T*\n\nLemma: {question}"


@pytest.mark.parametrize("is_deleted", [False, True])
def test_what_the_first_release_drafted_is_neither_doubled_nor_brought_back(
    author, importing, is_deleted
):
    lead_in = "A **difference equation** is an equation that looks like"
    drafted = {"ring": ("*T* **Ring**?", "a set."), "equation": (f"*T* {lead_in}", "$$a = b$$")}
    place = {"key": "", "file": "book/c.md", "deck": "T", "digest": "0"}
    records = [{"id": id, "question": q, "answer": a} | place for id, (q, a) in drafted.items()]
    cards = [{"id": id, "recto": q, "verso": a} for id, (q, a) in drafted.items()]
    author.write(json.dumps({"deck": "T", "cards": cards[: 2 - is_deleted]}), "cards/c.yaml")
    author.write(json.dumps(records), "cards/imported.json")
    text = f"# T\n\n**Ring**: a set.\n\n{lead_in}\n\n$$a = b$$\n\n**Field**: a good ring.\n"
    for _ in range(2):
        found = importing(text, "book/c.md")
        assert [verso for _, verso in pairs(found)][2 - is_deleted :] == ["a good ring."]
        assert found.report.changed == 0


@pytest.mark.parametrize("blank", ["\xa0", "\u202f"])
@pytest.mark.parametrize(
    "written",
    [
        "**Théorème_2_(Rolle).** {}",
        "**Théorème_2**_(Rolle)_: {}",
        ":::{{admonition}} Théorème_2_: Rolle\n{}\n:::",
    ],
)
def test_a_statement_may_be_tied_to_its_number(importing, written, blank):
    claim = "La dérivée de la fonction s'annule."
    (card,) = importing(written.replace("_", blank).format(claim)).cards
    assert card["recto"].endswith("Théorème : **Rolle**")
    assert card["verso"] == claim


@pytest.mark.parametrize(
    "opening",
    [
        r"$\newcommand{\E}{\mathbb{E}}$",
        r"$\def\x{x}$ $\newcommand{\E}{\mathbb{E}}$",
        r"\newcommand{\E}{\mathbb{E}}",
    ],
)
def test_a_paragraph_may_open_with_definitions(importing, opening):
    chapter = "# Means\n\n{}\nThe **mean** of $X$ is the number $\\E[X]$.\n"
    found = importing(chapter.format(opening))
    assert [verso for _, verso in pairs(found)] == [r"The **mean** of $X$ is the number $\E[X]$."]
    assert found.decks[0].macros.value.strip() == r"\newcommand{\E}{\mathbb{E}}"


@pytest.mark.parametrize("formula", ["$%s$", "$$\n%s\n$$"])
def test_a_formula_may_open_with_definitions(importing, formula):
    stated = formula % r"\newcommand{\E}{\mathbb{E}} \E[1] = 1"
    found = importing(f"# Means\n\n:::{{prf:theorem}} Constants\n{stated}\n:::\n")
    assert [verso.strip("$") for _, verso in pairs(found)] == [r"\E[1] = 1"]


def test_the_parts_of_a_proof_keep_their_numbers_when_its_list_resumes(importing):
    found = importing(r"""
        # Sums

        :::{prf:theorem} Two sums
        If $a = 1$ and $b = 2$, then both are positive.
        :::

        :::{prf:proof}
        1. We compute $a$, which is one.

        That settles the first.

        2. We compute $b$, which is two.
        :::
        """)
    assert [step for _, step in found.cards[-1]["steps"]] == [
        "**1.** We compute $a$, which is one.",
        "That settles the first.",
        "**2.** We compute $b$, which is two.",
    ]
