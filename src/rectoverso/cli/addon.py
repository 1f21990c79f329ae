from argparse import Namespace
from pathlib import Path

from rectoverso.cli.printing import say
from rectoverso.workspace import addon, files


def run(arguments: Namespace) -> int:
    write(arguments.output)
    return 0


def write(output: Path) -> None:
    """Like `build`, take a name without the suffix for a folder."""
    path = output if output.suffix == ".ankiaddon" else output / addon.FILE_NAME
    files.write_files({path: addon.to_bytes()})
    say(f"Wrote {files.display_name(path)}.")
    say("To install it, choose Tools → Add-ons → Install from file in Anki, then restart Anki.")
