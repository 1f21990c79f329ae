"""What the shape of a paragraph says: a term and its meaning, a key word, a lead-in."""

import re
from itertools import count
from typing import NamedTuple

from rectoverso.importers.language import ENGLISH_NAMES
from rectoverso.importers.prose import Masked

_BOLD = re.compile(r"\*\*(?!\s)((?:[^*\n]|\*(?!\*)){1,120}+)\*\*")
_COLON = r"[ \xa0\u202f]?:"
_TERM_FORMS = [
    re.compile(rf"\*\*([^*\n]{{1,120}}?){_COLON} ?\*\*()(.*)", re.DOTALL),
    re.compile(rf"{_BOLD.pattern}( ?\([^()\n]*+\))?(?:{_COLON}| [—–-]{{1,3}} )(.*)", re.DOTALL),
    re.compile(rf"\*\*([^*:\n]{{1,60}}?){_COLON} ()([^*]++)\*\*\.?", re.DOTALL),
]
_TERM_IN_A_LIST = re.compile(
    rf"([^\W\d][\w’'-]*+(?: [^\s:]++){{0,2}}?){_COLON} ()(.*\ufdd0.*)", re.S
)
_STATEMENT = re.compile(
    r"(\*\*|\*|_)(\w+)(?: [\d.]*\d)?\.?(?: ?\(([^()\n]*+)\))?[ \xa0]?[.:]?\1"
    r"(?: ?\(([^()\n]*+)\))?[ \xa0]?[.:—–]?(?!\S)(.*)",
    re.DOTALL,
)
_ASIDE = re.compile(
    r"(?:notes?|nb|remar\w+|ex[ae]mples?|attention|warning|caution|tip|hint|astuce|conseil"
    r"|important|sources?|todo|see also|voir aussi|r[ée]f[ée]rences?|auth?eu?o?rs?|date|step|étape"
    r"|exerci[sc]es?|solution|question|answer|réponse|figure|table|case|cas|proof|preuve"
    r"|learning (?:objectives|outcomes)|objecti\w+|pr[ée]requis\w*|further reading)[\s\d.!]*",
    re.IGNORECASE,
)
_SUMMARY = re.compile(
    r"\b(?:résumé|summary|recap|récapitulatif|key (?:points|ideas|concepts)|points? clés?|à retenir"
    r"|takeaways?|synthèse|l['’]essentiel|zusammenfassung|resumen|riassunto|resumo)\b",
    re.IGNORECASE,
)
_NAMING = re.compile(
    r"(?:called|known as|termed|appelée?s?|appelle|nommée?s?|dite?s?|heißt|llama)"
    r"(?: an?| the| une?| l[ea]s?)? (?:l['’])?\*\*"
    r"|^(?:an?|the|une?|l[ea]) \*\*[^*]++\*\*[^.,]{0,40}? (?:is|est) (?:an?|the|une?|l[ea'’])\W"
    r"|\b(?:is|est|are|sont) \*\*[^*]{4,40}+\*\*[^.]{0,60}? (?:if|si|when|lorsque)\b",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[^\W\d]{3}[.?!]|.{2}[\ufdd1)*][.?!])\s+(?=[^\Wa-zà-ÿ\d])")
_CONSEQUENCE = re.compile(r"\b(?:[Tt]hen|[Aa]lors|[Dd]ann|[Ee]ntonces)\b")
_GLOSS = re.compile(
    r"(?:where|with|for|and|[Hh]ere|[Ii]ci|où|avec|pour|et|wobei|donde|dove|onde)\b"
)
_LONGEST_LEAD_IN = 300


class Term(NamedTuple):
    name: str
    meaning: str


class Statement(NamedTuple):
    kind: str
    title: str
    text: str


def term(markdown: str, *, in_list: bool) -> Term | None:
    masked = Masked(markdown)
    for form in [*_TERM_FORMS, _TERM_IN_A_LIST] if in_list else _TERM_FORMS:
        if (found := form.fullmatch(masked.text)) and not is_aside(found[1]):
            name = f"**{found[1].strip()}**{found[2] or ''}"
            meaning = found[3].strip().removeprefix("<br>")
            return Term(masked.restore(name), masked.restore(meaning).strip())
    return None


def statement(written: str) -> Statement | None:
    """Plain Markdown's `**Theorem 2 (Rolle).** Let…`."""
    found = _STATEMENT.fullmatch(written)
    kind = ENGLISH_NAMES.get(found[2].lower()) if found else None
    if not found or not kind or kind == "formula":
        return None
    return Statement(kind, found[3] or found[4] or "", found[5].strip())


def bold_terms(markdown: str) -> list[str]:
    masked = Masked(markdown)
    return list(
        dict.fromkeys(masked.restore(bold).strip(" :") for bold in _BOLD.findall(masked.text))
    )


def with_bold_hidden(markdown: str) -> str:
    """Empty if nothing is in bold, or if nothing else would be left to go by."""
    masked = Masked(markdown)
    numbers = count(1)
    text = _BOLD.sub(lambda bold: f"{{{{c{next(numbers)}::{bold[1]}}}}}", masked.text)
    is_usable = text != masked.text and len(_BOLD.sub("", masked.text).split()) > 2
    return masked.restore(text) if is_usable else ""


def naming(markdown: str) -> str:
    """The paragraph as far as the sentence that gives something its name, if one does."""
    masked = Masked(markdown)
    said = _SENTENCE_END.split(masked.text)[:3]
    end = next((i + 1 for i, sentence in enumerate(said) if _NAMING.search(sentence[:500])), 0)
    return masked.restore(" ".join(said[:end]))


def lead_in(markdown: str) -> str:
    """The last sentence of a paragraph, and as many before it as stay short."""
    masked = Masked(markdown)
    *earlier, kept = map(masked.restore, _SENTENCE_END.split(masked.text))
    while earlier and len(earlier[-1]) + len(kept) < _LONGEST_LEAD_IN:
        kept = f"{earlier.pop()} {kept}"
    return kept


def opening(markdown: str) -> str:
    """The start of a statement that has no name: its hypotheses, or else half its words."""
    masked = Masked(markdown)
    if found := _CONSEQUENCE.search(masked.text, 1):
        start = masked.text[: found.end()]
    else:
        words = masked.text.split("\n\n")[0].split()
        start = " ".join(words if "\n\n" in masked.text else words[: len(words) // 2])
    return masked.restore(start.replace("**", "").removesuffix("<br>").rstrip(" :"))


def plain(markdown: str) -> str:
    masked = Masked(markdown)
    return masked.restore(" ".join(masked.text.replace("*", "").replace("<br>", "").split()))


def size(markdown: str) -> int:
    """In words, of which a formula is one."""
    return len(re.findall(r"\w+", Masked(markdown).text))


def is_aside(title: str) -> bool:
    return bool(_ASIDE.fullmatch(title.strip()))


def is_summary(title: str) -> bool:
    return bool(_SUMMARY.search(title))


def is_gloss(markdown: str) -> bool:
    """Whether it goes on from a formula, as `where $n$ is…` does."""
    return bool(_GLOSS.match(markdown))
