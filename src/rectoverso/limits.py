"""Bounds on the input, far above real use. docs/limits.md states them for users."""

FILE_BYTES = 64 * 2**20
PREAMBLE_BYTES = 2**20
MEDIA_BYTES = 100 * 2**20
UNPACKED_BYTES = 512 * 2**20
YAML_DEPTH = 32
ALIASED_CHARACTERS = 16 * 2**20
TEXT_CHARACTERS = 100_000
STEPS = 1000
DRILLED_CHARACTERS = 32 * 2**20
FORMULA_CHARACTERS = 20_000
FORMULA_DEPTH = 100
MACRO_TOKENS = 100_000
CLOZE_DEPTH = 8
CLOZE_NUMBER = 500
"""Anki makes empty cards of higher numbers."""
