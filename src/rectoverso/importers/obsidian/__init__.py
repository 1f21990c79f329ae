"""Obsidian vaults, and the cards that its plugins find in them."""
