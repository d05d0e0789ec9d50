"""Reads the files of one import, and merges them: the points, their labels, and a test set."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import counted
from marginlab.solver.basics.user_text import comma_list, match_key, option_hint, quoted
from marginlab.solver.scene.data import Data

from .cells import is_word
from .column_roles import WhyUnused, label_candidates, unusable_columns, usable_columns
from .importing import ImportChoice, ImportResult, import_table
from .libsvm import with_zero_columns
from .raw_table import ColumnName, RawColumn, RawTable, ReadOptions
from .reading import errors_name_file, read_pasted, read_table
from .schema_matching import with_test_rows


@dataclass(frozen=True)
class ImportSource:
    """The files of one import, and the sheet and encoding in which to read them."""

    content: Path | str
    """A file, or pasted text."""
    labels: Path | None = None
    """A second file that holds the labels. `test` and `test_labels` are such a pair too."""
    test: Path | None = None
    test_labels: Path | None = None
    label: ColumnName | None = None
    """The column to take from a file of labels that has several."""
    sheet: str = ""
    encoding: str = ""

    @property
    def files(self) -> list[Path]:
        given = (self.content, self.labels, self.test, self.test_labels)
        return [each for each in given if isinstance(each, Path)]

    def read_table(self, unlabelled: bool = False) -> RawTable:
        """The points' table, with the labels of any second file as its last column."""
        one_column = unlabelled or bool(self.labels)
        options = ReadOptions(self.sheet, self.encoding, allows_one_column=one_column)
        if isinstance(self.content, str):
            points = read_pasted(self.content, options)
        else:
            points = read_table(self.content, options)
        # LIBSVM leaves out an index that is 0 in every training row.
        if points.libsvm_indices and self.test and (more := read_table(self.test).libsvm_indices):
            points = with_zero_columns(points, more)
        return self._with_labels(points, self.labels)

    def import_table(self, table: RawTable, choice: ImportChoice) -> ImportResult:
        """Convert the table to points and labels, and add the test file's rows."""
        try:
            found = import_table(replace(table, test_set=None) if self.test else table, choice)
        except InputError as error:
            # A wrong encoding, or an array that was left out, may be the cause.
            if table.array_names or (table.encoding and not self.encoding):
                error.args = (" ".join([str(error), *table.all_warnings()]),)
            raise
        data, warnings = self.with_test_file(found.scene.data)
        return replace(found, scene=found.scene.but(data=data), warnings=found.warnings + warnings)

    def with_test_file(self, data: Data) -> tuple[Data, tuple[str, ...]]:
        """The data with the test file's rows, if there is one; and warnings."""
        if self.test_labels and not self.test:
            hint = option_hint("--test FILE")
            raise InputError(f"The test labels need a file of test points{hint}.")
        if not self.test:
            return data, ()
        points = read_with_schema(data, self.test, labelled=not self.test_labels)
        points = self._with_labels(points, self.test_labels)
        try:
            data, warnings = with_test_rows(data, points)
        except InputError as error:
            raise InputError(f"The test file {self.test.name} does not match. {error}") from None
        return data, tuple(f"{self.test.name}: {text}" for text in warnings)

    def _with_labels(self, points: RawTable, path: Path | None) -> RawTable:
        """The table with the labels in `path` as its last column, matched by ID or by order."""
        if path is None:
            return points
        options = ReadOptions(default_encoding=self.encoding, allows_one_column=True)
        labels = read_table(path, options)
        with errors_name_file(path):
            column = _label_column(labels, self.label)
            if (matched := _matched_by_id(column, labels, points)) is not None:
                column = matched
            elif _starts_with_heading(column, points.n_rows):
                column = RawColumn(column.text(0), column.cells[1:])
            points = _transposed_to_fit(points, len(column.cells))
            if (count := len(column.cells)) != points.n_rows:
                raise InputError(
                    f"It has {counted(count, 'label')}, for {counted(points.n_rows, 'point')}. "
                    + " ".join((*points.warnings, *labels.warnings))
                )
        own = set() if points.label_column is None else {points.label_column}
        return replace(
            points,
            columns=[*points.columns, replace(column, name=column.name or path.name)],
            label_column=len(points.columns),
            labels_apart=True,
            ignored_columns=points.ignored_columns | own,
            warnings=(*points.warnings, *(f"{path.name}: {w}" for w in labels.all_warnings())),
            test_set=None,
        )


def read_with_schema(data: Data, path: Path, labelled: bool) -> RawTable:
    """Read a test or prediction file, with the training data's sheet, encoding and heading."""
    schema = data.effective_schema
    headings = tuple(schema.columns[i].name for i in schema.features if schema.has_heading)
    single = len(schema.features) == 1 and not (labelled and schema.label_column is not None)
    options = ReadOptions("", "", schema.sheet, schema.encoding, headings, allows_one_column=single)
    table = read_table(path, options)
    # A file that holds both sets is named here for the sake of its test set.
    if test := table.test_set:
        return replace(test, warnings=(f"Read the variables {comma_list(test.array_names)}.",))
    return table


def _label_column(labels: RawTable, name: ColumnName | None) -> RawColumn:
    free = usable_columns(labels)
    if len(labels.columns) == 1 or len(free) == 1:
        return labels.columns[free[0] if free else 0]
    if name is not None:
        return labels.columns[labels.column_index(name)]
    if len(candidates := label_candidates(labels, free)) == 1:
        return labels.columns[candidates[0]]
    raise InputError(
        f"Which of the columns {labels.describe()} holds the labels? "
        f"Save that one alone, or name it{option_hint('--label chooses')}."
    )


def _starts_with_heading(column: RawColumn, points: int) -> bool:
    """Whether the first label is a heading. Where labels are text, only their count shows it."""
    if column.name or len(column.cells) != points + 1 or not is_word(column.text(0)):
        return False
    return column.categories.codes[0] not in column.categories.codes[1:]


def _transposed_to_fit(points: RawTable, count: int) -> RawTable:
    """The matrix with `count` rows. Until the labels came, nothing showed which way it lies."""
    if not points.array_names or points.n_rows == count or len(points.columns) != count:
        return points
    columns = [RawColumn("", x) for x in np.transpose([c.numbers for c in points.columns])]
    return RawTable(columns, range(1, count + 1), "row", array_names=points.array_names)


def _id_columns(table: RawTable) -> list[RawColumn]:
    return [table.columns[i] for i, why in unusable_columns(table).items() if why is WhyUnused.ID]


def _matched_by_id(column: RawColumn, labels: RawTable, points: RawTable) -> RawColumn | None:
    """The labels in the points' order, where both files have IDs. None where one has not."""
    ours, theirs = _id_columns(points), _id_columns(labels)
    others = [each for each in labels.columns if each is not column and each.name]
    # Any column that the two files share says which label is whose.
    named = {match_key(each.name): each for each in points.columns}
    shared = [(named[match_key(b.name)], b) for b in others if match_key(b.name) in named]
    pairs = [(a, b) for a, b in shared if a in ours or b in theirs or len(others) == 1]
    if not (pairs := pairs or list(zip(ours, theirs, strict=False))):
        return None
    wanted, given = ([*map(match_key, ids.texts)] for ids in pairs[0])
    if wanted == given:
        return column
    rows = {key: row for row, key in enumerate(given)}
    if len(rows) < len(given):
        twice = next(key for row, key in enumerate(given) if rows[key] != row)
        raise InputError(f"It has the ID {quoted(twice)} twice.")
    if absent := [key for key in wanted if key not in rows]:
        count = counted(len(absent), "ID")
        raise InputError(f"It has no label for {count}, such as {quoted(absent[0])}.")
    return replace(column, cells=[column.text(rows[key]) for key in wanted])
