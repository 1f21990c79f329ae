"""Reading and writing files, with every failure turned into a diagnostic."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from rectoverso.core import limits
from rectoverso.core.diagnostic import InputError, Span
from rectoverso.core.source import Source


def display_name(path: Path) -> str:
    """A path as reports show it: from the working folder when it lies below."""
    name, folder = str(path.absolute()), f"{Path.cwd()}{os.sep}"
    shown = name.removeprefix(folder).replace(os.sep, "/")
    return os.fsencode(shown).decode(errors="surrogateescape")


def span_of(path: Path) -> Span:
    """The place of a problem with a whole file or folder."""
    return Span(display_name(path))


def system_name(name: str) -> str:
    """A name as the system takes it: UTF-8 on the disk, even where the locale says ASCII."""
    return os.fsdecode(name.encode(errors="surrogateescape"))


@contextmanager
def reporting(code: str, action: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as failure:
        message = f"cannot {action}: {failure.strerror or failure}"
        raise InputError(code, message, span_of(path)) from failure


def read_bytes(path: Path, limit: int = limits.FILE_BYTES) -> bytes:
    with reporting("unreadable-file", "read this file", path):
        if path.stat().st_size > limit:
            message = f"this file is larger than the limit of {limit // 2**20} MB"
            raise InputError("limit", message, span_of(path))
        return path.read_bytes()


def decode(name: str, data: bytes) -> Source:
    try:
        return Source(name, data.decode("utf-8-sig"))
    except UnicodeDecodeError as failure:
        readable = failure.object[: failure.start].decode()
        raise InputError(
            "not-utf8",
            "this file is not in UTF-8",
            Source(name, f"{readable}\ufffd").span(len(readable)),
            "save it again with the encoding UTF-8",
        ) from failure


def read_source(path: Path) -> Source:
    return decode(display_name(path), read_bytes(path))


def real(path: Path) -> Path:
    """Like `Path.resolve`, without failing on a loop of links."""
    return Path(os.path.realpath(path))


def is_file(path: Path) -> bool:
    """Like `Path.is_file`, without failing on a name that the system refuses."""
    return os.path.isfile(path)  # noqa: PTH113


def within(root: Path, path: Path) -> bool:
    """Whether a path stays in the resolved folder `root` once its links are followed."""
    return real(path).is_relative_to(root)


def safe_file_name(name: str) -> str:
    """A name that every system accepts, and that cannot leave its folder."""
    cleaned = re.sub(r'[<>:"/\\|?*\x00-\x1f]+', "-", name).strip(" .")
    cleaned = cleaned.encode(errors="surrogateescape")[:180].decode(errors="ignore")
    reserved = re.fullmatch(r"(con|prn|aux|nul|com\d|lpt\d|)(\..*)?", cleaned, re.IGNORECASE)
    return system_name(f"_{cleaned}" if reserved else cleaned)


def write_files(contents: Mapping[Path, bytes]) -> None:
    """Replace files, each in one step, and none of them before all are safely on the disk."""
    staged: dict[Path, Path] = {}
    try:
        for path, data in contents.items():
            with reporting("unwritable-file", "write this file", path):
                target = real(path)
                target.parent.mkdir(parents=True, exist_ok=True)
                # The name is always the same, so a run sweeps up after one that was killed.
                staged[target] = draft = target.with_name(f".{target.name}.part")
                draft.unlink(missing_ok=True)
                with draft.open("xb") as file:
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
                if target.exists():
                    draft.chmod(target.stat().st_mode)
        for target, draft in staged.items():
            with reporting("unwritable-file", "write this file", target):
                draft.replace(target)
    finally:
        for draft in staged.values():
            with suppress(OSError):
                draft.unlink()
