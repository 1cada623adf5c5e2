"""The study value, its edits, its fit and its file."""
