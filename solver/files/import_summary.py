"""Writes the message after an import: the feature and label columns, and why others are unused."""

from marginlab.solver.basics.numbers import counted
from marginlab.solver.basics.user_text import comma_list, quoted
from marginlab.solver.scene.data import SIGN_NAMES, Data, Use
from marginlab.solver.scene.schema import Schema, describe_columns

from .cells import class_name

_MOST_FEATURES_NAMED = 20


def summary(data: Data, reasons: dict[int, str]) -> str:
    """Sentences on how a file was read. `reasons` says why a column is not used, by its index."""
    schema = data.schema_or_names

    def columns(*indices: int) -> str:
        titles = describe_columns({i: schema.columns[i].name for i in indices}, limit=100)
        return f"column {titles}" if len(indices) == 1 else f"columns {titles}"

    size = counted(len(data.rows_for(Use.TRAINING)), "point")
    if tests := len(data.rows_for(Use.TEST)):
        size += f" and {counted(tests, 'test point')}"
    if data.scaling:
        size += ", standardised"
    used = counted(schema.width, "feature")
    if len(schema.features) == schema.width <= 2:
        pairs = zip(("x₁", "x₂"), schema.features, strict=False)
        used = ", ".join(f"{x} is {columns(i)}" for x, i in pairs)
    elif len(schema.features) <= _MOST_FEATURES_NAMED:
        used += f" from {columns(*schema.features)}"
    if schema.label is not None and data.task.has_targets:
        used += f"; the target is {columns(schema.label)}"
    elif schema.label is not None:
        used += f"; in {columns(schema.label)}, {_classes_in_words(schema)}"
    sentences = [f"{size}: {used}."]
    for reason in dict.fromkeys(reasons.values()):
        unused = [i for i, why in reasons.items() if why == reason]
        sentences.append(f"Not used: {columns(*unused)}: {reason}.")
    return " ".join(sentences)


def _classes_in_words(schema: Schema) -> str:
    if schema.threshold is not None:
        return f"values above {schema.threshold:.15g} are +1 and the rest are −1"
    classes = [[quoted(class_name(label)) for label in labels] for labels in schema.classes]
    if len(classes) > 2:
        return f"the classes are {comma_list([names[0] for names in classes])}"
    sides = [(names, sign) for names, sign in zip(classes, SIGN_NAMES, strict=True) if names][::-1]
    return comma_list(
        [f"the rest are {y}" if names[1:] else f"{names[0]} is {y}" for names, y in sides]
    )
