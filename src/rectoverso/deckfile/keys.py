"""The keys of a deck file: one table for the reader, the schema and the importers."""

import re
import unicodedata
from typing import Literal, NamedTuple

Kind = Literal["text", "name", "texts", "flag", "tags", "codes", "steps", "cards"]


class Key(NamedTuple):
    name: str
    kind: Kind
    help: str
    spellings: tuple[str, ...] = ()


class Table:
    def __init__(self, subject: str, *keys: Key) -> None:
        self.subject = subject
        self.keys = keys
        self.by_spelling = {
            spelling: key
            for key in keys
            for written in (key.name, *key.spellings)
            for spelling in (written, fold(written))
        }

    def find(self, written: str) -> Key | None:
        return self.by_spelling.get(written) or self.by_spelling.get(fold(written))


def fold(written: str) -> str:
    """A key without what people vary: case, accents, kinds of blank, a final question mark."""
    letters = unicodedata.normalize("NFKD", written.casefold())
    return "".join(c for c in letters if not unicodedata.combining(c)).rstrip("? ")


def language_code(written: str) -> str | None:
    is_code = re.fullmatch(r"[a-zA-Z]{2,3}([-_][a-zA-Z0-9]{2,8})*", written)
    return written.lower().replace("_", "-") if is_code else None


def split_tags(line: str) -> tuple[str, ...]:
    """Tags are set apart by commas or, where there is none, by blanks."""
    return tuple(filter(None, map(as_tag, line.split("," if "," in line else None))))


def as_tag(name: str) -> str:
    # Anki would cut a tag in two at a blank.
    return "_".join(name.lstrip("#").split())


ACTIVE_IN_A_NAME = re.compile(r"<(?=[a-zA-Z/!?])|\\(?=[(\[])|\[(?=sound:|anki:|\[type:|latex\]|\$)")
"""Anki writes a deck's name into the card as it is, where these would act. A blank disarms them."""

WARNINGS = (
    *("possible-comment", "doubled-apostrophe", "swallowed-key", "reserved-tag", "unknown-code"),
    *("duplicate-question", "duplicate-answer", "answer-in-question", "unused-vary"),
    *("stray-cloze", "stray-command", "remote-media", "unpackaged-media", "foreign-notation"),
    *("percent-comment", "unknown-label", "text-command", "line-break", "refuted", "bad-given"),
    *("id-changed", "namespace-changed", "type-changed", "clozes-renumbered", "clock-ahead"),
)
"""The codes that `allow` may name."""

YES = ("yes", "y", "true", "oui", "on", "1")
NO = ("no", "n", "false", "non", "off", "0")
FLAGS = dict.fromkeys(YES, True) | dict.fromkeys(NO, False)

DECK = Table(
    "deck",
    Key("deck", "name", "The deck's name, with :: before a subdeck. By default, the file's name."),
    Key("lang", "name", "The language of the few words that cards add: en (default) or fr."),
    Key("description", "text", "What Anki shows when the deck is opened."),
    Key("tags", "tags", "Tags for every card of the deck."),
    Key("macros", "text", r"\newcommand, \DeclareMathOperator, \def or \input{preamble.sty}."),
    Key("verify", "flag", "yes: a refuted formula is an error. no: the mathematics is not read."),
    Key("cards", "cards", "The cards, in the order in which Anki introduces them."),
)

CARD = Table(
    "card",
    Key("id", "name", "Ties the card to its review history. The first build writes it."),
    Key("guid", "name", "The GUID that an imported note had in Anki."),
    Key("recto", "text", "The question.", ("front", "question")),
    Key("verso", "text", "The answer.", ("back", "answer")),
    Key("cloze", "text", "A text with {{c1::hidden parts}}, in place of recto and verso."),
    Key("bonus", "text", "Shown under the answer.", ("extra",)),
    Key("hints", "texts", "Hints that the learner opens one at a time."),
    Key("steps", "steps", "A derivation: a list of steps, each with its hint."),
    Key(
        "inverted",
        "flag",
        "Adds the card from Verso to Recto.",
        ("reversed", "reverse", "Carte inversée ?", "inversée"),
    ),
    Key("drill", "flag", "Adds a note for each step of the derivation."),
    Key("tags", "tags", "Tags for this card, besides the deck's."),
    Key("source", "text", "Where the card comes from."),
    Key("verify", "flag", "yes: the card must have something to check, and nothing refuted."),
    Key("given", "texts", "Assumptions, definitions or distributions: one LaTeX statement a line."),
    Key("vary", "texts", "The values to draw, and their conditions: one LaTeX statement a line."),
    Key("variants", "name", "How many variants to draw: 24 by default."),
    Key("claim", "texts", r"What \answer must satisfy: one LaTeX statement a line."),
    Key("allow", "codes", "The codes of the warnings to silence on this card."),
)

STEP = Table(
    "step",
    Key("id", "name", "Ties a drilled step to its review history. The first build writes it."),
    Key("guid", "name", "The GUID that the note of an imported drilled step had in Anki."),
    Key("hint", "text", "The idea of the step."),
    Key("step", "text", "The step itself."),
)


def find_anywhere(written: str) -> Key | None:
    return CARD.find(written) or STEP.find(written) or DECK.find(written)
