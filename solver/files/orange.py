"""Orange's .tab: a row of names, one of types, and one of flags such as “class”."""

from .cells import is_number, tidy
from .dataset import DataColumn, Dataset, skipped
from .delimited import split_line
from .limits import check_shape

_TYPES = {"c", "continuous", "d", "discrete", "s", "string", "t", "time"}
_CLASS = {"c", "class"}
_IGNORED = {"m", "meta", "i", "ignore", "w", "weight"}


def is_orange(text: list[str]) -> bool:
    if len(text) < 3 or "\t" not in text[0]:
        return False
    types = [cell.strip() for cell in text[1].split("\t")]
    flags = [flag for flag in text[2].split() if "=" not in flag]
    typed = not _TYPES.isdisjoint(types) and not any(map(is_number, types))
    return typed and set(flags) <= _CLASS | _IGNORED


def read_orange(text: list[str]) -> Dataset:
    names = split_line(text[0].rstrip(), "\t")
    flags = [set(cell.split()) for cell in text[2].split("\t")][: len(names)]
    numbers = [n for n, line in enumerate(text, 1) if n > 3 and line.strip()]
    check_shape(len(numbers), len(names))
    rows = {n: split_line(text[n - 1].rstrip(), "\t") for n in numbers}
    misfits = [n for n in numbers if len(rows[n]) > len(names)]
    rows = {n: r + [""] * (len(names) - len(r)) for n, r in rows.items() if len(r) <= len(names)}
    warning = skipped(misfits, "line", f"the header names {len(names)} columns")
    return Dataset(
        [DataColumn(tidy(name), [row[i] for row in rows.values()]) for i, name in enumerate(names)],
        list(rows),
        warnings=(warning,) if misfits else (),
        label=next((i for i, flag in enumerate(flags) if flag & _CLASS), None),
        ignored=frozenset(i for i, flag in enumerate(flags) if flag & _IGNORED),
    )
