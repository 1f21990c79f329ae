"""What the checker makes of everyday cards: python tests/bench/everyday.py [-v] [BATCH.jsonl…]

Each line of a batch has a `recto`, a right `verso` and perhaps a `wrong` one. Without a batch, it
takes those of tests/algebra/batches. `--speed N` times a cold check of N right cards instead.
"""

import argparse
import json
import os
import tempfile
import time
from collections import defaultdict
from contextlib import chdir
from itertools import cycle, islice
from pathlib import Path

import rectoverso

BATCHES = Path(__file__).parent.parent / "algebra" / "batches"
CONFIRMED = {"proved", "consistent"}


def read(batch):
    return [json.loads(line) for line in batch.read_text(encoding="utf-8").splitlines()]


def write(pairs, verify, name="deck", start=0):
    lines = [f"deck: {name}", *["verify: yes"] * verify, "cards:"]
    for number, pair in enumerate(pairs, start):
        lines.append(f"  - id: card-{number}")
        for key, text in zip(("recto", "verso"), pair, strict=True):
            lines += f"    {key}: |", *(f"      {line}" for line in text.splitlines())
    Path("cards").mkdir(exist_ok=True)
    Path(f"cards/{name}.yaml").write_text("\n".join(lines) + "\n", encoding="utf-8")


def verdicts(pairs, *, verify):
    """Those of each card, in a new project."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        write(pairs, verify)
        found = defaultdict(list)
        for verdict in rectoverso.check().verdicts:
            found[verdict.card].append(verdict)
    return [found[f"card-{number}"] for number in range(len(pairs))]


def count(pairs, found, outcomes, *, shows=None):
    """How many cards have one of the outcomes. Prints those for which that is `shows`."""
    total = 0
    for pair, some in zip(pairs, found, strict=True):
        has = any(verdict.outcome in outcomes for verdict in some)
        total += has
        if has is shows:
            print(f"  {'' if has else 'not '}{'/'.join(sorted(outcomes))}:", *pair, sep="  ")
            print(*(f"      {v.outcome}: {v.detail}\n" for v in some), sep="", end="")
    return total


def report(batch, is_verbose):
    cards = read(batch)
    right = [(card["recto"], card["verso"]) for card in cards]
    wrong = [(card["recto"], card["wrong"]) for card in cards if "wrong" in card]
    misses, alarms = (False, True) if is_verbose else (None, None)
    strict = verdicts(right, verify=True)
    figures = {
        "confirmed": count(right, strict, CONFIRMED, shows=misses if wrong else None),
        "proved": count(right, strict, {"proved"}),
        "false alarms under verify": count(right, strict, {"refuted"}, shows=alarms),
        "false alarms by default": count(right, verdicts(right, verify=False), {"refuted"}),
    }
    for name, verify in (("under verify", True), ("by default", False)) if wrong else ():
        found = verdicts(wrong, verify=verify)
        figures[f"wrong refuted {name}"] = count(wrong, found, {"refuted"}, shows=misses)
    print(f"{batch.name}: {len(cards)} cards")
    for name, number in figures.items():
        print(f"  {name:28}{number:4} {number / len(cards):7.1%}")


def speed(batches, size):
    """Cards that come round again would be recalled, so a batch too small gives a lower bound."""
    pairs = [(card["recto"], card["verso"]) for batch in batches for card in read(batch)]
    chosen = list(islice(cycle(pairs), size))
    for verify in (False, True):
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            for start in range(0, size, 50):
                write(chosen[start : start + 50], verify, f"deck-{start}", start)
            before, started = sum(os.times()[:4]), time.perf_counter()
            rectoverso.check()
            rectoverso.core.workers.stop()
            wall, spent = time.perf_counter() - started, sum(os.times()[:4]) - before
        print(
            f"{size} cards, {len(set(chosen))} distinct, {verify=}: {wall:.2f} s, CPU {spent:.2f} s"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("batches", nargs="*", type=Path, default=sorted(BATCHES.glob("*.jsonl")))
    parser.add_argument("-v", action="store_true", help="show each miss and each false alarm")
    parser.add_argument("--speed", type=int, metavar="N")
    options = parser.parse_args()
    if options.speed:
        speed(options.batches, options.speed)
    else:
        for path in options.batches:
            report(path, options.v)
