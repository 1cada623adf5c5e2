"""The functions that the weights multiply."""
