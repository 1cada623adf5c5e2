"""Writing a GIF frame by frame. Pillow's own `save` holds every frame in memory until the last has come."""

from collections.abc import Iterable
from typing import BinaryIO

import numpy as np
from PIL import GifImagePlugin, Image, ImageColor

from bayescope.arrays import Array
from bayescope.scene.theme import Theme

_UNCHANGED = 255
"""The palette's transparent entry, through which the frame before shows."""
_PALETTE_BYTES = 3 * 256
_KEEP_FRAME = 1
"""The disposal method that leaves a frame in place under the next."""
_TRAILER = b";"

# Pillow looks colours up to 6 bits, so an entry very near the paper's could take its place.
_LOOKUP_STEP = 4
_LEAST_DISTANCE_FROM_PAPER = 6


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
    samples
        Some typical frames, from which the palette is chosen.
    theme
        Its colours are kept exactly.
    """

    def __init__(self, stream: BinaryIO, samples: Iterable[Image.Image], theme: Theme) -> None:
        self._stream = stream
        self._palette = _palette(samples, theme)
        self._last: Array | None = None

    def add(self, frame: Image.Image, milliseconds: int) -> None:
        """Write the next frame, an RGB image of the same size as the others."""
        indexed = frame.quantize(palette=self._palette, dither=Image.Dither.NONE)
        pixels = np.asarray(indexed)
        if self._last is None:
            indexed.putpalette(bytes(indexed.getpalette() or []).ljust(_PALETTE_BYTES, b"\0"))
            header, _ = GifImagePlugin.getheader(indexed, info={"loop": 0, "optimize": False})
            self._stream.writelines(header)
            self._write(indexed, (0, 0), duration=milliseconds)
        else:
            changed = pixels != self._last
            # A frame cannot be empty, even if nothing has changed.
            left, top, right, bottom = Image.fromarray(changed).getbbox() or (0, 0, 1, 1)
            part = np.s_[top:bottom, left:right]
            patch = Image.fromarray(np.where(changed[part], pixels[part], np.uint8(_UNCHANGED)))
            self._write(patch, (left, top), duration=milliseconds, transparency=_UNCHANGED)
        self._last = pixels

    def finish(self) -> None:
        """End the file, after its last frame."""
        self._stream.write(_TRAILER)

    def _write(self, image: Image.Image, offset: tuple[int, int], **options: int) -> None:
        self._stream.writelines(GifImagePlugin.getdata(image, offset, disposal=_KEEP_FRAME, **options))
