"""The window, the exporters and the command line. Importing this package loads no Qt."""
