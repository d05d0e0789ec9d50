"""Spreadsheet workbooks: .xlsx, .xls and .ods."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace

from marginlab.solver.basics.errors import InputError

from .cells import quoted, tidy
from .dataset import Dataset
from .delimited import read_delimited
from .grid import read_grid
from .limits import MAX_CELLS, SPARE_LINES, check_bytes, check_shape
from .packed import ZIP, holds_workbook

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
"""The name of the stream in which Excel keeps a locked .xlsx."""
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,9})"[^>/]*>')


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, _OLD_EXCEL))


def read_workbook(data: bytes) -> Dataset:
    """The first visible sheet that holds a table."""
    complaints = []
    for name, cells, alone in _sheets(data):
        rows = {
            n: list(map(_text, row)) for n, row in enumerate(cells, 1) if row.count("") < len(row)
        }
        try:
            if rows and len(cells[0]) == 1:  # a CSV file that Excel did not split into columns
                dataset = replace(
                    read_delimited([tidy(_text(row[0])) for row in cells]), unit="row"
                )
            else:
                dataset = read_grid(list(rows.values()), list(rows), "\t", unit="row")
        except InputError as error:
            complaints.append(error)
            continue
        if len(dataset.lines) < 2 and not alone:
            continue  # a cover sheet with a date or a version on it
        note = () if alone else (f"Read the sheet {quoted(name)}; the workbook has others.",)
        return replace(dataset, warnings=note + dataset.warnings)
    raise complaints[0] if complaints else InputError("No sheet of the workbook holds a table.")


def _text(cell: object) -> str:
    """As the sheet shows it: a workbook stores 2 as 2.0."""
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _sheets(data: bytes) -> Iterator[tuple[str, list[list[object]], bool]]:
    """Each visible sheet's name and cells, and whether it is the only one."""
    from python_calamine import (
        CalamineWorkbook,
        PasswordError,
        SheetVisibleEnum,
        XmlError,
        ZipError,
    )

    try:
        # calamine cannot tell which cells of an .ods file are merged, and raises if it is asked.
        merges = not (data.startswith(ZIP) and "content.xml" in _checked_parts(data))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        for name in names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=merges)
            check_shape(sheet.total_height, sheet.total_width, SPARE_LINES)
            cells: list[list[object]] = [[*row] for row in sheet.to_python(skip_empty_area=False)]
            # A class may be written once, in a cell merged down its rows.
            for (top, left), (bottom, right) in sheet.merged_cell_ranges if merges else ():
                for row in cells[top + 1 : bottom + 1]:
                    if left == right < len(row):
                        row[left] = cells[top][left]
            yield name, cells, len(names) == 1
    except (InputError, GeneratorExit, KeyboardInterrupt):
        raise
    except BaseException as error:  # a panic in calamine's Rust is not an Exception
        if isinstance(error, PasswordError) or _ENCRYPTED in data:
            cause = "The workbook is locked by a password. Save a copy without one."
        elif isinstance(error, zipfile.BadZipFile | zlib.error | XmlError | ZipError):
            cause = f"The workbook is damaged ({error})."
        else:
            cause = f"MarginLab cannot read this as a workbook ({error}). Save the table as CSV."
        raise InputError(cause) from None


def _checked_parts(data: bytes) -> list[str]:
    """The names in the archive. Refuses what would fill the memory, as calamine cannot stop."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if not holds_workbook(archive):
            raise InputError("This is a zip archive inside another archive. Unpack it first.")
        check_bytes(sum(part.file_size for part in archive.infolist()), "Unpacked, the workbook")
        for name in archive.namelist():
            with archive.open(name) as part:
                content = part.read(archive.getinfo(name).file_size)
            if name.startswith("xl/worksheets/"):
                _check_extent(content)
        return archive.namelist()


def _check_extent(sheet: bytes) -> None:
    """One stray cell far from the rest makes calamine set aside the whole rectangle."""
    cells = _FILLED_CELL.findall(sheet)
    letters = max({column for column, _ in cells}, key=lambda c: (len(c), c), default=b"A")
    width = sum((letter - ord("A") + 1) * 26**i for i, letter in enumerate(reversed(letters)))
    height = max((int(row) for _, row in cells), default=0)
    if width * height > MAX_CELLS:
        raise InputError(
            f"A sheet reaches to column {letters.decode()} and row {height:,}; "
            f"the limit is {MAX_CELLS:,} cells."
        )
