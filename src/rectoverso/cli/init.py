from argparse import Namespace

from rectoverso.cli.printing import say
from rectoverso.workspace import files
from rectoverso.workspace.scaffold import WORKFLOW, start_project


def run(arguments: Namespace) -> int:
    created, kept = start_project(arguments.folder)
    for path in created:
        say(f"Created {files.display_name(path)}")
    for path in kept:
        say(f"Left {files.display_name(path)} as it was")
    say("\nNext, run `rectoverso build` in that folder, and import the package into Anki.")
    say(f"To publish from GitHub, set RECTOVERSO at the top of {WORKFLOW}.")
    return 0
