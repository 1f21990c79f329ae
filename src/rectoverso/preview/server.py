"""The live preview's web server.

No address is ever turned into a path: the server answers from tables of the page's own files and of
the media that the cards use.
"""

import json
import mimetypes
import os
import re
import socketserver
import sys
import threading
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Any

from rectoverso.core import workers
from rectoverso.core.diagnostic import InputError, Span
from rectoverso.preview import assets
from rectoverso.preview.catalogue import verdict_as_json
from rectoverso.preview.watcher import Watcher
from rectoverso.workspace import files
from rectoverso.workspace.attachments import content_of

_LOOPBACK = "127.0.0.1"
# Another name is a site that has pointed itself here. Any port will do, as a tunnel may change it.
_OWN_HOST = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?", re.IGNORECASE)
_NEWS = re.compile(r"news/(\w+)/([0-9]{1,9})")
_VERDICTS = re.compile(r"verdicts/(\w+)/([0-9]{1,9})")
_LONGEST_WAIT_SECONDS = 25
_JSON = "application/json"
_HEADERS = {
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    # Without this, any site could read the decks by loading their data as a script.
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Server(socketserver.ThreadingTCPServer):
    """Holds its port from the start, so that a busy one is reported before any long work."""

    daemon_threads = True
    allow_reuse_address = sys.platform != "win32"  # there, it would let two servers share a port
    request_queue_size = 64
    watcher: Watcher

    def __init__(self, port: int) -> None:
        try:
            super().__init__((_LOOPBACK, port), _Handler)
        except OSError as failure:
            raise InputError(
                "unusable-port",
                f"cannot listen on port {port}: {failure.strerror}",
                Span(f"{_LOOPBACK}:{port}"),
                "choose another, or leave out --port to get a free one",
            ) from None
        self.url = f"http://{_LOOPBACK}:{self.server_address[1]}/"
        self.run_id = os.urandom(8).hex()
        """Tells a page that was opened on an earlier server that its revisions mean nothing."""
        self.fixed_files = assets.fixed_files("author")
        # Python's own table: the Windows registry may call a script plain text.
        self.types = mimetypes.MimeTypes()

    def serve(self, watcher: Watcher, stop: threading.Event) -> None:
        self.watcher = watcher
        threading.Thread(target=self.serve_forever, args=(0.1,), daemon=True).start()
        try:
            watcher.follow(stop)
        finally:
            self.shutdown()
            workers.stop()

    def find(self, address: str) -> tuple[bytes, str] | None:
        """The content and the type of what stands at an address."""
        catalogue, root = self.watcher.catalogue, self.watcher.project.root
        if asked := _NEWS.fullmatch(address):
            if asked[1] != self.run_id:
                return b"null", _JSON
            since = int(asked[2])
            return self.watcher.after(since, _LONGEST_WAIT_SECONDS).json(since).encode(), _JSON
        if asked := _VERDICTS.fullmatch(address):
            return self._verdicts(asked[1], int(asked[2])), _JSON
        content = self.fixed_files.get(address)
        if address == assets.DATA:
            opening = f'{{"run":"{self.run_id}","news":{catalogue.opening().json()}}}'
            content = assets.script("start", opening)
        elif address.startswith(assets.MEDIA):
            medium = catalogue.media.get(address.removeprefix(assets.MEDIA))
            if medium and (isinstance(medium, bytes) or files.within(root, Path(medium))):
                with suppress(InputError):
                    content = content_of(medium)
        kind = self.types.guess_type(address, strict=False)[0] or "application/octet-stream"
        return None if content is None else (content, kind)

    def _verdicts(self, key: str, index: int) -> bytes:
        from rectoverso.driver.proofs import prove_card

        sheet = self.watcher.catalogue.sheets.get(key)
        found = sheet and prove_card(self.watcher.project, sheet.path, sheet.compiled, index)
        return json.dumps(None if found is None else list(map(verdict_as_json, found))).encode()

    def handle_error(self, request: Any, client_address: Any) -> None:
        # A tab that closes hangs up on the answer that it was waiting for.
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        address = self.path.partition("?")[0].removeprefix("/") or assets.INDEX
        if not _OWN_HOST.fullmatch(self.headers.get("Host", "")):
            self.send_error(HTTPStatus.FORBIDDEN, explain=f"Open {self.server.url}")
        elif found := self.server.find(address):
            content, kind = found
            self.send_response(HTTPStatus.OK)
            own = {"Content-Type": kind, "Content-Length": str(len(content))}
            if address.startswith(assets.MEDIA):
                # An SVG file may hold a script, which would run in a tab of its own.
                own["Content-Security-Policy"] = "sandbox"
            for name, value in (_HEADERS | own).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def log_message(self, format: str, *args: Any) -> None:
        """Only the command line prints."""
