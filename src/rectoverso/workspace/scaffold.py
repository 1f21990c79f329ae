"""The files that start a deck repository."""

import json
import os
from pathlib import Path
from typing import NamedTuple

from rectoverso.core.resources import template
from rectoverso.deckfile.schema import schema
from rectoverso.workspace import files, project
from rectoverso.workspace.files import Rewrite

WORKFLOW = ".github/workflows/decks.yml"


class Scaffold(NamedTuple):
    created: list[Path]
    kept: list[Path]
    """The files that were already there, and were left alone."""


def start_project(folder: Path) -> Scaffold:
    contents = {
        ".gitignore": template("project/gitignore"),
        WORKFLOW: template("project/workflow.yml"),
        ".vscode/settings.json": template("project/settings.json"),
        ".vscode/tasks.json": template("project/tasks.json"),
        "rectoverso.schema.json": json.dumps(schema(), indent=1) + "\n",
    }
    cards = folder / project.DEFAULT_FOLDER
    if not any(cards.rglob("*.y*ml")):
        contents[f"{project.DEFAULT_FOLDER}/example.yaml"] = template("project/example.yaml")
    wanted = {folder / name: text.encode() for name, text in contents.items()}
    # A second namespace would turn every published note into a new one.
    root = project.root_above(files.real(cards)) or cards
    own = {project.CONFIG: project.new_namespace()[1], project.LOCK: template("project/lock")}
    found = [root / name for name in own if os.path.lexists(root / name)]
    new = {path: Rewrite(None, data) for path, data in wanted.items() if not os.path.lexists(path)}
    if not found:
        new |= {root / name: Rewrite(None, text.encode()) for name, text in own.items()}
        new |= project.merging(root / project.LOCK)
    files.write_sources(root, new)
    return Scaffold(list(new), [path for path in (*wanted, *found) if path not in new])
