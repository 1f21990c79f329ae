"""A JSON Schema for deck files, so that editors complete keys and underline mistakes."""

import re
from typing import Any

from rectoverso.deckfile import keys

Schema = dict[str, Any]

# An editor types what the reader takes as text: `no`, `1.10`.
_TEXT: Schema = {"type": ["string", "number", "boolean", "null"]}


def schema() -> Schema:
    cards = {"$ref": "#/definitions/cards"}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Rectoverso deck",
        "if": {"type": "array"},
        "then": cards,
        "else": _mapping(keys.DECK),
        "definitions": {
            "text": _TEXT,
            "name": _TEXT,
            "texts": _one_or_many(_TEXT),
            "tags": _one_or_many({"$ref": "#/definitions/tags"}),
            "codes": {"examples": list(keys.WARNINGS), "allOf": [{"$ref": "#/definitions/tags"}]},
            "flag": {
                "anyOf": [
                    {"enum": ["yes", "no", "oui", "non", True, False, 1, 0, "", None]},
                    {"type": "string", "pattern": _any_case(*keys.FLAGS)},
                ]
            },
            "steps": _list({"if": {"type": "object"}, "then": _mapping(keys.STEP), "else": _TEXT}),
            "cards": _list(_mapping(keys.CARD)),
        },
    }


def _mapping(table: keys.Table) -> Schema:
    def value(key: keys.Key) -> Schema:
        return {"description": key.help, "allOf": [{"$ref": f"#/definitions/{key.kind}"}]}

    def spellings(key: keys.Key) -> list[str]:
        return [written for written, found in table.by_spelling.items() if found is key]

    return {
        "type": ["object", "null"],
        # Editors complete `properties`; the patterns only tolerate the other spellings.
        "properties": {key.name: value(key) for key in table.keys},
        "patternProperties": {
            "^<<$": {},
            **{_any_case(*spellings(key)): value(key) for key in table.keys},
        },
        "additionalProperties": False,
    }


def _list(item: Schema) -> Schema:
    return {"type": ["array", "null"], "items": item}


def _one_or_many(item: Schema) -> Schema:
    return {"type": [*_TEXT["type"], "array"], "items": item}


def _any_case(*words: str) -> str:
    """JSON Schema's patterns have no flag for it."""

    def letters(word: str) -> str:
        return re.sub(r"[^\W\d]", lambda c: f"[{c[0].lower()}{c[0].upper()}]", word.rstrip(" ?"))

    return rf"^({'|'.join(dict.fromkeys(map(letters, words)))})\s?\??$"
