"""Diagnostics, source positions, the model, limits and ids: what every stage shares."""
