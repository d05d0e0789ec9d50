"""Reads spreadsheet workbooks: .xlsx, .xls and .ods."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.user_text import clean_text, comma_list, match_key, option_hint, quoted
from marginlab.solver.problem import MAX_CELLS

from .archives import ZIP_SIGNATURE, holds_workbook, member_names, read_members
from .cells import number_text
from .delimited import read_delimited
from .header_detection import table_from_rows
from .limits import HEADER_LINES, check_shape
from .raw_table import AmbiguousFile, RawTable, ReadOptions

_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
"""The name of the stream in which Excel keeps a locked .xlsx."""
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,9})"[^>/]*>')


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP_SIGNATURE, _XLS_SIGNATURE))


def read_workbook(data: bytes, options: ReadOptions) -> RawTable:
    """The sheet that was chosen, or else the only visible one that holds a table."""
    sheets = dict(_visible_sheets(data))
    names = comma_list([*map(quoted, sheets)])
    keys = {str(n): name for n, name in enumerate(sheets, 1)} | {match_key(s): s for s in sheets}
    if options.sheet and match_key(options.sheet) not in keys:
        raise InputError(f"There is no sheet {quoted(options.sheet)}. The sheets are {names}.")
    chosen = keys.get(match_key(options.sheet or options.default_sheet))
    tables, complaints = {}, []
    for name in [chosen] if chosen else sheets:
        try:
            table = _sheet_table(sheets[name], options)
        except InputError as error:
            complaints.append(error)
            continue
        # One row is a cover sheet with a date or a version on it.
        if chosen or len(sheets) == 1 or table.n_rows > 1:
            tables[name] = replace(table, sheet=name, sheets=tuple(sheets))
    if len(tables) > 1:
        sizes = {n: t.n_rows * sum(c.is_numeric for c in t.columns) for n, t in tables.items()}
        question = f"The workbook has the sheets {names}. Choose one{option_hint('--sheet NAME')}."
        raise AmbiguousFile(question, sheet=max(tables, key=lambda name: sizes[name]))
    if not tables:
        raise complaints[0] if complaints else InputError(f"None of {names} holds a table.")
    return tables.popitem()[1]


def _sheet_table(cells: list[list[object]], options: ReadOptions) -> RawTable:
    rows = {n: [*map(_cell_text, r)] for n, r in enumerate(cells, 1) if r.count("") < len(r)}
    if rows and len(cells[0]) == 1:  # perhaps a CSV file that Excel did not split into columns
        lines = [clean_text(_cell_text(row[0])) for row in cells]
        return replace(read_delimited(lines, options), row_noun="row")
    table = table_from_rows(rows, "\t", "row", options.headings)
    # Its numbers are stored as numbers, so no other file's style applies to them.
    table = replace(table, style=replace(table.style, delimiter="", is_certain=True))
    return table.with_blank_rows(set(range(table.line_numbers[0], len(cells))) - rows.keys())


def _cell_text(cell: object) -> str:
    """The cell's value as text. A workbook stores 2 as 2.0."""
    if isinstance(cell, float):
        return number_text(cell)
    return str(getattr(cell, "value", cell))  # an error cell has a value such as “#NAME?”


def _visible_sheets(data: bytes) -> Iterator[tuple[str, list[list[object]]]]:
    """Each visible sheet's name and cells."""
    import python_calamine as calamine

    try:
        # calamine cannot tell which cells of an .ods file are merged, and raises if it is asked.
        is_ods = data.startswith(ZIP_SIGNATURE) and "content.xml" in _checked_member_names(data)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        visible = calamine.SheetVisibleEnum.Visible
        for name in [each.name for each in book.sheets_metadata if each.visible == visible]:
            sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
            check_shape(sheet.total_height, sheet.total_width, HEADER_LINES)
            cells: list[Any] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            # A class may be written once, in a cell merged down its rows.
            for (top, left), (bottom, right) in () if is_ods else sheet.merged_cell_ranges:
                for row in cells[top + 1 : bottom + 1]:
                    if left == right < len(row):
                        row[left] = cells[top][left]
            yield name, cells
    except (InputError, GeneratorExit, KeyboardInterrupt):
        raise
    except BaseException as error:  # a panic in calamine's Rust is not an Exception
        damage = (zipfile.BadZipFile, zlib.error, calamine.XmlError, calamine.ZipError)
        if isinstance(error, calamine.PasswordError) or _ENCRYPTED in data:
            cause = "The workbook is locked by a password. Save a copy without one."
        elif isinstance(error, damage):
            cause = f"The workbook is damaged ({error})."
        else:
            cause = f"MarginLab cannot read this as a workbook ({error}). Save the table as CSV."
        raise InputError(cause) from None


def _checked_member_names(data: bytes) -> list[str]:
    """The names in the archive. Refuses a huge one first, as calamine reads it all in one call."""
    if not holds_workbook(names := member_names(data)):
        raise InputError("This is a zip archive inside another archive. Unpack it first.")
    for name, content in read_members(data, names).items():
        if name.startswith("xl/worksheets/"):
            _check_extent(content)
    return names


def _check_extent(sheet: bytes) -> None:
    """Refuse a sheet with a far stray cell, for which calamine would fill the whole rectangle."""
    cells = _FILLED_CELL.findall(sheet)
    letters = max({column for column, _ in cells}, key=lambda c: (len(c), c), default=b"A")
    width = sum((letter - ord("A") + 1) * 26**i for i, letter in enumerate(reversed(letters)))
    height = max((int(row) for _, row in cells), default=0)
    if width * height > MAX_CELLS:
        raise InputError(
            f"A sheet reaches to column {letters.decode()} and row {height:,}; "
            f"the limit is {MAX_CELLS:,} cells."
        )
