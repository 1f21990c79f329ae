"""A text as clauses of formulas and known phrases, in every language at once."""

import re
from collections import defaultdict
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

_PREFIXES = {"orders": "order:", "laws": "law:"}
_SEPARATORS = str.maketrans("'-.", "   ")
_DIGITS = r"\d{1,3}(?:[ .,]\d{3}){2,}|\d{1,3} \d{3}\b|\d+(?:[.,]\d+)?"
NUMBER = rf"(?:(?<!\w)[-−+])?(?:∞|(?:{_DIGITS})(?: ?[-−+*/×÷·^] ?(?:{_DIGITS}))*(?: ?%)?)"
_WORD = re.compile(r"[^\W\d_]+")
# The dots of “w.r.t.” and the comma of “0,5” end nothing.
_TOKEN = re.compile(
    rf"(?=[-−+\d∞.?!:;,()—\n])(?:({NUMBER})|((?!\.\w\b|(?<=\.\w)\.)[.?!:;,()—]|\n\s*\n))"
)
_NOT_PROSE = re.compile(r"!\[[^\]]*\]\([^)]*\)|\]\([^)]*\)|`[^`]+`")
"""A picture, an address or code, whose digits are no numbers."""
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
    kinds: dict[tuple[str, ...], Kinds]
    """By phrase."""
    longest: dict[str, int]
    """By first word."""
    tasks: Kinds
    words: dict[str, set[str]]
    """Those that the phrases of each key and of each table have in them."""


@cache
def vocabulary() -> Vocabulary:
    import tomllib

    kinds: dict[tuple[str, ...], Kinds] = {(letter,): FORMULA for letter in "xtzn"}
    tasks, words = set[str](), defaultdict[str, set[str]](set)
    for path in sorted(Path(__file__).with_name("words").glob("*.toml")):
        for table, lists in tomllib.loads(path.read_text(encoding="utf-8")).items():
            for key, listed in lists.items():
                kind = frozenset({_PREFIXES.get(table, "") + key})
                tasks |= kind if table == "tasks" else set()
                phrases = _phrases(listed)
                for phrase in phrases:
                    kinds[phrase] = kinds[phrase] | kind if phrase in kinds else kind
                words[key].update(used := set[str]().union(*phrases))
                words[table] |= used
    words["all"] = set[str]().union(*words.values())
    longest = {phrase[0]: len(phrase) for phrase in sorted(kinds, key=len)}
    return Vocabulary(kinds, longest, frozenset(tasks), words)


def _phrases(listed: str) -> list[tuple[str, ...]]:
    found: list[tuple[str, ...]] = []
    for phrase in listed.translate(_SEPARATORS).split(","):
        found += product(*map(_forms, phrase.split())) if "/" in phrase else [(*phrase.split(),)]
    # Capitals are often typed without their accent.
    return found + [("e" + words[0][1:], *words[1:]) for words in found if words[0][0] == "é"]


def _forms(word: str) -> list[str]:
    """`dérive/r/z` stands for dérive, dériver and dérivez."""
    stem, *endings = word.split("/")
    return [stem + ending for ending in ("", *endings)]


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def clauses(prose: tuple[str, ...], formulas: tuple[str, ...] = ()) -> Iterator[Clause]:
    """One by one, since the first is enough to tell that most cards ask for no result.

    The prose is what stands before each formula, and then after the last.
    """
    tokens: list[Token] = []
    for position, text in enumerate(prose):
        found = _TOKEN.split(_NOT_PROSE.sub(" unread ", text).lower())
        for at in range(0, len(found), 3):
            tokens += _known(found[at])
            number, mark = found[at + 1 : at + 3] or ("", "")
            if number:
                tokens.append(Token(FORMULA, number.replace("%", r"\%")))
            elif mark == "." and not found[at] and at and _is_counted(found[at + 3]):
                tokens.append(Token(frozenset({"ordinal"}), mark))
            elif mark and tokens:
                yield Clause(tokens, mark)
                tokens = []
        if position < len(formulas) and (tex := formulas[position].strip()):
            tokens += _formula(tex, position, tokens)
    if tokens:
        yield Clause(tokens, "")


def _is_counted(text: str) -> bool:
    """The dot of “3. Ordnung” ends no sentence."""
    return any(token.kinds & {"order", "derivative"} for token in _known(text)[:1])


def _known(text: str) -> list[Token]:
    """Take the longest phrase at each place."""
    kinds, longest = vocabulary()[:2]
    words, tokens, at = tuple(_WORD.findall(text)), [], 0
    while at < len(words):
        size = longest.get(words[at], 1)
        while size > 1 and words[at : at + size] not in kinds:
            size -= 1
        phrase = words[at : at + size]
        tokens.append(Token(kinds.get(phrase, UNKNOWN), " ".join(phrase)))
        at += size
    return tokens


def _formula(tex: str, position: int, before: list[Token]) -> list[Token]:
    short = _SHORT_EXPANSION.fullmatch(tex) if "DL" in tex or tex[0] == "_" else None
    if short and ("DL" in tex or (before and "taylor" in before[-1].kinds)):
        name, order, at = (Token(frozenset({kind}), "") for kind in ("taylor", "order", "at"))
        return [name, order, Token(FORMULA, short[1]), at, Token(FORMULA, short[2])]
    return [Token(FORMULA, tex, position)]
