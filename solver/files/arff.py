"""Reads Weka's ARFF format, and KEEL's variant of it."""

import re

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.user_text import clean_text, match_key, quoted

from .limits import check_shape
from .raw_table import RawColumn, RawTable, skip_warning

_QUOTED_TEXT = "|".join(rf"{mark}(?:[^{mark}\\]|\\.|{mark}{mark})*+{mark}" for mark in "'\"")
_QUOTED = re.compile(rf"(?<![^\s,{{])(?:{_QUOTED_TEXT})")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED_TEXT}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_ESCAPED_SPACES = dict.fromkeys("tnr", " ")


def is_arff(text: list[str]) -> bool:
    return any(line.lstrip()[:10].lower() == "@attribute" for line in text[:2000])


def read_arff(text: list[str]) -> RawTable:
    """The table in these lines. Its label is the declared output, or a last, nominal attribute."""
    lines = enumerate(map(str.strip, text), 1)
    content = [(number, line) for number, line in lines if line and line[0] not in "%#"]
    start = next((i for i, (_, line) in enumerate(content) if line[:5].lower() == "@data"), None)
    if start is None:
        raise InputError("The ARFF header has no @data line after it.")
    names, kinds, inputs, outputs = [], [], [], []
    for _, line in content[:start]:
        argument = "".join(line.split(maxsplit=1)[1:])
        if attribute := _ATTRIBUTE.match(line):
            names.append(clean_text(_unquoted(attribute[1])))
            kinds.append(attribute[2])
        elif line.lower().startswith("@input"):
            inputs = [match_key(name) for name in _values_in(argument)]
        elif line.lower().startswith("@output"):
            outputs = [match_key(argument)] if argument else []
    if not names:
        raise InputError("The ARFF header names no attributes.")
    check_shape(len(content) - start - 1, len(names))

    # A sparse row leaves out zeros, and a nominal attribute's zero is its first value.
    zeros = [(_values_in(k[1:], end="}") or [""])[0] if k.startswith("{") else "0" for k in kinds]
    rows, misfits = {}, []
    for number, line in content[start + 1 :]:
        row = _sparse_row_cells(line, zeros, number) if line.startswith("{") else _values_in(line)
        if len(row) >= len(names) and all(cell[:1] in "{" for cell in row[len(names) :]):
            rows[number] = row  # “{2}” after the cells is the row's weight
        else:
            misfits.append(number)

    declared = [i for i, name in enumerate(names) if match_key(name) in (outputs or ["class"])]
    last_if_nominal = len(names) - 1 if kinds[-1].startswith("{") else None
    label = declared[0] if declared else last_if_nominal
    columns = [RawColumn(name, [row[i] for row in rows.values()]) for i, name in enumerate(names)]
    warning = skip_warning(misfits, "line", f"The header names {len(names)} attributes.")
    if misfits and not rows:
        raise InputError(f"No row fits. {warning}")
    used = {i for i, name in enumerate(names) if match_key(name) in inputs}
    ignored = frozenset(range(len(names))) - used - {label} if used else frozenset()
    warnings = (warning,) if misfits else ()
    return RawTable(columns, [*rows], "line", warnings, label, ignored_columns=ignored)


def _values_in(line: str, end: str = "%", separator: str | None = None) -> list[str]:
    """The values before `end`, with their quotation marks and escapes undone."""
    texts = []
    if "'" in line or '"' in line:  # a NUL holds each quoted text's place
        texts = _QUOTED.findall(line := line.replace("\0", ""))[::-1]
        line = _QUOTED.sub("\0", line)
    line = line.partition(end)[0]
    cells = [cell.strip() for cell in line.split("," if "," in line else separator)]
    return [re.sub("\0", lambda _: _unquoted(texts.pop()), c) for c in cells] if texts else cells


def _unquoted(text: str) -> str:
    if not _QUOTED.fullmatch(text):
        return text
    escape = rf"\\(.)|{text[0]}({text[0]})"
    return re.sub(escape, lambda m: m[2] or _ESCAPED_SPACES.get(m[1], m[1]), text[1:-1])


def _sparse_row_cells(line: str, zeros: list[str], number: int) -> list[str]:
    """The cells of a sparse row such as “{0 1.5, 3 yes}”, on line `number`."""
    row = zeros.copy()
    for pair in filter(None, _values_in(line[1:], end="}", separator=",")):
        index, _, value = pair.partition(" ")
        if not (index.isdecimal() and len(index) < 10 and int(index) < len(row)):
            raise InputError(f"Line {number} has {quoted(pair)} in place of an index and a value.")
        row[int(index)] = value.strip()
    return row
