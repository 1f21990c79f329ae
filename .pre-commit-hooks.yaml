- id: rectoverso-fix
  name: Give new cards their ids, and repair YAML quoting
  entry: rectoverso fix
  language: python
  files: \.ya?ml$
  pass_filenames: false
- id: rectoverso-check
  name: Check the decks
  entry: rectoverso check
  language: python
  # A picture or a preamble can break a deck too.
  always_run: true
  pass_filenames: false
