"""The preview's cards against those that Anki's own backend renders from the package."""

import re
import shutil

from support import REPOSITORY, card

from rectoverso.preview import sides

AWKWARD = [
    card(recto="{{Verso}} et {{#Bonus}}", verso=r"$a < b$ & \1 \g<0>", inverted="oui"),
    card(recto="Vide ?", verso="oui", bonus="<br>", source="Cours"),
    card(cloze='{{c1::un **{{c3::deux::indice}}** "trois"::*mot*}} {{c1::x}} a::b }} fin'),
    card(cloze=r"$\sqrt{{c2::a}} + {{c1::\frac{b}{c}::un quotient}}$ et {{c2::$x^{y^{2}}$}}"),
    card(cloze="{{c1::un\n\ndeux}} $$x {{c12,1::y}}$$ {{c1,12::z}}", bonus="{{c4::rien}} `a`"),
    card(cloze="```python\nd = {{c1::x[::2]}}\n```"),
    card(cloze=r"\\( {{c1::pas des maths}} \\) et {{c2::b::}}."),
    "- recto: Q\n  hints: [a, b]\n  steps: [{hint: h, step: s}, {hint: i}]\n  drill: yes\n",
]


def assert_agree(report, learner):
    learner.receive(*report.packages)
    ours = {
        (note.guid, ordinal): [question, answer]
        for note in report.notes
        for ordinal, question, answer in sides.render(note)
    }
    theirs = {}
    for each in learner.cards:
        output = each.render_output()
        # Anki keeps the hidden text in an attribute, for scripts; our cards have none.
        question = re.sub(' data-cloze="[^"]*"', "", output.question_text)
        both = (question, output.answer_text)
        theirs[each.note().guid, each.ord] = [side.partition("<script>")[0] for side in both]
    assert ours == theirs
    return len(ours)


def test_the_shipped_decks_render_as_in_anki(author, learner):
    shutil.copytree(REPOSITORY / "cards", "cards")
    assert assert_agree(author.build(), learner) > 100


def test_every_kind_of_card_renders_as_in_anki(author, learner):
    deck = "deck: A & B::l'été {{Recto}}\ncards:\n" + "".join(AWKWARD)
    assert assert_agree(author.build(deck), learner) == 15
