"""A claim to a goal: definitions written out, and a sort for each name."""
