"""Compile maths flashcards from YAML to Anki packages."""
