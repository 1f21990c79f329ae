import sys
import threading
import webbrowser
from argparse import Namespace
from contextlib import suppress

from rectoverso.cli import summary
from rectoverso.cli.printing import progress, say, show_diagnostics
from rectoverso.preview import assets
from rectoverso.preview.server import Server
from rectoverso.preview.site import write_site
from rectoverso.preview.watcher import Watcher
from rectoverso.workspace import files

_NO_PACKAGE = (
    "It offers no package to download, because the decks lack ids or a namespace: "
    "run `rectoverso fix`, then write the site again."
)
_LOCK_BEHIND = (
    "Its packages hold changes that rectoverso.lock lacks, so a later build would cost learners "
    "their tags on those notes again: run `rectoverso fix`, then write the site again."
)


def run(arguments: Namespace) -> int:
    if arguments.output is None:
        return _misused("--package needs -o") if arguments.package else _serve(arguments)
    if arguments.output.suffix.lower() == ".apkg":
        return _misused("-o takes a folder; `rectoverso build` writes a package")
    return _write(arguments) if arguments.port is None else _misused("-o takes no --port")


def _misused(message: str) -> int:
    print(f"rectoverso preview: error: {message}", file=sys.stderr)
    return 2


def _serve(arguments: Namespace) -> int:
    with suppress(KeyboardInterrupt), Server(arguments.port or 0) as server:
        with progress() as advance:
            watcher = Watcher(arguments.paths, advance)
        say(f"Previewing at {server.url} (Ctrl-C to stop)")
        sys.stdout.flush()
        if not arguments.no_browser:
            # Some browsers keep their caller waiting until they are closed.
            threading.Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
        server.serve(watcher, stop=threading.Event())
    return 0


def _write(arguments: Namespace) -> int:
    with progress() as advance:
        report = write_site(arguments.paths, arguments.output, arguments.package, advance)
    show_diagnostics(report.diagnostics)
    if not report.ok:
        say(f"Nothing was written: {summary.problems(report)}.")
        return 1
    index = files.display_name(arguments.output / assets.INDEX)
    say(f"Wrote {index}: {summary.sizes(report.notes)}.")
    if not report.packages:
        say(_NO_PACKAGE)
    if report.is_lock_behind:
        say(_LOCK_BEHIND)
    for path in report.stale_packages:
        say(f"Removed {files.display_name(path)}, whose deck is gone.")
    return 0
