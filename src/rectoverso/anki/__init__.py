"""Note types, and the package reader and writer. The only user of genanki."""
