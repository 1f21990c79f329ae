"""A whole project, compiled and linked."""

from pathlib import Path
from typing import NamedTuple

from rectoverso.compile.assembly import Assembly, assemble
from rectoverso.compile.compiled import CompiledFile, Depth
from rectoverso.driver.scheduler import Progress, compile_files
from rectoverso.workspace.project import Project


class Compilation(NamedTuple):
    project: Project
    compiled: dict[Path, CompiledFile]
    assembly: Assembly


def depths_for(found: Project, depth: Depth) -> dict[Path, Depth]:
    """The selected files go to `depth`, and the rest of the project as far as its ids."""
    depths: dict[Path, Depth] = dict.fromkeys(found.selected, depth)
    return depths | dict.fromkeys(found.others, "outline")


def compile_project(found: Project, depth: Depth, progress: Progress | None = None) -> Compilation:
    compiled = compile_files(depths_for(found, depth), found.root, progress)
    return Compilation(found, compiled, assemble(found, compiled))
