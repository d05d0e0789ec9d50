"""What Orange adds to a table: rows of types and flags below the names, or prefixes on them."""

import re

_TYPES = {
    *("c", "continuous", "n", "numeric", "d", "discrete", "categorical"),
    *("s", "string", "text", "t", "time"),
}
_CLASS = {"c", "class"}
_IGNORED = {"m", "meta", "i", "ignore", "w", "weight"}
_PREFIX = re.compile(r"(?=\w+#.)([cmi]?)[CDST]?#")


def is_type_row(row: list[str]) -> bool:
    """Each cell is a type, or a list of the column's values."""
    cells = [words for cell in row if (words := cell.split())]
    types = [words[0] for words in cells if len(words) == 1]
    return bool(types) and _TYPES.issuperset(types)


def read_flags(names: list[str], below: list[list[str]]) -> tuple[list[str], list[set[str]], int]:
    """The plain names, each column's flags, and how many of the rows below are not data."""
    if below and is_type_row(below[0]):
        cells = below[1][: len(names)] if len(below) > 1 else []
        flags = [{word for word in cell.split() if "=" not in word} for cell in cells]
        flagged = any(flags) and all(flag <= _CLASS | _IGNORED for flag in flags)
        return (names, flags, 2) if flagged else (names, [], 1)
    prefixes = [_PREFIX.match(name) for name in names]
    plain = [name[p.end() :] if p else name for name, p in zip(names, prefixes, strict=True)]
    return plain, [{p[1]} if p else set() for p in prefixes], 0


def roles(flags: list[set[str]]) -> tuple[int | None, frozenset[int]]:
    """The label's column, and the columns to ignore."""
    label = next((i for i, flag in enumerate(flags) if flag & _CLASS), None)
    return label, frozenset(i for i, flag in enumerate(flags) if flag & _IGNORED)
