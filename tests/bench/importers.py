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


def main(sizes):
    print("| Kind | Cards | First import | Importing again |\n|---|--:|--:|--:|")
    for kind, write in KINDS.items():
        for size in sizes:
            with tempfile.TemporaryDirectory() as name:
                (source := Path(name, "source")).mkdir()
                write(source, size, random.Random(0))
                first = seconds(name, f"Imported {size:,} cards")
                again = seconds(name, f"{size:,} already there")
            print(f"| {kind} | {size:,} | {first:.2f} s | {again:.2f} s |", flush=True)


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [100, 10_000])
