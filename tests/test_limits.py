import subprocess
import sys
import zipfile

import pytest
import zstandard
from support import card

from rectoverso.core import limits

ALIASES = "".join(f"  - &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
PAST_A_LIMIT = {
    "nesting": "- tags: " + "[" * 900 + "]" * 900,
    "aliases": f"- tags:\n  - &a0 [x]\n{ALIASES}  - *a12",
    "nesting by aliases": "- &a0 {}\n"
    + "".join(f"- &a{n + 1} {{<<: *a{n}}}\n" for n in range(900)),
    "clozes in a formula": card(cloze=f"${''.join(f'{{{{c{n + 1}::a}}}}' for n in range(60))}$"),
    "text": card(recto="q", verso="a" * (limits.TEXT_CHARACTERS + 1)),
    "formula": card(recto="q", verso=f"${'a' * (limits.FORMULA_CHARACTERS + 1)}$"),
    "formula depth": card(recto="q", verso=f"${'{' * 5000}{'}' * 5000}$"),
    "columns": card(recto="q", verso=r"\begin{alignat}{999999999}a\end{alignat}"),
    "expansion": card(recto="q", verso=r"$\def\a#1{#1#1#1#1#1#1}\a{\a{\a{\a{\a{\a x}}}}}$"),
    "steps": "- recto: q\n  steps:\n" + "  - a\n" * (limits.STEPS + 1),
    "drill": "- recto: q\n  drill: y\n  steps:\n" + f"  - step: {'a' * 500}\n" * limits.STEPS,
    "cloze depth": card(cloze="{{c1::a" * 20 + "}}" * 20),
}


def under_a_memory_cap(*arguments):
    resource = pytest.importorskip("resource")
    return subprocess.run(
        [sys.executable, "-m", "rectoverso", *arguments],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30)),
    )


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused(author, name):
    author.write(PAST_A_LIMIT[name])
    run = under_a_memory_cap("check")
    assert run.returncode == 1
    assert run.stderr.startswith(("error[limit]", "error[runaway-macro]")), run.stderr[-500:]


def test_a_huge_file_is_refused_unread(author):
    with author.write("").open("wb") as file:
        file.truncate(2**32)
    assert under_a_memory_cap("check").stderr.startswith("error[limit]")


def test_a_package_that_unpacks_past_the_limit_is_refused(author):
    author.write("- {recto: q, verso: a}")
    with zipfile.ZipFile("bomb.apkg", "w") as archive:
        packer = zstandard.ZstdCompressor(level=1).compressobj()
        chunks = [packer.compress(bytes(2**24)) for _ in range(80)]
        archive.writestr("collection.anki21b", b"".join(chunks) + packer.flush())
    assert under_a_memory_cap("diff", "bomb.apkg").stderr.startswith("error[limit]")


@pytest.mark.parametrize(
    "run", ["$", "$ ", "$a", "{", "}", "{{c1::", "{{c1::a}}", "`", "\\(", "![", "5$ ", "\n"]
)
def test_long_runs_below_the_limits_are_handled(author, run):
    text = "a" + run * (limits.TEXT_CHARACTERS // len(run) - 2) + "b"
    report = author.check(card(recto=text, verso="a") + card(cloze=text))
    assert len(report.notes) == 2
    assert len(report.diagnostics) <= 3
