"""Which language a text is in, and the few words that drafts add in it."""

import re
from collections import Counter
from typing import NamedTuple

from rectoverso.deckfile import keys

_COMMON_WORDS = {
    "en": "the is of and what are that with for if then which to we",
    "fr": "de la un le les est des une et du pour dans sont soit qui quelle sur avec alors "
    "au donner",
    "de": "der die das ist und ein eine nicht mit für wenn von sei",
    "es": "de la un el los las es y una por con para qué cuál sea",
    "it": "la un il è di che gli della per sono sia allora",
    "pt": "de é os uma não com são seja então dos ao",
}
_SAMPLE_CHARACTERS = 50_000

_NAMES = (
    "definition theorem lemma proposition corollary property axiom criterion conjecture "
    "algorithm assumption example remark observation proof formula exercise solution"
)
_TRANSLATIONS = {
    "en": _NAMES,
    "fr": "définition théorème lemme proposition corollaire propriété axiome critère conjecture "
    "algorithme hypothèse exemple remarque observation démonstration formule exercice solution",
    "de": "Definition Satz Lemma Proposition Korollar Eigenschaft Axiom Kriterium Vermutung "
    "Algorithmus Annahme Beispiel Bemerkung Beobachtung Beweis Formel Aufgabe Lösung",
    "es": "definición teorema lema proposición corolario propiedad axioma criterio conjetura "
    "algoritmo hipótesis ejemplo nota observación demostración fórmula ejercicio solución",
    "it": "definizione teorema lemma proposizione corollario proprietà assioma criterio congettura "
    "algoritmo ipotesi esempio nota osservazione dimostrazione formula esercizio soluzione",
    "pt": "definição teorema lema proposição corolário propriedade axioma critério conjectura "
    "algoritmo hipótese exemplo nota observação demonstração fórmula exercício solução",
}
_WORDS = {
    lang: dict(zip(_NAMES.split(), words.split(), strict=True))
    for lang, words in _TRANSLATIONS.items()
}
ENGLISH_NAMES = {
    word.lower(): name for words in _WORDS.values() for name, word in words.items()
} | {"preuve": "proof"}
"""For `théorème`, `theorem`; and so on."""


class Phrasing(NamedTuple):
    lang: str

    def word(self, name: str) -> str:
        return _WORDS.get(self.lang[:2], _WORDS["en"])[name].capitalize()

    def labelled(self, label: str, text: str) -> str:
        return f"{label}{self._gap}: {text}"

    def asked(self, text: str) -> str:
        return text if text.rstrip("*").endswith("?") else f"{text}{self._gap}?"

    @property
    def _gap(self) -> str:
        return " " if self.lang.startswith("fr") else ""


def guess(text: str) -> str:
    words = re.findall(r"(?<![\\\w$])[^\W\d_]+(?=\s)", text[:_SAMPLE_CHARACTERS].lower())
    counts = Counter(words)
    return max(_COMMON_WORDS, key=lambda lang: sum(counts[w] for w in _COMMON_WORDS[lang].split()))


def code(written: str) -> str:
    """The language code that a source gives, if it is one."""
    return keys.language_code(written) or ""
