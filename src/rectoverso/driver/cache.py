"""Results kept in the user's cache folder. Nothing here can change an output or fail a build."""

import hashlib
import os
import pickle
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import platformdirs

_LIBRARIES = ("markdown_it", "mathjax", "matplotlib", "mpmath", "pygments", "sympy", "yaml")
_KEPT_FOR_SECONDS = 30 * 24 * 3600
_SEAL_SIZE = 32


class Cache:
    """One entry a name, so that it grows with the project and not with its history."""

    def __init__(self, project: Path) -> None:
        self._projects = platformdirs.user_cache_path("rectoverso", appauthor=False)
        self._folder = self._projects / _digest(str(project)).hex()[:16]
        self._program = _program()

    def load(self, name: str, key: str = "") -> Any:
        """None unless this very program stored a value under this key, and it is intact."""
        with suppress(OSError):
            data = self._path(name).read_bytes()
            if data[:_SEAL_SIZE] == self._seal(key, data[_SEAL_SIZE:]):
                return pickle.loads(data[_SEAL_SIZE:])
        return None

    def store(self, name: str, value: Any, key: str = "") -> None:
        with suppress(OSError, RecursionError):
            data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
            if not self._folder.is_dir():
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._forget_old_projects()
            # A torn write fails its seal, so there is no need to replace atomically.
            self._path(name).write_bytes(self._seal(key, data) + data)

    def _path(self, name: str) -> Path:
        return self._folder / _digest(name).hex()[:24]

    def _seal(self, key: str, data: bytes) -> bytes:
        return hashlib.sha256(self._program + _digest(key) + data).digest()

    def _forget_old_projects(self) -> None:
        for folder in self._projects.iterdir():
            if time.time() - folder.stat().st_mtime > _KEPT_FOR_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest()


@cache
def _program() -> bytes:
    """Changes when this program, Python or a library is edited or installed again."""
    own = sorted(_files(str(Path(__file__).parents[1])))
    libraries = [spec.origin for spec in map(find_spec, _LIBRARIES) if spec and spec.origin]
    paths = (*own, *libraries)
    states = [(status.st_size, status.st_mtime_ns) for status in map(os.stat, paths)]
    return _digest(repr((sys.version, paths, states)))


def _files(folder: str) -> Iterator[str]:
    """As strings, since some hundreds of Paths would be a fiftieth of a small build."""
    for entry in os.scandir(folder):
        if entry.name != "__pycache__":
            yield from _files(entry.path) if entry.is_dir() else [entry.path]
