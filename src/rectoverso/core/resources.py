"""The files of `templates/`, of which there is one copy: a wheel holds it inside the package."""

from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_IS_CHECKOUT = _PACKAGE.parent.name == "src" and (_PACKAGE.parents[1] / "templates").is_dir()

TEMPLATES = (_PACKAGE.parents[1] if _IS_CHECKOUT else _PACKAGE) / "templates"


@cache
def template(name: str) -> str:
    return (TEMPLATES / name).read_text(encoding="utf-8")
