"""A goal to evidence: both sides evaluated in seeded models."""
