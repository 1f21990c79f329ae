"""Times whole processes beside a bare genanki script.

    python tests/bench/run.py [--formulas FILE.jsonl] [--seed N] [SECTION...]

Each figure is the median of several runs. "Cold" deletes the cache, the packages and the lock.
"""

import argparse
import compileall
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import count
from pathlib import Path

from decks import Writer, write_project

import rectoverso

HERE = Path(__file__).resolve().parent
RECTOVERSO = [str(Path(sys.executable).with_name("rectoverso"))]
BARE = [sys.executable, str(HERE / "bare_genanki.py"), "cards", "bare.apkg"]
BUILD = [*RECTOVERSO, "build"]
edits = count()


def once(command, prepare):
    """Seconds, and the megabytes of the largest process."""
    prepare()
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - started, usage.ru_maxrss // 1024


def summary(results):
    times, sizes = zip(*results, strict=True)
    return statistics.median(times), max(sizes)


def measure(command, prepare, runs=7):
    return summary([once(command, prepare) for _ in range(runs)])


def cold():
    for folder in ("build", "cache"):
        shutil.rmtree(folder, ignore_errors=True)
    Path("cards/rectoverso.lock").unlink(missing_ok=True)


def edit(marker="recto: |\n      ", addition="Essai {}. "):
    path = min(Path("cards").glob("*.yaml"))
    text = path.read_text(encoding="utf-8")
    assert marker in text
    path.write_text(
        text.replace(marker, marker + addition.format(next(edits)), 1), encoding="utf-8"
    )


def project(cards, files, is_real=True):
    shutil.rmtree("cards", ignore_errors=True)
    write_project(
        Path("cards"), cards, files, options.seed, formulas=options.formulas if is_real else None
    )


def show(name, measured, baseline=None):
    seconds, megabytes = measured
    ratio = f"{seconds / baseline[0]:5.2f} x bare" if baseline else ""
    print(f"{name:48}{seconds:7.2f} s{megabytes:6} MB  {ratio}", flush=True)


def against_bare(name, runs=7):
    """In turn, so that a change in the machine's pace weighs on all three alike."""
    rounds = [(once(BARE, cold), once(BUILD, cold), once(BUILD, edit)) for _ in range(runs)]
    bare, from_cold, after_edit = map(summary, zip(*rounds, strict=True))
    show(f"{name}: bare script", bare)
    show(f"{name}: build, cold", from_cold, bare)
    show(f"{name}: build after an edit", after_edit, bare)


def sizes():
    for cards, files in ((100, 1), (10_000, 100)):
        project(cards, files)
        against_bare(f"{cards:,} cards")
    with Path("cards/rectoverso.toml").open("a") as settings:
        settings.write("verify = false\n")
    against_bare("10,000 cards, verify: no")
    project(10_000, 1)
    against_bare("10,000 cards in one file")
    project(10_000, 100, is_real=False)
    against_bare("10,000 cards, generated")


def huge():
    project(100_000, 1000)
    against_bare("100,000 cards", runs=3)


def shipped():
    shutil.rmtree("cards", ignore_errors=True)
    shutil.copytree(HERE.parent.parent / "cards", "cards")
    show("cards/: build, cold", measure(BUILD, cold))
    show("cards/: build after an edit", measure(BUILD, edit))
    proved = "  - id: esperance-minimum\n    recto: |\n      "
    show("cards/: after rewording a proved card", measure(BUILD, lambda: edit(proved)))
    formula = r"\ind_{Y < X}"
    new_claim = partial(edit, formula, " + 0 \\times {}")
    show("cards/: after editing a proved formula", measure(BUILD, new_claim))


def commands():
    def without_ids():
        cold()
        for path in Path("cards").glob("*.yaml"):
            lines = path.read_text(encoding="utf-8").splitlines(keepends=True)
            kept = (re.sub("^  - id: .*", "  -", line) for line in lines if line[:7] != "    id:")
            path.write_text("".join(kept), encoding="utf-8")

    api = [sys.executable, "-c", "import rectoverso; assert rectoverso.build().ok"]
    for cards, files in ((100, 1), (10_000, 100)):
        name = f"{cards:,} cards"
        project(cards, files)
        show(f"{name}: fix, every id missing", measure([*RECTOVERSO, "fix"], without_ids, 3))
        show(f"{name}: check, cold", measure([*RECTOVERSO, "check"], cold, 3))
        show(f"{name}: check after an edit", measure([*RECTOVERSO, "check"], edit, 3))
        show(f"{name}: rectoverso.build(), cold", measure(api, cold, 3))
        show(f"{name}: diff after an edit", measure([*RECTOVERSO, "diff", "build"], edit, 3))


def shapes():
    project(10_000, 2000)
    against_bare("2,000 decks", runs=1)
    project(2000, 20)
    writer = Writer(options.seed)
    for number, path in enumerate(Path("cards").glob("*.yaml")):
        with path.open("a", encoding="utf-8") as file:
            for name in (f"{number}-{index}" for index in range(100)):
                Path(f"cards/{name}.png").write_bytes(writer.random.randbytes(30_000))
                file.write(f"  - {{id: i{name}, recto: '![]({name}.png)', verso: a}}\n")
    show("2,000 images of 30 kB: build, cold", measure(BUILD, cold, 3))
    show("2,000 images of 30 kB: build after an edit", measure(BUILD, edit, 3))
    project(0, 0)
    steps = (
        f"  - {{id: s{n}, hint: '$x$', step: '$= {writer.expression(2)}$'}}\n" for n in range(200)
    )
    Path("cards/d.yaml").write_text(
        "- id: d\n  recto: $y$\n  drill: y\n  steps:\n" + "".join(steps)
    )
    show("200 drilled steps: build, cold", measure(BUILD, cold, 3))


if __name__ == "__main__":
    sections = {section.__name__: section for section in (sizes, shipped, commands, shapes, huge)}
    parser = argparse.ArgumentParser()
    parser.add_argument("--formulas", type=lambda name: Path(name).resolve(), help="real ones")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("sections", nargs="*", default=sections, help=", ".join(sections))
    options = parser.parse_args()
    # As pip does when it installs a wheel.
    compileall.compile_dir(Path(rectoverso.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["XDG_CACHE_HOME"] = str(Path(scratch, "cache"))
        for name in options.sections:
            sections[name]()
