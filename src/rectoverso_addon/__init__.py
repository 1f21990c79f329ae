"""Runs inside Anki, and brings a learner's collection to match a Rectoverso package."""
