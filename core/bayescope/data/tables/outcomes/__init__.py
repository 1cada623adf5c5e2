"""A column of outcomes, perhaps with trials or exposure: against an x, or about one quantity and its groups."""
