- id: rectoverso-fix
  name: Give new cards their ids, update the lock, and repair YAML quoting
  entry: rectoverso fix
  language: python
  # A picture or a preamble changes notes too.
  always_run: true
  pass_filenames: false
- id: rectoverso-check
  name: Check the decks
  entry: rectoverso check
  language: python
  # A picture or a preamble can break a deck too.
  always_run: true
  pass_filenames: false
