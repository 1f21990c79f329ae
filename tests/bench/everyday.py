"""What the checker makes of everyday cards: python tests/bench/everyday.py [-v] [BATCH…]

Without a batch, it takes those of tests/algebra/batches. `--speed` times a cold check of their
first thousand right cards instead.
"""

import argparse
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import chdir, contextmanager
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from algebra.batches import BATCHES, deck, read

import rectoverso
from rectoverso.core import workers

CONFIRMED = {"proved", "consistent"}
CARDS_PER_FILE = 50


@contextmanager
def project(cards, *, verify):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("cards").mkdir()
        for start in range(0, len(cards), CARDS_PER_FILE):
            text = deck(cards[start : start + CARDS_PER_FILE], verify=verify, start=start)
            Path(f"cards/deck-{start}.yaml").write_text(text, encoding="utf-8")
        yield


def verdicts(cards, *, verify):
    found = defaultdict(list)
    with project(cards, verify=verify):
        for verdict in rectoverso.check().verdicts:
            assert verdict.reason != "internal-error", verdict
            found[verdict.card].append(verdict)
    return [found[f"card-{number}"] for number in range(len(cards))]


def count(cards, found, outcomes, shows=None):
    """How many cards have one of the outcomes. Prints those for which that is `shows`."""
    total = 0
    for card, some in zip(cards, found, strict=True):
        has = any(verdict.outcome in outcomes for verdict in some)
        total += has
        if has is shows:
            print(f"  {'' if has else 'not '}{' or '.join(sorted(outcomes))}:", *card, sep="  ")
            print(*(f"      {v.outcome}: {v.detail}\n" for v in some), sep="", end="")
    return total


def report(batch, *, is_verbose):
    right, wrong = read(batch)
    misses, alarms = (False, True) if is_verbose else (None, None)
    strict, lenient = (verdicts(right, verify=verify) for verify in (True, False))
    figures = {
        "confirmed": count(right, strict, CONFIRMED, misses if wrong else None),
        "proved": count(right, strict, {"proved"}),
        "false alarms under verify": count(right, strict, {"refuted"}, alarms),
        "false alarms by default": count(right, lenient, {"refuted"}, alarms),
    }
    for name, verify in (("under verify", True), ("by default", False)) if wrong else ():
        found = verdicts(wrong, verify=verify)
        figures[f"wrong refuted {name}"] = count(wrong, found, {"refuted"}, misses)
    print(f"{batch.name}: {len(right)} cards")
    for name, number in figures.items():
        print(f"  {name:28}{number:4} {number / len(wrong if 'wrong' in name else right):7.1%}")


def speed(batches):
    cards = list(dict.fromkeys(card for batch in batches for card in read(batch)[0]))[:1000]
    for verify in (False, True):
        with project(cards, verify=verify):
            started = time.perf_counter()
            rectoverso.check()
            workers.stop()
            wall = time.perf_counter() - started
        policy = "under verify" if verify else "by default"
        print(f"{len(cards)} cards {policy}: {wall:.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("batches", nargs="*", type=Path, default=BATCHES)
    parser.add_argument("-v", action="store_true", help="show each miss and each false alarm")
    parser.add_argument("--speed", action="store_true")
    options = parser.parse_args()
    if options.speed:
        speed(options.batches)
    else:
        for path in options.batches:
            report(path, is_verbose=options.v)
