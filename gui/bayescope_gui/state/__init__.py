"""The study on screen, and the work and the playing that change it."""
