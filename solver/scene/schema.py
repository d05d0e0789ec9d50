"""How a table becomes data. It is inferred once and saved in the scene, and every later row
passes through it: a test file, new rows and typed points."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

from marginlab.solver.basics.errors import InputError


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
    """The standardisation, which points placed by hand can have too, is `Data.scaling`."""

    columns: tuple[SchemaColumn, ...]
    """Every column, in the file's order."""
    features: tuple[int, ...]
    """The features' indices in `columns`, in the order x₁, x₂, …"""

    classes: tuple[tuple[str, ...], ...] = ()
    """For each of the data's classes, the labels in the file that stand for it."""
    left_out: tuple[str, ...] = ()
    """Labels whose rows are not used."""
    threshold: float | None = None
    """In place of those: the class is +1 where the label is above this number."""

    has_heading: bool = True
    """False where the columns have no names, or names that a reader made up."""
    labels_apart: bool = False
    """Whether the last column came from a second file."""
    sheet: str = ""
    arrays: tuple[str, ...] = ()
    encoding: str = ""
    """Empty for Unicode."""
    delimiter: str = ""
    thousands: str = ""
    """The mark that groups digits, as in “1,234”."""
    first_index: int | None = None
    """In a LIBSVM file, the index of the first column."""

    def __post_init__(self) -> None:
        if sorted(self.features) != self.with_role(ColumnRole.FEATURE):
            raise InputError("“schema.features” must list each column that is a feature, once.")
        if self.first_index not in (None, 0, 1):
            raise InputError("“schema.first_index” must be 0 or 1.")

    def with_role(self, role: ColumnRole) -> list[int]:
        return [i for i, column in enumerate(self.columns) if column.role == role]

    @property
    def label(self) -> int | None:
        return next(iter(self.with_role(ColumnRole.LABEL)), None)

    @property
    def width(self) -> int:
        """The number of features after one-hot encoding."""
        return sum(len(self.columns[i].levels) or 1 for i in self.features)

    def title(self, index: int) -> str:
        return self.columns[index].name or f"column {index + 1}"

    def without_class(self, code: int) -> Self:
        gone = self.classes[code] if code < len(self.classes) else ()
        rest = self.classes[:code] + self.classes[code + 1 :]
        return replace(self, classes=rest, left_out=self.left_out + gone)
