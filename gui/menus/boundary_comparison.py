"""Commands that save a decision boundary on the plot, to compare it with later ones."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.desktop.dialogs import Form
from marginlab.gui.look.widgets import menu_escaped
from marginlab.gui.state.document import Document, Notice
from marginlab.solver.scene import saved_boundaries
from marginlab.solver.scene.scene import Scene


def add_saved_boundary_commands(window: BaseWindow) -> None:
    commands, add = window.commands, window.commands.add

    def any_saved(scene: Scene) -> bool:
        return bool(scene.saved_boundaries)

    def is_split(scene: Scene) -> bool:
        return scene.display.side_by_side

    arrange = commands.undoable("Side by side", lambda s, on: s.but(side_by_side=on))
    save = partial(_save_boundary, window.document, partial(arrange, True))
    tip = "Save this boundary on the plot, then change C, the kernel or a point, and compare"
    add("boundaries.save", "Sav&e Boundary to Compare", save, "K", tip=tip, keywords="keep pin")
    add = partial(add, enabled=any_saved)
    tip = "Give each saved boundary a panel of its own"
    add("boundaries.side_by_side", "&Side by Side", arrange, "Shift+K", tip=tip, checked=is_split)
    menu = commands.add_submenu("boundaries.list", "&Boundaries")
    menu.aboutToShow.connect(partial(_fill_boundaries_menu, window, menu))
    commands.bind(menu.menuAction().setEnabled, any_saved)
    clear = commands.undoable("Delete saved boundaries", lambda s: s.but(saved_boundaries=()))
    add("boundaries.clear", "&Delete Saved Boundaries", clear)


def _save_boundary(document: Document, show_side_by_side: Callable[[], object]) -> None:
    frame = document.frame()
    if frame.is_overview:
        document.show_error("One boundary is saved at a time. Choose two classes above the plot.")
    elif frame.hides_optimum:
        document.show_error("Reveal the optimum before you save it.")
    elif frame.solution and not frame.answer:
        document.show_error("There is no boundary to save.")
    elif document.edit("Save boundary", saved_boundaries.with_saved_boundary):
        label = document.scene.saved_boundaries[-1].label
        text = f"Saved the boundary “{label}”. Now change a setting or a point."
        offer = Notice(text, button="Side by Side", action=show_side_by_side, expires=True)
        document.notice_posted.emit(Notice(text) if document.scene.display.side_by_side else offer)


def _fill_boundaries_menu(window: BaseWindow, menu: QMenu) -> None:
    """Fill the menu with a submenu for each saved boundary."""
    menu.clear()
    for old in menu.findChildren(QMenu):
        old.deleteLater()
    edit = window.document.edit
    for saved in window.document.scene.saved_boundaries:
        submenu = menu.addMenu(menu_escaped(saved.label))
        back = partial(saved_boundaries.with_restored_boundary, saved=saved)
        delete = partial(saved_boundaries.without_saved_boundary, label=saved.label)
        submenu.addAction("&Go Back to It", partial(edit, "Go back", back))
        submenu.addAction("&Rename…", partial(_ask_to_rename, window, saved.label))
        submenu.addAction("&Delete", partial(edit, "Delete boundary", delete))


def _ask_to_rename(window: BaseWindow, label: str) -> None:
    def renamed(scene: Scene) -> Scene:
        return saved_boundaries.with_renamed_boundary(scene, label, field.text())

    form = Form(window, "Rename")
    field = form.add_text("&Label", "What the saved boundary is called on the plot", label)
    field.setMaxLength(saved_boundaries.MAX_LABEL_LENGTH)
    field.selectAll()
    form.open_then(lambda: window.document.edit("Rename", renamed))
