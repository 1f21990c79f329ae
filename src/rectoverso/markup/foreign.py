"""Notation that other Markdown tools act on, and that a card would show as typed."""

import re
from collections.abc import Iterator

from rectoverso.core.diagnostic import TextDiagnostic

_AS_A_PICTURE = "export it as SVG or PNG, and write ![what it shows](figure.svg)"
_BLOCKS = {
    **dict.fromkeys(("mermaid", "plantuml", "dot", "graphviz", "tikz", "tikzcd"), _AS_A_PICTURE),
    **dict.fromkeys(("functionplot", "desmos-graph", "gnuplot"), "draw it with a `plot` block"),
    **dict.fromkeys(("dataview", "dataviewjs", "query"), "paste the result of the query"),
    "math": "put the formula between $$ and $$",
}
_BLOCK = re.compile(r'<pre><code class="language-\{?([^"}]+)')
_CODE = re.compile(r"<code.*?</code>", re.DOTALL)
# Neither the integers `[[1, n]]` nor the index `x[[i]]` is a link.
_WIKI_LINK = re.compile(r"!\[\[([^\[\]\n]++)\]\]|(?<![\w\]])\[\[[^\W\d][^\[\]\n,;:]++\]\]")


def foreign_notation(typed: str, html: str) -> Iterator[TextDiagnostic]:
    for name in dict.fromkeys(_BLOCK.findall(html)):
        if hint := _BLOCKS.get(name.lower()):
            fence = re.search(rf"[`~]{{3}}\s*\{{?({re.escape(name)})", typed)
            message = f"Anki shows a {name} block as code"
            offset = fence.start(1) if fence else 0
            yield TextDiagnostic("foreign-notation", message, offset, len(name), hint, "warning")
    if link := _WIKI_LINK.search(_CODE.sub("", html)):
        link = next((m for m in _WIKI_LINK.finditer(typed) if m[0] == link[0]), link)
        if link[1]:
            path = link[1].partition("|")[0]
            hint = f"for a picture or a sound, write ![]({path}); for a note, paste its text"
        else:
            hint = "write the words without brackets, or a link as [words](https://…)"
        message = "this link between notes will show as typed"
        offset = link.start() if link.string is typed else max(typed.find("[["), 0)
        yield TextDiagnostic("foreign-notation", message, offset, len(link[0]), hint, "warning")
