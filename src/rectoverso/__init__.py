"""Compile maths flashcards from YAML to Anki packages."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rectoverso.api import Report, build, check, diff, fix, load
    from rectoverso.core.diagnostic import Diagnostic

__all__ = ["Diagnostic", "Report", "build", "check", "diff", "fix", "load"]


def __getattr__(name: str) -> Any:
    # Importing one module of the package must not cost the import of them all.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from rectoverso import api

    return getattr(api, name)
