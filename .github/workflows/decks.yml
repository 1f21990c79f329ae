# Checks pull requests. On main, commits the new ids and the lock, and publishes the decks as a
# release. If GitHub Pages is on (source: GitHub Actions), the cards go there too.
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
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install Rectoverso
        run: pip install "${RECTOVERSO:?set it at the top of this workflow}"
      - name: Check the decks
        run: rectoverso check --format github
      - name: Fetch the last published package
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          last=$(gh release list --exclude-drafts --limit 1000 --json tagName \
            --jq 'map(.tagName | select(startswith("decks-"))) | max // ""')
          if [ -n "$last" ]; then
            gh release download "$last" --pattern decks.apkg --output "$RUNNER_TEMP/last.apkg"
          fi
      - name: Say what learners will see change
        run: |
          if [ -f "$RUNNER_TEMP/last.apkg" ]; then
            rectoverso diff "$RUNNER_TEMP/last.apkg" --format markdown > "$RUNNER_TEMP/changes.md"
            printf '## Since the last release\n\n' >> "$GITHUB_STEP_SUMMARY"
            head --bytes 900000 "$RUNNER_TEMP/changes.md" >> "$GITHUB_STEP_SUMMARY"
          fi

  publish:
    if: github.ref == 'refs/heads/main' && github.event_name != 'pull_request'
    runs-on: ubuntu-latest
    # Each release is the baseline of the next, so they are made one at a time.
    concurrency: publish-decks
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
        with:
          ref: main
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install Rectoverso
        run: pip install "${RECTOVERSO:?set it at the top of this workflow}"
      - name: Fetch the last published package
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          last=$(gh release list --exclude-drafts --limit 1000 --json tagName \
            --jq 'map(.tagName | select(startswith("decks-"))) | max // ""')
          if [ -n "$last" ]; then
            gh release download "$last" --pattern decks.apkg --output "$RUNNER_TEMP/last.apkg"
          fi
      # The last release counts as history too: a revert takes the lock back, but not the learners.
      - name: Build
        run: |
          rectoverso fix
          if [ -f "$RUNNER_TEMP/last.apkg" ]; then
            rectoverso build --no-locked -o build/decks.apkg --previous "$RUNNER_TEMP/last.apkg"
            rectoverso diff "$RUNNER_TEMP/last.apkg" --format markdown > build/changes.md
          else
            rectoverso build --no-locked -o build/decks.apkg
            echo "The first release." > build/changes.md
          fi
          rectoverso addon -o build/rectoverso.ankiaddon
      - name: Commit the ids of new cards, and the lock
        run: |
          git add --all
          git reset --quiet -- build
          if ! git diff --cached --quiet; then
            git config user.name "github-actions[bot]"
            git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
            git commit --message "Record the decks as they are published"
            git push
          fi
      - name: Publish, unless nothing has changed
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          if [ "$(wc -c < build/changes.md)" -gt 120000 ]; then
            echo "Too many changes to list. See the deck's description after importing." > build/changes.md
          fi
          cat - build/changes.md > build/notes.md << END
          Open decks.apkg in Anki. Install rectoverso.ankiaddon first, and updates will keep your tags and tidy up by themselves.
          The add-on can follow this address, which always gives the latest release:
          $GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/latest/download/decks.apkg

          END
          if ! cmp --silent build/decks.apkg "$RUNNER_TEMP/last.apkg"; then
            gh release create "decks-$(date -u +%Y-%m-%d-%H%M%S)" \
              build/decks.apkg build/rectoverso.ankiaddon \
              --notes-file build/notes.md --target "$(git rev-parse HEAD)" --latest
          fi
      - name: Write the site
        if: github.event.repository.has_pages
        run: rectoverso preview -o build/site --package build/decks.apkg
      - uses: actions/upload-pages-artifact@v5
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
      - uses: actions/deploy-pages@v5
