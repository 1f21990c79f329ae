"""HTML as Markdown, whether it is a field of Anki's or stands in a note."""
