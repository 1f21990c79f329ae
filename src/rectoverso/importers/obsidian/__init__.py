"""START/END notes, in the syntax of the Obsidian_to_Anki plugin."""
