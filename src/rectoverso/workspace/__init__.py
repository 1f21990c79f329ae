"""The project on disk: its settings, files and attachments."""
