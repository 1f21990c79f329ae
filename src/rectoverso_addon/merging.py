"""One note's text and tags: the author's changes, set against the learner's."""

from functools import lru_cache
from typing import NamedTuple

from .holdings import HeldNote
from .manifest import Record, checksum, normalized
from .package import Note
from .receipts import Receipt

REMOVED_TAG = "rectoverso::removed"
DROPPED_TAG = "rectoverso::dropped-card"
"""Apart from the other, since deleting what a tag finds deletes whole notes."""
RETIREMENT_TAGS = {REMOVED_TAG, DROPPED_TAG}
_NEVER_THE_AUTHORS = {"marked", "leech", *RETIREMENT_TAGS}
_ID, _KEY = -4, -3


class MergedText(NamedTuple):
    fields: list[str]
    kept: list[int]
    """The fields that hold the learner's text."""
    replaced: list[int]
    """Those that did, and that the author changed too."""


def merge_text(held: HeldNote, given: Note, record: Record, receipt: Receipt | None) -> MergedText:
    merged = MergedText(list(given.fields), [], [])
    for index in _differing(held, given):
        mine, theirs = checksum(held.fields[index]), checksum(given.fields[index])
        former = record.former_checksums.get(str(index), ())
        if receipt and receipt.texts:
            base = receipt.texts.split(",")[index]
            is_corrected = not _starts(theirs, base) or any(_starts(each, base) for each in former)
            # An older text of the author's is the learner's choice, unless the receipt may have
            # missed a change and its reversal.
            may_be_missed = bool(mine) and record.revision > receipt.revision + 1
            is_edited = mine != base and not (mine in former and (is_corrected or may_be_missed))
        elif record.is_past_whole and held.id == given.id:
            is_corrected, is_edited = bool(former), mine not in former
        else:
            # In the first release, a note's id is the time of the package that brought it.
            arrival = held.id // 1000
            is_corrected = given.stamp > min(arrival, held.stamp)
            is_edited = mine not in former and (held.stamp > arrival or not is_corrected)
        if is_edited and is_corrected:
            merged.replaced.append(index)
        elif is_edited:
            merged.kept.append(index)
            merged.fields[index] = held.fields[index]
    return merged


def replace_text(held: HeldNote, given: Note) -> MergedText:
    """For a note that comes from another project, whose history says nothing of it."""
    return MergedText(given.fields, [], _differing(held, given))


def texts_received(given: Note, record: Record) -> str:
    """For a receipt: of each field's checksum, enough to find it again in the note's history."""
    checksums = [checksum(text) for text in given.fields]
    checksums[_ID], checksums[_KEY] = "", ""
    if not record.has_history:
        return ",".join(checksums)
    starts = [each[:2] for each in checksums]
    for index in range(len(starts)) if record.former_checksums else ():
        for former in record.former_checksums.get(str(index), ()):
            if former[:2] == starts[index]:
                starts[index] = checksums[index]
    return ",".join(starts)


def authors_tags(given: Note) -> list[str]:
    return [tag for tag in given.tags if tag_key(tag) not in _NEVER_THE_AUTHORS]


def learners_tags(
    held: HeldNote, given: Note, record: Record, receipt: Receipt | None
) -> list[str]:
    known = receipt.tags if receipt else None
    gave = [*given.tags, *record.tags_ever] if known is None else known.split()
    others = set(map(tag_key, gave)) - _NEVER_THE_AUTHORS
    return [tag for tag in held.tags if tag_key(tag) not in others]


@lru_cache(maxsize=4096)
def tag_key(tag: str) -> str:
    """Equal for two tags that Anki takes for one."""
    return "::".join(part or "blank" for part in normalized(tag).casefold().split("::"))


def _differing(held: HeldNote, given: Note) -> list[int]:
    """Without `Id` and `Key`, which are always the author's."""
    pairs = enumerate(zip(held.fields, given.fields, strict=True))
    return [
        index
        for index, (mine, theirs) in pairs
        if mine != theirs and normalized(mine) != theirs
        if index - len(given.fields) not in (_ID, _KEY)
    ]


def _starts(checksum: str, start: str) -> bool:
    return checksum.startswith(start) if start else not checksum
