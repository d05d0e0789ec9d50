"""What courses call their columns."""

import re

from .cells import fold

_LABEL = re.compile(
    r"((class|target|true)[ _.]?)?(labels?|class(es)?|targets?)|species|variety|category|outcome"
    r"|diagnosis|klasse|classe|clase|etiqueta|étiquette|класс|метка|类别|标签|ラベル|クラス"
)
_INDEX = re.compile(
    r"(.*[ _.])?id|index|idx|#|№|no|nr|obs|row[ _.]?(names?)?|unnamed: \d+|编号|序号"
)
_NOTE = re.compile(r"notes?|remarks?|comments?|description|备注")
_AXES = (re.compile(r"x[ _]?1?"), re.compile(r"x[ _]?2|y"), re.compile(r"x[ _]?[03]|z"))


def is_label_name(name: str) -> bool:
    return bool(_LABEL.fullmatch(fold(name)))


def is_index_name(name: str) -> bool:
    return bool(_INDEX.fullmatch(fold(name)) or re.search(r"[a-z]I[Dd]$", name))


def is_note_name(name: str) -> bool:
    return bool(_NOTE.fullmatch(fold(name)))


def axis_of(name: str) -> int | None:
    """0 for x1 or x, 1 for x2 or y, 2 for a name that shows there is another axis."""
    return next((axis for axis, names in enumerate(_AXES) if names.fullmatch(fold(name))), None)


def numbered_as(name: str) -> int | None:
    """Which feature the name says that this is, from 0: 0 for x1 or x, 1 for x2 or y, 6 for x7."""
    if numbered := re.fullmatch(r"x[ _]?([1-9]\d{0,4})", fold(name)):
        return int(numbered[1]) - 1
    return {"x": 0, "y": 1}.get(fold(name))


def is_known_name(name: str) -> bool:
    return is_label_name(name) or axis_of(name) is not None
