"""A card's text as HTML: Markdown, maths, clozes and media."""
