"""The study on screen, its history, and the work and the playing that change it."""
