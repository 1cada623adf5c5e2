"""How an observation scatters about the function."""
