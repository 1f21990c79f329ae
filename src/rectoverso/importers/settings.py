"""Values in other programs' settings, which may have any shape: a wrong one counts as missing."""

import json
from typing import Any

from rectoverso.core.diagnostic import InputError
from rectoverso.core.source import Source
from rectoverso.importers.texts import clean


def read_json(source: Source) -> Any:
    try:
        return json.loads(source.text)
    except (ValueError, RecursionError) as failure:
        message = f"this is not JSON: {getattr(failure, 'msg', 'it is too deep or too long')}"
        raise InputError("bad-settings", message, source.span(getattr(failure, "pos", 0))) from None


def lookup(settings: Any, *path: str) -> Any:
    for key in path:
        settings = settings.get(key) if isinstance(settings, dict) else None
    return settings


def strings(settings: Any, *path: str) -> list[str]:
    values = lookup(settings, *path)
    return list(filter(None, map(string, values))) if isinstance(values, list) else []


def string(settings: Any, *path: str) -> str:
    value = lookup(settings, *path)
    return clean(value).strip() if isinstance(value, str) else ""


def mapping(settings: Any, *path: str) -> dict[str, Any]:
    value = lookup(settings, *path)
    return value if isinstance(value, dict) else {}
