"""Writing a GIF frame by frame. Pillow's own `save` holds every frame in memory until the last has come."""

from collections.abc import Iterable
from typing import BinaryIO, NamedTuple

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
_LEAST_DISTANCE = 6

_SHADES = 40
"""From the paper to the full colour of a heat map."""
_MOST_SHADES = 120


class Palette(NamedTuple):
    """The colours that all frames share, so that none flickers.

    Attributes
    ----------
    image
        Holds them, for Pillow.
    flat
        How many of the first are those of whole areas. The others are for the edges of lines and letters.
    """

    image: Image.Image
    flat: int


def palette_of(samples: Iterable[Image.Image], theme: Theme, shaded: Iterable[str]) -> Palette:
    """Return the theme's own colours, even shades of the `shaded` ones, and those that best cover the samples."""
    names = dict.fromkeys([theme.paper, theme.grid, theme.ink, *theme.roles.values(), *theme.series])
    exact = np.array([ImageColor.getrgb(name) for name in names])
    ends = np.reshape([ImageColor.getrgb(name) for name in shaded], (-1, 3))
    count = min(_SHADES, _MOST_SHADES // max(len(ends), 1))
    shades = np.linspace(exact[_PAPER], ends, count, endpoint=False)[1:].reshape(-1, 3).round()
    flat = np.vstack([exact, _clear_of_paper(shades, exact[_PAPER])])
    found = [pair for sample in samples for pair in sample.getcolors(sample.width * sample.height) or ()]
    counts, colours = (np.array(column) for column in zip(*found, strict=True))
    # The root keeps wide flat areas from taking the entries that the edges of thin lines need.
    pool = np.repeat(colours.astype(np.uint8), np.sqrt(counts).astype(int), axis=0)
    reduced = Image.fromarray(pool[None]).quantize(_UNCHANGED - len(flat), Image.Quantize.MEDIANCUT)
    others = _clear_of_paper(np.reshape(reduced.getpalette() or [], (-1, 3)), exact[_PAPER])
    # One that is nearly a shade would only break that shade's area up.
    others = others[np.abs(others[:, None] - flat).max(axis=-1).min(axis=1) > _LEAST_DISTANCE]
    image = Image.new("P", (1, 1))
    image.putpalette(np.vstack([flat, others]).astype(np.uint8).tobytes())
    return Palette(image, len(flat))


def _clear_of_paper(colours: Array, paper: Array) -> Array:
    distances = np.linalg.norm(colours - paper // _LOOKUP_STEP * _LOOKUP_STEP, axis=1)
    return np.asarray(colours[distances > _LEAST_DISTANCE])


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

    def __init__(self, stream: BinaryIO, palette: Palette) -> None:
        self.size = 0
        self._stream = stream
        self._palette = palette.image
        self._shown: Array | None = None
        colours = np.reshape(palette.image.getpalette() or [], (-1, 3))
        self._distances = np.abs(colours[:, None] - colours).max(axis=-1)
        # A smooth area shows any trace of what has gone.
        self._distances[:, : palette.flat] = _FARTHEST

    def add(self, frame: Image.Image, milliseconds: int, tolerance: int) -> None:
        """Write the next frame, an RGB image of the same size as the others.

        A pixel on an edge stays as it is if its red, green and blue are within `tolerance` of the new ones.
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
