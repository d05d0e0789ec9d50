"""Builds the fonts in resources/fonts from Noto Sans, which has clear Greek and every subscript.

Noto Sans lacks most mathematical signs, so they are taken from its companion fonts. Its lines are
also spaced for tall scripts, which a small screen has no room for.

Needs fonttools. Usage: python fonts.py FOLDER, where FOLDER holds the Noto fonts, as
/usr/share/fonts/truetype/noto does once Debian's fonts-noto-core is installed.
"""

import sys
from io import BytesIO
from pathlib import Path

from fontTools.merge import Merger
from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont

FAMILY = "MarginLab Sans"
ASCENT, DESCENT = 930, 250  # thousandths of the type size
SIGNS = {*range(0x2190, 0x2400), *range(0x25A0, 0x2800), *range(0x1D400, 0x1D434)}
SIGNS |= {*range(0x1D6A8, 0x1D6E2)}
"""Arrows, operators, shapes, ticks and crosses, and the bold Latin and Greek that name vectors."""
COMPANIONS = ("NotoSansMath", "NotoSansSymbols2", "NotoSansSymbols")


def only(path: Path, characters: set[int]) -> BytesIO:
    """Returns a font file with just these characters."""
    font, file = TTFont(path), BytesIO()
    subsetter = Subsetter(Options(drop_tables=["MATH", "GSUB", "GPOS", "GDEF", "vhea", "vmtx"]))
    subsetter.populate(unicodes=characters)
    subsetter.subset(font)
    font.save(file)
    return file


def build(folder: Path, style: str) -> None:
    parts: list[Path | BytesIO] = [folder / f"NotoSans-{style}.ttf"]
    for name in COMPANIONS:
        missing = SIGNS.difference(*(TTFont(part).getBestCmap() for part in parts))
        parts.append(only(folder / f"{name}-Regular.ttf", missing))
    font = Merger().merge(parts)
    lines, windows = font["hhea"], font["OS/2"]
    lines.ascent = windows.sTypoAscender = windows.usWinAscent = ASCENT
    lines.descent = windows.sTypoDescender = -DESCENT
    windows.usWinDescent = DESCENT
    file_name = f"{FAMILY.replace(' ', '')}-{style}"
    for number, text in {1: FAMILY, 3: file_name, 4: f"{FAMILY} {style}", 6: file_name}.items():
        font["name"].removeNames(nameID=number)
        font["name"].setName(text, number, platformID=3, platEncID=1, langID=0x409)
    font.save(Path(__file__).parents[1] / "fonts" / f"{file_name}.ttf")


if __name__ == "__main__":
    for style in ("Regular", "Bold"):
        build(Path(sys.argv[1]), style)
