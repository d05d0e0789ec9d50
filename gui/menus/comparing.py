"""Keep this boundary, and what can be done with those that are kept."""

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
        tip = "Keep this boundary on the plot, then change C, the kernel or a point, and compare"
        add("pins.keep", "&Keep This Boundary", self._keep, "K", tip=tip)
        self.side_by_side = add(
            "pins.side_by_side",
            "&Side by Side",
            self._arrange,
            "Shift+K",
            tip="Give each kept boundary a panel of its own",
            checkable=True,
        )
        self.list = commands.add_list("pins.list", "Kept &Boundaries")
        self.list.aboutToShow.connect(self._fill)
        self.clear = add("pins.clear", "&Forget Kept Boundaries", self._clear)
        self.document.changed.connect(self._refresh)
        self._refresh()

    def _keep(self) -> None:
        document, frame = self.document, self.document.frame()
        if frame.overview:
            document.complain("One boundary is kept at a time. Choose two classes above the plot.")
        elif frame.concealed:
            document.complain("Reveal the optimum before you keep it.")
        elif frame.solution and not frame.optimum:
            document.complain("There is no boundary to keep.")
        elif document.edit("Keep boundary", saved_boundaries.with_saved_boundary):
            label = document.scene.saved_boundaries[-1].label
            text = f"Kept “{label}”. Now change a setting or a point."
            if document.scene.display.side_by_side:
                document.tell(text)
            else:
                document.noticed.emit(
                    Notice(text, False, "Side by Side", partial(self._arrange, True), brief=True)
                )

    def _arrange(self, on: bool) -> None:
        self.document.edit("Side by side", lambda scene: scene.but(side_by_side=on))

    def _clear(self) -> None:
        self.document.edit("Forget kept boundaries", lambda scene: scene.but(saved_boundaries=()))

    def _fill(self) -> None:
        self.list.clear()
        for old in self.list.findChildren(QMenu):
            old.deleteLater()
        edit = self.document.edit
        for saved in self.document.scene.saved_boundaries:
            menu = self.list.addMenu(as_item(saved.label))
            back, forget = (
                partial(saved_boundaries.restored, saved=saved),
                partial(saved_boundaries.without_saved_boundary, label=saved.label),
            )
            add_item(menu, "&Go Back to It", partial(edit, "Go back", back))
            add_item(menu, "&Rename…", partial(self._rename, saved))
            add_item(menu, "&Forget", partial(edit, "Forget boundary", forget))

    def _rename(self, saved: SavedBoundary) -> None:
        def rename() -> None:
            self.document.edit(
                "Rename", partial(saved_boundaries.relabelled, label=saved.label, new=field.text())
            )

        form, field = (
            Form(self.window, "Rename"),
            QLineEdit(saved.label, maxLength=saved_boundaries.MAX_LABEL),
        )
        field.setMinimumWidth(260)
        field.selectAll()
        form.add("&Label", field, "What the kept boundary is called on the plot")
        form.ask(rename)

    def _refresh(self) -> None:
        scene = self.document.scene
        self.side_by_side.setChecked(scene.display.side_by_side)
        for action in (self.side_by_side, self.list.menuAction(), self.clear):
            action.setEnabled(bool(scene.saved_boundaries))
