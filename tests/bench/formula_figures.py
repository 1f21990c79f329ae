"""Checks labelled formulas as a deck's versos: python tests/bench/formula_figures.py FILE.jsonl

Each line has `tex`, `display`, and `error`, which is null if Anki's MathJax accepts the formula.
"""

import json
import os
import sys
import tempfile
import textwrap
from bisect import bisect_right
from itertools import accumulate
from pathlib import Path

import rectoverso
from rectoverso.tex import mathjax

rows = list(map(json.loads, Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()))
accepted = []


def judge(tex, ask=mathjax.judge):
    rejection = ask(tex)
    accepted.append(rejection is None)
    return rejection


def card(number, row):
    formula = "{0}{1}{0}".format("$$" if row["display"] else "$", row["tex"].replace("\r", ""))
    return f"- recto: q{number}\n  verify: no\n  verso: |\n{textwrap.indent(formula, '    ')}\n"


mathjax.judge = judge
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])  # one process, so that every call is seen
cards = [card(number, row) for number, row in enumerate(rows)]
with tempfile.TemporaryDirectory() as folder:
    os.environ["XDG_CACHE_HOME"] = folder
    (deck := Path(folder, "deck.yaml")).write_text("".join(cards), encoding="utf-8")
    errors = [d for d in rectoverso.check(deck).diagnostics if d.severity == "error"]

last_lines = list(accumulate(text.count("\n") for text in cards))
refused = {bisect_right(last_lines, error.span.line - 1) for error in errors}
broken = {number for number, row in enumerate(rows) if row["error"]}
valid = len(rows) - len(broken)
print(f"{valid} valid: {len(refused - broken)} refused, {1 - sum(accepted) / valid:.2%} settled")
print(f"{len(broken)} broken: {len(broken - refused)} passed")
