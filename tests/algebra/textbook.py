"""Cards of one formula, the tables of true identities, and typos to put into them."""

import random
import re
from pathlib import Path
from typing import NamedTuple

from rectoverso.algebra import Passage, examine

FROM_WORST = ("refuted", "unchecked", "consistent", "proved")
_SWAPS = {"+": "-", "-": "+", r"\sin": r"\cos", r"\cos": r"\sin"}


class Identity(NamedTuple):
    tex: str
    given: tuple[str, ...] = ()


def passage(role, text):
    """A passage from text whose formulas stand between dollars."""
    parts = text.split("$")
    return Passage(role, tuple(map(expanded, parts[1::2])), tuple(parts[::2]))


def expanded(tex):
    """With the macros that every deck has."""
    tex = re.sub(r"\\([RNZQC])(?![a-zA-Z])", r"\\mathbb{\1}", tex)
    return tex.replace(r"\llbracket", "⟦").replace(r"\rrbracket", "⟧")


def findings(*texts, given=(), strict=True, prove=True):
    """The findings on a card: a verso alone, or a recto and then steps up to a verso."""
    roles = ["recto", *["step"] * (len(texts) - 2), "verso"]
    passages = list(map(passage, roles, texts if len(texts) > 1 else ("?", *texts)))
    examination = examine(passages, list(map(expanded, given)), strict=strict, prove=prove)
    assert not examination.bad_givens
    assert not [finding for finding in examination.findings if finding.reason == "internal-error"]
    return examination.findings


def verdict(tex, given=(), **options):
    """The worst finding on a formula under `verify: yes`, leaving aside its own conditions."""
    everything = findings(f"${tex}$", given=given, **options)
    found = [f for f in everything if f.reason != "no-claim"]
    return min(found or everything, key=lambda finding: FROM_WORST.index(finding.outcome))


def table(name):
    lines = (Path(__file__).parent / name).read_text(encoding="utf-8").splitlines()
    rows = [line.split(" @ ") for line in lines if line and not line.startswith("#")]
    return [Identity(tex, tuple(given)) for tex, *given in rows]


def with_typo(identity, seed=0):
    """One digit, sign or function changed; where there is none, the last side doubled."""
    claim, quad, condition = identity.tex.partition(r"\quad")
    spots = list(re.finditer(r"(?<!b[bf]\{)\d|[+-]|\\(?:sin|cos)(?![a-z])", claim))
    if not spots:
        return identity._replace(tex=claim + r" \cdot 2 " + quad + condition)
    spot = random.Random(f"{seed} {claim}").choice(spots)
    typo = _SWAPS.get(spot[0]) or str((int(spot[0]) + 1) % 10)
    return identity._replace(tex=identity.tex[: spot.start()] + typo + identity.tex[spot.end() :])


def rows(marks, *tables):
    """The lines of `matrices.txt` and `probability.txt` that start with one of the marks."""
    paths = (
        Path(__file__).with_name(f"{name}.txt") for name in tables or ("matrices", "probability")
    )
    lines = (line for path in paths for line in path.read_text(encoding="utf-8").splitlines())
    return [line[2:] for line in lines if line and line[0] in marks]


def on(row, **options):
    card, *given = row.split(" @ ")
    texts = card.split(" || ") if "$" in card else [f"${card}$"]
    return [f for f in findings(*texts, given=given, **options) if f.reason != "no-claim"]


def outcomes(row, **options):
    return {finding.outcome for finding in on(row, **options)}
