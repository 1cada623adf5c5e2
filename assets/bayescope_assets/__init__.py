"""Lessons and the icon."""
