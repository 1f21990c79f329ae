"""What the shape of a paragraph says: a term and its meaning, a key word, a lead-in."""

import re
from itertools import count
from typing import NamedTuple

from rectoverso.importers.chapters import kinds
from rectoverso.importers.prose import Masked

_BOLD = re.compile(r"\*\*(?!\s)((?:[^*\n]|\*(?!\*)|\n(?!\n)){1,120}+)\*\*")
_ITALIC = re.compile(r"(?<![*\\\w])([*_])(?![\s*_])([^*_]{1,60}+)(?<!\s)\1(?![*\w])")
_SPACE = r"[ \xa0\u202f]"
_COLON = rf"{_SPACE}?:"
_TERM_FORMS = [
    re.compile(rf"\*\*([^*\n]{{1,120}}?){_COLON} ?\*\*()(.*)", re.DOTALL),
    re.compile(rf"{_BOLD.pattern}( ?\([^()\n]*+\))?(?:{_COLON}| [—–-]{{1,3}} )(.*)", re.DOTALL),
    re.compile(rf"\*\*([^*:\n]{{1,60}}?){_COLON} ()([^*]++)\*\*\.?", re.DOTALL),
]
_TERM_IN_A_LIST = re.compile(rf"([^\W\d][\w’'-]{{3,}}+){_COLON} ()(\ufdd0\d+\ufdd1\.?)")
_STATEMENT = re.compile(
    rf"(\*\*|\*|_)(\w+)(?:{_SPACE}[\d.]*\d)?\.?(?:{_SPACE}?\(([^()\n]*+)\))?{_SPACE}?[.:]?\1"
    rf"(?:{_SPACE}?\(([^()\n]*+)\))?{_SPACE}?[.:—–]?(?!\S)(.*)",
    re.DOTALL,
)
_ASIDE = re.compile(
    r"(?:notes?|nb|n\.b|remar\w+|ex[ae]mples?|attention|warning|caution|tip|hint|astuce|conseil"
    r"|important|sources?|todo|see also|voir aussi|r[ée]f[ée]rences?|auth?eu?o?rs?|date|step|étape"
    r"|exerci[sc]es?|solution|question|answer|réponse|figure|table|case|cas|proof|preuve"
    r"|learning (?:objectives|outcomes)|objecti\w+|pr[ée]requis\w*|further reading|admise?"
    r"|conclusion|rappels?|notations?|applications?|idea|idée|but|goal"
    r"|next|prochaine?|hors programme)\b",
    re.IGNORECASE,
)
_SUMMARY = re.compile(
    r"\b(?:résumé|summary|recap|récapitulatif|key (?:points|ideas|concepts)|points? clés?|à retenir"
    r"|takeaways?|synthèse|l['’]essentiel|zusammenfassung|resumen|riassunto|resumo)\b",
    re.IGNORECASE,
)
_OFF_TOPIC = re.compile(
    r"\b(?:histor(?:y|ical|iques?)|histoire|biograph\w+|organi[sz]ation|schedule|syllabus"
    r"|about this|pr[ée]face|avant-propos|acknowledg\w+|remerciements|bibliograph\w+|references"
    r"|références|reading|assessments?|licen[sc]e)\b",
    re.IGNORECASE,
)
_ARGUMENT = re.compile(
    r"(?i)\b(?:we (?:get|obtain|find|see)|on (?:obtient|trouve|voit)|gives|yields|donne|applying)\b"
)
_ARTICLE = r"(?:(?:an?|the|une?|l[ea]s?|des)\s|l['’])"
_CALLED = (
    r"\b(?:called|known\sas|termed|said\sto\sbe|appelée?s?|appelle(?:ra)?|nommée?s?|heißt"
    r"|(?<=est\s)dite?|(?<=sont\s)dite?s"
    rf"|llama)\s{_ARTICLE}?"
)
_IF = r"(?:if|iff|si|ssi|s['’]ils?|when(?:ever)?|lorsqu['’e]|quand)\b"
_NAMING = re.compile(
    rf"{_CALLED}[*_]"
    rf"|\b(?:define|définit|définissons)\s{_ARTICLE}\*\*[^.]*(?:\b(?:as|to\sbe|comme)\b|\ufdd0\d+\ufdd1\.|[^.]$)"
    rf"|(?:^|,\s){_ARTICLE}\*\*[^*]++\*\*[^.,]{{0,60}}?\s(?:is|est|are|sont)"
    rf"\s(?:{_ARTICLE}|defined|définie?s?)"
    rf"|\b(?:is|est|are|sont)\s{_ARTICLE}?\*\*[^*]{{4,40}}+\*\*[^.,]{{0,60}}?\s{_IF}"
    rf"|\b(?:we\ssay|on\sdi(?:t|ra)\squ)[^.*]{{0,120}}+\*[^.]{{0,120}}?\s{_IF}",
    re.IGNORECASE,
)
_CALLED_LAST = re.compile(
    rf"(?:\b(?:is|are|est|sont|s['’])\s?)?{_CALLED}[*_](?:(?!\b{_IF}).)*\.$",
    re.IGNORECASE | re.DOTALL,
)
_WE_CALL = re.compile(r"(?i)\bon\sappelle")
_RESTRICTS = re.compile(
    r"(?i)\ufdd0|\b(?:if|when|that|which|whose|with(?:out)?|of|si|lorsque|qui|dont|où|tel\w*|avec"
    r"|sans|ayant|muni\w*)\b"
)
_WORDS = r"([^\W\d][\w’'-]++(?:\s[^\W\d][\w’'-]*+){0,3}?)"
_UNMARKED_TERM = re.compile(
    rf"{_CALLED}{_WORDS}(?=[.,:]|\s(?:{_IF}|{_ARTICLE}|\ufdd0|(?:of|de|du|sur|toute?)\b|d['’]))"
    rf"|\b(?:is|est|are|sont)\s{_ARTICLE}?{_WORDS}\s{_IF}",
    re.IGNORECASE,
)
_STRESS = re.compile(
    r"(?:not?|non|ne|pas|all|any|every|some|only|tou[ts]\w*|and|et|or|ou|if|si|both|one|une?"
    r"|then|alors|unique|same|même|exactly|i\.e|e\.g|resp|\W*|\(?\w\)?)\.?",
    re.IGNORECASE,
)
_CLAUSE = re.compile(
    r"(?:we|you|i|it|this|that|there|let|how|why|what|do|on|nous|vous|je|il|ce|c|ces|cette"
    r"|these|voici|soit|si|if"
    r"|pour|dans|par|in|for|to|by)[\s'’]|.*\b(?:is|are|est|sont|notre|nos|our)\b",
    re.IGNORECASE,
)
_LOOKS_BACK = re.compile(
    r"(?:th(?:is|ese|at|ose|en|us|ey)|such|its?|here|so|hence|therefore|also|however|but|and"
    r"|in\s(?:this|that|which)|ce(?:t|tte|s|la|ci|lui|lle)?|c['’]|ils?|elles?|une?\stel(?:le)?"
    r"|dans\sce|alors|ainsi|donc|ici|mais|on\sl['’e]|we\scall\s(?:this|it|these))(?:\b|(?<=['’]))"
    r"|[^.,]{0,30}?\b(?:alors|aussi|also|then)\b|[^*]*\b(?:this|these|cette|ces)\b"
    r"|.*\b(?:above|previous|earlier|another|last|our|notre|this\s(?:data|example)|"
    r"ci-dessus|précédente?s?)\b",
    re.IGNORECASE,
)
HYPOTHESIS = re.compile(
    r"(?:let|suppose|assume|consider|fix|given|soi(?:en)?t|supposons|considérons|étant\sdonn"
    r"|on\s(?:suppose|considère|note|pose|se\sdonne|fixe)|sei|sea|sia|seja)",
    re.IGNORECASE,
)
_SUBJECT = re.compile(
    r"(?:[^,]{0,60},\s)?(?:the\s|l[ea]s?\s|l['’])[^,.:]{3,80}?\s(?:is|are|est|sont|vaut|s['’]écrit)"
    r"(?:\s(?:given|defined|donnée?s?|définie?s?)\s(?:by|as|par))?\s?:?",
    re.IGNORECASE,
)
SENTENCE_END = re.compile(r"(?<=[^\W\d]{3}[.?!]|.{2}[\ufdd1)*][.?!])\s+(?=[^\Wa-zà-ÿ\d])", re.S)
_GLOSS = re.compile(
    r"(?:where|with|for|and|[Hh]ere|[Ii]ci|où|avec|pour|et|wobei|donde|dove|onde)\b"
)
_LONGEST_TERM = 6
_LONGEST_CLOZE = 40
_SHORTEST_SUBJECT = 5
_LONGEST_SENTENCE = 500


class Term(NamedTuple):
    name: str
    meaning: str


class Statement(NamedTuple):
    kind: str
    title: str
    text: str


class Naming(NamedTuple):
    terms: list[str]
    text: str
    is_last: bool
    """Whether it ends its paragraph, and so may go on in the next block."""


def term(markdown: str, *, in_list: bool) -> Term | None:
    masked = Masked(markdown)
    for form in [*_TERM_FORMS, _TERM_IN_A_LIST] if in_list else _TERM_FORMS:
        if (found := form.fullmatch(masked.text)) and _is_term(found[1]):
            name = f"**{found[1].strip()}**{found[2] or ''}"
            meaning = found[3].strip().removeprefix("<br>")
            return Term(masked.restore(name), masked.restore(meaning).strip())
    return None


def statement(written: str) -> Statement | None:
    """Plain Markdown's `**Theorem 2 (Rolle).** Let…`."""
    found = _STATEMENT.fullmatch(written)
    if not found or not (kind := kinds.of_word(found[2])):
        return None
    return Statement(kind, found[3] or found[4] or "", found[5].strip())


def bold_terms(markdown: str) -> list[str]:
    masked = Masked(markdown)
    return _terms(_BOLD.findall(masked.text), masked)


def defined_terms(markdown: str) -> list[str]:
    """What a definition sets in bold, or else in italics, or else says is "called" so."""
    masked = Masked(markdown)
    return (
        _terms(_BOLD.findall(masked.text), masked)
        or _terms([found[2] for found in _ITALIC.finditer(masked.text)], masked)
        or _terms([found[1] or found[2] for found in _UNMARKED_TERM.finditer(masked.text)], masked)
    )


def with_bold_hidden(markdown: str) -> str:
    """Empty if no term is in bold, or if there is too little to go by, or too much to read."""
    masked = Masked(markdown)
    numbers = count(1)
    text = _BOLD.sub(
        lambda bold: f"{{{{c{next(numbers)}::{bold[1]}}}}}" if _is_term(bold[1]) else bold[0],
        masked.text,
    )
    rest = _BOLD.sub("", masked.text).split()
    is_usable = text != masked.text and 3 < len(rest) <= _LONGEST_CLOZE
    return masked.restore(text) if is_usable else ""


def naming(markdown: str) -> Naming | None:
    """The first sentence that gives something its name, with the hypotheses before it."""
    if "*" not in markdown and "_" not in markdown:
        return None
    masked = Masked(markdown)
    said = SENTENCE_END.split(masked.text)
    for index, sentence in enumerate(said):
        if len(sentence) > _LONGEST_SENTENCE or not _NAMING.search(sentence):
            continue
        start = index
        while start and HYPOTHESIS.match(said[start - 1]):
            start -= 1
        if _LOOKS_BACK.match(said[start]) or said[start][0].islower():
            continue
        text = masked.restore(" ".join(said[start : index + 1]))
        # "The number $k$ is called the **rank**" relies on what came before it.
        called = start == index and not _WE_CALL.search(sentence) and _CALLED_LAST.search(sentence)
        subject = sentence[: called.start()].split() if called else []
        is_symbol = subject[-2:-1] in (["that"], ["que"]) and "\ufdd0" in subject[-1]
        is_described = len(subject) >= _SHORTEST_SUBJECT and _RESTRICTS.search(" ".join(subject))
        is_bare = called and (is_symbol or not is_described)
        if not is_bare and (terms := defined_terms(masked.restore(sentence))):
            return Naming(terms, text, index == len(said) - 1)
    return None


def first_sentence(markdown: str) -> tuple[str, str]:
    """The sentence, and what comes after it."""
    masked = Masked(markdown)
    first, *later = SENTENCE_END.split(masked.text, 1)
    return masked.restore(first), masked.restore("".join(later))


def last_sentence(markdown: str) -> tuple[str, str]:
    """What comes before it, and the sentence."""
    masked = Masked(markdown)
    *earlier, last = SENTENCE_END.split(masked.text)
    return masked.restore(" ".join(earlier)), masked.restore(last)


def is_self_contained(sentence: str) -> bool:
    words = sentence.lstrip("*_")
    return not (_LOOKS_BACK.match(words) or words[:1].islower() or _ARGUMENT.search(words))


def has_subject(sentence: str) -> bool:
    """Whether it says what the formula after it is, as "The variance of $X$ is" does."""
    return bool(_SUBJECT.fullmatch(Masked(sentence).text))


def is_unfinished(markdown: str) -> bool:
    return not re.search(r"[.!?…](?:[\s*_)»”$}]|\\[,; ]|\\end\{\w+\*?\})*+\Z", markdown[-60:])


def plain(markdown: str) -> str:
    masked = Masked(markdown)
    text = re.sub(r"(?<!\\)\*", "", masked.text).replace("<br>", " ")
    return masked.restore(" ".join(text.split()))


def size(markdown: str) -> int:
    """In words, of which a formula is one."""
    return len(re.findall(r"\w+(?:['’-]\w+)*", Masked(markdown).text))


def is_aside(title: str) -> bool:
    return bool(_ASIDE.match(title.strip())) and size(title) < 3


def is_off_topic(title: str) -> bool:
    return bool(_OFF_TOPIC.search(title))


def is_summary(title: str) -> bool:
    return bool(_SUMMARY.search(title))


def is_gloss(markdown: str) -> bool:
    """Whether it goes on from a formula, as `where $n$ is…` does."""
    return bool(_GLOSS.match(markdown))


def _is_term(masked: str) -> bool:
    """A term is a few words. "Week 3", "Second case" and a stressed "not" are none."""
    masked = masked.strip()
    return not (
        size(masked) > _LONGEST_TERM
        or is_aside(masked)
        or _STRESS.fullmatch(masked)
        or _CLAUSE.match(masked)
        or re.search(r"(?i)(?:^|\s)\d+\W*$|^\d+\w{0,3}\W*\s|\b(?:cas|case|step|étape)$", masked)
    )


def _terms(found: list[str], masked: Masked) -> list[str]:
    terms = (plain(masked.restore(term)).strip(" :.,") for term in found if _is_term(term))
    return list({term.lower(): term for term in terms}.values())
