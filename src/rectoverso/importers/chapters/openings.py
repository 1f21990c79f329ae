"""The question for a statement that has no name: its start, cut where the claim begins."""

import re
from collections.abc import Sequence

from rectoverso.importers.chapters.blocks import Block
from rectoverso.importers.chapters.chains import left_side
from rectoverso.importers.chapters.sentences import HYPOTHESIS, SENTENCE_END, last_sentence
from rectoverso.importers.chapters.writer import Writer
from rectoverso.importers.prose import Masked, formulas

_GAP = "…"
_FORMULA = re.compile(r"\ufdd0\d+\ufdd1")
_EQUIVALENCE = re.compile(
    r"\b(?:if,? and only if|iff|si,? et seulement s(?:i|['’]ils?)|ssi"
    r"|il faut et il suffit qu[e'’])\b"
)
_EQUIVALENT = re.compile(r"(?i)\b(?:[ée]quivalen\w+|TFAE|LASSE)\b[^.]*+\.?$")
_CONSEQUENCE = re.compile(r"(?i)\b(?:then|alors|dann|entonces|allora|então)\b")
_DEFINING = re.compile(r"(?i)\b(?:by definition|par définition|we define|on définit)\b")
_SUCH_THAT = re.compile(r"\b(?:such that|tel(?:le)?s? qu(?:e\b|['’]))")
_VERB = re.compile(
    r"(?<!, )(?<!\bqui )(?<!\bthat )(?<!\bwhich )(?<![Oo]n )(?<![Ww]e )(?<![Tt]here )(?<!\by )"
    r"\b(?:is|are|has|have|admits|converges?|contains|est|sont|admet(?:tent)?|possède(?:nt)?"
    r"|convergent|contient|vaut|forme(?:nt)?|forms|s['’]écrit|soit|ist|sind)\b(?= \S)"
)
_GLOSS = re.compile(r",? (?:where|où) ")
_CONDITION = re.compile(r"(?i)(?:if|si|when|lorsqu|pour|for)[^,]*+,")


def opening(blocks: Sequence[Block], writer: Writer) -> str:
    shown: list[str] = []
    blocks = [block for block in blocks if block.kind in ("paragraph", "maths", "list")]
    for index, block in enumerate(blocks):
        rest = blocks[index + 1 :]
        is_hypothesis = any(b.kind == "paragraph" and _concludes(b.text) for b in rest[:3])
        if block.kind == "maths" and shown and any(b.kind == "paragraph" for b in rest):
            is_hypothesis |= bool(HYPOTHESIS.match(last_sentence(shown[-1])[1])) and not _concludes(
                shown[-1]
            )
        if is_hypothesis and not (block.kind == "paragraph" and _concludes(block.text)):
            shown.append(writer.markdown([block]))
        elif block.kind == "maths":
            left = left_side(block.text)
            return _joined(shown, f"$${left} \\; ?$$" if left else _GAP)
        elif block.kind == "list" and shown and _EQUIVALENCE.search(shown[-1][-40:]):
            break
        elif block.kind == "list":
            return _joined(shown, _items(block, shown[-1] if shown else "", writer))
        else:
            start, is_whole = _start(writer.markdown([block]), bool(rest))
            if not is_whole:
                return _joined(shown, f"{start} {_GAP}".strip())
            shown.append(start)
    return _joined(shown, _GAP)


def _joined(shown: list[str], last: str) -> str:
    is_inline = last == _GAP and shown and not shown[-1].endswith("$$")
    return "\n\n".join(shown) + (" " if is_inline else "\n\n" if shown else "") + last


def _concludes(text: str) -> bool:
    return bool(_CONSEQUENCE.search(text) or _DEFINING.search(text))


def _items(items: Block, lead_in: str, writer: Writer) -> str:
    """Of equivalent statements, the first is given; of others, the start of each."""
    asked = []
    for index, item in enumerate(items.children):
        if not _EQUIVALENT.search(lead_in):
            text = opening(item.children, writer)
        else:
            text = _GAP if index else writer.markdown(item.children)
        asked.append(item._replace(children=(Block("verbatim", item.line, text),)))
    return writer.markdown([items._replace(children=tuple(asked))])


def _start(markdown: str, goes_on: bool) -> tuple[str, bool]:
    """The part of a paragraph to show, and whether the claim is still to come after it."""
    masked = Masked(markdown)
    text = " ".join(re.sub(r"(?<!\\)\*|<br>", "", masked.text).split())
    said = SENTENCE_END.split(text)
    first = next((i for i, s in enumerate(said) if _concludes(s) or not HYPOTHESIS.match(s)), None)
    if first is None and goes_on:
        return masked.restore(text), True
    if not _EQUIVALENCE.search(said[-1 if first is None else first]):
        first = next((i for i, sentence in enumerate(said) if _concludes(sentence)), first)
    first = len(said) - 1 if first is None else first
    claim, is_open = said[first], goes_on and first == len(said) - 1
    if is_open and (_EQUIVALENT.search(claim) or not claim.endswith(".")):
        return masked.restore(text), True
    return masked.restore(" ".join((*said[:first], _cut(claim, masked)))).strip(), False


def _cut(claim: str, masked: Masked) -> str:
    if found := _EQUIVALENCE.search(claim):
        return claim[: found.end()]
    found = _CONSEQUENCE.search(claim) or _CONDITION.match(claim)
    start = found.end() if found else 0
    if gloss := _GLOSS.search(claim, start):
        claim = claim[: gloss.start()]
    if found := _SUCH_THAT.search(claim, start):
        start = found.end()
    elif (verb := _VERB.search(claim, start)) and verb.start() > start:
        return claim[: verb.end()]
    for placeholder in reversed(list(_FORMULA.finditer(claim, start))):
        for maths in formulas(masked.restore(placeholder[0])):
            if left := left_side(maths.tex):
                return f"{claim[: placeholder.start()]}${left}$"
    words = claim.split()
    return claim[:start] or " ".join(words[: len(words) // 2])
