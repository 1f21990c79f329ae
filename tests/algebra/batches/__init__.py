"""Batches of cards, all model-written and model-labelled.

The `.jsonl` ones were written without sight of the code or the manual. A line has a `recto`, a
right `verso` and, in `everyday`, a `wrong` one; in `identities` it has a `tex`, its `given` and a
`false_tex`. The `.txt` ones were written along with the code. A line is `recto ¦ verso`, where
`⟦right‖wrong⟧` marks a slip and ` ▸ ` parts the steps of an answer.
"""

import json
import re
import textwrap
from pathlib import Path

FOLDER = Path(__file__).parent
BATCHES = sorted([*FOLDER.glob("*.jsonl"), *FOLDER.glob("*.txt")])
_SLIP = re.compile("⟦(.*?)‖(.*?)⟧")


def twins(line):
    """The right card and the wrong one, each as its recto and its verso."""
    return [tuple(_SLIP.sub(choice, line).split(" ¦ ")) for choice in (r"\1", r"\2")]


def read(path):
    """The right cards, and the wrong ones."""
    lines = [line for line in path.read_text(encoding="utf-8").splitlines() if line[:1] != "#"]
    if path.suffix == ".txt":
        pairs = list(map(twins, lines))
        return [right for right, _ in pairs], [wrong for right, wrong in pairs if wrong != right]
    rows = list(map(json.loads, lines))
    if "tex" in rows[0]:
        return [
            [("?", f"${row[key]}$", row.get("given", "")) for row in rows if row.get(key)]
            for key in ("tex", "false_tex")
        ]
    return [[(row["recto"], row[key]) for row in rows if key in row] for key in ("verso", "wrong")]


def deck(cards, *, verify, start=0):
    """A deck file in which the cards are `card-0`, `card-1`…"""
    lines = [f"deck: Cards from {start}", *["verify: yes"] * verify, "cards:"]
    for number, (recto, verso, *given) in enumerate(cards, start):
        lines += f"  - id: card-{number}", _block("    recto", recto)
        lines += (_block("    given", text) for text in given if text)
        if " ▸ " in verso:
            lines += "    steps:", *(_block("      - step", step) for step in verso.split(" ▸ "))
        else:
            lines.append(_block("    verso", verso))
    return "\n".join(lines) + "\n"


def _block(key, text):
    return f"{key}: |\n{textwrap.indent(text, ' ' * 12)}"
