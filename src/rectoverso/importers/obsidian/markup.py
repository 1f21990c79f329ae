"""Obsidian's Markdown as a card's: callouts, highlights and line breaks."""

import re

from rectoverso.importers import prose
from rectoverso.importers.document import Document
from rectoverso.importers.obsidian.clozes import HIGHLIGHT, NO_CLOZES, Clozes
from rectoverso.importers.obsidian.links import Links
from rectoverso.importers.obsidian.page import HASHTAG, anki_tags
from rectoverso.importers.obsidian.vault import Vault
from rectoverso.importers.tidy import tidy

_CALLOUT = re.compile(r"^([ \t]*+>[ \t>]*+)\[!([\w-]+)(?:\|[^\]\n]*+)?\][-+]?[ \t]*+(.*)", re.M)


def to_markdown(
    written: str, document: Document, vault: Vault, line: int, clozes: Clozes = NO_CLOZES
) -> str:
    masked = prose.Masked(written)
    links = Links(masked, document, vault)
    text = links.resolved(clozes.written_out(links.visible(masked.text)), line)
    text = _CALLOUT.sub(
        lambda m: f"{m[1]}**{m[3].replace('**', '').strip() or m[2].title()}**", text
    )
    text = tidy(masked, text, lambda name: document.medium(name, line, anywhere=True))
    text = HIGHLIGHT.sub(lambda found: f"<mark>{found[0][2:-2]}</mark>", text)
    return masked.restore(masked.with_hard_breaks(text))


def take_hashtags(markdown: str) -> tuple[str, list[str]]:
    masked = prose.Masked(markdown)
    tags = anki_tags(HASHTAG.findall(masked.text))
    return masked.restore(HASHTAG.sub("", masked.text)).strip().removesuffix("<br>"), tags
