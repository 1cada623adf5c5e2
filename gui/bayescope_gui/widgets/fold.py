"""A heading that folds its controls away."""

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QVBoxLayout, QWidget

from bayescope_gui.widgets.glyphs import GlyphButton


class Fold(QWidget):
    """A heading, a `gist` that is always in sight, and a `body` that the heading shows and hides.

    It is folded at first, and from then on as the user last left it.
    """

    def __init__(self, title: str, tip: str, gist: QWidget, body: QWidget) -> None:
        super().__init__()
        self._body = body
        self._key = f"unfolded/{title}"
        self.heading = GlyphButton("right", title, tip, title)
        self.heading.setProperty("look", "fold")
        self.heading.setCheckable(True)
        self.heading.toggled.connect(self._show_body)
        self.heading.clicked.connect(lambda on: QSettings().setValue(self._key, on))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 4, 8, 2)
        layout.setSpacing(3)
        for widget in (self.heading, gist, body):
            layout.addWidget(widget)
        body.hide()
        self.heading.setChecked(bool(QSettings().value(self._key, False, bool)))

    def _show_body(self, on: bool) -> None:
        self.heading.display("down" if on else "right")
        self._body.setVisible(on)
