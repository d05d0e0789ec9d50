"""The commands with which a teacher writes a lesson (a slide show over the live plot): they add,
edit, move and remove its sections and their slides."""

from collections.abc import Callable, Sequence
from functools import partial

from marginlab.gui.desktop.dialogs import ask_to_open
from marginlab.gui.state.document import Notice
from marginlab.solver.lessons.lesson import PANELS, Lesson, Slide

from .editor import UNTITLED, SlideEditor
from .library import Library


class Authoring:
    """The commands for writing a lesson, and what they do."""

    def __init__(self, library: Library) -> None:
        self._library, self.player, self.window = library, library.player, library.window
        self.document, add = self.window.document, self.window.commands.add
        add("author.open", "Op&en Lesson…", partial(ask_to_open, self.window, library.open))
        tip = "Start a lesson with this scene as its first section"
        add("author.new", "Ne&w Lesson…", self._new, tip=tip)
        tip = "Add it after the current section"
        add("author.add", "A&dd Scene as Section…", self._add_section, "Ctrl+L", tip=tip)
        tip = "One more sentence, line of algebra or question, with the window as it is now"
        add("author.add_slide", "Add Slide…", self._add_slide, "Ctrl+B", tip=tip)
        add("author.edit", "Ed&it Slide…", self._edit, "Ctrl+Shift+L")
        add("author.save", "&Save Lesson", library.save)
        add("author.save_as", "Sa&ve Lesson As…", partial(library.save, elsewhere=True))
        add("arrange.section.earlier", "Move Section &Earlier", partial(self._move_section, -1))
        add("arrange.section.later", "Move Section &Later", partial(self._move_section, 1))
        add("arrange.section.remove", "Remove &Section", self._remove_section)
        add("arrange.slide.earlier", "Move Slide E&arlier", partial(self._move_slide, -1))
        add("arrange.slide.later", "Move Slide La&ter", partial(self._move_slide, 1))
        add("arrange.slide.remove", "Remove Sli&de", self._remove_slide)
        self.player.changed.connect(self._refresh)
        library.entries_recovered.connect(lambda entries: self._edit().fields.fill(entries))
        self._refresh()

    def _refresh(self) -> None:
        lesson, index, commands = self.player.lesson, self.player.index, self.window.commands
        for name in ("add_slide", "edit", "save", "save_as"):
            commands[f"author.{name}"].setEnabled(lesson is not None)
        section, whole = (lesson.section_at(index), len(lesson.slides)) if lesson else (range(1), 1)
        index = min(index, whole - 1)
        for kind, before, after in (
            ("section", section.start > 0, section.stop < whole),
            ("slide", index > section.start, index + 1 < section.stop),
        ):
            for name, able in (("earlier", before), ("later", after), ("remove", before or after)):
                commands[f"arrange.{kind}.{name}"].setEnabled(able)

    # Writing

    def _shown(self, title: str = "") -> Slide:
        """A slide, with no text, that shows the window as it is now."""
        tab = self.window.study.current or ""
        return Slide(
            self.document.scene_with_view(),
            title,
            layout=self.player.slide.layout if self.player.lesson else "beside",
            picture=self.player.slide.picture if self.player.lesson else "",
            panels=tuple(name for name in PANELS if not self.window.docks[name].isHidden()),
            tab=tab,
            tab_view=(tab and self.window.study.view) or "",
            selection=tuple(self.document.selection.tolist()),
        )

    def _write(
        self, lesson: Lesson, index: int, keep: Callable[[Lesson], None], shown: Slide | None = None
    ) -> SlideEditor:
        """Open the editor on one of this lesson's slides. `keep` takes the new lesson on OK."""
        now, captured = self.document.history.current, (shown or lesson.slides[index]).scene

        def accept(written: Lesson) -> None:
            slide = written.slides[index]
            has_scene = slide.scene.but(marks=captured.display.marks).same_as(captured)
            if has_scene and self.player.lesson and not now.origin.path:
                now.origin.saved_scene = now.scene
            keep(written)
            unanswered = slide.question and not shown
            news = "Add a slide that answers it." if unanswered else "It is ready."
            self.document.show_notice(f"{news} File > Save saves the lesson.")

        editor = SlideEditor(self.window, self.document, lesson, index, shown, accept)
        editor.fields.edited.connect(lambda: self._library.follow_editor(editor))
        editor.finished.connect(lambda: self._library.follow_editor(None))
        return editor

    def _new(self) -> None:
        keep = partial(self.player.begin, saved=False)
        self._library.after_saving(
            lambda: self._write(Lesson("My lesson", (self._shown(UNTITLED),)), 0, keep)
        )

    def _add_section(self) -> None:
        if lesson := self.player.lesson:
            self._insert(lesson.section_at(self.player.index).stop, self._shown(UNTITLED))
        else:
            self._new()

    def _add_slide(self) -> None:
        self._insert(self.player.index + 1, self._shown())

    def _insert(self, index: int, slide: Slide) -> None:
        lesson = self.player.place[0].with_slides(index, index, slide)
        self._write(lesson, index, partial(self._show, index=index))

    def _edit(self) -> SlideEditor:
        lesson, index = self.player.place
        keep = partial(self._show, index=index, formerly=lesson.slides)
        return self._write(lesson, index, keep, self._shown())

    # Arranging

    def _show(self, lesson: Lesson, index: int, formerly: Sequence[Slide] = ()) -> None:
        self.player.revise(lesson, formerly)
        self.player.go(index)

    def _rearrange(self, sections: dict[range, list[int]], shown: int) -> None:
        """Apply `Lesson.with_sections`, and show the slide whose index was `shown`."""
        lesson, order = self.player.place[0], [n for each in sections.values() for n in each]
        formerly = [lesson.slides[n] for n in order]
        self._show(lesson.with_sections(sections), order.index(shown), formerly)

    def _without(self, *gone: int) -> dict[range, list[int]]:
        """Each section, with the indices of its slides other than these."""
        return {each: [n for n in each if n not in gone] for each in self.player.place[0].sections}

    def move_section_to(self, place: int) -> None:
        """Move the current section, so that `place` others come before it."""
        (lesson, index), sections = self.player.place, list(self._without().items())
        sections.insert(place, sections.pop(lesson.section_number(index) - 1))
        self._rearrange(dict(sections), index)

    def move_slide_to(self, section: range, before: int) -> None:
        """Move the current slide into this section, before the slide that has this index now."""
        sections = self._without(index := self.player.index)
        sections[section].insert(sum(n < before for n in sections[section]), index)
        self._rearrange(sections, index)

    def _move_section(self, by: int) -> None:
        self.move_section_to(self.player.place[0].section_number(self.player.index) - 1 + by)

    def _move_slide(self, by: int) -> None:
        lesson, index = self.player.place
        self.move_slide_to(lesson.section_at(index), index + 2 if by > 0 else index - 1)

    def _remove_section(self) -> None:
        lesson, index = self.player.place
        section = lesson.section_at(index)
        shown = lesson.sections[-2].start if section == lesson.sections[-1] else section.stop
        self._remove(section, shown, f"Removed “{lesson.section_title(index)}”.")

    def _remove_slide(self) -> None:
        lesson, index = self.player.place
        shown = index + 1 if index + 1 in lesson.section_at(index) else index - 1
        self._remove([index], shown, "Removed the slide.")

    def _remove(self, gone: Sequence[int], shown: int, news: str) -> None:
        """Remove slides, and offer to put them back until the lesson changes again."""
        lesson, index = self.player.place
        self._rearrange(self._without(*gone), shown)
        rest = self.player.lesson

        def put_back() -> None:
            if self.player.lesson is rest:
                self._show(lesson, index)

        self.document.notice_posted.emit(Notice(news, button="Put it back", action=put_back))
