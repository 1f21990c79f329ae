"""Times `rectoverso import` on each kind of source: the processor time of whole processes.

python tests/bench/importers.py [CARDS…]
"""

import csv
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import genanki

WORDS = "the mean variance of a law is bounded when its density converges to some limit".split()
SHAPES = (r"\frac{%s}{%d}", "%s^{%d}", r"\sum_k %s_{k+%d}", r"\sqrt{%s + %d}")
CARDS_A_FILE = 50
PAGES = 300
BOOK = r"""\documentclass{book}
\newtheorem{thm}{Theorem} \newtheorem{defn}{Definition}
\newcommand{\term}[1]{\textbf{#1}\index{#1}} \newcommand{\norm}[1]{\lVert #1 \rVert}
\begin{document} %s \end{document}"""
PAGE = r"""
\section{{Part {n}}} {a} % a comment
\begin{{defn}} A \term{{law}} is this. \begin{{itemize}} \item {b} \end{{itemize}} \end{{defn}}
\begin{{thm}}\label{{t{n}}} {c} Then \[ \norm{{x_{{{n}}}}} \leq 1. \] \end{{thm}}
\begin{{proof}} {d} By Theorem~\ref{{t0}},
  \begin{{align*}} \norm{{y}} &= \norm{{y + {n} - {n}}} \\ &\leq 1. \end{{align*}}
\end{{proof}}
{e}
\begin{{tikzpicture}} \draw (0,0) -- (1,{n}); \end{{tikzpicture}}
"""


def sentence(chance, opening="$", closing="$"):
    formula = chance.choice(SHAPES) % (chance.choice("abxyz"), chance.randrange(10**6))
    return f"{' '.join(chance.choices(WORDS, k=8))} {opening}{formula}{closing}"


def write_texts(layout):
    def write(folder, size, chance):
        for start in range(0, size, CARDS_A_FILE):
            cards = (
                layout.format(n=n, q=sentence(chance), a=sentence(chance))
                for n in range(start, min(start + CARDS_A_FILE, size))
            )
            (folder / f"{start}.md").write_text("\n".join(cards), encoding="utf-8")

    return write


def write_table(folder, size, chance):
    with (folder / "table.csv").open("w", newline="", encoding="utf-8") as file:
        rows = ((sentence(chance), sentence(chance)) for _ in range(size))
        csv.writer(file).writerows([("recto", "verso"), *rows])


def write_package(folder, size, chance):
    deck = genanki.Deck(1, "Bench")
    for _ in range(size):
        question, answer = (sentence(chance, r"\(", r"\)") for _ in range(2))
        deck.add_note(genanki.Note(genanki.BASIC_MODEL, [question, f"<b>So</b><br>{answer}"]))
    genanki.Package(deck).write_to_file(folder / "bench.apkg")


def write_book(folder, size, chance):
    """Three cards to a page of 3,000 characters, and 25 pages to a chapter."""

    def prose(count):
        return " ".join(f"So {sentence(chance)}." for _ in range(count))

    pages = [
        PAGE.format(n=n, a=prose(18), b=prose(3), c=prose(4), d=prose(5), e=prose(14))
        for n in range(size // 3)
    ]
    chapters = range(0, len(pages), 25)
    for start in chapters:
        text = f"\\chapter{{From {start}}}" + "".join(pages[start : start + 25])
        (folder / f"{start}.tex").write_text(text, encoding="utf-8")
    inputs = "\n".join(f"\\include{{{start}}}" for start in chapters)
    (folder / "book.tex").write_text(BOOK % inputs, encoding="utf-8")


KINDS = {
    "obsidian": write_texts("START\nBasic\n{q}\nBack: {a}\n<!--ID: {n}-->\nEND\n"),
    "myst": write_texts("## Part {n}\n\n:::{{prf:theorem}} Number {n}\n{q}\n\n{a}\n:::\n"),
    "qa": write_texts("Q: {q}\nA: {a}\n"),
    "csv": write_table,
    "apkg": write_package,
}


def seconds(folder, expected):
    started = sum(os.times()[2:4])
    command = [sys.executable, "-m", "rectoverso", "import", "source"]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    assert expected in run.stdout, run.stdout[-200:]
    return sum(os.times()[2:4]) - started


def measure(kind, write, size):
    with tempfile.TemporaryDirectory() as name:
        (source := Path(name, "source")).mkdir()
        write(source, size, random.Random(0))
        first = seconds(name, f"Imported {size:,} cards")
        again = seconds(name, f"{size:,} already there")
    print(f"| {kind} | {size:,} | {first:.2f} s | {again:.2f} s |", flush=True)


def main(sizes):
    print("| Kind | Cards | First import | Importing again |\n|---|--:|--:|--:|")
    measure(f"latex, {PAGES} pages", write_book, 3 * PAGES)
    for kind, write in KINDS.items():
        for size in sizes:
            measure(kind, write, size)


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [100, 10_000])
