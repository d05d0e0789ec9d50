"""The commands. Each returns the exit status, or raises InputError for status 2."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from marginlab.solver.basics.errors import InputError
from marginlab.solver.files.choosing import to_scene
from marginlab.solver.files.exporting import TEXT_FORMATS, export_text
from marginlab.solver.files.reading import naming, read_dataset
from marginlab.solver.files.scenefile import is_scene_file, load_scene
from marginlab.solver.pipeline import solve
from marginlab.solver.scene.scene import Scene
from marginlab.solver.solution import Solution, Status
from marginlab.solver.text import report

from .arguments import apply_choice, apply_options, choice_from, idle_options
from .output import solution_json, solution_text

DrawFigure = Callable[[Scene, Solution, Path, tuple[int, int] | None], object]

FIGURE_FORMATS = (".png", ".pdf", ".svg")
EXIT_STATUS = {Status.OPTIMAL: 0, Status.NOT_SEPARABLE: 3, Status.NOT_CERTIFIED: 4}

_POINTS_ONLY = (".libsvm", ".marginlab")


def run_solve(args: Namespace) -> int:
    scene, solution, remarks = _solved(args)
    fractions, more = args.fractions, {}
    if args.exact:
        from .homework import solve_exactly

        answer, known = solve_exactly(solution, remarks)
        fractions, more = known or fractions, {"exact": answer and answer.json()}
    _tell(remarks)
    if args.json:
        print(solution_json(scene, solution, more))
    else:
        print(solution_text(scene, solution, fractions))
    return EXIT_STATUS[solution.status]


def run_check(args: Namespace) -> int:
    from .homework import print_verdict

    scene, solution, remarks = _solved(args)
    if solution.optimum or solution.witness:
        status = print_verdict(solution, args)
    else:
        status = EXIT_STATUS[solution.status]
        remarks.append(report.status_sentence(solution, scene.names))
    _tell(remarks)
    return status


def run_worksheet(args: Namespace, make_pdf: Callable[..., bytes]) -> int:
    from marginlab.solver.files.papers import write_worksheet

    write_worksheet(args.kind, args.variants, args.seed, args.out, make_pdf)
    return 0


def run_worked(args: Namespace, make_pdf: Callable[..., bytes]) -> int:
    from marginlab.solver.files.papers import check_extension, write_worked

    check_extension(args.out)
    if _same_file(args.file, args.out):
        raise InputError(f"{args.out.name}: The export would overwrite its own data.")
    scene, solution, remarks = _solved(args)
    write_worked(solution, args.out, make_pdf)
    _tell(remarks + [report.status_sentence(solution, scene.names)] * (not solution.optimum))
    return EXIT_STATUS[solution.status]


def run_path(args: Namespace) -> int:
    from marginlab.solver.study.path import c_path

    scene, remarks = _open(args)
    _require_both_classes(scene, args.file, remarks)
    if not scene.model.kernel.linear:
        raise InputError("The path over C is for the linear kernel; pass --kernel linear.")
    path = c_path(scene.training.X, scene.training.y)
    _tell(remarks)
    breakpoints = [float(C) for C in path.breakpoints]
    if args.json:
        print(
            json.dumps({"breakpoints": breakpoints, "hard_from": path.hard_from}, allow_nan=False)
        )
        return 0
    print("Some α moves between 0, free and C at:" if breakpoints else "No α changes its state.")
    for C in breakpoints:
        print(f"  C = {C:.10g}")
    if path.hard_from is None:
        print("The classes are not separable, so no C gives a hard margin.")
    else:
        print(f"From C = {path.hard_from:.10g} on, the soft margin is the hard margin.")
    return 0


def run_export(args: Namespace, draw_figure: DrawFigure) -> int:
    """A figure or table is written also where there is no optimum; the status says so."""
    extension = args.out.suffix.lower()
    if extension not in (known := (*FIGURE_FORMATS, *TEXT_FORMATS)):
        raise InputError(f"{args.out.name}: The name must end in one of {' '.join(known)}.")
    if extension != ".marginlab" and _same_file(args.file, args.out):
        raise InputError(f"{args.out.name}: The export would overwrite its own data.")
    if extension in _POINTS_ONLY:
        scene, remarks = _open(args)
        export_text(scene, None, args.out)
        _tell(remarks)
        return 0
    scene, solution, remarks = _solved(args)
    if not solution.optimum:
        remarks.append(report.status_sentence(solution, scene.names))
    if extension in FIGURE_FORMATS:
        draw_figure(scene, solution, args.out, args.size)
    else:
        export_text(
            scene, solution, args.out, fractions=args.fractions, decimal_comma=args.decimal_comma
        )
    _tell(remarks)
    return EXIT_STATUS[solution.status]


def _open(args: Namespace) -> tuple[Scene, list[str]]:
    choice = choice_from(args)
    if is_scene_file(args.file):
        scene, remarks = apply_choice(load_scene(args.file), choice), []
    else:
        dataset = read_dataset(args.file)
        with naming(args.file):
            imported = to_scene(dataset, choice)
        scene, remarks = imported.scene, [imported.summary, *imported.warnings]
        if imported.lopsided:
            remarks.append("The features' scales differ widely; --standardize evens them out.")
    scene = apply_options(scene, args)
    return scene, remarks + idle_options(scene, args)


def _solved(args: Namespace) -> tuple[Scene, Solution, list[str]]:
    scene, remarks = _open(args)
    _require_both_classes(scene, args.file, remarks)
    return scene, solve(scene.problem(), scene.model.formulation, scene.model.method), remarks


def _require_both_classes(scene: Scene, file: Path, remarks: list[str]) -> None:
    if (classes := len(set(scene.training.y.tolist()))) < 2:
        found = "There is only one class" if classes else "There are no points"
        complaint = f"{file.name}: {found}; a support vector machine needs both classes."
        raise InputError(" ".join([complaint, *remarks]))


def _same_file(a: Path, b: Path) -> bool:
    try:
        return a.samefile(b)
    except OSError:
        return False


def _tell(remarks: list[str]) -> None:
    """Called once nothing more can be refused, so that a refusal is the one message."""
    for remark in remarks:
        print(remark, file=sys.stderr)
