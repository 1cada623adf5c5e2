"""Questions whose answer is an x: which one gave a reading, and at which one a limit is reached."""
