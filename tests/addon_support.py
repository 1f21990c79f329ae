"""A learner who has the add-on, and ways to tamper with a package."""

import json
import sqlite3
import ssl
import subprocess
import threading
import zipfile
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from rectoverso_addon.package import read_package
from rectoverso_addon.update import update

_TABLES = ("notes", "cards", "revlog", "graves", "decks", "notetypes", "templates", "config")


def apply(learner, *paths, **options):
    """The outcome of opening one project's packages with the add-on."""
    backups = Path(learner.collection.path).with_name("backups")
    packages = [read_package(Path(path)) for path in paths]
    (outcome,) = update(learner.collection, packages, backups, **options).outcomes
    return outcome


def snapshot(learner):
    database = learner.collection.db
    return {table: sorted(database.all(f"SELECT * FROM {table}")) for table in _TABLES}


def deck_of(learner, card):
    return learner.collection.decks.name(card.odid or card.did)


def deck_names(learner):
    return {deck.name for deck in learner.collection.decks.all_names_and_ids()} - {"Default"}


def edit(learner, id, **fields):
    note = learner.note(id)
    for name, text in fields.items():
        note[name] = text
    learner.collection.update_note(note)


def filter_cards(learner, search, name="Cram"):
    collection = learner.collection
    deck = collection.sched.get_or_create_filtered_deck(collection.decks.id_for_name(name) or 0)
    deck.name, deck.allow_empty = name, True
    del deck.config.search_terms[1:]
    deck.config.search_terms[0].search = search
    return collection.sched.add_or_update_filtered_deck(deck).id


def tampered(path, sql="", entries=None, models=None):
    """A copy of a package. `entries` maps a name to its bytes, or to a function of the old ones."""
    with zipfile.ZipFile(path) as archive:
        contents = {name: archive.read(name) for name in archive.namelist()}
    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(contents["collection.anki2"])
        if models:
            changed = json.loads(database.execute("SELECT models FROM col").fetchone()[0])
            models(changed)
            database.execute("UPDATE col SET models = ?", [json.dumps(changed)])
        database.executescript(sql)
        contents["collection.anki2"] = database.serialize()
    for name, change in (entries or {}).items():
        contents[name] = change(contents[name]) if callable(change) else change
    copy = Path(path).parent.with_name(f"tampered-{Path(path).name}")
    with zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in contents.items():
            archive.writestr(name, data)
    return copy


class Site(ThreadingHTTPServer):
    """On loopback. A page is its bytes, or a function that answers the request."""

    def __init__(self, certificate=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pages, self.requests = {}, []
        self.address = f"http{'s' if certificate else ''}://127.0.0.1:{self.server_port}"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            self.socket = context.wrap_socket(self.socket, server_side=True)

    def handle_error(self, *_):
        """Clients hang up on purpose."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        page = self.server.pages.get(self.path)
        if callable(page):
            page(self)
        elif page is None:
            self.answer(404)
        elif self.headers["If-None-Match"] == f'"{hash(page)}"':
            self.answer(304)
        else:
            self.answer(200, page, {"ETag": f'"{hash(page)}"', "Content-Length": len(page)})

    def answer(self, status, body=b"", headers=()):
        self.send_response(status)
        for name, value in dict(headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def serving(certificate=None):
    with Site(certificate) as site:
        threading.Thread(target=site.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()


def make_certificate(path):
    """Self-signed, for 127.0.0.1, with its key in the same file."""
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", "-", "-out", "-"]
    made = subprocess.run(["openssl", *request.split(), *names], check=True, capture_output=True)
    path.write_bytes(made.stdout)
    return path
