"""Obsidian's Markdown as a deck's: embeds, links, highlights and the plugin's short clozes."""

import re
from itertools import count
from typing import NamedTuple

from rectoverso.importers import prose
from rectoverso.importers.document import Document
from rectoverso.importers.tidy import embed, tidy
from rectoverso.workspace.attachments import IMAGES, SOUNDS

_LINK = re.compile(r"(!?)\[\[([^\[\]|\n]++)(?:\|([^\[\]\n]*+))?\]\]")
_LINK_TO_A_NOTE = re.compile(r"(?<!!)\[([^\[\]]++)\]\([^():]*?\.md(?:#[^()]*+)?\)")
_INVISIBLE = re.compile(r"%%(?:[^%]|%(?!%))*+%%|(?:^| )\^[a-zA-Z0-9-]{4,}+[ \t]*+$", re.MULTILINE)
_CALLOUT = re.compile(r"^([ \t]*+>[ \t>]*+)\[!(\w+)\][-+]?[ \t]*+(.*)", re.MULTILINE)
_NUMBER = r"(?:c?(\d{1,3})(?:::?|\|))?"
_HIGHLIGHT = rf"(?<!=)=={_NUMBER}(?![\s=])((?:[^=\n]|=(?!=))++)(?<!\s)=="
_CURLY = rf"(?<![{{\\])\{{{_NUMBER}(?!\{{)((?:[^{{}}\n]|\n(?!\n))++)\}}(?!\}})"
_HASHTAG = re.compile(r"(?<!\S)#([^\W\d][\w/-]*+)")


class Clozes(NamedTuple):
    """Which short forms hide their text."""

    curly: bool = False
    highlights: bool = False


def to_markdown(written: str, document: Document, line: int, clozes: Clozes) -> str:
    masked = prose.Masked(written)

    def medium(name: str) -> str | None:
        return document.medium(name, line, anywhere=True)

    def linked(link: re.Match[str]) -> str:
        target = masked.restore(link[2]).rstrip("\\ ")
        name = target.partition("#")[0].strip()
        if link[1] and name.lower().endswith(IMAGES + SOUNDS):
            return masked.hide(embed(name, "", medium))
        if link[1]:
            hint = "only its name is on the card: paste in what the card should show"
            document.leave_out(f"{target} is embedded, but is no picture or sound", line, hint)
        return link[3] or " › ".join(p for p in link[2].split("#") if p and p[0] != "^")

    text = _LINK.sub(linked, _LINK_TO_A_NOTE.sub(r"\1", _INVISIBLE.sub("", masked.text)))
    text = _CALLOUT.sub(lambda found: f"{found[1]}**{found[3].strip() or found[2].title()}**", text)
    text = _with_clozes(tidy(masked, text, medium), clozes)
    text = re.sub(_HIGHLIGHT, lambda found: f"<mark>{found[0][2:-2]}</mark>", text)
    return masked.restore(masked.with_hard_breaks(text))


def take_hashtags(markdown: str) -> tuple[str, list[str]]:
    masked = prose.Masked(markdown)
    tags = [tag.replace("/", "::") for tag in _HASHTAG.findall(masked.text)]
    return masked.restore(_HASHTAG.sub("", masked.text)).strip().removesuffix("<br>"), tags


def _with_clozes(text: str, clozes: Clozes) -> str:
    """As in the plugin, those without a number count from 1, whatever numbers the others have."""
    forms = [form for form, hides in zip((_CURLY, _HIGHLIGHT), clozes, strict=True) if hides]
    numbers = count(1)

    def hidden(found: re.Match[str]) -> str:
        last = found.lastindex or 2
        return f"{{{{c{found[last - 1] or next(numbers)}::{found[last]}}}}}"

    return re.sub("|".join(forms), hidden, text) if forms else text
