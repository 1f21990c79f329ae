"""Reading and writing files, with every failure turned into a diagnostic."""

import os
import re
import sys
import time
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from rectoverso.core import limits
from rectoverso.core.diagnostic import InputError, Span
from rectoverso.core.source import Source

_WINDOWS_FILE_IN_USE = (5, 32, 33)
_PAUSES = (0.01, 0.05, 0.1, 0.25, 0.5, 1, 1, 0)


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


class Rewrite(NamedTuple):
    """The new bytes of a source, with those that they were made from."""

    before: bytes | None
    """None for a file that did not exist."""
    after: bytes


def read_if_present(path: Path, limit: int = limits.FILE_BYTES) -> bytes | None:
    return read_bytes(path, limit) if is_file(path) else None


def write_sources(
    root: Path, sources: Mapping[Path, Rewrite], outputs: Mapping[Path, bytes] = {}
) -> None:
    """The one way to write what an author may be editing, in the project at `root`.

    Nothing is written if a source has changed since it was read. The outputs come last, so that
    they never hold what the sources could lose.
    """
    changed = {path: after for path, (before, after) in sources.items() if after != before}
    with _exclusive(root), _staged(changed | dict(outputs)) as temporaries:
        for path, rewrite in sources.items():
            check_unchanged(path, rewrite)
        for path, temporary in temporaries.items():
            _replace(temporary, path, sources.get(path))


def write_files(outputs: Mapping[Path, bytes]) -> None:
    """Replace files, each in one step, and none of them before all are safely on the disk."""
    with _staged(outputs) as temporaries:
        for path, temporary in temporaries.items():
            _replace(temporary, path)


def saved_meanwhile(path: Path) -> InputError:
    message = "this file was saved while the command ran, and is left as it was saved"
    return InputError("unwritable-file", message, span_of(path), "run the command again")


def check_unchanged(path: Path, rewrite: Rewrite) -> None:
    with reporting("unreadable-file", "read this file", path):
        if (path.read_bytes() if is_file(path) else None) not in rewrite:
            raise saved_meanwhile(path)


@contextmanager
def _staged(contents: Mapping[Path, bytes]) -> Iterator[dict[Path, Path]]:
    temporaries: dict[Path, Path] = {}
    try:
        for path, data in contents.items():
            with reporting("unwritable-file", "write this file", path):
                target = real(path)
                target.parent.mkdir(parents=True, exist_ok=True)
                # The name is always the same, so a run sweeps up after one that was killed.
                temporaries[path] = temporary = target.with_name(f".{target.name}.part")
                temporary.unlink(missing_ok=True)
                with temporary.open("xb") as file:
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
                if target.exists():
                    temporary.chmod(target.stat().st_mode)
        yield temporaries
    finally:
        for temporary in temporaries.values():
            with suppress(OSError):
                temporary.unlink()


def _replace(temporary: Path, path: Path, rewrite: Rewrite | None = None) -> None:
    """Windows refuses while a file is open, as an antivirus or an indexer keeps it for a moment."""
    for pause in _PAUSES:
        if rewrite:
            check_unchanged(path, rewrite)
        with reporting("unwritable-file", "write this file", path):
            try:
                temporary.replace(real(path))
                return
            except OSError as failure:
                if getattr(failure, "winerror", None) not in _WINDOWS_FILE_IN_USE:
                    raise
        time.sleep(pause)
    message = "cannot write this file: it is open in another program, or read-only"
    raise InputError("unwritable-file", message, span_of(path), "close it, and try again")


@contextmanager
def _exclusive(folder: Path) -> Iterator[None]:
    """Make other commands wait to write in this folder. The system frees it if this one dies."""
    with ExitStack() as held:
        # Where there are no locks, as on some network drives, the check of each source remains.
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            if sys.platform == "win32":
                import msvcrt
                import tempfile

                # A folder cannot be locked there.
                name = f"rectoverso-{zlib.crc32(os.fsencode(real(folder))):08x}"
                file = held.enter_context(Path(tempfile.gettempdir(), name).open("wb"))
                msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)
                held.callback(msvcrt.locking, file.fileno(), msvcrt.LK_UNLCK, 1)
            else:
                import fcntl

                descriptor = os.open(folder, os.O_RDONLY)
                held.callback(os.close, descriptor)
                fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
