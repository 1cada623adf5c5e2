"""The window. Importing this package loads no Qt."""

import os

# pyqtgraph obeys this variable, which is often set for other programs. It must use the same Qt as the window.
os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"
