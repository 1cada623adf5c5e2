"""The views of one unknown quantity: a proportion, a rate or a mean, with or without groups."""
