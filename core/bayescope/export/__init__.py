"""Figures, animations, numbers and scripts from a study, without Qt.

A `request.Request` says what is wanted. `job.export` writes it to files, and `content.content_of` returns it in memory.
A figure goes from `sheets` (what is on each page) through `layout` (where) to `drawing` (matplotlib, which is imported
only then).
"""
