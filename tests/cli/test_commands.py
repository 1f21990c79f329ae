import json
import os
import subprocess
import sys

import pytest
from markdown_it import MarkdownIt
from support import card

from rectoverso.cli import printing

TYPO = "- recto: q\n  verso: |\n    Le posterior suit $\\alpah + k$.\n"


def test_a_diagnostic_as_a_person_sees_it(author):
    author.write(TYPO)
    assert author.run("check") == (
        1,
        "Checked 1 note, 1 card: 1 error, 0 warnings.\n",
        "error[unknown-command]: Anki's MathJax has no \\alpah\n"
        "  ┌─ cards/deck.yaml:3:24\n"
        " 3│     Le posterior suit $\\alpah + k$.\n"
        "  │                        ^^^^^^\n"
        "  = did you mean \\alpha?\n\n",
    )


def test_every_problem_is_reported_in_one_run(author):
    author.write(TYPO + "- recto: a : b\n  verso: $x\n  inverted: bof\n")
    author.write("- vreso: a", "cards/other.yaml")
    found = json.loads(author.run("check", "--format", "json").out)["diagnostics"]
    codes = ["unknown-command", "yaml-colon", "unclosed-formula", "bad-flag", "unknown-key"]
    assert [problem["code"] for problem in found] == codes
    assert list(found[0]) == ["file", "line", "column", "severity", "code", "message", "hint"]


def test_claims_are_counted_apart_from_other_relations(author):
    author.write("- {id: a, recto: 'If $x > 0$?', verso: '$|x| = x$', verify: yes}\n")
    summary = "1 proved, 0 consistent, 0 refuted, 0 unchecked. No claim in 1 other relation:"
    assert summary in author.run("check").out


def test_verdicts_are_listed_only_on_request(author):
    author.write("- {id: carre, recto: Développer., verso: $(a+b)^2 = a^2+2ab+b^2$, verify: yes}")
    assert json.loads(author.run("check", "--format", "json").out)["verdicts"] == []
    (verdict,) = json.loads(author.run("check", "--format", "json", "--verdicts").out)["verdicts"]
    assert verdict.pop("detail")
    assert verdict == {
        "file": "cards/deck.yaml",
        "line": 1,
        "column": 51,
        "card": "carre",
        "formula": "(a+b)^2 = a^2+2ab+b^2",
        "role": "claim",
        "verdict": "proved",
        "reason": "proof",
        "hint": "",
    }
    assert "1 proved" in author.run("build").out


def test_exit_statuses(author):
    assert author.run("check").status == 1
    author.write("- {recto: q, verso: a}\n- {recto: q, verso: b}")
    assert [author.run("check", *more).status for more in ([], ["--strict"])] == [0, 1]
    with pytest.raises(SystemExit, match="2"):
        author.run("check", "--format", "xml")


def test_github_annotations(author):
    author.write("- recto: q\n  verso: $5% x$\n", "cards/a,b.yaml")
    first = author.run("check", "--format", "github").out.splitlines()[0]
    place = "file=cards/a%2Cb.yaml,line=2,col=12,endColumn=12"
    assert first.startswith(f"::warning {place},title=percent-comment::this %25 starts")
    assert "%0Awrite" in first


def test_a_job_summary_lists_every_problem_as_text(author, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    author.write("".join(f"- {{recto: q{n}, verso: a, '<b>@x{n}': b}}\n" for n in range(30)))
    author.run("check", "--format", "github")
    page = MarkdownIt().render(author.read("summary.md"))
    assert (page.count("<li>"), page.count("&lt;b&gt;@x"), page.count("<b>")) == (30, 30, 0)


@pytest.mark.parametrize(
    "arguments", [["build"], *(["check", "--format", f] for f in ("github", "json"))]
)
def test_deck_text_commands_neither_a_terminal_nor_a_workflow(author, arguments):
    author.write('- "\\e[2J\\n::error::x ##[error]y": a\n', "cards/\x1b[31m\n::stop.yaml")
    _, out, err = author.run(*arguments)
    assert "\x1b" not in out + err
    assert "##[" not in out + err
    commands = [line for line in (out + err).splitlines() if line.lstrip().startswith("::")]
    assert len(commands) == ("github" in arguments)


def test_files_are_utf8_under_the_c_locale(author, learner):
    author.write("- {recto: Ω, verso: é}", "cards/été.yaml")
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    subprocess.run([sys.executable, "-m", "rectoverso", "build"], env=ascii_only, check=True)
    (shown,) = learner.receive("build/été.apkg").cards
    assert (shown.note()["Recto"], learner.collection.decks.name(shown.did)) == ("Ω", "été")


BEFORE = """
    - {id: edited, recto: q1, verso: avant}
    - {id: gone, recto: q2, verso: r}
    - {id: flat, recto: q3, verso: r, inverted: yes}
    - {id: cloze, cloze: '{{c1::a}} {{c2::b}}'}
    - {id: moved, recto: q4, verso: r}
"""
AFTER = """
    - {id: edited, recto: q1, verso: 'après `<b>` @all [x](https://e.org)'}
    - {id: flat, recto: q3, verso: r}
    - {id: cloze, cloze: '{{c1::a}} b'}
    - {id: new, recto: q5, verso: r}
    ---
    deck: deck::sub
    cards: [{id: moved, recto: q4, verso: r}]
"""
COUNTS = "1 added, 3 edited, 1 removed, 1 moved, 1 with reversed turned off, 1 with cloze numbers"


@pytest.fixture
def diff(author):
    author.build(BEFORE)
    author.write(AFTER)
    return lambda kind: author.run("diff", "build/deck.apkg", "--format", kind).out


def test_diff_as_json(diff):
    found = json.loads(diff("json"))
    kinds = ("added", "removed", "moved", "reversed_turned_off", "cloze_numbers_dropped")
    assert [[note["id"] for note in found[kind]] for kind in kinds] == [
        [id] for id in ("new", "gone", "moved", "flat", "cloze")
    ]
    change = {"field": "Verso", "before": "avant", "after": "après <b> @all x"}
    assert found["edited"][0]["fields"] == [change]
    assert found["removed"][0]["question"] == "q2"


def test_diff_as_text_has_the_counts_of_builds_summary(author, diff):
    text = diff("text")
    assert "      - avant\n      + après" in text
    summary = author.run("build").out
    assert all(
        COUNTS in out and "Key:re:" in out and "Empty Cards" in out for out in (text, summary)
    )


def test_release_notes_keep_a_cards_text_as_text(diff):
    assert "<code>après &lt;b&gt; @all x</code>" in MarkdownIt().render(diff("markdown"))


def test_a_deck_name_cannot_act_in_a_card(author):
    text = f"deck: <img src=x onerror=a>\ncards:\n{card(recto='q', verso='a')}"
    assert author.problems(text) == [("bad-deck-name", 1, 7)]


@pytest.mark.parametrize("is_terminal", [True, False])
def test_long_work_shows_a_bar_on_a_terminal(author, monkeypatch, is_terminal):
    author.write("- {recto: q, verso: a}")
    monkeypatch.setattr(printing, "_PATIENCE_SECONDS", -1)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    assert ("100%" in author.run("check").err) == is_terminal
