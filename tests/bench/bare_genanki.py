"""The baseline: the fastest script that a user could write instead. It checks nothing."""

import html
import sys
from pathlib import Path

import genanki
import yaml
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

markdown = MarkdownIt().use(dollarmath_plugin, double_inline=True)
for rule, form in {
    "math_inline": r"\(%s\)",
    "math_inline_double": r"\[%s\]",
    "math_block": r"\[%s\]",
}.items():
    markdown.add_render_rule(
        rule, lambda _, tokens, index, *rest, form=form: form % html.escape(tokens[index].content)
    )

source, output = map(Path, sys.argv[1:])
decks = []
for number, path in enumerate(sorted(source.glob("*.yaml"))):
    document = yaml.load(path.read_bytes(), yaml.CSafeLoader)
    decks.append(deck := genanki.Deck(1000 + number, document["deck"]))
    for card in document["cards"]:
        bonus = markdown.render(card["bonus"]) if "bonus" in card else ""
        if "cloze" in card:
            model, fields = genanki.CLOZE_MODEL, [markdown.render(card["cloze"]), bonus]
        else:
            model = genanki.BASIC_OPTIONAL_REVERSED_CARD_MODEL
            recto, verso = markdown.render(card["recto"]), markdown.render(card["verso"])
            fields = [recto, verso + bonus, "y" if card.get("inverted") else ""]
        deck.add_note(genanki.Note(model, fields, tags=card.get("tags"), guid=card["id"]))
genanki.Package(decks).write_to_file(output)
