# Checks pull requests. On main, publishes the decks as a release, built against the last one so
# that learners keep their tags. If GitHub Pages is on (source: GitHub Actions), the cards go there.
name: Decks

on:
  pull_request:
  push:
    branches: [main]
  workflow_dispatch:

env:
  # Where pip finds Rectoverso: git+https://HOST/OWNER/rectoverso.git@TAG
  RECTOVERSO: "."

permissions:
  contents: read

jobs:
  check:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install Rectoverso
        run: pip install "${RECTOVERSO:?set it at the top of this workflow}"
      - name: Check the decks
        run: rectoverso check --format github

  publish:
    if: github.ref == 'refs/heads/main' && github.event_name != 'pull_request'
    runs-on: ubuntu-latest
    # Each release is the baseline of the next, so they are made one at a time.
    concurrency: publish-decks
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          ref: main
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install Rectoverso
        run: pip install "${RECTOVERSO:?set it at the top of this workflow}"
      - name: Commit the ids of new cards
        run: |
          rectoverso fix
          git add --all
          if ! git diff --cached --quiet; then
            git config user.name "github-actions[bot]"
            git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
            git commit --message "Give the new cards their ids"
            git push
          fi
      - name: Fetch the last published package
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          last=$(gh release list --exclude-drafts --limit 1000 --json tagName \
            --jq 'map(.tagName | select(startswith("decks-"))) | max // ""')
          if [ -n "$last" ]; then
            gh release download "$last" --pattern decks.apkg --output "$RUNNER_TEMP/last.apkg"
          fi
      - name: Build
        run: |
          if [ -f "$RUNNER_TEMP/last.apkg" ]; then
            rectoverso build --locked -o build/decks.apkg --previous "$RUNNER_TEMP/last.apkg"
            rectoverso diff "$RUNNER_TEMP/last.apkg" --format markdown > build/notes.md
          else
            rectoverso build --locked -o build/decks.apkg
            echo "Import decks.apkg into Anki." > build/notes.md
          fi
      - name: Publish, unless nothing has changed
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          if [ "$(wc -c < build/notes.md)" -gt 120000 ]; then
            echo "Too many changes to list. See the deck's description after importing." > build/notes.md
          fi
          if ! cmp --silent build/decks.apkg "$RUNNER_TEMP/last.apkg"; then
            gh release create "decks-$(date -u +%Y-%m-%d-%H%M%S)" build/decks.apkg \
              --target "$(git rev-parse HEAD)" --notes-file build/notes.md
          fi
      - name: Write the site
        if: github.event.repository.has_pages
        run: rectoverso preview -o build/site --package build/decks.apkg
      - uses: actions/upload-pages-artifact@v3
        if: github.event.repository.has_pages
        with:
          path: build/site

  pages:
    if: github.event.repository.has_pages
    needs: publish
    runs-on: ubuntu-latest
    environment: github-pages
    permissions:
      id-token: write
      pages: write
    steps:
      - uses: actions/deploy-pages@v4
