"""TeX formulas: tokens, macros, and whether Anki will draw them."""
