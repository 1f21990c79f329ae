"""Fetch the packages at an address that the learner follows: over https, or from a path."""

import hashlib
import http.client
import time
import urllib.error
import urllib.request
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

from . import limits
from .package import Package, is_package, read_together
from .wording import Refusal

_MOVED_OR_PRIVATE = (401, 404, 410)


class Source(NamedTuple):
    address: str
    title: str = ""
    projects: tuple[str, ...] = ()
    """The namespaces found there at first. No other is ever taken from it."""
    etag: str = ""
    digest: str = ""
    """Of the last packages applied."""


class Fetched(NamedTuple):
    source: Source
    """To keep once the packages are applied."""
    packages: list[Package]


class Offline(Refusal):
    """No fault of anyone's: the next start tries again."""


def parse_address(typed: str) -> str:
    """As people paste it: with blanks around, or the quotes of Windows' "Copy as path"."""
    address = typed.strip().strip("\"'<>")
    try:
        parts = urlsplit(address)
        if parts.scheme == "https" and parts.hostname and parts.port != 0:
            return parts._replace(fragment="").geturl()
        if parts.scheme == "file" and parts.netloc in ("", "localhost"):
            address = urllib.request.url2pathname(parts.path)
        if (path := Path(address).expanduser()).is_absolute():
            return str(path)
    except (ValueError, RuntimeError):
        pass
    raise Refusal("bad_address")


def fetch(source: Source, folder: Path) -> Fetched | None:
    """None if nothing is new. The packages need `folder` until they are applied."""
    if source.address.startswith("https://"):
        etag = _download(source, path := folder / "followed.apkg")
        if etag is None:
            return None
        paths = [path]
    else:
        etag, paths = "", _local(Path(source.address))
    digest = _digest(paths)
    if digest == source.digest:
        return None
    packages = read_together(paths)
    projects = source.projects or tuple(sorted({package.namespace for package in packages}))
    packages = [package for package in packages if package.namespace in projects]
    if not packages:
        raise Refusal("other_project")
    title = ", ".join(sorted({package.title for package in packages}))
    return Fetched(Source(source.address, title, projects, etag, digest), packages)


def _local(path: Path) -> list[Path]:
    if not path.exists():  # such as on a drive that is not plugged in
        raise Offline("no_such_path")
    paths = sorted(path.glob("[!.]*.apkg")) if path.is_dir() else [path]
    paths = [each for each in paths if each.is_file() and is_package(each)]
    if not paths:
        raise Refusal("not_a_package")
    if sum(each.stat().st_size for each in paths) > limits.PACKAGE_BYTES:  # before any is read
        raise Refusal("too_large")
    return paths


def _digest(paths: list[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            while chunk := file.read(2**20):
                digest.update(chunk)
    return digest.hexdigest()


class _HttpsOnly(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *arguments: Any) -> urllib.request.Request | None:
        _, response, *_, address = arguments
        response.close()  # its body could be endless, and urllib would read it
        if urlsplit(address).scheme != "https":
            raise Refusal("insecure")
        return super().redirect_request(*arguments)


def _download(source: Source, target: Path) -> str | None:
    """Return the file's ETag, or None if the server says that it is the one last applied."""
    parts = urlsplit(source.address)
    escaped = (quote(part, safe="%/:=&?~+!$,;'@()*[]") for part in (parts.path, parts.query))
    address = parts._replace(path=next(escaped), query=next(escaped)).geturl()
    headers = {"User-Agent": "Rectoverso"} | ({"If-None-Match": source.etag} if source.etag else {})
    request = urllib.request.Request(address, headers=headers)
    deadline = time.monotonic() + limits.DOWNLOAD_SECONDS
    try:
        opener = urllib.request.build_opener(_HttpsOnly)
        with (
            opener.open(request, timeout=limits.SILENT_SECONDS) as answer,
            target.open("wb") as file,
        ):
            while chunk := answer.read1(2**20):
                file.write(chunk)
                if file.tell() + (answer.length or 0) > limits.PACKAGE_BYTES:
                    raise Refusal("too_large")
                if time.monotonic() > deadline:
                    raise TimeoutError("timed out")
            if answer.length:
                raise http.client.IncompleteRead(b"", answer.length)
            return str(answer.headers.get("ETag", ""))
    except urllib.error.HTTPError as failure:
        failure.close()
        if failure.code == http.client.NOT_MODIFIED:
            return None
        if failure.code in _MOVED_OR_PRIVATE:
            raise Refusal("gone", status=failure.code) from failure
        raise Offline("unreachable", reason=f"HTTP {failure.code}") from failure
    except (OSError, ValueError, http.client.HTTPException) as failure:
        # A bad certificate too: that is how a network's sign-in page looks.
        reason = getattr(failure, "reason", failure)
        raise Offline("unreachable", reason=str(reason)[:200]) from failure
