"""Finds the header and the data among the rows of a CSV file or a spreadsheet, skipping titles."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.user_text import clean_text, match_key

from . import orange
from .cells import infer_number_style, is_number, is_word, to_number, unescape_formulas
from .column_roles import is_label_name, is_label_or_axis_name
from .limits import HEADER_LINES, check_shape
from .raw_table import RawColumn, RawTable, evenly_spaced, skip_warning
from .results_csv import find_result_columns, with_exported_roles

Row = list[str]

SPACES = " "
"""The delimiter of aligned text, where an empty cell leaves no trace."""

_UNIT_IN_BRACKETS = re.compile(r"\s*[(\[].*[)\]]\s*")


def table_from_rows(
    by_line: dict[int, Row], delimiter: str, unit: str = "line", headings: Sequence[str] = ()
) -> RawTable:
    """The table in these rows, none of them blank, each under the number of its line.

    The first row that has all the `headings` is the header. Without one, the header is inferred.
    """
    lines, rows = list(by_line), list(by_line.values())
    if _is_transposed(rows):
        turned = map(list, zip(*rows, strict=True))
        return table_from_rows(dict(enumerate(turned, 1)), delimiter, "column")
    spaced, wanted = delimiter == SPACES, set(map(match_key, headings))
    top = enumerate(rows[:HEADER_LINES] if wanted else [])
    known = next((i for i, row in top if wanted <= set(map(match_key, row))), None)
    sample = [row for row in evenly_spaced(rows, 100) if any(map(is_number, row))]
    width = commonest_width(sample or evenly_spaced(rows, 100))
    check_shape(len(rows), width, HEADER_LINES)
    if known is not None and (len(rows[known]) >= width or not sample):
        names, start = rows[known], known + 1
    elif sample:
        sample = [row for row in sample if len(row) == width]
        names, start = _find_header(rows[:HEADER_LINES], sample, spaced)
        if known is not None and (start != known + 1 or not names):  # the rows are too long
            names, start, width = rows[known], known + 1, len(rows[known])
    else:
        names, start = _find_text_table_header(rows, width)
    warnings = []
    if not names and _is_indexed_vector(rows[:HEADER_LINES]):
        # “x” and “0” stand where the vector has no name.
        names, start = ["index", "" if rows[0][-1] in ("x", "0") else rows[0][-1]], 1
    elif not names and _is_numbered_header(rows[start], rows[start + 1 : HEADER_LINES]):
        warnings.append(f"Read {unit} {lines[start]} as the columns' names, not as a point.")
        names, start = ["" if is_number(cell) else cell for cell in rows[start]], start + 1
        if not rows[start - 1][0].strip():
            names[0] = "index"
    elif not names and _starts_with_counts(rows[start:]):
        warnings.append(f"Read {unit} {lines[start]} as the number of points, not as a point.")
        start += 1

    names, flags, skip = orange.read_flags(names, rows[start : start + 2])
    label = next((i for i, flag in enumerate(flags) if flag & orange.CLASS_FLAGS), None)
    ignored = frozenset(i for i, flag in enumerate(flags) if flag & orange.IGNORE_FLAGS)
    start, width = start + skip, max(width, len(names))
    kept, misfits = {}, {}
    for line, row in zip(lines[start:], rows[start:], strict=True):
        if len(row) == width:
            kept[line] = row
        elif "".join(row[width:]).strip() or (spaced and len(row) < width):
            misfits[line] = row
        else:
            kept[line] = row + [""] * (width - len(row))
    if misfits:
        warnings.append(skip_warning([*misfits], unit, f"The other rows have {width} cells."))
    lines, rows = list(kept), list(kept.values())
    names = [unescape_formulas(clean_text(name)) for name in names] + [""] * (width - len(names))
    style = infer_number_style(chain(*evenly_spaced(rows, 1 + 3000 // width)), delimiter)
    columns = [RawColumn(n, [r[i] for r in rows], style.thousands) for i, n in enumerate(names)]
    table = RawTable(columns, lines, unit, tuple(warnings), label, ignored_columns=ignored)
    return with_exported_roles(replace(table, skipped_rows=misfits, style=style))


def _find_text_table_header(rows: list[Row], width: int) -> tuple[Row, int]:
    """`_find_header` for a table with no numbers: it is the first row, unless its cells recur."""
    table = [row for row in rows[:HEADER_LINES] if len(row) == width]
    if len(table) < 3 or width < 2 or 2 * len(table) <= len(rows[:HEADER_LINES]):
        raise InputError("There are no rows of numbers. Each row should be like: x1, x2, label.")
    recurring = sum(first in below for first, *below in zip(*table, strict=True))
    start = rows.index(table[0])
    return ([], start) if 2 * recurring >= width else (table[0], start + 1)


def commonest_width(rows: list[Row]) -> int:
    """The commonest number of cells; of two equally common, the larger."""
    counts = Counter(map(len, rows))
    return max(counts, key=lambda width: (counts[width], width), default=0)


def _is_transposed(rows: list[Row]) -> bool:
    """Whether there is a row for x₁, one for x₂ and one for y, as on a slide or from MATLAB."""
    if len(rows) not in (2, 3) or len(set(map(len, rows))) > 1 or len(rows[0]) < 2:
        return False
    names = [match_key(row[0]) for row in rows]
    if all(map(is_label_or_axis_name, names)):
        return len(set(names)) == len(rows) and is_number(rows[0][1])
    labelled = any(len({cell.strip() for cell in row[1:]}) == 2 for row in (rows[0], rows[-1]))
    return len(rows[0]) > 6 and labelled and all(is_number(row[1]) for row in rows[:2])


def _find_header(rows: list[Row], sample: list[Row], spaced: bool) -> tuple[Row, int]:
    """The columns' names, if there are any, and the first row that may hold data."""
    if find_result_columns(rows[0]):
        return rows[0], 1
    columns = list(zip(*sample, strict=True))
    numeric = [i for i, c in enumerate(columns) if sum(map(is_number, c)) > sum(map(is_word, c))]
    filled = sum(any(map(str.strip, cells)) for cells in columns)

    def excess(row: Row) -> int:
        """Numbers less words, in the columns where numbers belong."""
        return sum(is_number(row[i]) - is_word(row[i]) for i in numeric if i < len(row))

    is_data = (len(row) >= len(columns) and 2 * excess(row) > len(numeric) for row in rows)
    first = next((i for i, found in enumerate(is_data) if found), len(rows))
    candidates: list[tuple[tuple[bool, bool, int], int, Row]] = []
    for place, row in enumerate(rows[:first]):
        if candidates and orange.is_type_row(row):
            break
        if len(row) == len(columns) - 1 and _has_row_names(columns):
            row = ["", *row]  # R's write.table has no heading over its row names
        used = [cell for cell in row if cell.strip()]
        fits = len(row) >= len(columns)
        if spaced:  # where any title of the right number of words would fit
            fits = len(row) == len(columns) and not any(map(is_number, row))
        if fits and excess(row) < 0 and len(used) >= max(2, filled - 1):
            # The names, rather than a title, a row of groups above them or of units below.
            variety = len({cell for cell in used if not _UNIT_IN_BRACKETS.fullmatch(cell)})
            merit = (len(row) == len(columns), any(map(is_label_or_axis_name, used)), variety)
            candidates.append((merit, place, row))
    if candidates:
        _, place, row = max(candidates)
        return row, place + 1
    for place, row in enumerate(rows[: first + 1]):  # a title goes; a damaged row gets reported
        if excess(row) >= 0 if len(row) == len(columns) else not is_word(row[0]):
            return [], place
    return [], 0


def _has_row_names(columns: list[tuple[str, ...]]) -> bool:
    """Whether the first column names the rows. Of three, whole numbers must also count them."""
    cells = columns[0]
    if len(set(cells)) < len(cells):
        return False
    if all(map(str.isdecimal, cells)):
        return len(columns) > 3 or (cells[0] in "01" and sorted(cells, key=float) == list(cells))
    return all(map(is_word, cells)) and len(cells) > 2


def _is_indexed_vector(rows: list[Row]) -> bool:
    """Whether this is one column beside its row names, as R and pandas write a vector."""
    header, *below = rows
    if not (header == ["x"] or (len(header) == 2 and not header[0].strip())):
        return False
    if len(below) < 2 or any(len(row) != 2 for row in below):
        return False
    names = [row[0].strip() for row in below]
    counting = names == [str(i) for i in range(len(names))]
    unique = len(set(names)) == len(names) and all(map(str.isdecimal, names))
    return (counting and header[-1] == "0") or (unique and is_word(header[-1]))


def _is_numbered_header(row: Row, below: list[Row]) -> bool:
    """Whether this is “2019,2020,label”, or the “0,1,2” that pandas writes over unnamed columns."""
    cells = [cell.strip() for cell in row]
    *counted, last = cells[1:] if len(cells) > 1 and not cells[0] else cells
    if not below or len(counted) < 2 or len(row) != len(below[0]):
        return False
    labels = {other[-1].strip() for other in below}
    if is_label_name(last) and last not in labels:
        return True
    if counted != [str(i) for i in range(len(counted))]:
        return False
    if not cells[0] or last != str(len(counted)):
        return not cells[0] or (is_word(last) and all(map(is_number, labels)))
    a_class_of_its_own = len(labels) > 1 and to_number(last) not in map(to_number, labels)
    # A point (0, 1) of class 2 is unlikely where no other x₁ is a whole number.
    return len(below) > 5 and (a_class_of_its_own or not any(o[0].isdigit() for o in below))


def _starts_with_counts(rows: list[Row]) -> bool:
    """Whether the first row is like “200 2 1”: the numbers of points, features and outputs."""
    first, below = rows[0], evenly_spaced(rows[1:], 100)
    if len(below) <= 5 or first[0].strip() != str(len(rows) - 1):
        return False
    whole = sum(to_number(row[0]).is_integer() for row in below)
    return all(cell.strip().isdecimal() for cell in first) and 2 * whole < len(below)
