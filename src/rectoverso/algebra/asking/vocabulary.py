"""A text as clauses of formulas and known phrases, in every language at once."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

Kinds = frozenset[str]
FORMULA: Kinds = frozenset({"maths"})
UNKNOWN: Kinds = frozenset()
IN_PROSE = -1
"""In place of the position of a formula, for one that has no dollars."""

_DIGITS = r"\d{1,3}(?:[ .,]\d{3}){2,}|\d{1,3} \d{3}\b|\d+(?:[.,]\d+)?"
NUMBER = rf"(?:(?<!\w)[-−+])?(?:∞|(?:{_DIGITS})(?: ?[-−+*/×÷·^] ?(?:{_DIGITS}))*(?: ?%)?)"
_WORD = re.compile(r"[^\W\d_]+")
# The dots of “w.r.t.” and the comma of “0,5” end nothing.
_TOKEN = re.compile(rf"([^\W\d_]+)(?:\.(?=\w\b))?|({NUMBER})|([.?!:;,()—]|\n\s*\n)")
_SHORT_EXPANSION = re.compile(r"(?:\\\w+\{)?(?:DL)?\}?_\{?(\w)\}?\s*\((.+)\)")
"""DL₃(0), which gives an order and a point."""


class Token(NamedTuple):
    kinds: Kinds
    """The keys that list the phrase. An order is `order:2`, and a distribution `law:Poisson`."""
    text: str
    formula: int = IN_PROSE


class Clause(NamedTuple):
    tokens: list[Token]
    end: str
    """The punctuation after it."""


class Vocabulary(NamedTuple):
    phrases: dict[tuple[str, ...], Kinds]
    longest: dict[str, int]
    """By first word."""
    tasks: Kinds
    laws: frozenset[str]
    """The words that name a distribution."""


@cache
def vocabulary() -> Vocabulary:
    import tomllib

    phrases: dict[tuple[str, ...], Kinds] = {}
    tasks, laws, longest = set[str](), set[str](), dict[str, int]()
    for path in sorted(Path(__file__).with_name("words").glob("*.toml")):
        for table, lists in tomllib.loads(path.read_text(encoding="utf-8")).items():
            for key, listed in lists.items():
                kind = {{"orders": f"order:{key}", "laws": f"law:{key}"}.get(table, key)}
                tasks |= kind if table == "tasks" else set()
                for phrase in _phrases(listed):
                    phrases[phrase] = phrases.get(phrase, UNKNOWN) | kind
                    longest[phrase[0]] = max(len(phrase), longest.get(phrase[0], 0))
                    laws.update(phrase[:1] if table == "laws" else ())
    return Vocabulary(phrases, longest, frozenset(tasks), frozenset(laws))


def _phrases(listed: str) -> Iterator[tuple[str, ...]]:
    for phrase in listed.split(","):
        forms = (word.split("/") for word in re.findall(r"[\w/]+", phrase))
        for words in product(*([stem, *(stem + end for end in ends)] for stem, *ends in forms)):
            yield words
            if words[0][0] == "é":  # capitals are often typed without their accent
                yield ("e" + words[0][1:], *words[1:])


def names_a_law(text: str) -> bool:
    return not vocabulary().laws.isdisjoint(_WORD.findall(text.lower()))


def clauses(prose: tuple[str, ...], formulas: tuple[str, ...] = ()) -> list[Clause]:
    """The prose is what stands before each formula, and then after the last."""
    found: list[Clause] = []
    tokens: list[Token] = []
    for position, text in enumerate(prose):
        words: list[str] = []
        for word, number, mark in _TOKEN.findall(text.lower()):
            if word:
                words.append(word)
                continue
            tokens += _known(words)
            words = []
            if number:
                tokens.append(Token(FORMULA, number.replace("%", r"\%")))
            elif tokens:
                found.append(Clause(tokens, mark))
                tokens = []
        tokens += _known(words)
        if position < len(formulas) and (tex := formulas[position].strip()):
            tokens += _formula(tex, position, tokens)
    found += [Clause(tokens, "")] if tokens else []
    return _with_ordinals(found) if len(found) > 1 else found


def _known(words: list[str]) -> list[Token]:
    """Take the longest phrase at each place."""
    phrases, longest = vocabulary()[:2]
    tokens, at = [], 0
    while at < len(words):
        for size in range(min(longest.get(words[at], 0), len(words) - at), 0, -1):
            if kinds := phrases.get(tuple(words[at : at + size])):
                break
        else:
            size, kinds = 1, FORMULA if words[at] in ("x", "t", "z", "n") else UNKNOWN
        tokens.append(Token(kinds, " ".join(words[at : at + size])))
        at += size
    return tokens


def _formula(tex: str, position: int, before: list[Token]) -> list[Token]:
    short = _SHORT_EXPANSION.fullmatch(tex) if "DL" in tex or tex[0] == "_" else None
    if short and ("DL" in tex or (before and "taylor" in before[-1].kinds)):
        name, order, at = (Token(frozenset({kind}), "") for kind in ("taylor", "order", "at"))
        return [name, order, Token(FORMULA, short[1]), at, Token(FORMULA, short[2])]
    return [Token(FORMULA, tex, position)]


def _with_ordinals(found: list[Clause]) -> list[Clause]:
    """The dot of “3. Ordnung” ends no sentence."""
    joined = found[:1]
    for clause in found[1:]:
        tokens, end = joined[-1]
        is_counted = clause.tokens[0].kinds & {"order", "derivative"}
        is_number = tokens[-1].text.isdigit() and tokens[-1].formula == IN_PROSE
        if end == "." and is_counted and is_number:
            ordinal = Token(frozenset({"ordinal"}), ".")
            joined[-1] = Clause([*tokens, ordinal, *clause.tokens], clause.end)
        else:
            joined.append(clause)
    return joined
