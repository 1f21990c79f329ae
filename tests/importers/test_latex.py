import random
from pathlib import Path

import pytest

from rectoverso.importers import import_sources
from rectoverso.importers.latex.fragment import to_markdown

PREAMBLE = r"""
\documentclass{book}
\newtheorem{thm}{Th\'eor\`eme}[section]
\newtheorem{df}[thm]{Définition}
"""


def document(body, preamble=""):
    return f"{PREAMBLE}{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


@pytest.fixture
def course(importing):
    return lambda body, preamble="": importing(document(body, preamble).encode(), "cours.tex")


def pairs(found):
    return [(card["recto"].partition("\n\n")[2], card.get("verso")) for card in found.cards]


def test_a_course_gives_a_deck_for_each_chapter(author, importing):
    author.write(
        r"""
        \ProvidesPackage{style}
        \newcommand{\K}{\mathbb{K}} \newcommand{\unused}{\alpha}
        \newcommand{\defi}[1]{{\color{red}\textbf{\emph{#1}}}}
        \newcommand{\chapitre}[2][]{\clearpage\ifx&#1&\chapter{#2}\else\chapter[#1]{#2}\fi}
        """,
        "cours/style.sty",
    )
    author.write(
        r"""
        \chapitre{Les suites}
        \section{Limites} % un commentaire
        \begin{df}
          Une suite de $\K$ est \defi{born\'ee}\index{suite!bornée} si~:
          \begin{itemize}
            \item elle est majorée ; \item[$\bullet$] et minorée.
          \end{itemize}
        \end{df}
        \input{preuves}
        """,
        "cours/suites/texte.tex",
    )
    author.write(
        r"""
        \begin{thm}[Somme]\label{somme}
          Pour tout $n$, on a \[ s = 2n. \]
        \end{thm}
        \begin{proof}
          C'est un calcul. On développe :
          \begin{align*} s &= n + n && \text{par définition} \\ &= 2n \qedhere \end{align*}
        \end{proof}
        """,
        "cours/suites/preuves.tex",
    )
    author.write(
        r"\chapitre{Les séries} \begin{thm}Le théorème~\ref{somme} est vrai.\end{thm}",
        "cours/series.tex",
    )
    body = r"\import{suites/}{texte.tex} \include{series}"
    author.write(document(body, r"\usepackage{amsthm,style}\title{Analyse}"), "cours/main.tex")
    found = importing(source="cours")
    assert [(d.name, d.lang) for d in found.decks] == [
        ("Analyse::Les suites", "fr"),
        ("Analyse::Les séries", "fr"),
    ]
    assert found.decks[0].macros.value == r"\newcommand{\K}{\mathbb{K}}"
    statement = "Pour tout $n$, on a\n\n$$s = 2n.$$"
    assert pairs(found) == [
        (
            "Définition : **bornée**",
            "Une suite de $\\K$ est **bornée** si :\n\n- elle est majorée ;\n- et minorée.",
        ),
        ("Théorème : **Somme**", statement),
        (f"Démonstration : **Somme**\n\n{statement}", None),
        ("Théorème : Le théorème (Somme) est …", "Le théorème (Somme) est vrai."),
    ]
    assert found.cards[2]["steps"] == [
        (None, "C'est un calcul."),
        ("On développe :", "$$s$$"),
        ("par définition", "$$= n + n$$"),
        (None, "$$= 2n$$"),
    ]
    assert found.decks[0].cards[1].source.value == "suites/preuves.tex"
    assert (found.problems, found.report.without_cards) == ([], [])
    assert importing(source="cours/suites/texte.tex").report.kept == 3


@pytest.mark.parametrize(
    ("latex", "markdown"),
    [
        (r"c\oe ur, gar\c con, na\"{\i}ve, \`A 5\,\%", "cœur, garçon, naïve, À 5 %"),
        ("a% no\n  b\n\n% no\nc", "ab\n\nc"),
        (r"``a'' -- \og b\fg{} c\dots", "“a” – «\xa0b\xa0» c…"),
        (r"a {\bf b \emph{c}} d \textit{e }f", "a **b c** d *e* f"),
        (r"2*3 \_x\_ \$5", r"2\*3 \_x\_ \$5"),
        (r"a\footnote{b}\label{c}\cite[p. 1]{d}\vspace*{2mm} \vskip 3pt plus 1pt e", "a e"),
        (r"\verb|%x_| et \url{a.fr/%20}", "`%x_` et `a.fr/%20`"),
        ("\\begin{verbatim}\n$ % x\n\\end{verbatim}", "```\n$ % x\n```"),
        (r"$a $et$b$$c$ 2$d$", r"$a$et$b$\(c\) 2\(d\)"),
        (
            r"$\text{si $x$} \vv{u} \hspace*{1em}$",
            r"$\text{si $x$} \overrightarrow{u} \hspace{1em}$",
        ),
        (r"\begin{enumerate}[(i)]\item a\item b\end{enumerate}", "- (i) a\n- (ii) b"),
        (
            r"\begin{enumerate}\item a\begin{enumerate}\item b\end{enumerate}\end{enumerate}",
            "1. a\n\n   - (a) b",
        ),
        (r"\begin{itemize}\item $[0,1[$ \item [0,1[\end{itemize}", "- $[0,1[$\n- [0,1["),
        (
            r"\begin{tabular}{|c|c|}\hline a & $|b|$ \\ \multicolumn{2}{c}{c}\\\end{tabular}",
            "| a | $|b|$ |\n|---|---|\n| c |  |",
        ),
        (r"\newif\ifa\atrue \ifa b\else c\fi \iffalse d\ifx e\fi\fi", "b"),
        (r"\def\beq{\begin{equation}}\def\eeq{\end{equation}}\beq x\label{a}\eeq", "$$x$$"),
        (r"\NewDocumentCommand\f{sO{1}m}{\IfBooleanTF{#1}{#2}{#3}}\f*{a}\f{b}\f*[c]{d}", "1bc"),
        (r"\newenvironment{e}[1]{(#1}{)}\begin{e}{a}b\end{e}", "(ab)"),
        (r"\def\x{a}\begin{center}\def\x{b}\end{center}\x", "a"),
        (r"\let\old\sum\renewcommand\sum{\old\limits}$\sum_k$", r"$\sum\limits_k$"),
        (r"\def\R{\ifmmode\mathbb R\else$\mathbb R$\fi}\R{} $\R$", r"$\mathbb R$ $\mathbb R$"),
        (r"\def\o#1#2{\rlap{$#1#2$}}$\mathpalette\o\perp$", r"$\textrlap{$\perp$}$"),
        (r"a \tikz{\node[draw]{$b$};} c", "a $b$ c"),
    ],
)
def test_latex_becomes_clean_text(latex, markdown):
    assert to_markdown(latex) == markdown


@pytest.mark.parametrize(
    ("declaration", "opening"),
    [
        (r"\newtheorem*{x}{Lemme}", "[Gauss]"),
        (r"\declaretheorem[style=a,name=Lemme]{x}", "[name=Gauss,label=g]"),
        (r"\newtcbtheorem[auto counter]{x}{Lemme}{colback=red}{lem}", "{Gauss}{g}"),
        (r"\newtcolorbox{x}[1]{title={Lemme : #1}}", "{Gauss}"),
        (r"\newenvironment{x}[1][]{\par\textbf{Lemme} #1}{\par}", "[Gauss]"),
        (r"\newtheorem{y}{Lemme}\newenvironment{x}{\begin{framed}\begin{y}}{\end{y}}", "[Gauss]"),
        (r"\def\new#1#2{\newtheorem{#1}{#2}}\new{x}{Lemme}", "[Gauss]"),
    ],
)
def test_a_statement_is_known_by_the_heading_that_it_prints(course, declaration, opening):
    found = course(rf"\begin{{x}}{opening} Il est vrai. \end{{x}}", declaration)
    assert pairs(found) == [("Lemme : **Gauss**", "Il est vrai.")]


def test_a_proof_goes_to_the_statement_that_it_names(course):
    found = course(r"""
        \begin{thm}[Un]\label{un} Il est vrai. \end{thm}
        \begin{lemme}[Deux] Il est utile. \end{lemme}
        \begin{proof}[Preuve du théorème \ref{un}] Par $a$. \end{proof}
        \begin{thm}[Trois] Il est dur. \end{thm}
        \begin{proof} Admis. \end{proof}
        """)
    assert [(q.split("\n")[0], a) for q, a in pairs(found) if q.startswith("Dém")] == [
        ("Démonstration : **Un**", "Par $a$.")
    ]
    assert len(found.cards) == 4


def test_exercises_need_their_solution_even_a_hidden_one(course):
    found = course(
        r"""
        \begin{exo} Que vaut $a$ ? \begin{indication} Voir $b$. \end{indication} \end{exo}
        \begin{corrige} Il vaut $1$. \end{corrige}
        \begin{exo} Et sans le corrigé ? \end{exo}
        \begin{exo} Que vaut $c$ ? \solution{Il vaut $2$.} \end{exo}
        """,
        r"\newcommand{\solution}[1]{}\excludecomment{corrige}",
    )
    assert pairs(found) == [("Que vaut $a$ ?", "Il vaut $1$."), ("Que vaut $c$ ?", "Il vaut $2$.")]
    assert found.cards[0]["hints"] == ["Voir $b$."]


def test_a_sentence_defines_a_bold_or_an_indexed_term(course):
    found = course(r"""
        On commence. Un anneau\index{anneau} est un ensemble muni de deux lois. On continue.

        Une \emph{norme}\index{norme} est une application $N$ telle que
        \[ N(x) \geq 0. \]
        Il ne faut \textbf{pas} confondre.
        """)
    assert pairs(found) == [
        ("Définition : **anneau**", "Un **anneau** est un ensemble muni de deux lois."),
        (
            "Définition : **norme**",
            "Une **norme** est une application $N$ telle que\n\n$$N(x) \\geq 0.$$",
        ),
    ]


def test_what_anki_cannot_draw_is_reported_and_left_out(author, course):
    author.write(b"png", "img/boule.png")
    found = course(r"""\begin{thm}[Un] Il est vrai.
        \begin{tikzpicture} \draw (0,0) -- (1,1) node {$x$}; \end{tikzpicture}
        \includegraphics[width=3cm]{img/boule} \end{thm}
        \begin{thm}[Deux] On a $\inconnu x$. \end{thm}
        \begin{thm}[Trois] Il est vrai \ssi{} il est faux. \end{thm}
        \begin{thm}[Quatre] On a $x. \end{thm}
        """)
    assert pairs(found) == [("Théorème : **Un**", "Il est vrai.\n\n![](media/boule-8f8cbb7d.png)")]
    said = {d.span.line - 6: d.message for d in found.report.diagnostics}
    assert list(said) == [2, 4, 5, 6]
    assert "TikZ" in said[2] and r"\inconnu" in said[4] and r"\ssi" in said[5]
    assert "never closed" in said[6]


def test_inputs_stay_inside_the_project(author, importing, tmp_path_factory):
    outside = tmp_path_factory.mktemp("elsewhere") / "secret.tex"
    outside.write_text(r"\begin{thm}[Secret] Il est secret. \end{thm}")
    author.write("mot de passe", "cours/notes.txt")
    Path("cours/lien.tex").symlink_to(outside)
    inputs = "\n".join(rf"\input{{{n}}}" for n in (outside, "lien", "notes.txt", "main", "absent"))
    author.write(
        document(rf"\begin{{thm}}[Un] Il est vrai. {inputs} \end{{thm}}"), "cours/main.tex"
    )
    found = importing(source="cours/main.tex")
    assert pairs(found) == [("Théorème : **Un**", "Il est vrai.")]
    assert [code for code, _ in found.problems] == ["left-out"] * 5


def test_a_file_gives_its_cards_once_and_slides_do_not_repeat_them(author, importing):
    theorem = r"\begin{thm}[Un] Il est vrai. \end{thm}"
    author.write(theorem, "cours/un.tex")
    for name in ("main", "main-print"):
        author.write(document(r"\input un"), f"cours/{name}.tex")
    author.write(document(rf"\begin{{frame}}{theorem}\end{{frame}}"), "cours/diapos.tex")
    found = importing(source="cours")
    assert len(found.cards) == 1
    assert sorted(p.name for p in found.report.without_cards) == ["diapos.tex", "main-print.tex"]


@pytest.mark.parametrize(
    "fault",
    [
        r"\def\a{\a\a}\a",
        r"\def\a#1{\a{#1#1}}\a x",
        r"\newenvironment{e}{\begin{e}}{}\begin{e}\end{e}",
        r"\begin{lemme} Jamais fermé.",
        "{" * 500 + "}" * 500,
    ],
)
def test_a_fault_is_reported_and_spares_the_rest(course, fault):
    found = course(fault + "\n\n" + r"\begin{thm}[Un] Il est vrai. \end{thm}")
    assert pairs(found) == [("Théorème : **Un**", "Il est vrai.")]
    assert ("left-out", 7) in found.problems


PIECES = r"""
    \begin{thm} \end{thm} \begin{df} \end{df} \begin{proof} \end{proof} \begin{itemize} \item
    \end{itemize} \begin{enumerate} \end{enumerate} \begin{tabular}{cc} \end{tabular} \begin{align}
    \end{align} \begin{exo} \end{exo} \begin{solution} \end{solution} $ $ $x$ $$ \[ \] { } [ ] & \\
    \textbf{mot} \emph{ \index{ \section{ \chapter{a} \ref{a} \label{a} \def\a \a \newcommand \let
    \ifx \else \fi \iffalse \csname \endcsname \expandafter \' \verb| | % # #1 * _ ` < > ~ \par 1.
    \tikz \node \input \includegraphics \newenvironment \newtheorem \vskip Soit alors est un si .
    {{c1:: :: }} \ \ensuremath \paragraph \title \NewDocumentCommand \$ ![ ]( \texttt{ 5 é
""".split()


def soup(chance):
    def run():
        pieces = chance.choices([*PIECES, "\n", "\n\n"], k=chance.randrange(12))
        return "".join(piece + chance.choice(("", " ")) for piece in pieces)

    names = chance.choices(("thm", "df", "proof", "center", "exo", "solution"), k=4)
    return "\n".join(rf"\begin{{{name}}} a {run()} \end{{{name}}} {run()}" for name in names)


def test_whatever_is_typed_the_decks_check(author, importing):
    chance = random.Random(0)
    for number in range(150):
        author.write(document(soup(chance)).encode(), f"soup/{number}.tex")
    assert len(importing(source="soup").cards) > 20
    assert not import_sources("soup").new_cards


def test_a_formula_that_a_card_refers_to_comes_with_it(course):
    found = course(r"""
        \begin{subequations}\label{p} \begin{align} u' &= f \label{d} \\ u(0) &= 0 \label{i}
        \end{align} \end{subequations}
        \begin{thm} Le problème \eqref{p} est bien posé, avec (\ref{i}). \end{thm}
        \begin{thm} Le schéma de la figure \ref{perdue} est stable. \end{thm}
        """)
    system = "$$\n\\begin{align} u' &= f  \\\\ u(0) &= 0\n\\end{align}\n$$"
    assert pairs(found) == [
        (
            f"Théorème : Le problème (1) est …\n\n(1)\n\n{system}",
            "Le problème (1) est bien posé, avec ($u(0) = 0$).",
        )
    ]


def test_statements_that_are_numbered_paragraphs(course):
    found = course(
        r"""
        \chapter{Suites}
        \bloc{Théorème (Bolzano)}
        Soit $u$ une suite réelle.

        On suppose $u$ bornée.

        Elle a une valeur d'adhérence.

        Passons aux séries.
        \bloc{Théorème (Abel)}
        La suite $a$ tend vers $0$ en décroissant.

        Alors la série alternée converge.
        """,
        r"\newcommand{\bloc}[1]{\stepcounter{bloc}\paragraph{\arabic{bloc}~#1}}",
    )
    assert [(recto, verso.split("\n\n")[-1]) for recto, verso in pairs(found)] == [
        ("Théorème : **Bolzano**", "Elle a une valeur d'adhérence."),
        ("Théorème : **Abel**", "Alors la série alternée converge."),
    ]
