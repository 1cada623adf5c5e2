"""Writing a GIF frame by frame. Pillow's own `save` holds every frame in memory until the last has come."""

from collections.abc import Iterable
from typing import BinaryIO

import numpy as np
from PIL import GifImagePlugin, Image, ImageColor

from bayescope.arrays import Array
from bayescope.scene.theme import Theme

_UNCHANGED = 255
"""The palette's transparent entry, through which the frame before shows."""
_PAPER = 0
"""The palette's entry for the paper."""
_FARTHEST = 255
_PALETTE_BYTES = 3 * 256
_KEEP_FRAME = 1
"""The disposal method that leaves a frame in place under the next."""
_TRAILER = b";"

# Pillow looks colours up to 6 bits, so an entry very near the paper's could take its place.
_LOOKUP_STEP = 4
_LEAST_DISTANCE_FROM_PAPER = 6


def palette_of(samples: Iterable[Image.Image], theme: Theme) -> Image.Image:
    """Return the theme's own colours, and those that best cover the samples. Frames share them, so none flickers."""
    names = dict.fromkeys([theme.paper, theme.grid, theme.ink, *theme.roles.values(), *theme.series])
    exact = np.array([ImageColor.getrgb(name) for name in names])
    found = [pair for sample in samples for pair in sample.getcolors(sample.width * sample.height) or ()]
    counts, colours = (np.array(column) for column in zip(*found, strict=True))
    # The root keeps wide flat areas from taking the entries that the edges of thin lines need.
    pool = np.repeat(colours.astype(np.uint8), np.sqrt(counts).astype(int), axis=0)
    reduced = Image.fromarray(pool[None]).quantize(_UNCHANGED - len(exact), Image.Quantize.MEDIANCUT)
    others = np.reshape(reduced.getpalette() or [], (-1, 3))
    paper = exact[0] // _LOOKUP_STEP * _LOOKUP_STEP
    others = others[np.linalg.norm(others - paper, axis=1) > _LEAST_DISTANCE_FROM_PAPER]
    palette = Image.new("P", (1, 1))
    palette.putpalette(np.vstack([exact, others]).astype(np.uint8).tobytes())
    return palette


class GifWriter:
    """Writes an animation that repeats for ever. Each frame after the first holds only the pixels that changed.

    Parameters
    ----------
    stream
        Where to write.
    palette
        From `palette_of`.

    Attributes
    ----------
    size : int
        The bytes that are written so far.
    """

    def __init__(self, stream: BinaryIO, palette: Image.Image) -> None:
        self.size = 0
        self._stream = stream
        self._palette = palette
        self._shown: Array | None = None
        colours = np.reshape(palette.getpalette() or [], (-1, 3))
        self._distances = np.abs(colours[:, None] - colours).max(axis=-1)
        self._distances[:, _PAPER] = _FARTHEST  # a trace of what has gone shows most on bare paper

    def add(self, frame: Image.Image, milliseconds: int, tolerance: int) -> None:
        """Write the next frame, an RGB image of the same size as the others.

        A pixel stays as it is if it is within `tolerance` of its new colour, in levels of red, green and blue.
        """
        indexed = frame.quantize(palette=self._palette, dither=Image.Dither.NONE)
        pixels = np.array(indexed)
        if self._shown is None:
            indexed.putpalette(bytes(indexed.getpalette() or []).ljust(_PALETTE_BYTES, b"\0"))
            header, _ = GifImagePlugin.getheader(indexed, info={"loop": 0, "optimize": False})
            self._write(header)
            self._write_image(indexed, (0, 0), duration=milliseconds)
            self._shown = pixels
            return
        changed = pixels != self._shown
        changed[changed] = self._distances[self._shown[changed], pixels[changed]] > tolerance
        # A frame cannot be empty, even if nothing has changed.
        left, top, right, bottom = Image.fromarray(changed).getbbox() or (0, 0, 1, 1)
        part = np.s_[top:bottom, left:right]
        patch = Image.fromarray(np.where(changed[part], pixels[part], np.uint8(_UNCHANGED)))
        self._write_image(patch, (left, top), duration=milliseconds, transparency=_UNCHANGED)
        np.copyto(self._shown, pixels, where=changed)

    def finish(self) -> None:
        """End the file, after its last frame."""
        self._write([_TRAILER])

    def _write_image(self, image: Image.Image, offset: tuple[int, int], **options: int) -> None:
        self._write(GifImagePlugin.getdata(image, offset, disposal=_KEEP_FRAME, **options))

    def _write(self, blocks: Iterable[bytes]) -> None:
        self.size += self._stream.write(b"".join(blocks))
