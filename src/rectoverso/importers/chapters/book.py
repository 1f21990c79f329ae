"""What the chapters of a book share: its title, its language and its macros."""

import re
from collections.abc import Iterator
from typing import Any

from rectoverso.core.diagnostic import InputError
from rectoverso.deckfile.settings import read_settings
from rectoverso.importers import language, prose
from rectoverso.importers.document import Folder, clean, lookup, table, word
from rectoverso.importers.harvest import Harvest
from rectoverso.workspace import files

MARKS = ("_config.yml", "myst.yml")


class Book:
    def __init__(self, folder: Folder, harvest: Harvest) -> None:
        settings: dict[str, Any] = {}
        for path in filter(folder.holds, (folder.path / name for name in MARKS)):
            try:
                settings |= read_settings(files.read_source(path))
            except InputError as failure:
                harvest.diagnostics.append(failure.diagnostic._replace(severity="warning"))
        sphinx = table(settings, "sphinx", "config")
        self.title = word(settings, "title") or word(settings, "project", "title")
        self.lang = language.code(word(sphinx, "language") or word(settings, "language"))
        self.substitutions = substitutions(table(settings, "parse") | sphinx)
        declared = table(settings, "project", "math")
        for name in filter(re.compile(r"mathjax\d?_config").fullmatch, sphinx):
            declared |= table(sphinx, name, "TeX", "Macros") | table(sphinx, name, "tex", "macros")
        self.macros = list(definitions(declared))


def definitions(declared: dict[str, Any]) -> Iterator[str]:
    """MathJax gives a body, or a list of a body, a count and a default; mystmd may give a table."""
    for written, value in declared.items():
        name = written.removeprefix("\\")
        body, *rest = (
            value if isinstance(value, list) and value else [lookup(value, "macro") or value]
        )
        if isinstance(body, str) and re.fullmatch("[a-zA-Z]+|.", name):
            default = rest[1] if len(rest) > 1 and isinstance(rest[1], str) else None
            yield clean(prose.new_command(f"\\{name}", body, default))


def substitutions(settings: dict[str, Any]) -> dict[str, str]:
    given = table(settings, "myst_substitutions") | table(settings, "substitutions")
    given |= table(settings, "myst", "substitutions")
    return {name: word(given, name)[:1000] for name in given}
