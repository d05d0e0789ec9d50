"""Names that say what a column is for."""

import re

from .cells import fold

_LABEL = re.compile(
    r"(.*[ _.]|class|true)?(labels?|targets?)|((target|true)[ _.]?)?class(es)?"
    r"|species|variety|category|outcome|diagnosis"
    r"|klasse|classe|clase|etiqueta|étiquette|класс|метка|类别|标签|ラベル|クラス"
)
_ID = re.compile(
    r"(.*[ _.])?(id|no|nr)|index|idx|#|obs|row[ _.]?(names?)?|unnamed: \d+|sl?no|serial|编号|序号"
    r"|(.*[ _.])?(id|serial|roll|code|student|sample|case|record|row|patient|customer|account)"
    r"[ _.]?(no|num|number|code|#)"
)
_NOTE = re.compile(r"notes?|remarks?|comments?|description|备注")


def is_label_name(name: str) -> bool:
    return bool(_LABEL.fullmatch(fold(name)))


def is_id_name(name: str) -> bool:
    return bool(_ID.fullmatch(fold(name)) or re.search(r"[a-z]I[Dd]$", name))


def is_note_name(name: str) -> bool:
    return bool(_NOTE.fullmatch(fold(name)))


def axis_of(name: str) -> int | None:
    """The coordinate that the name stands for, from 0: 0 for x1 or x, 1 for x2 or y, 6 for x7."""
    if numbered := re.fullmatch(r"x[ _]?([1-9]\d{0,4})", fold(name)):
        return int(numbered[1]) - 1
    return {"x": 0, "y": 1}.get(fold(name))


def is_known_name(name: str) -> bool:
    return is_label_name(name) or axis_of(name) is not None
