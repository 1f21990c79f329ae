"""What Obsidian resolves or hides in any note: links, embeds, block ids, comments, queries."""

import re
import textwrap
from itertools import takewhile
from urllib.parse import unquote

from rectoverso.core.diagnostic import Span
from rectoverso.importers import prose
from rectoverso.importers.document import Document
from rectoverso.importers.obsidian.page import HEADING, LIST_MARK
from rectoverso.importers.obsidian.vault import Vault
from rectoverso.markup.placeholders import PLACEHOLDER
from rectoverso.workspace.attachments import IMAGES, SOUNDS

_LINK = re.compile(r"(!?)\[\[([^\[\]|\n]++)(?:\|([^\[\]\n]*+))?\]\]")
_LINK_TO_A_NOTE = re.compile(r"(!?)\[([^\[\]]*+)\]\(<?([^():]*?\.md(?:#[^()<>]*+)?)>?\)")
_INVISIBLE = re.compile(
    r"%%(?:[^%]|%(?!%))*+%%|(?:^| )\^(?:[a-zA-Z0-9-]{4,}+|[a-zA-Z][a-zA-Z0-9-]++)[ \t]*+$", re.M
)
_QUERY = re.compile(
    r"[ \t>]*+(?:```+|~~~+) ?(?:dataview|datacore|tasks|query|base\b)|`(?:\$=|= ?this\.)"
)
_ONLY_OBSIDIAN = re.compile(r"!\[\[|\[\[[^\[\]\n|]++\||^> ?\[!(?![A-Z]+\])|^```dataview", re.M)
_MOST_EMBEDS = 30


class Links:
    """Resolves those of one masked text. Pictures come out as Markdown, under their old names."""

    def __init__(self, masked: prose.Masked, document: Document, vault: Vault) -> None:
        self._masked = masked
        self._document = document
        self._vault = vault
        self._embeds_left = _MOST_EMBEDS
        self._open: list[tuple[Document, str]] = []

    def visible(self, text: str, *, keep_lines: bool = False) -> str:
        def gap(found: re.Match[str]) -> str:
            return "\n" * self._masked.restore(found[0]).count("\n") * keep_lines

        def unless_query(found: re.Match[str]) -> str:
            return gap(found) if _QUERY.match(self._masked.restore(found[0])) else found[0]

        return PLACEHOLDER.sub(unless_query, _INVISIBLE.sub(gap, text))

    def resolved(self, text: str, line: int) -> str:
        self._embeds_left = self._embeds_left if self._open else _MOST_EMBEDS
        text = _LINK_TO_A_NOTE.sub(lambda m: f"![[{unquote(m[3])}]]" if m[1] else m[2], text)
        return _LINK.sub(lambda link: self._link(link, line), text)

    def _link(self, link: re.Match[str], line: int) -> str:
        target = self._masked.restore(link[2]).rstrip("\\ ")
        name, _, place = (part.strip() for part in target.partition("#"))
        if link[1] and name.lower().endswith(IMAGES + SOUNDS):
            return f"![](<{name}>)"
        if link[1] and (passage := self._embedded(name, place, line)):
            start = link.string.rfind("\n", 0, link.start()) + 1
            margin = re.match(r"[ \t]*+(?:> ?)*+", link.string[start : link.start()])
            return passage.replace("\n", f"\n{margin[0] if margin else ''}")
        if link[1]:
            hint = "only its name is on the card: paste in what the card should show"
            self._document.leave_out(f"a card cannot show the embedded {target}", line, hint)
        parts = link[2].rstrip("\\ ").split("#")
        return link[3] or " › ".join(part for part in parts if part and part[0] != "^")

    def _embedded(self, name: str, place: str, line: int) -> str:
        here = self._open[-1][0] if self._open else self._document
        note = self._vault.note(name, here) if name else here
        if not note or (note, place) in self._open or not self._embeds_left:
            return ""
        self._embeds_left -= 1
        self._open.append((note, place))
        text = self.visible(self._masked.mask(_passage(note, place)))
        text = self.resolved(text, line).strip()
        self._open.pop()
        return text


class ResolvedNote(Document):
    """A note without cards, as the plain Markdown from which drafts are made."""

    def __init__(self, note: Document, vault: Vault) -> None:
        self._note = note
        self._vault = vault
        super().__init__(note.path, note.folder, note.collector)

    def span(self, line: int) -> Span:
        return self._note.span(self._origins[min(line, len(self._origins) - 1)])

    def medium(self, written: str, line: int, **options: bool) -> str | None:
        return super().medium(written, line, **options | {"anywhere": True})

    def _read(self) -> str:
        note = self._note
        masked = prose.Masked("\n".join(note.lines[note.first_line :]))
        links = Links(masked, note, self._vault)
        lines, number = note.lines[: note.first_line], note.first_line
        self._origins = list(range(number))
        for line in links.visible(masked.text, keep_lines=True).split("\n"):
            last = number + masked.restore(line).count("\n")
            # An embedded note gives its drafts where it is written.
            link = _LINK.fullmatch(line.strip())
            is_elsewhere = link and link[1] and self._vault.note(link[2].partition("#")[0], note)
            new = masked.restore("" if is_elsewhere else links.resolved(line, number)).split("\n")
            lines += new
            self._origins += (min(number + index, last) for index in range(len(new)))
            number = last + 1
        return "\n".join(lines)


def is_from_a_vault(document: Document, vault: Vault) -> bool:
    """Elsewhere, `[[1, n]]` is an interval and `x[[1]]` is R."""
    if vault.is_marked or _ONLY_OBSIDIAN.search(document.text):
        return True
    names = (link[2].partition("#")[0] for link in _LINK.finditer(document.text))
    return any(vault.note(name, document) for name in names)


def _passage(note: Document, place: str) -> str:
    """The whole note, the section under a heading, or the block with an id."""
    lines = note.lines[note.first_line :]
    if place.startswith("^"):
        return _block(lines, place)
    code = prose.fenced_lines(lines)
    headings = {n: h for n, x in enumerate(lines) if n not in code and (h := HEADING.match(x))}
    start, end = 0, len(lines)
    if place:
        words = _words(place.rpartition("#")[2])
        start = next((n for n, heading in headings.items() if _words(heading[2]) == words), end)
        ends = (
            n for n, h in headings.items() if n > start and len(h[1]) <= len(headings[start][1])
        )
        end = next(ends, end)
    return "\n".join(
        f"**{headings[n][2].replace('**', '').strip()}**" if n in headings else lines[n]
        for n in range(start, end)
    )


def _block(lines: list[str], id: str) -> str:
    end = next((n for n, line in enumerate(lines) if line.rstrip().endswith(id)), None)
    if end is None:
        return ""
    if LIST_MARK.match(lines[end]):
        return LIST_MARK.sub("", lines[end], 1)
    above = "\n".join([*lines[:end], lines[end].rstrip().removesuffix(id)]).rstrip().split("\n")
    block = takewhile(lambda line: line.strip() and not HEADING.match(line), reversed(above))
    return textwrap.dedent("\n".join(reversed(list(block))))


def _words(heading: str) -> list[str]:
    """A link spells a heading without most of its signs."""
    return re.findall(r"\w+", heading.casefold())
