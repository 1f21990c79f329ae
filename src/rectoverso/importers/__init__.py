"""Other formats as deck files: notes, chapters, packages and tables."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from rectoverso.core.diagnostic import Diagnostic, InputError, has_errors
from rectoverso.driver.scheduler import Progress
from rectoverso.importers.collector import DRAFT_TAG
from rectoverso.importers.destination import Destination
from rectoverso.importers.inputs import Kind
from rectoverso.importers.merge import Merge
from rectoverso.importers.sources import read_sources

__all__ = ["Imported", "Kind", "import_sources"]


class Imported(NamedTuple):
    """What an import did. A source with an error gives no card; the others still give theirs."""

    diagnostics: Sequence[Diagnostic]
    new_cards: Mapping[Path, int] = {}
    """How many cards were written into each deck file."""
    drafts: int = 0
    """How many of them are tagged `draft`."""
    attachments: Sequence[Path] = ()
    kept: int = 0
    """Cards that were already there."""
    changed: int = 0
    """Cards that were already there, and whose source has changed."""
    deleted: int = 0
    """Cards that were imported before and deleted since."""
    without_cards: Sequence[Path] = ()
    """Files in the folders given that hold none."""
    unread: Sequence[Path] = ()
    """Files in those folders of a kind that is not read."""
    reread: Sequence[str] = ()
    """The ids of kept cards that an earlier Rectoverso imported, and this one reads otherwise."""

    @property
    def ok(self) -> bool:
        return not has_errors(self.diagnostics)


def import_sources(
    sources: str | Path | Sequence[str | Path],
    output: str | Path = "cards",
    kind: Kind | None = None,
    *,
    progress: Progress | None = None,
) -> Imported:
    """Write the cards of files or folders into the folder `output`, and change no card there."""
    paths = [Path(path) for path in ([sources] if isinstance(sources, str | Path) else sources)]
    try:
        destination = Destination(Path(output))
        collector, without_cards, unread = read_sources(paths, kind, progress)
        merge = Merge(collector, destination)
        merge.run()
    except InputError as failure:
        return Imported([failure.diagnostic])
    return Imported(
        sorted(dict.fromkeys(collector.diagnostics), key=lambda d: (d.span.file, d.span.line)),
        destination.new_cards,
        sum(DRAFT_TAG in card.tags for card in merge.added),
        list(destination.new_attachments),
        merge.outcomes["kept"],
        merge.outcomes["changed"],
        merge.outcomes["deleted"],
        without_cards,
        [path for path in unread if not path.is_relative_to(destination.output)],
        merge.reread,
    )
