"""Reads JSON data: a list of rows or of records, or an object of columns, as pandas writes."""

import json
import re
from typing import Any

from marginlab.solver.basics.errors import InputError

from .header_detection import Row, table_from_rows
from .limits import HEADER_LINES, check_cell_count, check_shape
from .raw_table import RawTable

_COMMENT = re.compile(r"(?m)^[ \t]*(#|//|```).*")
_TRAILING_COMMA = re.compile(r",(?=[ \t]*\n\s*[\]}])|(?<=[\]}]),(?=\s*[\]}])")
_JSON_START = re.compile(r'\s*(\[\s*[\[{]|\{\s*")')
_NEXT_RECORD = re.compile(r"(?<=\})[ \t]*\n\s*(?=\{)")
_MAX_DEPTH = 3


def read_json_table(text: str) -> RawTable | None:
    """The table, or None if the text is not JSON, such as a list from Python or MATLAB."""
    if not _JSON_START.match(_COMMENT.sub("", text[:2000])):
        return None
    text = _TRAILING_COMMA.sub("", _COMMENT.sub("", text))
    check_cell_count(text.count(","))
    try:
        # In brackets, JSON Lines is a list too. Numbers stay as they were written.
        items = json.loads(f"[{_NEXT_RECORD.sub(',', text)}]", parse_float=str, parse_int=str)
    except (ValueError, RecursionError):
        return None
    if len(items) > 1 and isinstance(items[0], list):
        return None
    header, records = _header_and_records(items[0] if len(items) == 1 else items)
    check_shape(len(records), spare=HEADER_LINES)
    cells = [_flatten(record) for record in records]
    rows: list[Row] = [[*row.values()] for row in cells]
    if records and isinstance(records[0], dict):
        header = [*dict.fromkeys(name for row in cells for name in row)]
        check_shape(len(records), len(header), HEADER_LINES)
        rows = [[row.get(name, "") for name in header] for row in cells]
    return table_from_rows({n: row for n, row in enumerate([header, *rows]) if row}, ",", "row")


def _header_and_records(tree: Any) -> tuple[Row, list[Any]]:
    """The columns' names where they stand apart, and an item for each point."""
    if isinstance(tree, list):
        return [], tree
    if isinstance(tree.get("columns"), list) and isinstance(tree.get("data"), list):
        return [*map(str, tree["columns"])], tree["data"]
    parts = {name: part for name, part in tree.items() if isinstance(part, list | dict)}
    count = max(map(len, parts.values()), default=0)
    columns = {name: part for name, part in parts.items() if len(part) == count}
    if len(columns) == 1 and isinstance(only := next(iter(columns.values())), list):
        return [], only
    if len(columns) < 2:
        raise InputError("The JSON holds no table. It should be like [[x1, x2, label], …].")
    check_shape(count, len(columns))
    values = ([*part.values()] if isinstance(part, dict) else part for part in columns.values())
    return [], [dict(zip(columns, row, strict=True)) for row in zip(*values, strict=True)]


def _flatten(item: Any, name: str = "", depth: int = 0) -> dict[str, str]:
    """One point's values by name: {"x": [1, 2]} has x1 and x2."""
    if not isinstance(item, list | dict):
        return {name: "" if item is None else str(item)}
    if depth == _MAX_DEPTH:
        return {name: ""}
    parts = item.items() if isinstance(item, dict) else enumerate(item, 1)
    joint = "." if name and (isinstance(item, dict) or name[-1].isdigit()) else ""
    flat = (_flatten(part, f"{name}{joint}{key}", depth + 1) for key, part in parts)
    return {heading: cell for cells in flat for heading, cell in cells.items()}
