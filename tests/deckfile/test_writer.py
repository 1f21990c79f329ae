import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from rectoverso.core.model import Card, Deck, Step, Text
from rectoverso.core.source import Source
from rectoverso.deckfile import edits
from rectoverso.deckfile.reader import read_decks
from rectoverso.deckfile.writer import appending, deck_text

NEW = Card(id=Text("new"), recto=Text("q"), verso=Text("a"))
AWKWARD = st.lists(
    st.sampled_from([*"ab1 \t\n#:-'\"|>[]{},&*!%@`\\$é𝔼", "no", "null", ": ", " #", "---"]),
    min_size=1,
).map(lambda pieces: "".join(pieces).strip())


def read(text):
    decks, diagnostics, _ = read_decks(Source("deck.yaml", text))
    assert diagnostics == []
    return decks


def test_a_deck_is_written_as_a_person_would():
    card = Card(
        id=Text("carre"),
        recto=Text("Réduire :\n\n$(a+b)^2$"),
        hints=(Text("Penser à Newton."),),
        steps=(Step(Text("Développer."), Text("$$= a^2$$"), Text("un"), Text("x#1")),),
        drill=True,
        tags=("a::b", "2"),
        source=Text("cours/un.md"),
    )
    assert deck_text(Deck("Maths::Algèbre", (card, NEW), "fr")) == (
        "deck: Maths::Algèbre\nlang: fr\ncards:\n"
        "  - id: carre\n    recto: |\n      Réduire :\n\n      $(a+b)^2$\n"
        "    hints:\n      - |\n        Penser à Newton.\n"
        "    steps:\n      - id: un\n        guid: 'x#1'\n        hint: |\n          Développer.\n"
        "        step: |\n          $$= a^2$$\n"
        "    drill: yes\n    tags: [a::b, '2']\n    source: cours/un.md\n\n"
        "  - id: new\n    recto: |\n      q\n    verso: |\n      a\n"
    )


@given(AWKWARD.filter(bool))
def test_any_text_comes_back_from_our_reader_and_from_others(value):
    line = " ".join(value.split())
    text = deck_text(
        Deck("d", (Card(Text(value), Text("a"), hints=(Text(value),), id=Text(line)),))
    )
    (card,) = read(text)[0].cards
    assert (card.recto.value, card.hints[0].value, card.id.value) == (value, value, line)
    assert yaml.safe_load(text)["cards"][0]["id"] == line


def test_what_yaml_cannot_hold_becomes_a_blank():
    text = deck_text(Deck("d", (Card(Text("a\x1bb\u2028c\r\nd"), Text("e")),)))
    assert read(text)[0].cards[0].recto.value == "a b c\nd"


@pytest.mark.parametrize(
    "before",
    [
        "- recto: x\n  verso: y",
        "- recto: x\n  verso: y  # kept\n# the end\n",
        "cards:\n    - recto: x\n      verso: |\n        y\n\ntags: [t]\n",
        "cards:\r\n- recto: x\r\n  verso: y\r\n---\r\n- recto: other\r\n  verso: deck\r\n",
        "tags: [t]\ncards:\n  - {recto: x, verso: y}\n",
    ],
)
def test_appending_only_inserts(before):
    edit = appending(read(before)[0].cards[0], [NEW])
    after = edits.apply(before.encode(), [edit]).decode()
    assert after.replace(edit.text, "") == before
    assert [(c.recto.value, c.verso.value) for c in read(after)[0].cards] == [
        ("x", "y"),
        ("q", "a"),
    ]


def test_nothing_is_appended_to_a_list_in_brackets():
    assert appending(read("[{recto: x, verso: y}]")[0].cards[0], [NEW]) is None
