"""A deck file to notes, and all the files to one linked project."""
