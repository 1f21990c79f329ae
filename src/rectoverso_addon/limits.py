"""Bounds on other people's packages, far above real use. docs/updating.md states them."""

PACKAGE_BYTES = 512 * 2**20
"""As downloaded, and again as unpacked."""
MANIFEST_BYTES = 128 * 2**20
MEDIA_FILES = 50_000
DECKS = 10_000
NAME_BYTES = 4000
"""Of a deck, an id or a namespace."""
CARDS_IN_A_NOTE = 500
SILENT_SECONDS = 20
DOWNLOAD_SECONDS = 900
