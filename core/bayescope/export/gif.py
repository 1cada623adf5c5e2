"""Writing a GIF frame by frame. Pillow's own `save` holds every frame in memory until the last has come."""

from collections.abc import Iterable
from typing import BinaryIO

import numpy as np
from PIL import GifImagePlugin, Image, ImageColor

from bayescope.arrays import Array
from bayescope.scene.theme import Theme

_UNCHANGED = 255


def _palette(samples: Iterable[Image.Image], theme: Theme) -> Image.Image:
    """The theme's own colours, and those that best cover the samples. Frames share it, so none flickers."""
    names = dict.fromkeys([theme.paper, theme.grid, theme.ink, *theme.roles.values(), *theme.series])
    exact = np.array([ImageColor.getrgb(name) for name in names])
    found = [pair for sample in samples for pair in sample.getcolors(sample.width * sample.height) or ()]
    counts, colours = (np.array(column) for column in zip(*found, strict=True))
    # The root keeps wide flat areas from taking the entries that the edges of thin lines need.
    pool = np.repeat(colours.astype(np.uint8), np.sqrt(counts).astype(int), axis=0)
    reduced = Image.fromarray(pool[None]).quantize(_UNCHANGED - len(exact), Image.Quantize.MEDIANCUT)
    others = np.reshape(reduced.getpalette() or [], (-1, 3))
    # Pillow looks colours up to 6 bits, so an entry very near the paper's could take its place.
    others = others[np.linalg.norm(others - exact[0] // 4 * 4, axis=1) > 6]
    palette = Image.new("P", (1, 1))
    palette.putpalette(np.vstack([exact, others]).astype(np.uint8).tobytes())
    return palette


class GifWriter:
    """Each frame after the first holds only the pixels that changed. The animation repeats for ever."""

    def __init__(self, stream: BinaryIO, samples: Iterable[Image.Image], theme: Theme) -> None:
        self._stream, self._palette = stream, _palette(samples, theme)
        self._last: Array | None = None

    def add(self, frame: Image.Image, milliseconds: int) -> None:
        indexed = frame.quantize(palette=self._palette, dither=Image.Dither.NONE)
        now, left, top = np.asarray(indexed), 0, 0
        if self._last is None:
            indexed.putpalette(bytes(indexed.getpalette() or []).ljust(768, b"\0"))
            self._stream.writelines(GifImagePlugin.getheader(indexed, info={"loop": 0, "optimize": False})[0])
            options = {}
        else:
            changed = now != self._last
            left, top, right, bottom = Image.fromarray(changed).getbbox() or (0, 0, 1, 1)
            part = np.s_[top:bottom, left:right]
            indexed = Image.fromarray(np.where(changed[part], now[part], np.uint8(_UNCHANGED)))
            options = {"transparency": _UNCHANGED}
        self._stream.writelines(
            GifImagePlugin.getdata(indexed, (left, top), duration=milliseconds, disposal=1, **options)
        )
        self._last = now

    def finish(self) -> None:
        self._stream.write(b";")
