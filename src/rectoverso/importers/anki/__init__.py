"""Anki packages, and the HTML of their fields."""
