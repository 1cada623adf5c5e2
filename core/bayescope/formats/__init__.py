"""Saved beliefs and studies: their tags, versions and migrations."""
