"""Relinks the ICU data that comes with Qt on Linux, without the nine tenths that go unused.

Qt has locale tables of its own. Here it asks ICU only to sort file names, and for the time zone.
"""

import re
import struct
import subprocess
import tempfile
from itertools import pairwise
from pathlib import Path

# The neutral sorting rules and the general tables: no old encodings, and no locale but the root.
KEPT = re.compile(
    rb"\w+/(coll/(root|ucadata|res_index)|\w+\.(icu|nrm)|[a-zA-Z64]{4,}\.res|res_index)"
)


def shrink(library: Path) -> None:
    content = library.read_bytes()
    archive = content[content.index(b"CmnD") - 12 :]  # the format's name, inside its header
    symbol = f"icudt{library.suffix[1:]}_dat"
    source = f'.section .rodata\n.balign 16\n.globl {symbol}\n{symbol}:\n.incbin "data"\n'
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "data").write_bytes(_filtered(archive))
        Path(folder, "data.s").write_text(source)
        for command in (
            ["as", "--noexecstack", "-o", "data.o", "data.s"],
            ["ld", "-shared", "-soname", library.name, "-o", library.resolve(), "data.o"],
        ):
            subprocess.run(command, cwd=folder, check=True)


def _filtered(archive: bytes) -> bytes:
    """After the header come a count, each item's two offsets, the names, and the items."""
    (header_size,) = struct.unpack_from("H", archive)
    body = archive[header_size:]
    (count,) = struct.unpack_from("I", body)
    offsets = list(struct.iter_unpack("II", body[4 : 4 + 8 * count]))
    # The table and the names stay where they are, so only the items' offsets change.
    first_item = offsets[0][1]
    table, items = [], b""
    for (name, start), (_, end) in pairwise(offsets):
        if KEPT.match(body, name):
            table += [name, first_item + len(items)]
            items += body[start:end]
    index = struct.pack(f"{1 + len(table)}I", len(table) // 2, *table)
    return archive[:header_size] + index + body[len(index) : first_item] + items
