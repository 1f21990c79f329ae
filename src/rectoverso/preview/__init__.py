"""Notes as two pages: the author's, live, and the learner's, as a static site.

`sides` draws a card as Anki does, `cards` puts it as the pages read it, and `assets` lists their
files. For the author, `watcher` keeps a `catalogue` that `server` serves, with each problem on the
card that `card_lines` finds. For the learner, `site` writes out what `course` lets through.
"""
