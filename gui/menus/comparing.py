"""Commands that save a decision boundary on the plot, to compare it with later ones."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QMenu

from marginlab.gui.desktop.dialogs import Form
from marginlab.gui.state.commands import Commands, add_item
from marginlab.gui.state.document import Notice
from marginlab.gui.state.workspace import Workspace
from marginlab.solver.scene import saved_boundaries
from marginlab.solver.scene.scene import SavedBoundary

from .classes import as_item


class Comparing:
    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        self.window, self.document, add = workspace.window, workspace.document, commands.add
        tip = "Save this boundary on the plot, then change C, the kernel or a point, and compare"
        add(
            "boundaries.save",
            "Sav&e Boundary to Compare",
            self._save,
            "K",
            tip=tip,
            keywords="keep pin",
        )
        self.side_by_side = add(
            "boundaries.side_by_side",
            "&Side by Side",
            self._arrange,
            "Shift+K",
            tip="Give each saved boundary a panel of its own",
            checkable=True,
        )
        self.list = commands.add_list("boundaries.list", "&Boundaries")
        self.list.aboutToShow.connect(self._fill)
        self.clear = add("boundaries.clear", "&Delete Saved Boundaries", self._clear)
        self.document.changed.connect(self._refresh)
        self._refresh()

    def _save(self) -> None:
        document, frame = self.document, self.document.frame()
        if frame.overview:
            document.complain("One boundary is saved at a time. Choose two classes above the plot.")
        elif frame.concealed:
            document.complain("Reveal the optimum before you save it.")
        elif frame.solution and not frame.answer:
            document.complain("There is no boundary to save.")
        elif document.edit("Save boundary", saved_boundaries.with_saved_boundary):
            label = document.scene.saved_boundaries[-1].label
            text = f"Saved the boundary “{label}”. Now change a setting or a point."
            if document.scene.display.side_by_side:
                document.tell(text)
            else:
                document.noticed.emit(
                    Notice(text, False, "Side by Side", partial(self._arrange, True), brief=True)
                )

    def _arrange(self, on: bool) -> None:
        self.document.edit("Side by side", lambda scene: scene.but(side_by_side=on))

    def _clear(self) -> None:
        self.document.edit("Delete saved boundaries", lambda scene: scene.but(saved_boundaries=()))

    def _fill(self) -> None:
        self.list.clear()
        for old in self.list.findChildren(QMenu):
            old.deleteLater()
        edit = self.document.edit
        for saved in self.document.scene.saved_boundaries:
            menu = self.list.addMenu(as_item(saved.label))
            back = partial(saved_boundaries.restored, saved=saved)
            delete = partial(saved_boundaries.without_saved_boundary, label=saved.label)
            add_item(menu, "&Go Back to It", partial(edit, "Go back", back))
            add_item(menu, "&Rename…", partial(self._rename, saved))
            add_item(menu, "&Delete", partial(edit, "Delete boundary", delete))

    def _rename(self, saved: SavedBoundary) -> None:
        def rename() -> None:
            change = partial(saved_boundaries.relabelled, label=saved.label, new=field.text())
            self.document.edit("Rename", change)

        form = Form(self.window, "Rename")
        field = QLineEdit(saved.label, maxLength=saved_boundaries.MAX_LABEL)
        field.setMinimumWidth(260)
        field.selectAll()
        form.add("&Label", field, "What the saved boundary is called on the plot")
        form.ask(rename)

    def _refresh(self) -> None:
        scene = self.document.scene
        self.side_by_side.setChecked(scene.display.side_by_side)
        for action in (self.side_by_side, self.list.menuAction(), self.clear):
            action.setEnabled(bool(scene.saved_boundaries))
