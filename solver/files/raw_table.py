"""A file's columns as they were written, before any is chosen as a feature or the label."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np

from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.user_text import clean_text, comma_list, match_key, option_hint, quoted
from marginlab.solver.scene.data import Uses
from marginlab.solver.scene.schema import describe_columns

from .cells import NumberStyle, is_missing, is_number, is_word, number_text, to_number, to_numbers
from .limits import check_shape

T = TypeVar("T")
_FEW_VALUES = 6

ColumnName = str | int
"""A column's name, or its number counted from 1."""


@dataclass(frozen=True)
class ReadOptions:
    """What is already known about how to read a file, such as its sheet and encoding."""

    sheet: str = ""
    """A workbook's sheet, by name or by number from 1."""
    encoding: str = ""
    default_sheet: str = ""
    """The training file's sheet. It is read if this workbook has it too."""
    default_encoding: str = ""
    """The training file's encoding. It is used if this text is not Unicode."""
    headings: tuple[str, ...] = ()
    """A row that has all of these names is the heading."""
    allows_one_column: bool = False
    """Whether a single column will do, as for labels."""
    has_comments: bool = True
    """Whether a line such as “#12,…” is a comment. In a list of IDs it is a row."""


class AmbiguousFile(InputError):
    """The user must choose the sheet or the encoding. `suggestion` has the likeliest one."""

    def __init__(self, message: str, **suggestion: Any) -> None:
        super().__init__(message)
        self.suggestion = suggestion


@dataclass(frozen=True, eq=False)
class Categories:
    """A column read as categories, as in pandas: the different values, and a code for each row."""

    names: list[str]
    """As the file first writes each. Ascending: numbers by value, then words, ignoring case."""
    codes: Rows
    """For each row, its place in `names`, or −1 where the label is missing."""

    def code_of(self, name: str) -> int | None:
        exact, loose = self._codes_by_name
        return exact.get(name, loose.get(class_key(name)))

    def names_in_rows(self, rows: Rows | slice) -> tuple[str, ...]:
        """The names that occur in these rows."""
        return tuple(self.names[code] for code in np.unique(self.codes[rows]).tolist() if code >= 0)

    @cached_property
    def _codes_by_name(self) -> tuple[dict[str, int], dict[tuple[float, str], int]]:
        exact = {name: place for place, name in enumerate(self.names)}
        return exact, {class_key(name): place for name, place in exact.items()}


@dataclass(frozen=True, eq=False)
class RawColumn:
    """One column's name and cells, which it can read as numbers or as classes."""

    name: str
    """Empty where the file gives none."""
    cells: Sequence[str] | Floats
    thousands: str = ""  # the mark that groups digits, as in “1,234”
    levels: tuple[str, ...] = ()
    """Its classes in order, where the file declares them. Then even “?” or “NA” can be one."""

    def text(self, row: int) -> str:
        cell = self.cells[row]
        return cell if isinstance(cell, str) else number_text(float(cell))

    @property
    def texts(self) -> Sequence[str]:
        cells = self.cells
        return [*map(number_text, cells.tolist())] if isinstance(cells, np.ndarray) else cells

    @cached_property
    def sample(self) -> list[str]:
        """Cells from all over the column, enough to judge what kind it is."""
        return [self.text(row) for row in evenly_spaced(range(len(self.cells)), 100)]

    @cached_property
    def numbers(self) -> Floats:
        """NaN where a cell holds no number."""
        cells = self.cells
        return cells if isinstance(cells, np.ndarray) else to_numbers(cells, self.thousands)

    @cached_property
    def is_empty(self) -> bool:
        if isinstance(self.cells, np.ndarray):
            return bool(np.isnan(self.cells).all())
        return all(map(is_missing, self.sample)) and not self.categories.names

    @cached_property
    def is_numeric(self) -> bool:
        """Whether it holds mostly numbers. A stray word spoils its row, and not the column."""
        if isinstance(self.cells, np.ndarray):
            return True
        cells = [cell for cell in self.sample if not is_missing(cell)] or self.categories.names
        numbers = sum(map(is_number, cells))
        words = [cell for cell in cells if is_word(cell)]
        # Among a few values such as 2, 4 and “more”, a frequent word is a category of its own.
        if len(words) > max(2, len(cells) // 6) and len(set(cells)) <= _FEW_VALUES:
            return False
        return numbers > 0 and numbers >= len(words)

    @cached_property
    def unique_values(self) -> Floats:
        """Its different finite numbers, ascending."""
        return np.unique(self.numbers[np.isfinite(self.numbers)])

    @property
    def is_integer(self) -> bool:
        return bool((self.unique_values == self.unique_values.round()).all())

    @cached_property
    def categories(self) -> Categories:
        cells, names = self.texts, [*self.levels]
        code = {level: place for place, level in enumerate(names)}
        if not self.levels:
            keys = {cell: class_key(cell) for cell in dict.fromkeys(cells) if not is_missing(cell)}
            first = {key: clean_text(cell).strip("'") for cell, key in reversed(keys.items())}
            places = {key: place for place, key in enumerate(sorted(first))}
            names, code = [first[key] for key in places], {c: places[k] for c, k in keys.items()}
        return Categories(names, np.array([code.get(cell, -1) for cell in cells], np.intp))


@dataclass(frozen=True, eq=False)
class RawTable:
    """A table of cells, with whatever its format declares about the columns."""

    columns: Sequence[RawColumn]
    line_numbers: Sequence[int]
    """Where each row stands in the file, counted from 1."""
    row_noun: str = "line"
    """What messages call a row of the file: “line” in text, and “row” in a workbook."""
    warnings: tuple[str, ...] = ()
    label_column: int | None = None
    feature_columns: tuple[int, ...] = ()
    ignored_columns: frozenset[int] = frozenset()
    """These three are indices in `columns`, and are set only where the format declares them."""
    labels_apart: bool = False
    """Whether the last column came from a second file."""
    array_names: tuple[str, ...] = ()
    """The arrays that the columns come from, in a MATLAB or NumPy file."""
    test_set: "RawTable | None" = None
    """The file's own test or validation set, whose labels may be missing."""
    libsvm_indices: range = range(0)
    """The features' indices in a LIBSVM file, where a feature with any other index is 0."""
    uses: Uses | None = None
    """A `Use` for each row, where the file says."""
    skipped_rows: dict[int, list[str]] = field(default_factory=dict)
    """The cells of each row that is blank or does not fit the columns, by its line."""
    style: NumberStyle = field(default_factory=NumberStyle)
    encoding: str = ""
    """Empty for Unicode."""
    sheet: str = ""
    sheets: tuple[str, ...] = ()
    """The names of all the workbook's visible sheets."""

    def __post_init__(self) -> None:
        if not self.n_rows:
            raise InputError("There are no rows of data.")
        check_shape(self.n_rows, len(self.columns))

    @property
    def n_rows(self) -> int:
        return len(self.line_numbers)

    @cached_property
    def names(self) -> list[str]:
        """A title for each column, also for those without a name."""
        return [column.name or f"column {i}" for i, column in enumerate(self.columns, 1)]

    @property
    def has_heading(self) -> bool:
        """Whether the file names its columns. Names made up for arrays or LIBSVM do not count."""
        own = self.columns[:-1] if self.labels_apart else self.columns
        return any(c.name for c in own) and not (self.array_names or self.libsvm_indices)

    def cells_by_line(self) -> dict[int, Sequence[str]]:
        """The cells of every row, the skipped ones too, by its line and in the file's order."""
        fitting = zip(*(column.texts for column in self.columns), strict=True)
        rows = {**self.skipped_rows, **dict(zip(self.line_numbers, fitting, strict=True))}
        return dict(sorted(rows.items()))

    def all_warnings(self) -> list[str]:
        """The warnings, and what else had to be decided in order to read the file."""
        notes = list(self.warnings)
        if len(self.sheets) > 1:
            sheets, hint = comma_list([*map(quoted, self.sheets)]), option_hint("--sheet chooses")
            notes.append(f"Read the sheet {quoted(self.sheet)}, of {sheets}{hint}.")
        if self.encoding:
            notes.append(
                f"The text is not Unicode, and was read as {self.encoding}. If names look wrong, "
                f"choose another encoding{option_hint('--encoding cp1250, cp1251, big5, …')}."
            )
        if example := self.style.ambiguous_cell:
            notes.append(
                f"Read {quoted(example)} as {to_number(example, self.style.thousands):g}. If that "
                "is wrong, save the numbers with a decimal point and no thousands separator."
            )
        return notes

    def with_blank_rows(self, lines: Iterable[int]) -> Self:
        """The table with these lines as empty rows, so that predictions stay beside their rows."""
        blank = {} if self.row_noun == "column" else {line: [""] for line in lines}
        return replace(self, skipped_rows=self.skipped_rows | blank)

    def with_number_style(self, delimiter: str, thousands: str) -> Self:
        """The table read with another file's thousands mark, unless it shows that it differs."""
        if self.style.is_certain or delimiter != self.style.delimiter:
            return self
        columns = [replace(column, thousands=thousands) for column in self.columns]
        return replace(self, columns=columns, style=NumberStyle(delimiter, thousands))

    def column_index(self, column: ColumnName) -> int:
        """The column's index in `columns`."""
        if isinstance(column, str) and (place := self.index_of_name(column)) is not None:
            return place
        number = to_number(str(column))
        if number.is_integer() and 1 <= number <= len(self.columns):
            return int(number) - 1
        name = quoted(str(column))
        raise InputError(f"There is no column {name}. The columns are {self.describe()}.")

    def index_of_name(self, name: str) -> int | None:
        """The first column of that very name, or else of that name however it is typed."""
        for spell in (clean_text, match_key):
            if spell(name) in (names := [*map(spell, self.names)]):
                return names.index(spell(name))
        return None

    def describe(self, *places: int, limit: int = 20) -> str:
        """These columns, or else all of them, for a message: “1 (height) and 2 (weight)”."""
        indices = places or range(len(self.columns))
        return describe_columns({i: self.columns[i].name for i in indices}, limit)

    def skip_warnings(self, rows: Iterable[int], reason: str) -> list[str]:
        """A warning that names the lines of these rows, or none if there are no rows."""
        lines = [self.line_numbers[row] for row in rows]
        return [skip_warning(lines, self.row_noun, reason)] if lines else []


def evenly_spaced(items: Sequence[T], count: int) -> list[T]:
    """At most `count` items, evenly spaced from the first to the last."""
    places = np.linspace(0, len(items) - 1, min(count, len(items))).round()
    return [items[int(place)] for place in places]


def skip_warning(lines: Sequence[int], unit: str, reason: str) -> str:
    """A warning such as “Skipped lines 3 and 7. A value is missing.” `reason` is a sentence."""
    return f"Skipped {unit if len(lines) == 1 else f'{unit}s'} {comma_list(lines, 50)}. {reason}"


def class_key(cell: str) -> tuple[float, str]:
    """Equal for two spellings of one class, and ordered as `Categories.names` is."""
    word = match_key(cell)
    if not math.isnan(number := to_number(word)):
        return number, ""
    return -math.inf if word == "-" else math.inf, word  # “-” comes before “+”
