import re

import yaml
from hypothesis import given
from hypothesis import strategies as st

import rectoverso

CARDS = [
    "- recto: q{}\n  verso: a\n",
    "- recto: q{}  # why\n  # between\n  verso: a  # last\n\n# after\n",
    "-   recto: 'été 𝔼 {}'\n    verso: |\n      a\n\n      b\n\n",
    "- recto: q{}\n  verso: |+\n    kept\n\n",
    "- recto: q{}\n  verso: >-\n    folded\n      \n",
    "- {{recto: q{}, verso: a}}\n",
    "- {{\n  recto: q{},\n  verso: a }}\n",
    "-\n  cloze: 'q{} {{{{c1::a}}}}'\n  tags: [a,\n    b]\n",
    "- id:\n  recto: q{}\n  verso: a\n",
    "- id: ''\n  recto: q{}\n  verso: a\n  bonus:\n",
    "- recto: q{}\n  drill: yes\n  steps:\n"
    "  - step: a\n  - {{hint: h}}\n  - hint: h\n    step: |\n      b\n",
    '- recto: q{}\n  verso: a\n  hints:\n    - one\n    - "two\n      lines"\n',
]


def without_ids(node):
    if isinstance(node, dict):
        return {key: without_ids(value) for key, value in node.items() if key != "id"}
    return [without_ids(item) for item in node] if isinstance(node, list) else node


@given(
    cards=st.lists(st.sampled_from(CARDS), min_size=1, max_size=4),
    mark=st.sampled_from(["", "\ufeff"]),
    new_line=st.sampled_from(["\n", "\r\n"]),
    is_nested=st.booleans(),
    ends_bare=st.booleans(),
)
def test_writing_ids_changes_nothing_else(author, cards, mark, new_line, is_nested, ends_bare):
    text = "".join(card.format(number) for number, card in enumerate(cards))
    if is_nested:
        text = "cards:\n" + re.sub("(?m)^(?=.)", "  ", text)
    text = mark + (text.rstrip() if ends_bare else text).replace("\n", new_line)
    author.write(text.encode())

    assert rectoverso.fix().diagnostics == []

    after = author.read()
    remaining = iter(after)
    assert all(character in remaining for character in text)
    assert without_ids(yaml.safe_load(after)) == without_ids(yaml.safe_load(text))
    assert after.count("\n") == after.count(new_line) or "\n" not in text
    assert re.findall("#.*", after) == re.findall("#.*", text) or ends_bare
    assert rectoverso.fix().new_ids == {}
    (deck,) = rectoverso.load().decks
    assert all(card.id and all(step.id for step in card.steps) for card in deck.cards)


def test_an_id_takes_a_line_of_its_own(author):
    author.build("- recto: Capitale de l'Italie ?\n  verso: Rome\n\n- recto: $x^2$\n  verso: b\n")
    lines = author.read().splitlines()
    assert lines[:4] == [
        "- recto: Capitale de l'Italie ?",
        "  verso: Rome",
        "  id: capitale-de-l-italie",
        "",
    ]
    assert re.fullmatch(r"  id: x-2-\w{4}", lines[-1])


def test_steps_shared_through_an_alias_get_one_id(author):
    author.build("- {recto: a, drill: y, steps: &s [{step: b}]}\n- {recto: c, drill: y, steps: *s}")
    assert [note.id for note in author.build().notes] == ["a", "a/b", "c", "c/b"]
