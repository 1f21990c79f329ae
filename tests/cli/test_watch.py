"""`check --watch`, read as the VS Code task of `init` reads it."""

import json
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from itertools import pairwise

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="cannot send Ctrl-C to one process")


@contextmanager
def watching(task):
    """Gives a function that waits for the next check, and returns the Problems panel."""
    with subprocess.Popen(
        [sys.executable, "-m", *task["command"].split()],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            yield lambda: panel(process.stdout, task["problemMatcher"])
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.communicate(timeout=60)[0], process.returncode) == ("", 0)


def panel(output, matchers):
    lines = []
    for line in output:
        lines.append(line.rstrip("\n"))
        if re.match(matchers[0]["background"]["endsPattern"], line):
            break
    assert re.match(matchers[0]["background"]["beginsPattern"], lines[1])
    return [
        (head[1], head[2], *place.groups())
        for first, second in pairwise(lines)
        for matcher in matchers
        if (head := re.match(matcher["pattern"][0]["regexp"], first))
        and (place := re.match(matcher["pattern"][1]["regexp"], second))
    ]


def test_each_save_replaces_the_problems(author):
    author.write("- recto: a\n  verso: $\\alpah$\n", "cards/é.yaml")
    author.run("init")
    (task,) = json.loads(author.read(".vscode/tasks.json"))["tasks"]
    settings = author.read("cards/rectoverso.toml")
    with watching(task) as next_check:
        assert next_check() == [("error", "unknown-command", "cards/é.yaml", "2", "11")]
        author.write(f"{settings}macros = '\\def\\alpah{{a}}'\n", "cards/rectoverso.toml")
        assert next_check() == []
        author.write("- recto: b\n  verso: $2 + 2 = 5$\n", "cards/new.yaml")
        assert next_check() == [("warning", "refuted", "cards/new.yaml", "2", "17")]
        (author.folder / "cards").rename("away")
        assert next_check() == [("error", "no-decks", "cards")]
