"""Notes as a page to browse.

`sides` draws a card as Anki does, `catalogue` gathers the cards for the page in templates/preview,
and `assets` lists that page's files. `site` writes them out; `server` serves them, kept up to date
by `watcher` and given its verdicts by `prover`.
"""
