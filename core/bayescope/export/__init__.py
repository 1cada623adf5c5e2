"""Figures, animations, numbers and scripts from a study. Only `clipboard` needs Qt."""
