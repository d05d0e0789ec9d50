"""Writes the message after an import: the feature and label columns, and why others are unused."""

from marginlab.solver.basics.numbers import counted
from marginlab.solver.basics.user_text import comma_list, quoted
from marginlab.solver.scene.data import Data, Use
from marginlab.solver.scene.schema import describe_columns

from .cells import class_name
from .column_roles import UnusedColumns

_MOST_FEATURES_NAMED = 20


def import_summary(data: Data, reasons: UnusedColumns) -> str:
    """Sentences that say how many points were read, and what each column became."""
    schema = data.effective_schema
    names = [column.name for column in schema.columns]
    sizes = [counted(len(data.rows_for(Use.TRAINING)), "point")]
    if tests := len(data.rows_for(Use.TEST)):
        sizes.append(counted(tests, "test point"))
    sentences, features = [f"Read {comma_list(sizes)}."], counted(schema.feature_count, "feature")
    if len(schema.features) == schema.feature_count <= 2:
        pairs = zip(("x₁", "x₂"), schema.features, strict=False)
        sentences += [f"{x} is {_columns_text(names, i)}." for x, i in pairs]
    elif len(schema.features) <= _MOST_FEATURES_NAMED:
        sentences.append(f"Each has {features} from {_columns_text(names, *schema.features)}.")
    else:
        sentences.append(f"Each has {features}.")
    if data.scaling:
        sentences.append("The features are standardised.")
    if schema.label_column is not None:
        sentences.append(_label_sentence(data, _columns_text(names, schema.label_column)))
    return " ".join([*sentences, unused_columns_text(names, reasons)]).rstrip()


def unused_columns_text(names: list[str], reasons: UnusedColumns) -> str:
    """A sentence for each reason why columns were left out. `names` has every column's name."""
    sentences = []
    for reason in dict.fromkeys(reasons.values()):
        unused = [i for i, why in reasons.items() if why is reason]
        sentences.append(reason.value.format(columns=_columns_text(names, *unused)))
    return " ".join(sentences)


def _columns_text(names: list[str], *indices: int) -> str:
    """These columns for a message, as in “columns 1 (height) and 4”."""
    titles = describe_columns({i: names[i] for i in indices}, limit=100)
    return f"column {titles}" if len(indices) == 1 else f"columns {titles}"


def _label_sentence(data: Data, column: str) -> str:
    """What the label's column holds: the target, or which of its values make which class."""
    schema = data.effective_schema
    if data.task.has_targets:
        return f"The target is {column}."
    if schema.threshold is not None:
        return f"In {column}, values above {schema.threshold:.15g} are +1 and the rest are −1."
    classes = [[quoted(class_name(label)) for label in labels] for labels in schema.classes]
    if len(classes) > 2:
        return f"In {column}, the classes are {comma_list([labels[0] for labels in classes])}."
    negative, positive = classes
    if not (negative and positive):
        return f"In {column}, {(positive or negative)[0]} is {'+1' if positive else '−1'}."
    if len(negative) > 1:
        return f"In {column}, {positive[0]} is +1 and the rest are −1."
    return f"In {column}, {positive[0]} is +1 and {negative[0]} is −1."
