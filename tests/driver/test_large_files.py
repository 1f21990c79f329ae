"""A file that is compiled in parts gives exactly what it gives whole."""

import pytest
from bench.decks import write_project
from hypothesis import given
from hypothesis import strategies as st

import rectoverso
from rectoverso.compile import compiler
from rectoverso.driver import scheduler
from rectoverso.driver.compilation import compile_project
from rectoverso.workspace.project import find_project

HEADERS = [
    "",
    "# Notes\n",
    "cards:\n",
    "deck: A\nlang: fr\ncards: # all\n\n",
    "description: \\alpha\nmacros: \\def\\f{y}\ncards:\n",
    "tags: &t [a]\ncards:\n",
    "description: 'x\ncards:\n- y'\ncards:\n",
]
SOUND = [
    "- recto: q\n  verso: é 𝔼\n",
    "- {id: a, recto: r, verso: $2 + 2 = 5$}\n",
    "- recto: |\n    - a\n    - b\n  verso: |+\n    $\\f$\n\n",
    "-\n  cloze: '{{c1::x}}'\n# note\n\n",
    "- recto: d\n  drill: yes\n  steps:\n  - step: $x$\n  - hint: h\n",
    "- recto: &v w\n  verso: *v\n",
]
ODD = [
    "- recto: s\n  verso: *v\n",
    "- recto: t\n  verso: u\n  tags: *t\n",
    "- recto: 'a\n- b'\n  verso: c\n",
    "- recto: a : b\n  verso: c\n",
    "- recto: a\n  recto: b\n",
    "- recto: a\u2028  b\n  verso: c\n",
    "lang: fr\n",
    "...\n",
]


@st.composite
def documents(draw):
    cards = draw(st.lists(st.sampled_from(SOUND * 6 + ODD), max_size=5))
    indent = draw(st.sampled_from(["", "  "]))
    lines = "".join(cards).splitlines(keepends=True)
    return draw(st.sampled_from(HEADERS)) + "".join(
        line if line.startswith(("lang", "...")) else indent + line for line in lines
    )


def compiled(threshold):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scheduler, "_LARGE_FILE_BYTES", threshold)
        patch.setattr(scheduler, "_CARDS_A_PART", 1)
        _, files, assembly = compile_project(find_project(), "check")
    return [file._replace(diagnostics=set(file.diagnostics)) for file in files.values()], assembly


@given(
    st.lists(documents(), min_size=1, max_size=2),
    st.sampled_from(["", "\ufeff", "---\n"]),
    st.sampled_from(["\n", "\r\n"]),
    st.booleans(),
)
def test_the_parts_add_up_to_the_whole(author, texts, start, line_break, is_trimmed):
    text = start + "---\n".join(texts)
    author.write((text.rstrip() if is_trimmed else text).replace("\n", line_break).encode())
    assert compiled(0) == compiled(10**9)


def test_an_edit_compiles_only_its_part_again(author, monkeypatch):
    write_project(author.folder / "cards", cards=600, files=1)
    rectoverso.check()
    sizes = []
    original = compiler.compile_file
    monkeypatch.setattr(
        compiler, "compile_file", lambda *job: sizes.append(len(job[1])) or original(*job)
    )
    name = "cards/chapitre-0.yaml"
    author.edit("  - id: c300\n", "  - {recto: new, verso: $\\alpah$}\n  - id: c300\n", name)
    report = rectoverso.check()
    (error,) = (found for found in report.diagnostics if found.severity == "error")
    assert "alpah" in author.read(name).split("\n")[error.span.line - 1]
    assert len(report.notes) == 601
    assert 0 < sum(sizes) < len(author.read(name)) / 2
