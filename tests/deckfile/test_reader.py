import unicodedata

import pytest

import rectoverso


def cards(author, text):
    author.write(text)
    report = rectoverso.load()
    assert report.diagnostics == []
    return [card for deck in report.decks for card in deck.cards]


@pytest.mark.parametrize("typed", ["no", "1.10", "1:30", "010", "2024-01-02", "~", "null", "1e3"])
def test_text_is_never_retyped(author, typed):
    assert author.content(f"- recto: q\n  verso: {typed}").verso == typed


@pytest.mark.parametrize(
    ("flag", "count"), [("y", 2), ("n", 1), ("no", 1), ("", 1), ("OUI", 2), ("0", 1), ("On", 2)]
)
def test_the_inverted_flag(author, learner, flag, count):
    report = author.build(f"- recto: q\n  verso: a\n  inverted: {flag}\n")
    assert len(learner.receive(*report.packages).cards) == count


def test_a_flag_takes_nothing_else(author):
    assert author.problems("- recto: q\n  verso: a\n  inverted: parfois") == [("bad-flag", 3, 13)]


def test_a_forgotten_dash_gives_both_lines(author):
    (problem,) = author.check("- recto: a\n  verso: b\n  recto: c\n").diagnostics
    assert (problem.code, problem.span.line, problem.related.line) == ("duplicate-key", 3, 1)
    assert "line 1" in problem.message


def test_keys_have_other_spellings(author):
    text = "- Front: a\n  ANSWER: b\n  extra: c\n  Carte inversée\xa0?: y\n"
    (card,) = cards(author, text)
    assert (card.recto.value, card.verso.value, card.bonus.value) == ("a", "b", "c")
    assert card.inverted


def test_an_unknown_key_suggests_the_nearest_and_is_the_only_error(author):
    (problem,) = author.check("- recto: a\n  vreso: b\n").diagnostics
    assert (problem.code, problem.hint) == ("unknown-key", "did you mean verso?")


@pytest.mark.parametrize(
    "text",
    [
        "- recto: a",
        "- verso: a",
        "- {recto: <br>, verso: a}",
        "- {cloze: '{{c1::a}}', verso: b}",
        "- {cloze: '{{c1::a}}', inverted: yes}",
        "- {recto: a, steps: [{step: b}], inverted: yes}",
        "- {recto: a, verso: b, drill: yes}",
        "- {recto: a, steps: [b], drill: yes}",
    ],
)
def test_a_card_must_be_whole(author, text):
    assert [code for code, _, _ in author.problems(text)] == ["bad-card"]


def test_every_value_keeps_its_place(author):
    (card,) = cards(author, "# note\n- recto: 'l''été'\n  verso: |\n    un\n      deux\n")
    assert str(card.recto.span(2)) == "cards/deck.yaml:2:14"
    assert str(card.verso.span(5)) == "cards/deck.yaml:5:7"


def test_folders_subdecks_and_documents(author):
    author.write("- {recto: a, verso: b}", "cards/ch10.yml")
    author.write("- {recto: c, verso: d}", "cards/ch2.YAML")
    author.write(
        "deck: 'A :: B'\ncards: [{recto: e, verso: f}]\n---\n---\n- {recto: g, verso: h}",
        "cards/z/x.yaml",
    )
    author.write("not: a deck", "cards/.hidden.yaml")
    assert [note.deck for note in rectoverso.check().notes] == ["ch2", "ch10", "A::B", "x"]


def test_tags_come_from_the_deck_and_the_card(author):
    text = "tags: a, b c\ncards:\n- {recto: q, verso: r, tags: [loi normale, '#d', a]}"
    assert author.content(text).tags == ("a", "b_c", "loi_normale", "d")


CLEAN = """\
deck: Été
cards:
  - id: un
    recto: |
      Énoncé $a$
      sur deux lignes
    verso: déjà
    tags: [x, y]
  - id: deux
    recto: b
    verso: c
    tags: [x, y]
"""


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        CLEAN.replace("id: un", "id: un\xa0"),
        unicodedata.normalize("NFD", CLEAN),
        CLEAN.replace("recto", "Recto").replace("deck", "DECK").replace("verso:", "verso\xa0:"),
        CLEAN.replace("[x, y]", "&t [x, y]", 1).replace("tags: [x, y]", "tags: *t"),
        CLEAN.replace("- id: un", "- &base\n    id: un").replace(
            "c\n    tags: [x, y]", "c\n    <<: *base"
        ),
        CLEAN.replace("  - id: deux", "---\ndeck: Été\ncards:\n  - id: deux") + "...\n",
        CLEAN + "    bonus:\n    hints: []\n  -\n  - recto:\n    verso: ''\n",
    ],
)
def test_a_deck_as_people_save_it_gives_the_same_package(author, monkeypatch, saved):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    (clean,) = author.build(CLEAN, (), "one").packages
    (other,) = author.build(saved.encode(), (), "two").packages
    assert other.read_bytes() == clean.read_bytes()
    assert author.read() == saved


@pytest.mark.parametrize(
    ("saved", "line", "cause"),
    [
        (b"- recto: a\n\tverso: b\n", 2, "a tab"),
        (b"cards:\n\t- recto: a\n", 2, "a tab"),
        ("- recto: a\n\xa0\xa0verso: b\n".encode(), 2, "no-break space"),
        ("cards:\n\xa0\xa0- recto: a\n".encode(), 2, "no-break space"),
        ("-\xa0recto: a\n  verso: b\n".encode(), 1, "no-break space"),
        ("- recto: a\n  verso:\xa0b\n".encode(), 2, "no-break space"),
        (b"- recto:a\n  verso: b\n", 1, "space after the colon"),
        (b"- recto: a\n    verso: b\n", 2, "cannot read this line"),
        ("- recto: a\n  verso: été\n".encode("cp1252"), 2, "UTF-8"),
        ("- recto: a\n".encode("utf-16"), 1, "UTF-8"),
        (b"- recto: a\n  verso: b\x1fc\n", 2, "U+001F"),
        (b"```yaml\n- recto: a\n```\n", 1, "Markdown fence"),
        (b"- recto: a\n<<<<<<< HEAD\n  verso: b\n", 2, "merge conflict"),
    ],
)
def test_what_is_ambiguous_has_its_cause_named(author, saved, line, cause):
    problems = author.check(saved).diagnostics
    assert any(p.span.line == line and cause in p.message for p in problems), problems
