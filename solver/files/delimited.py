"""Reads CSV and similar text into a table of cells. It detects the delimiter (comma, semicolon,
tab, bar or spaces), and skips comments and blank lines."""

import csv
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import product, takewhile

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.user_text import clean_text, match_key

from .cells import SHEET_ERROR, is_number, is_word
from .column_roles import is_label_or_axis_name
from .header_detection import SPACES, Row, commonest_width, table_from_rows
from .limits import HEADER_LINES, as_input_error, check_shape
from .raw_table import RawColumn, RawTable, ReadOptions, evenly_spaced

_DELIMITERS = "\t;,|，" + SPACES
_OPEN_QUOTE = "The cells cannot be told apart. Is a quotation mark left open?"

# “#N/A” is a cell. “#,” and “#⇥” start the header of an exported table.
_COMMENT = re.compile(
    rf"(?!(?:{SHEET_ERROR.pattern}|#)[,;\t]|#N/A)\s*(#|%|//|```|\"?sep=.\"?\W*$)[#%]*"
)
_BLANK = re.compile(r"[\s,;|\"()\[\]\x00]*|[\s|+:]*[-=]{3}[-=\s|+:]*")
_EMPTY_CELLS = re.compile(r'[ "]*[,;\t][ ",;\t]*')
# A first cell such as the colour “#ff0000” or the tag “#sale”, where the first column is text.
_HASH_CELL = re.compile(r"#[^\s#,;]+([,;\t]).*\d")
_HASH_ID = re.compile(r"#\w")
_END_COMMENT = re.compile(r"\s#\s.*")
# Excel quotes a row whole when it took the row for one cell.
_QUOTED_ROW = re.compile(r'\s*"([^"]*)"\s*')
# A row as Python, MATLAB or a textbook writes it: “D = [1 2 -1;”, “[1, 2, -1],” or “(1, 2) -1”.
_OPENING_BRACKET = re.compile(r"\A\s*(\w+\s*=\s*)?(np\.)?(array)?[(\[]+")
_BRACKETED_POINT = re.compile(r"\A([^()\[\],]+(?:,[^()\[\],]+)+)[)\]]\s*[,:]?(?=\s*[-+−\w])")
_CLOSING_BRACKET = re.compile(r"(?<![^\w.\s'\"])[)\]]+[,;]?\s*\Z")
_PADDING = re.compile(r"(?<=[ \t;,|]) +| (?=[\t;,|])")
_DECIMAL_COMMA = re.compile(r"(?<![^\s;|])([^\s;|,]*\d),(?=\d[^\s;|,]*(?![^\s;|]))")
_VALUE = re.compile(r"\"[^\"]*\"|'[^']*'|[^\s,;|\[\]]+")
_WIDE_GAP = re.compile(r"\s{2,}|\t")


def read_delimited(text: list[str], options: ReadOptions) -> RawTable:
    """The table in these lines of text, with its delimiter and its header detected."""
    if options.allows_one_column and (table := _read_single_column(text, options)):
        return table
    numbers, lines = _data_lines(text, options.has_comments)
    for line in evenly_spaced(lines, 50):
        check_shape(len(lines), max(map(line.count, "\t;,|")), HEADER_LINES)
    sample = evenly_spaced(lines, 9)
    if 2 * sum(_without_brackets(line) != line for line in sample) > len(sample):
        numbers, lines = _data_lines([_without_brackets(_without_comment(line)) for line in text])
    with as_input_error(_OPEN_QUOTE, csv.Error):
        delimiter = _heading_delimiter(lines, options.headings) or _detect_delimiter(lines)
        if delimiter == SPACES:
            rows, warnings = dict(zip(numbers, _split_at_spaces(lines), strict=True)), list[str]()
        else:
            rows, warnings = _split_quoted(lines, numbers, delimiter)
        if header := _commented_header(text[: numbers[0] - 1], delimiter, rows[numbers[0]]):
            rows = {numbers[0] - 1: header} | rows
    table = table_from_rows(rows, delimiter, headings=options.headings)
    start = max((n for n in rows if n < table.line_numbers[0]), default=0)  # the header's line
    below = enumerate(text[start:], start + 1)
    table = table.with_blank_rows(n for n, line in below if _EMPTY_CELLS.fullmatch(line))
    return replace(table, warnings=(*warnings, *table.warnings))


def _read_single_column(text: list[str], options: ReadOptions) -> RawTable | None:
    """A table of one column, written down the page or as one list. None for a wider table."""
    numbers, lines = _data_lines(text, options.has_comments)
    listing = lines[0].lstrip().startswith("[") and sum(line.count("[") for line in lines) == 1
    if listing or len(lines) == 1:
        cells = [cell.strip("\"'") for cell in _VALUE.findall(" ".join(lines))]
        return RawTable([RawColumn("", cells)], range(1, len(cells) + 1), "value")
    for line in evenly_spaced(lines, 50):
        first, *others = _VALUE.findall(line) or [""]
        if others and (is_number(first.strip('"')) or re.search(r"[\t;,|:@]", line)):
            return None
    cells = [line.strip().strip('",;[]') for line in lines]
    headed = is_word(cells[0]) and all(map(is_number, evenly_spaced(cells[1:], 3)))
    headed = headed or match_key(cells[0]) in map(match_key, options.headings)
    name, start = (clean_text(cells[0]), 1) if headed else ("", 0)
    blank = (n for n in range(numbers[0], numbers[-1]) if not text[n - 1].strip('" '))
    return RawTable([RawColumn(name, cells[start:])], numbers[start:]).with_blank_rows(blank)


def _data_lines(text: list[str], comments: bool = True) -> tuple[list[int], list[str]]:
    """The lines that are neither blank nor comments: their numbers and their text."""
    numbers = [
        n
        for n, line in enumerate(text, 1)
        if line.lstrip(" -")[:1].isdigit()
        or not (_BLANK.fullmatch(line) or _COMMENT.match(line))
        or (not comments and _HASH_ID.match(line))
    ]
    if len(numbers) < len(text) - 1:
        numbers = sorted({*numbers, *_rows_that_start_with_hash(text, numbers)})
    if not numbers:
        raise InputError("There are no rows of data.")
    check_shape(len(numbers), spare=HEADER_LINES)
    lines = (text[n - 1] for n in numbers)
    return numbers, [_without_comment(line) if "# " in line else line for line in lines]


def _rows_that_start_with_hash(text: list[str], plain: list[int]) -> list[int]:
    """The numbers of lines such as “#ff0000,1,2” that are rows like the `plain` ones."""
    sample = [text[n - 1] for n in evenly_spaced(plain, 20)]
    if not sample or any(is_number(re.split("[,;\t]", line)[0]) for line in sample):
        return []
    rows = ((n, _HASH_CELL.match(line)) for n, line in enumerate(text, 1) if n > plain[0])
    return [n for n, row in rows if row and row.string.count(row[1]) == sample[-1].count(row[1])]


def _split_line(line: str, delimiter: str) -> Row:
    if delimiter == SPACES:
        if '"' not in line:
            return line.split()
        line = " ".join(line.split())
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def _without_comment(line: str) -> str:
    data = _END_COMMENT.sub("", line)
    return data if '"' not in line and data.rstrip()[-1:].isdigit() else line


def _without_brackets(line: str) -> str:
    """The row without the quotation marks or brackets that enclose it."""
    if quoted := _QUOTED_ROW.fullmatch(line):
        return quoted[1]
    inside = _BRACKETED_POINT.sub(r"\1,", _OPENING_BRACKET.sub("", line))
    bare = _CLOSING_BRACKET.sub("", inside).rstrip()
    if bare.count(";") == 1:
        bare = bare.removesuffix(";")
    return line if re.search(r"[()\[\]]", bare) or bare == line.rstrip() else bare


def _heading_delimiter(lines: list[str], headings: Sequence[str]) -> str:
    """The delimiter that sets the known headings apart, or "". The cells below may hold others."""
    wanted = set(map(match_key, headings))
    for line, delimiter in product(lines[:HEADER_LINES] if wanted else [], "\t;,"):
        if delimiter in line and wanted <= set(map(match_key, _split_line(line, delimiter))):
            return delimiter
    return ""


def _detect_delimiter(lines: list[str]) -> str:
    from clevercsv import Detector

    sample, delimiters = evenly_spaced(lines, 50), _DELIMITERS
    rows = [_simplified_row(line) for line in sample if re.search(r"\d", line)]
    if not rows:  # a table of text, where spaces lie between words
        rows, delimiters = list(map(_simplified_row, sample)), _DELIMITERS.replace(SPACES, "")
    dialect = Detector().detect("\n".join(rows), delimiters=delimiters)
    if not (dialect and dialect.delimiter):
        raise InputError(
            "There are no rows of numbers with the same separator throughout. "
            "Each row should be like: x1, x2, label."
        )
    return SPACES if dialect.delimiter == "\t" and _tabs_are_padding(sample) else dialect.delimiter


def _simplified_row(line: str) -> str:
    """A row without the padding, decimal commas and gaps in names that look like delimiters."""
    line = _PADDING.sub("", re.sub("[\xa0\0]", " ", line[:1000]).strip(" "))
    if re.search(r"[\t;|]|\d .*\d", line):
        line = _DECIMAL_COMMA.sub(r"\1.", line)
    return re.sub(r"(?<=[^\W\d]) ", "", line) if re.search("[\t;,|]", line) else line


def _tabs_are_padding(sample: list[str]) -> bool:
    """Whether tabs only line the columns up, as spaces do, so that two make no empty cell."""
    rows = [line.rstrip().split("\t") for line in sample if is_number("".join(line.split()[:1]))]
    cells = [cell.split() for row in rows for cell in row if not is_number(cell)]
    uneven = len(set(map(len, rows))) > 1 or any(sum(map(is_number, cell)) > 1 for cell in cells)
    # A tab may set only a name apart from numbers that spaces separate.
    named = all(len(row) == 2 and all(map(is_number, row[0].split())) for row in rows)
    return uneven and (named or len({len(_split_line(" ".join(row), SPACES)) for row in rows}) == 1)


def _split_quoted(
    lines: list[str], numbers: list[int], delimiter: str
) -> tuple[dict[int, Row], list[str]]:
    """Each row under the line where it starts, and warnings. A quoted cell can span lines."""
    reader = csv.reader((line + "\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    rows, warnings, done = {}, [], 0
    for row in reader:
        first, last, done = numbers[done], numbers[reader.line_num - 1], reader.line_num
        rows[first] = row
        if last > first and done == len(lines) and row[-1].endswith("\n"):
            raise InputError(f"Line {first} opens a quotation mark that is never closed.")
        if last > first and any(delimiter in cell.partition("\n")[2] for cell in row):
            warnings.append(f"Read lines {first} to {last} as one quoted row.")
    return rows, warnings[:5]


def _split_at_spaces(lines: list[str]) -> list[Row]:
    for line in evenly_spaced(lines, 5):
        check_shape(len(lines), len(line.split(maxsplit=10**6)), HEADER_LINES)
    rows = _join_label_words([_split_line(line, SPACES) for line in lines])
    width = commonest_width([row for row in evenly_spaced(rows, 100) if row and is_number(row[0])])
    # Headings of several words, set apart by wider gaps.
    for place, line in enumerate(lines[:20]):
        headings = _WIDE_GAP.split(line.strip())
        if len(rows[place]) > len(headings) == width and all(map(is_word, headings)):
            rows[place] = headings
    return rows


def _join_label_words(rows: list[Row]) -> list[Row]:
    """Join the words of labels such as “spam” and “not spam”, or “class A” and “class B”."""
    sample = [row for row in evenly_spaced(rows, 100) if row and is_number(row[0])]
    leading = {len(list(takewhile(is_number, row))) for row in sample}
    if len(leading) != 1:
        return rows
    count = leading.pop()
    tails = [row[count:] for row in sample]
    if max(map(len, tails)) < 2 or not all(is_word(cell) for tail in tails for cell in tail):
        return rows
    if len(set(map(len, tails))) == 1:
        headed = any(len(row) == len(sample[0]) and all(map(is_word, row)) for row in rows[:20])
        if headed or len({tail[0] for tail in tails}) > 1:
            return rows  # the words are columns of their own
    return [
        [*row[:count], " ".join(row[count:])] if row[count:] and is_number(row[0]) else row
        for row in rows
    ]


def _commented_header(above: list[str], delimiter: str, first: Row) -> Row | None:
    """The names in “# x1 x2 label”, as numpy's savetxt writes them."""
    comment = next((line for line in reversed(above) if line.strip()), "")
    mark = _COMMENT.match(comment)
    if not mark or not any(map(is_number, first)):
        return None
    for names in (_split_line(text, delimiter) for text in (comment[mark.end() :], comment)):
        if len(names) == len(first) and all(map(is_word, names)):
            # A remark can have as many words as the table has columns.
            remark = any(" " in name.strip() for name in names) or delimiter == SPACES
            return names if not remark or any(map(is_label_or_axis_name, names)) else None
    return None
