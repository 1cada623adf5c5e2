"""Slides: one HTML file that steps through a study in a browser.

`marks` draws in shares of a plot, and `panels` puts words around it, so the browser lays the plots out for its own
screen. `document` joins them with the style and the script.
"""
