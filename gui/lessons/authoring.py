"""The commands with which a teacher writes a lesson (a slide show over the live plot): they add,
edit, move and remove its sections and their slides."""

from collections.abc import Callable, Sequence
from functools import partial

from marginlab.gui.desktop.dialogs import ask_to_open
from marginlab.solver.lessons.lesson import PANELS, Lesson, Slide

from .library import LessonLibrary
from .slide_editor import UNTITLED, SlideEditor


class AuthoringCommands:
    def __init__(self, library: LessonLibrary) -> None:
        self._library, self.player, self.window = library, library.player, library.window
        self.document, add = self.window.document, self.window.commands.add
        add("author.open", "Op&en Lesson…", partial(ask_to_open, self.window, library.open))
        tip = "Start a lesson with this scene as its first section"
        add("author.new", "Ne&w Lesson…", self._new_lesson, tip=tip)
        tip = "Add it after the current section"
        add("author.add", "A&dd Scene as Section…", self._add_section, "Ctrl+L", tip=tip)
        tip = "One more sentence, line of algebra or question, with the window as it is now"
        add("author.add_slide", "Add Slide…", self._add_slide, "Ctrl+B", tip=tip)
        add("author.edit", "Ed&it Slide…", self._edit_slide, "Ctrl+Shift+L")
        add("author.save", "&Save Lesson", library.save)
        add("author.save_as", "Sa&ve Lesson As…", partial(library.save, save_as=True))
        add("arrange.section.earlier", "Move Section &Earlier", partial(self._move_section, -1))
        add("arrange.section.later", "Move Section &Later", partial(self._move_section, 1))
        add("arrange.section.remove", "Remove &Section", self._remove_section)
        add("arrange.slide.earlier", "Move Slide E&arlier", partial(self._move_slide, -1))
        add("arrange.slide.later", "Move Slide La&ter", partial(self._move_slide, 1))
        add("arrange.slide.remove", "Remove Sli&de", self._remove_slide)
        self.player.changed.connect(self._update_actions)
        library.fields_recovered.connect(lambda texts: self._edit_slide().fields.set_texts(texts))
        self._update_actions()

    def _update_actions(self) -> None:
        lesson, index, commands = self.player.lesson, self.player.index, self.window.commands
        for name in ("add_slide", "edit", "save", "save_as"):
            commands[f"author.{name}"].setEnabled(lesson is not None)
        section, count = (self.player.section, len(lesson.slides)) if lesson else (range(1), 1)
        index = min(index, count - 1)
        for kind, has_earlier, has_later in (
            ("section", section.start > 0, section.stop < count),
            ("slide", index > section.start, index + 1 < section.stop),
        ):
            commands[f"arrange.{kind}.earlier"].setEnabled(has_earlier)
            commands[f"arrange.{kind}.later"].setEnabled(has_later)
            commands[f"arrange.{kind}.remove"].setEnabled(has_earlier or has_later)

    # Writing

    def _slide_of_window(self, title: str = "") -> Slide:
        """A slide, with no text, that shows the window as it is now."""
        tab = self.window.study.current or ""
        return Slide(
            self.document.scene_with_view(),
            title,
            layout=self.player.slide.layout if self.player.lesson else "beside",
            picture=self.player.slide.picture if self.player.lesson else "",
            panels=tuple(name for name in PANELS if not self.window.area.panels[name].isHidden()),
            tab=tab,
            tab_view=(tab and self.window.study.view) or "",
            selection=tuple(self.document.selection.tolist()),
        )

    def _open_editor(
        self, lesson: Lesson, index: int, keep: Callable[[Lesson], None], shown: Slide | None = None
    ) -> SlideEditor:
        """Opens the editor on a slide, and gives `keep` the new lesson on OK. `shown` is the window
        as it is now if the slide exists already, and None if the slide is new."""
        now, captured = self.document.history.current, (shown or lesson.slides[index]).scene

        def accept(written: Lesson) -> None:
            slide = written.slides[index]
            has_scene = slide.scene.but(marks=captured.display.marks).same_as(captured)
            if has_scene and self.player.lesson and not now.origin.path:
                now.origin.saved_scene = now.scene
            keep(written)
            unanswered = slide.question and not shown
            message = "Add a slide that answers it." if unanswered else "It is ready."
            self.document.show_notice(f"{message} File > Save saves the lesson.")

        editor = SlideEditor(self.window, self.document, lesson, index, shown, accept)
        editor.fields.edited.connect(lambda: self._library.set_open_editor(editor))
        editor.finished.connect(lambda: self._library.set_open_editor(None))
        return editor

    def _new_lesson(self) -> None:
        def open_editor() -> None:
            lesson = Lesson("My lesson", (self._slide_of_window(UNTITLED),))
            self._open_editor(lesson, 0, partial(self.player.start_lesson, saved=False))

        self._library.save_changes_then(open_editor)

    def _add_section(self) -> None:
        if self.player.lesson:
            self._insert_slide(self.player.section.stop, self._slide_of_window(UNTITLED))
        else:
            self._new_lesson()

    def _add_slide(self) -> None:
        self._insert_slide(self.player.index + 1, self._slide_of_window())

    def _insert_slide(self, index: int, slide: Slide) -> None:
        lesson = self.player.current_lesson.with_slides(index, index, slide)
        self._open_editor(lesson, index, partial(self._apply, index=index))

    def _edit_slide(self) -> SlideEditor:
        lesson, index = self.player.current_lesson, self.player.index
        keep = partial(self._apply, index=index, old_slides=lesson.slides)
        return self._open_editor(lesson, index, keep, self._slide_of_window())

    # Arranging

    def _apply(self, lesson: Lesson, index: int, old_slides: Sequence[Slide] = ()) -> None:
        self.player.replace_lesson(lesson, old_slides)
        self.player.go_to(index)

    def _rearrange(self, sections: dict[range, list[int]], shown: int) -> None:
        """Apply `Lesson.with_sections`, and show the slide whose index was `shown`."""
        lesson, order = self.player.current_lesson, [n for each in sections.values() for n in each]
        old_slides = [lesson.slides[n] for n in order]
        self._apply(lesson.with_sections(sections), order.index(shown), old_slides)

    def _sections_without(self, *gone: int) -> dict[range, list[int]]:
        """Each section, with the indices of its slides other than these."""
        sections = self.player.current_lesson.sections
        return {section: [n for n in section if n not in gone] for section in sections}

    def move_section_to(self, place: int) -> None:
        """Move the current section, so that `place` others come before it."""
        sections = list(self._sections_without().items())
        sections.insert(place, sections.pop(self.player.section_index))
        self._rearrange(dict(sections), self.player.index)

    def move_slide_to(self, section: range, before: int) -> None:
        """Move the current slide into this section, before the slide that has this index now."""
        sections = self._sections_without(index := self.player.index)
        sections[section].insert(sum(n < before for n in sections[section]), index)
        self._rearrange(sections, index)

    def _move_section(self, by: int) -> None:
        self.move_section_to(self.player.section_index + by)

    def _move_slide(self, by: int) -> None:
        self.move_slide_to(self.player.section, self.player.index + (2 if by > 0 else -1))

    def _remove_section(self) -> None:
        lesson, section = self.player.current_lesson, self.player.section
        shown = lesson.sections[-2].start if section == lesson.sections[-1] else section.stop
        self._remove_slides(section, shown, f"Removed “{lesson.section_title(section.start)}”.")

    def _remove_slide(self) -> None:
        index = self.player.index
        shown = index + 1 if index + 1 in self.player.section else index - 1
        self._remove_slides([index], shown, "Removed the slide.")

    def _remove_slides(self, gone: Sequence[int], shown: int, message: str) -> None:
        """Remove slides, and offer to put them back until the lesson changes again."""
        lesson, index = self.player.current_lesson, self.player.index
        self._rearrange(self._sections_without(*gone), shown)
        rest = self.player.lesson

        def put_back() -> None:
            if self.player.lesson is rest:
                self._apply(lesson, index)

        self.document.show_notice(message, button="Put it back", action=put_back)
