"""How a field holds the variants of a card. templates/cards/variants.js picks among them.

What varies stands in the text as its first variant, and all its variants follow the text in a
`<template>`, which nothing shows. So the text reads well in Anki's browser, and without scripts.
"""

import re
from collections.abc import Sequence

_TEMPLATE = re.compile(r"<template data-slot=.*?</template>", re.DOTALL)


def place(slot: int, variants: Sequence[str]) -> str:
    return f'<span class="rv-varied" data-slot="{slot}">{variants[0]}</span>'


def template(slot: int, variants: Sequence[str]) -> str:
    items = "".join(f"<span>{variant}</span>" for variant in variants)
    return f'<template data-slot="{slot}">{items}</template>'


def first_only(field: str) -> str:
    return _TEMPLATE.sub("", field)
