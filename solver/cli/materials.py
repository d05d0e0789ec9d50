"""Runs `marginlab export` for teaching materials: a lesson as a PDF, or an animation as a GIF."""

from argparse import Namespace
from collections.abc import Callable

from marginlab.solver.basics.errors import InputError
from marginlab.solver.files.atomic import write_atomically
from marginlab.solver.lessons.animations import DEFAULT_SIZE, check_animation
from marginlab.solver.lessons.lesson import Lesson
from marginlab.solver.lessons.lessonfile import is_lesson_file, load_lesson
from marginlab.solver.lessons.printing import PrintOptions
from marginlab.solver.scene.scene import Scene

from .commands import checked_out, open_scene
from .terminal import showing_progress, tell


def is_of_lesson(args: Namespace) -> bool:
    """Whether the export is of a lesson, as its file or its options show."""
    return args.slides or args.per_section or args.no_answers or is_lesson_file(args.file)


def run_lesson(args: Namespace, make_pdf: Callable[[Lesson, PrintOptions], bytes]) -> int:
    if args.animate or args.worked:
        raise InputError(f"{args.file.name}: --animate and --worked are for data, not for lessons.")
    checked_out(args, [".pdf"])
    options = PrintOptions(args.slides or args.per_section, not args.no_answers, args.per_section)
    with showing_progress():
        write_atomically(args.out, make_pdf(load_lesson(args.file), options))
    return 0


def run_animation(args: Namespace, make_gif: Callable[[Scene, str, tuple[int, int]], bytes]) -> int:
    if not args.animate:
        raise InputError(f"{args.out.name}: Say what moves: --animate C, gamma, solver or lift.")
    checked_out(args, [".gif"])
    (scene, remarks), size = open_scene(args), args.size or DEFAULT_SIZE
    check_animation(scene, args.animate, size)
    with showing_progress():
        write_atomically(args.out, make_gif(scene, args.animate, size))
    tell(remarks)
    return 0
