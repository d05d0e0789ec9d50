"""How an imported table's columns map to X and y. The mapping is inferred at the first import and
saved with the data, so that test files and typed points are later read in the same way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import groupby
from typing import Self

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.user_text import comma_list

LEVEL_SEPARATOR = " = "
"""Between a text column's name and one of its values, in a feature's name."""


class ColumnRole(StrEnum):
    FEATURE = "feature"
    LABEL = "label"
    ID = "id"
    UNUSED = "unused"


@dataclass(frozen=True)
class SchemaColumn:
    name: str
    """As the file has it, whatever the axis is called now. It is empty if the file has none."""
    role: ColumnRole
    levels: tuple[str, ...] = ()
    """The values of a text feature. Each is one-hot encoded, as a feature that is 0 or 1."""


@dataclass(frozen=True)
class Schema:
    """The columns, classes and number style of a table. Standardisation is `Data.scaling`."""

    columns: tuple[SchemaColumn, ...]
    """Every column, in the file's order."""
    features: tuple[int, ...]
    """The features' indices in `columns`, in the order x₁, x₂, …"""

    classes: tuple[tuple[str, ...], ...] = ()
    """For each of the data's classes, the labels in the file that stand for it."""
    left_out: tuple[str, ...] = ()
    """Labels whose rows are not used."""
    threshold: float | None = None
    """If set, it replaces `classes`: the class is +1 where the label is above this number."""

    has_heading: bool = True
    """False where the columns have no names, or names that a reader made up."""
    labels_apart: bool = False
    """Whether the last column came from a second file."""
    sheet: str = ""
    """In a workbook, the sheet that was read."""
    encoding: str = ""
    """Empty for Unicode."""
    delimiter: str = ""
    thousands: str = ""
    """The mark that groups digits, as in “1,234”."""
    first_index: int | None = None
    """In a LIBSVM file, the index of the first column."""

    def __post_init__(self) -> None:
        if sorted(self.features) != self.columns_with_role(ColumnRole.FEATURE):
            raise InputError("“schema.features” must list each column that is a feature, once.")
        if self.first_index not in (None, 0, 1):
            raise InputError("“schema.first_index” must be 0 or 1.")

    @classmethod
    def from_names(cls, features: Sequence[str], label: str | None, has_heading: bool) -> Self:
        """A schema from names alone. “sex = F” and “sex = M” are one text column."""
        columns = []
        parts = [name.partition(LEVEL_SEPARATOR) for name in features]
        for (name, is_text), run in groupby(parts, lambda part: part[:2]):
            levels = tuple(level for *_, level in run)
            for own in [levels] if is_text else [()] * len(levels):
                columns.append(SchemaColumn(name, ColumnRole.FEATURE, own))
        last = [] if label is None else [SchemaColumn(label, ColumnRole.LABEL)]
        return cls((*columns, *last), tuple(range(len(columns))), has_heading=has_heading)

    def with_numeric_features(self, names: Sequence[str]) -> Self:
        """The schema of a table that has a numeric column for each feature, even a one-hot one."""
        features = [SchemaColumn(name, ColumnRole.FEATURE) for name in names]
        label = [self.columns[i] for i in self.columns_with_role(ColumnRole.LABEL)]
        return replace(self, columns=(*features, *label), features=tuple(range(len(names))))

    def columns_with_role(self, role: ColumnRole) -> list[int]:
        return [i for i, column in enumerate(self.columns) if column.role == role]

    @property
    def label_column(self) -> int | None:
        return next(iter(self.columns_with_role(ColumnRole.LABEL)), None)

    @property
    def feature_count(self) -> int:
        """The number of features after one-hot encoding."""
        return sum(len(self.columns[i].levels) or 1 for i in self.features)

    def column_title(self, index: int) -> str:
        return self.columns[index].name or f"column {index + 1}"

    def without_class(self, code: int) -> Self:
        gone = self.classes[code] if code < len(self.classes) else ()
        rest = self.classes[:code] + self.classes[code + 1 :]
        return replace(self, classes=rest, left_out=self.left_out + gone)


def describe_columns(names: Mapping[int, str], limit: int = 20) -> str:
    """Columns for a message, from their names by index: “1 (height), 2 (weight) and 4”."""
    return comma_list([f"{i + 1} ({name})" if name else i + 1 for i, name in names.items()], limit)
