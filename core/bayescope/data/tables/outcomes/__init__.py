"""Tables about one unknown quantity: a column of outcomes, perhaps with trials or exposure and with groups."""
