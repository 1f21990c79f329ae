"""Times the add-on's core against Anki's backend, from the package's path to the last write.

python tests/bench/addon.py [NOTES…]
"""

import gc
import json
import re
import shutil
import sys
import tempfile
import time
from pathlib import Path

from anki.collection import Collection
from decks import write_project

import rectoverso
from rectoverso_addon.package import read_package
from rectoverso_addon.receipts import CONFIG_KEY
from rectoverso_addon.update import update

RELEASES = {
    "all new": lambda text: text,
    "nothing changed": lambda text: text,
    "one note corrected": None,
    "all corrected": lambda text: re.sub(r"(?m)^( +)(verso|cloze): \|\n", r"\g<0>\1  Oui.\n", text),
    "all corrected and moved": lambda text: text.replace("Oui.", "Non.").replace("Maths::", "M::"),
}


def measure(size, folder):
    write_project(folder, size, max(1, size // 100))
    cards = next(folder.rglob("*.yaml")).parent
    collection = Collection(str(folder / "collection.anki2"))
    for name, change in RELEASES.items():
        for path in sorted(cards.glob("*.yaml"))[: None if change else 1]:
            text = path.read_text(encoding="utf-8")
            text = (
                change(text)
                if change
                else re.sub(r"( +)recto: \|\n", r"\g<0>\1  Bis.\n", text, count=1)
            )
            path.write_text(text, encoding="utf-8")
        report = rectoverso.build(cards, folder / "decks.apkg", locked=False)
        assert report.ok, report.diagnostics[:3]
        shutil.rmtree(folder / "backups", ignore_errors=True)
        wall, processor = time.perf_counter(), time.process_time()
        (outcome,) = update(
            collection, map(read_package, report.packages), folder / "backups"
        ).outcomes
        wall, processor = time.perf_counter() - wall, time.process_time() - processor
        receipts = len(json.dumps(collection.get_config(CONFIG_KEY))) / 1000
        print(
            f"{size:>7,} {name:<24} {wall:5.2f} s ({processor:.2f} s of processor), "
            f"receipts {receipts:.1f} kB, {dict(+outcome.counts)}"
        )
    collection.close()


if __name__ == "__main__":
    gc.disable()  # as in Anki's window
    for size in map(int, sys.argv[1:] or (100, 10_000)):
        with tempfile.TemporaryDirectory() as folder:
            measure(size, Path(folder))
