"""Weka's ARFF, and KEEL's variant of it."""

import re

from marginlab.solver.basics.errors import InputError

from .cells import fold, quoted, tidy
from .dataset import DataColumn, Dataset, skipped
from .delimited import split_line
from .grid import SPACES
from .limits import check_shape

_ATTRIBUTE = re.compile(r"""@attribute\s+(?:'([^']*)'|"([^"]*)"|([^\s{]+))\s*(.*)""", re.IGNORECASE)


def is_arff(text: list[str]) -> bool:
    return any(line.lstrip()[:10].lower() == "@attribute" for line in text[:2000])


def read_arff(text: list[str]) -> Dataset:
    content = [
        (n, line) for n, line in enumerate(map(str.strip, text), 1) if line and line[0] not in "%#"
    ]
    start = next((i for i, (_, line) in enumerate(content) if line[:5].lower() == "@data"), None)
    if start is None:
        raise InputError("The ARFF header has no @data line after it.")
    names, kinds, inputs, outputs = [], [], [], []
    for _, line in content[:start]:
        if attribute := _ATTRIBUTE.match(line):
            names.append(tidy(attribute[1] or attribute[2] or attribute[3] or ""))
            kinds.append(attribute[4])
        elif line.lower().startswith("@input"):
            inputs = [fold(name) for name in _cells("".join(line.split(maxsplit=1)[1:]))]
        elif line.lower().startswith("@output"):
            outputs = [fold(name) for name in line.split(maxsplit=1)[1:]]
    if not names:
        raise InputError("The ARFF header names no attributes.")
    check_shape(len(content) - start - 1, len(names))

    # A sparse row leaves out zeros, and a nominal attribute's zero is its first value.
    zeros = [(_cells(k.strip("{} ")) or [""])[0] if k.startswith("{") else "0" for k in kinds]
    rows, lines, misfits = [], [], []
    for number, line in content[start + 1 :]:
        row = _sparse(line, zeros, number) if line.startswith("{") else _cells(line)
        if len(row) >= len(names) and all(cell[:1] in "{" for cell in row[len(names) :]):
            rows.append(row)  # “{2}” after the cells is the row's weight
            lines.append(number)
        else:
            misfits.append(number)

    declared = [i for i, name in enumerate(names) if fold(name) in (outputs or ["class"])]
    label = declared[0] if declared else len(names) - 1 if kinds[-1].startswith("{") else None
    columns = [DataColumn(name, [row[i] for row in rows]) for i, name in enumerate(names)]
    warning = skipped(misfits, "line", f"the header names {len(names)} attributes")
    if misfits and not rows:
        raise InputError(f"No row fits. {warning}")
    used = {i for i, name in enumerate(names) if fold(name) in inputs}
    ignored = frozenset(range(len(names))) - used - {label} if used else frozenset()
    return Dataset(columns, lines, "line", (warning,) if misfits else (), label, ignored=ignored)


def _cells(line: str) -> list[str]:
    if "'" not in line and '"' not in line:
        line = line.partition("%")[0]
        return [cell.strip() for cell in line.split("," if "," in line else None)]
    quote = "'" if "'" in line.partition('"')[0] else '"'
    return split_line(line, "," if "," in line else SPACES, quote)


def _sparse(line: str, zeros: list[str], number: int) -> list[str]:
    row = zeros.copy()
    for pair in filter(str.strip, line[1:].partition("}")[0].split(",")):
        index, _, value = pair.strip().partition(" ")
        if not (index.isdecimal() and len(index) < 10 and int(index) < len(row)):
            raise InputError(f"Line {number} has {quoted(pair)} in place of an index and a value.")
        row[int(index)] = value.strip(" '\"")
    return row
