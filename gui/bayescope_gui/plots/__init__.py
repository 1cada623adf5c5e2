"""The on-screen renderer and its gestures."""
