"""Reads an image file, to be stored in a lesson."""

import re
import zlib
from io import BytesIO
from pathlib import Path

from marginlab.solver.basics.errors import InputError
from marginlab.solver.files.limits import read_bytes

_LONGEST_SIDE = 1400  # pixels: as wide as a slide


def stored_image(path: Path) -> tuple[str, bytes]:
    """Returns a name for the image that Markdown can hold, and the image as a PNG file."""
    from PIL import Image, ImageOps  # late, to keep the start quick

    content, png = read_bytes(path), BytesIO()
    try:
        with Image.open(BytesIO(content), formats=("PNG", "JPEG", "GIF", "BMP")) as opened:
            image = ImageOps.exif_transpose(opened).convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError):
        raise InputError(f"{path.name} cannot be read as a PNG, JPEG, GIF or BMP image.") from None
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    image.save(png, "PNG")
    stem = re.sub(r"[^A-Za-z0-9]+", "-", path.stem)[:30]
    return f"{stem}-{zlib.crc32(content):08x}.png", png.getvalue()
