"""Print the figures of docs/verifying.md: python tests/bench/algebra_figures.py [CORPUS]

CORPUS is a folder with steps.jsonl and formulas.jsonl, taken from The Book of Statistical Proofs.
"""

import json
import sys
import time
from collections import Counter
from pathlib import Path

from rectoverso.algebra import Passage, examine

sys.path.insert(0, str(Path(__file__).parents[1]))
from algebra.textbook import FROM_WORST, expanded, passage, table, verdict, with_typo

QUESTION = passage("recto", "?")


def formula(role, tex):
    return Passage(role, (tex,), ("", ""))


def records(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def derivations(corpus):
    """Each chain as a card whose steps begin with =."""
    cards = []
    for step in records(corpus / "steps.jsonl"):
        if step["first"] or not cards:
            cards.append((step["source"], [QUESTION, formula("step", step["left"])]))
        cards[-1][1].append(formula("step", "= " + step["right"]))
    return cards


def versos(corpus):
    rows = [row for row in records(corpus / "formulas.jsonl") if not row["typo"]]
    return [(row["source"], [QUESTION, formula("verso", row["tex"])]) for row in rows]


def default_check(passages):
    return examine(passages, (), strict=False, prove=False).findings


def report_corpus(label, cards):
    formulas = [tex for _, passages in cards for part in passages for tex in part.formulas]
    start = time.process_time()
    results = [default_check(passages) for _, passages in cards]
    seconds = time.process_time() - start
    print(
        f"{label}: {len(cards)} cards, {sum(tex.count('=') for tex in formulas)} signs =, "
        f"{sum(map(len, results))} warnings, {seconds / len(cards) * 1e6:.0f} µs a card"
    )
    for (source, passages), findings in zip(cards, results, strict=True):
        for finding in findings:
            tex = passages[finding.place.passage].formulas[finding.place.formula]
            excerpt = tex[max(0, finding.place.offset - 80) :][:240]
            print(f"  {source}: {excerpt!r}\n    {finding.detail}")


def report_table(name):
    identities = table(name)
    outcomes = Counter(verdict(*identity).outcome for identity in identities)
    print(f"{name}: {len(identities)} identities, {dict(outcomes)}")
    not_false = {identity.tex for identity in table("typos_not_false.txt")}
    typos = [typo for typo in map(with_typo, identities) if typo.tex not in not_false]
    verdicts = [verdict(*typo) for typo in typos]
    print(f"  {len(typos)} false with a typo: {dict(Counter(found.outcome for found in verdicts))}")
    cards = [[QUESTION, formula("verso", typo.tex)] for typo in typos if not typo.given]
    warned = sum(bool(default_check(card)) for card in cards)
    print(f"  of the {len(cards)} that need no given, the default check warns of {warned}")
    for typo, found in zip(typos, verdicts, strict=True):
        if found.outcome != "refuted":
            print(f"    {found.outcome}: {typo.tex}")


def worst(tex, given):
    card = [QUESTION, formula("verso", expanded(tex))]
    found = examine(card, list(map(expanded, given)), strict=True, prove=True).findings
    outcomes = [finding.outcome for finding in found if finding.reason != "no-claim"]
    return min(outcomes, key=FROM_WORST.index, default="unchecked")


def report_subtly_false():
    rows = records(Path(__file__).parents[1] / "algebra" / "subtly_false.jsonl")
    print(f"subtly_false.jsonl: {dict(Counter(worst(row['tex'], row['given']) for row in rows))}")


def report_default_speed():
    cards = {
        "prose": ("Capitale de la France ?", "Paris"),
        "definition": ("Densité ?", r"$f(x) = \lambda e^{-\lambda x}$"),
        "identity": ("Développer.", "$(a+b)^2 = a^2 + 2ab + b^2$"),
        "integral": ("Calculer.", r"$\int_0^1 x^2 \, dx = \frac{1}{3}$"),
    }
    for label, (recto, verso) in cards.items():
        passages = [passage("recto", recto), passage("verso", verso)]
        start = time.process_time()
        for _ in range(2000):
            default_check(passages)
        print(f"default check, {label}: {(time.process_time() - start) / 2000 * 1e6:.0f} µs")


if __name__ == "__main__":
    report_default_speed()
    for folder in map(Path, sys.argv[1:]):
        report_corpus("steps.jsonl", derivations(folder))
        report_corpus("formulas.jsonl", versos(folder))
    report_subtly_false()
    for path in sorted((Path(__file__).parents[1] / "algebra").glob("*identities.txt")):
        report_table(path.name)
