"""The parts of a scene that need a function along x: its grid, the points, the bands, and the views of them."""
