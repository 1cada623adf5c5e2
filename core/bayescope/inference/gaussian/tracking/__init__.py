"""The Gaussian engine's trackers: for known or learned noise, with or without fading."""
