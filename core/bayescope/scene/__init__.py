"""From a fit to panels of marks. Every decision about a picture is made here, once, for all renderers."""
