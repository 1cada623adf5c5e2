"""The main window, its actions, and how it starts and ends."""
