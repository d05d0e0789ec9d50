"""Reads the header of a table from Orange, the data mining program. Two extra rows, or prefixes
such as “cD#” on the names, mark which column is the class and which are to be ignored."""

import re

_TYPES = {
    *("c", "continuous", "n", "numeric", "d", "discrete", "categorical"),
    *("s", "string", "text", "t", "time"),
}
CLASS_FLAGS = {"c", "class"}
IGNORE_FLAGS = {"m", "meta", "i", "ignore", "w", "weight"}
_PREFIX = re.compile(r"\A(?=\w+#.)([cmi]?)[CDST]?#")


def is_type_row(row: list[str]) -> bool:
    """Whether each cell is a type, or a list of the column's values."""
    cells = [words for cell in row if (words := cell.split())]
    types = [words[0] for words in cells if len(words) == 1]
    return bool(types) and _TYPES.issuperset(types)


def read_flags(names: list[str], below: list[list[str]]) -> tuple[list[str], list[set[str]], int]:
    """The plain names, each column's flags, and how many of the rows below are not data."""
    if below and is_type_row(below[0]):
        cells = below[1][: len(names)] if len(below) > 1 else []
        flags = [{word for word in cell.split() if "=" not in word} for cell in cells]
        flagged = any(flags) and all(flag <= CLASS_FLAGS | IGNORE_FLAGS for flag in flags)
        return (names, flags, 2) if flagged else (names, [], 1)
    flags = [{prefix[1]} if (prefix := _PREFIX.match(name)) else set() for name in names]
    return [_PREFIX.sub("", name) for name in names], flags, 0
