"""The command line: arguments, printing and exit codes. One module a command."""

import argparse
import atexit
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from rectoverso.cli.printing import show_diagnostics
from rectoverso.core.diagnostic import InputError
from rectoverso.core.workers import collect_rarely

_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    """Without `argv`, it takes the process for its own, and ends it with the command's status."""
    statuses: list[int] = []
    if argv is None:
        # After every later handler, and before Python spends a twentieth of a small build on
        # taking its modules apart.
        atexit.register(lambda: statuses and os._exit(statuses[0]))
    statuses.append(_run(argv))
    sys.stdout.flush()
    sys.stderr.flush()
    return statuses[0]


def _run(argv: Sequence[str] | None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    collect_rarely()
    arguments = _parser().parse_args(argv)
    try:
        status: int = import_module(f"{__name__}.{arguments.module}").run(arguments)
        sys.stdout.flush()
    except InputError as failure:
        show_diagnostics([failure.diagnostic])
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # The reader, such as `head`, has had enough; Python would flush again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    return status


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"rectoverso {version('rectoverso')}")
        parser.exit()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="rectoverso", description="Compile maths flashcards from YAML to Anki packages."
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, summary: str, module: str = "") -> argparse.ArgumentParser:
        sentence = f"{summary[0].upper()}{summary[1:]}."
        added = commands.add_parser(name, help=summary, description=sentence)
        added.set_defaults(module=module or name)
        return added

    def take_paths(added: argparse.ArgumentParser) -> argparse.ArgumentParser:
        summary = "deck files or folders (default: cards/)"
        added.add_argument("paths", nargs="*", type=Path, metavar="PATH", help=summary)
        return added

    build = take_paths(command("build", "check the decks, then write their packages"))
    build.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("build"),
        metavar="DIR|FILE.apkg",
        help="a folder (default: build/), or one package for everything",
    )
    build.add_argument(
        "--previous",
        type=Path,
        metavar="APKG",
        help="the package that learners have, which counts along with the lock",
    )
    build.add_argument(
        "--locked",
        action=argparse.BooleanOptionalAction,
        help="write no id and no lock (the default when CI is set)",
    )

    check = take_paths(command("check", "report every problem, and write nothing"))
    check.add_argument("--format", choices=("text", "json", "github"), default="text")
    check.add_argument("--verdicts", action="store_true", help="list the verdict on each relation")
    check.add_argument("--strict", action="store_true", help="fail on warnings too")
    check.add_argument("--watch", action="store_true", help="check again at each save")

    take_paths(
        command("fix", "add the missing ids, update the lock, and repair what YAML would damage")
    )

    diff = command("diff", "say what a learner who has an earlier package will see change")
    diff.add_argument("old", type=Path, metavar="OLD.apkg")
    take_paths(diff).add_argument("--format", choices=("text", "json", "markdown"), default="text")

    importing = command("import", "turn notes, chapters, packages and tables into decks", "import_")
    importing.add_argument("sources", nargs="+", type=Path, metavar="SOURCE")
    importing.add_argument(
        "-o", "--output", type=Path, default=Path("cards"), metavar="DIR", help="default: cards/"
    )
    importing.add_argument(
        "--from",
        dest="kind",
        choices=("obsidian", "myst", "latex", "qa", "apkg", "csv"),
        help="the kind of source (default: recognised)",
    )

    preview = take_paths(command("preview", "show the cards in a browser, live"))
    preview.add_argument("--port", type=_port, metavar="N", help="default: a free one")
    preview.add_argument("--no-browser", action="store_true", help="only print the address")
    preview.add_argument("-o", "--output", type=Path, metavar="DIR", help="write a static site")
    preview.add_argument("--package", type=Path, metavar="APKG", help="the one the site offers")

    take_paths(command("sync", "build, then bring Anki on this machine up to date"))

    command("addon", "write the Anki add-on").add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("build"),
        metavar="DIR|FILE.ankiaddon",
        help="default: build/",
    )

    init = command("init", "start a deck repository")
    init.add_argument("folder", nargs="?", type=Path, default=Path(), metavar="DIR")
    return parser


def _port(written: str) -> int:
    if not (written.isdecimal() and int(written) < 2**16):
        raise argparse.ArgumentTypeError("a port is a number up to 65535")
    return int(written)
