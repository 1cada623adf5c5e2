"""What a user specifies, its defaults and its parsing; beliefs and `fit`."""
