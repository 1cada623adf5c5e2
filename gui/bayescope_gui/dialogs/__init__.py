"""Dialogs and file choosers. None of them blocks the event loop."""
