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
FORMULA_CHARACTERS = 10_000
FORMULA_DEPTH = 100
MATHJAX_SECONDS: float = 10
MACRO_TOKENS = 100_000
VARIANTS = 200
VALUES_IN_A_SET = 100_000
DRAWING_STEPS = 100_000
"""Values tried, and conditions tested, in search of one card's variants."""
RESULT_DECIMALS = 30
COMPUTE_SECONDS = 10
CURVES = 8
POINTS_IN_A_PLOT = 500
"""Terms of a sequence, or bars of a mass function."""
CLOZE_DEPTH = 8
CLOZES_IN_A_FORMULA = 50
CLOZE_NUMBER = 500
"""Anki makes empty cards of higher numbers."""
EXPRESSION_SECONDS = 2
"""For one of a vault's regular expressions on one note."""
WORKBOOK_SECONDS = 10
