"""Compile maths flashcards from YAML to Anki packages."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rectoverso.diagnostic import Diagnostic
    from rectoverso.pipeline import Report, build, check, diff, fix, load

__all__ = ["Diagnostic", "Report", "build", "check", "diff", "fix", "load"]


def __getattr__(name: str) -> Any:
    # Importing one module of the package must not cost the import of them all.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from rectoverso import pipeline

    return getattr(pipeline, name)
