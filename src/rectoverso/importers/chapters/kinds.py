"""The kinds of statement, under the names that authors and their tools give them."""

import re
import unicodedata

from rectoverso.importers.language import ENGLISH_NAMES

ANSWERS = ("proof", "solution")
COMMENTS = ("example", "remark", "observation")

_SYNONYMS = {
    "proposition": "claim fact result resultat",
    "corollary": "consequence",
    "property": "properties",
    "exercise": "problem probleme question",
    "solution": "answer reponse correction corrige",
    "hint": "hint indication",
}
_ABBREVIATIONS = {
    "definition": "def defi defin defn dfn df",
    "theorem": "th thm theo theor",
    "lemma": "lem lm lmm",
    "proposition": "prop propo prp",
    "corollary": "cor coro corol coroll",
    "property": "ppt pte ppte prte propr",
    "conjecture": "cnj conj",
    "algorithm": "alg",
    "example": "eg ex exa exm exmp expl",
    "remark": "rem rmk rmq rq rque",
    "proof": "pf dem demo",
    "exercise": "exo exr exer exerc prob",
    "solution": "sol soln corrig",
}


def _unaccented(word: str) -> str:
    return unicodedata.normalize("NFKD", word.lower()).encode("ascii", "ignore").decode()


def _by_name(names: dict[str, str]) -> dict[str, str]:
    return {name: kind for kind, words in names.items() for name in words.split()}


_WORDS = {_unaccented(word): kind for word, kind in ENGLISH_NAMES.items() if kind != "formula"}
_WORDS |= _by_name(_SYNONYMS)
_NAMES = _WORDS | _by_name(_ABBREVIATIONS)


def of_word(word: str) -> str:
    """`theorem` for `Théorèmes`; nothing for a word that names no statement."""
    word = _unaccented(word)
    return _WORDS.get(word) or _WORDS.get(word.removesuffix("s"), "")


def of_name(name: str) -> str:
    """`theorem` for an environment or a class named `thm*`, `fthm` or `TheoremeBox`."""
    name = re.sub(r"[^a-z]", "", _unaccented(name))
    bare = re.sub(r"^(?:my|mon|ma|[bfmnt])(?=\w{3})|(?:box|env|star|nn)$", "", name)
    return _NAMES.get(name) or _NAMES.get(bare) or of_word(name) or of_word(bare)


def mentioned(text: str) -> list[str]:
    return list(filter(None, map(of_word, re.findall(r"[^\W\d_]+", text))))
