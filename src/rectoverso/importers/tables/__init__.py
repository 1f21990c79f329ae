"""Tables of cards: CSV, TSV, Anki's text export and spreadsheets."""
