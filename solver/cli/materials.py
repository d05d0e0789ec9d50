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

from .commands import check_output_path, open_scene
from .terminal import print_remarks, showing_progress

MakeGif = Callable[[Scene, str, tuple[int, int]], bytes]  # from a scene, what moves, and a size


def is_lesson_export(args: Namespace) -> bool:
    """Whether the export is of a lesson, as its file or its options show."""
    return args.slides or args.per_section or args.no_answers or is_lesson_file(args.file)


def export_lesson(args: Namespace, make_pdf: Callable[[Lesson, PrintOptions], bytes]) -> int:
    if args.animate or args.worked:
        raise InputError(f"{args.file.name}: --animate and --worked are for data, not for lessons.")
    check_output_path(args, [".pdf"])
    options = PrintOptions(args.slides or args.per_section, not args.no_answers, args.per_section)
    with showing_progress():
        write_atomically(args.out, make_pdf(load_lesson(args.file), options))
    return 0


def export_animation(args: Namespace, make_gif: MakeGif) -> int:
    if not args.animate:
        raise InputError(f"{args.out.name}: Say what moves: --animate C, gamma, solver or lift.")
    check_output_path(args, [".gif"])
    (scene, remarks), size = open_scene(args), args.size or DEFAULT_SIZE
    check_animation(scene, args.animate, size)
    with showing_progress():
        write_atomically(args.out, make_gif(scene, args.animate, size))
    print_remarks(remarks)
    return 0
