"""Draft cards from chapters in MyST, in plain Markdown, or in a notebook."""
