"""Helpers for tests about the names in a scene, and about a lesson's Markdown."""

from marginlab.solver.text.markup import text_blocks


def with_names(scene, names):
    """The scene with these `DisplayNames` for its first two features and its two classes."""
    old, pair = scene.data.features, scene.class_pair
    sides = {pair.positive: names.positive, pair.negative: names.negative}
    return scene.but(
        features=(names.x1, names.x2, *old[2:])[: len(old)],
        classes=tuple(sides.get(code, name) for code, name in enumerate(scene.data.classes)),
    )


def all_spans(text):
    """All the spans of a Markdown text, in reading order."""
    cells = (cell for block in text_blocks(text) for row in block.rows for cell in row)
    return [span for cell in cells for span in cell]
