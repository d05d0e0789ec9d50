"""Runs the commands solve, predict, path and export, and opens FILE as a scene (the data with the
model's settings) for every command. A `run_` function returns its exit status."""

from argparse import Namespace
from collections.abc import Callable, Collection
from pathlib import Path

import numpy as np

from marginlab.solver.basics.errors import InputError
from marginlab.solver.files.atomic import write_atomically
from marginlab.solver.files.exporting import FIGURE_FORMATS, TEXT_FORMATS, export_text_file
from marginlab.solver.files.import_summary import import_summary
from marginlab.solver.files.overwriting import check_overwriting, checked_extension
from marginlab.solver.files.reading import errors_name_file
from marginlab.solver.files.scenefile import is_scene_file, load_scene
from marginlab.solver.homework.marking_files import is_key_file, read_variant
from marginlab.solver.homework.worksheets import exercise_scene
from marginlab.solver.learning.trained_model import TrainedModel, train, true_classes_of
from marginlab.solver.pipeline import solve
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.scene import Scene
from marginlab.solver.solution import Solution, Status
from marginlab.solver.study.needs import SOLVABLE_BY_HAND, WORKED_SOLUTION_NEEDS, require, why_unmet
from marginlab.solver.tasks import UNLABELLED
from marginlab.solver.text import status_messages

from . import options
from .json_report import json_text, schema_json, trained_model_json
from .terminal import print_remarks, showing_progress
from .text_report import status_text, status_warnings, trained_model_text

DrawFigure = Callable[[Scene, Solution, Path, tuple[int, int] | None], object]

EXIT_STATUS = {
    Status.OPTIMAL: 0,
    Status.INFEASIBLE: 2,
    Status.NOT_SEPARABLE: 3,
    Status.NOT_CERTIFIED: 4,
    Status.NOT_CONVEX: 4,
}


def run_solve(args: Namespace) -> int:
    scene, remarks = open_scene(args)
    trained, fractions = _train_or_refuse(scene, args, remarks), args.fractions
    data = trained_model_json(trained) | schema_json(scene.data) if args.json else {}
    if args.exact and (reason := why_unmet(scene, [SOLVABLE_BY_HAND])):
        data["exact"] = None
        remarks.append(f"No exact solution is given. {reason}")
    elif args.exact:
        from marginlab.solver.exact.answer import exact_answer, exact_forms_of
        from marginlab.solver.exact.printable import NoExactForm

        objects = data.get("problems") or [data for _ in trained.class_pairs]
        for class_pair, each in zip(trained.class_pairs, objects, strict=True):
            each["exact"], fractions = None, fractions or trained.is_multiclass
            try:
                if (optimum := trained.solutions[class_pair].optimum) is None:
                    raise NoExactForm("There is no optimum, so there are no exact values.")
                each["exact"] = (answer := exact_answer(optimum)).json()
                fractions = trained.is_multiclass or exact_forms_of(optimum, answer)
            except NoExactForm as lack:
                remarks.append(str(lack))
    print_remarks(remarks)
    print(json_text(data) if args.json else trained_model_text(scene, trained, fractions))
    return EXIT_STATUS[trained.status]


def run_predict(args: Namespace) -> int:
    from marginlab.solver.files.predictions import predict_file

    scene, remarks = open_scene(args)
    if (trained := _train_or_refuse(scene, args, remarks)).failure:
        print_remarks([*remarks, status_text(scene, trained)])
    else:
        predictions = predict_file(trained, args.new, args.probability)
        print_remarks([*remarks, *predictions.warnings, *status_warnings(scene, trained)])
        print(predictions.as_csv(), end="")
    return EXIT_STATUS[trained.status]


def run_worked_solution(args: Namespace, make_pdf: Callable[..., bytes]) -> int:
    """Write the step-by-step worked solution, for `export --worked`."""
    from marginlab.solver.homework.printout_files import PRINT_FORMATS, worked_solution_bytes

    check_output_path(args, PRINT_FORMATS)
    scene, remarks = open_scene(args)
    require(scene, *WORKED_SOLUTION_NEEDS)
    solution = solve_or_refuse(scene, args.file, remarks)
    write_atomically(args.out, worked_solution_bytes(solution, args.out, make_pdf))
    if not solution.optimum:
        remarks.append(status_messages.status_sentence(solution, scene.names))
    print_remarks(remarks)
    return EXIT_STATUS[solution.status]


def run_path(args: Namespace) -> int:
    from marginlab.solver.study.path import c_path
    from marginlab.solver.study.tabs import PATH_NEEDS

    scene, remarks = open_scene(args)
    require_one_problem(scene, args.file, remarks)
    require(scene, *PATH_NEEDS)
    path = c_path(scene.training.X, scene.training.y)
    print_remarks(remarks)
    breakpoints = [float(C) for C in path.breakpoints]
    if args.json:
        print(json_text({"breakpoints": breakpoints, "hard_from": path.hard_margin_C}))
        return 0
    heading = "Some α moves between 0, free and C at:" if breakpoints else "No α changes its state."
    print(heading, *(f"  C = {C:.10g}" for C in breakpoints), sep="\n")
    if path.hard_margin_C is None:
        print("The classes are not separable, so no C gives a hard margin.")
    else:
        print(f"From C = {path.hard_margin_C:.10g} on, the soft margin is the hard margin.")
    return 0


def run_export(args: Namespace, draw_figure: DrawFigure) -> int:
    """Write a figure or a text file, even if there is no optimum. The exit status reports that."""
    extension = check_output_path(args, (*FIGURE_FORMATS, *TEXT_FORMATS))
    if args.library and extension != ".py":
        raise InputError(f"{args.out.name}: --library is for a Python script, which ends in .py.")
    scene, remarks = open_scene(args)
    scene = options.apply_view_options(scene, args)
    if extension in (".libsvm", ".marginlab"):  # these hold no answer
        print_remarks(remarks + export_text_file(scene, None, args.out, inputs=input_paths(args)))
        return 0
    trained = _train_or_refuse(scene, args, remarks)
    solution = trained.solutions[scene.class_pair]
    remarks += status_warnings(scene, trained)
    if extension in FIGURE_FORMATS:
        draw_figure(scene, solution, args.out, args.size)
    else:
        settings = {"fractions": args.fractions, "decimal_comma": args.decimal_comma}
        settings |= {"trained": None if trained.failure else trained, "library": args.library}
        remarks += export_text_file(scene, solution, args.out, **settings)
    print_remarks(remarks)
    return EXIT_STATUS[trained.status]


def open_scene(args: Namespace) -> tuple[Scene, list[str]]:
    """The scene that FILE and the options describe, and remarks on how it was read."""
    reasons = None
    if args.id is not None or is_key_file(args.file):
        variant = exercise_scene(read_variant(args.file, args.id))
        scene, remarks = options.apply_data_options(variant, args)
    elif is_scene_file(args.file):
        scene, remarks = options.apply_data_options(load_scene(args.file), args)
    else:
        source, choice = options.import_source_from(args), options.import_choice_from(args)
        table = source.read_table(unlabelled=not choice.task.has_labels)
        with errors_name_file(args.file):
            imported = source.import_table(table, choice)
        scene, reasons, remarks = imported.scene, imported.unused_columns, list(imported.warnings)
        if scene.data.has_uneven_scales:
            remarks.append("The features' scales differ widely; --standardize evens them out.")
    scene = options.apply_model_options(scene, args)
    if reasons is not None:
        remarks.insert(0, import_summary(scene.data, reasons))
    return scene, remarks + options.unused_option_warnings(scene, args)


@showing_progress()
def _train_or_refuse(scene: Scene, args: Namespace, remarks: list[str]) -> TrainedModel:
    require_both_classes(scene, args.file, remarks)
    if (trained := train(scene.data, scene.model)).status == Status.INFEASIBLE:
        raise InputError(status_text(scene, trained))
    return trained


@showing_progress()
def solve_or_refuse(scene: Scene, file: Path, remarks: list[str]) -> Solution:
    require_one_problem(scene, file, remarks)
    return solve(scene.problem(), scene.model.formulation, scene.model.method)


def require_one_problem(scene: Scene, file: Path, remarks: list[str]) -> None:
    """Refuse a data file of more than two classes. A scene file names a pair, so it is allowed."""
    require_both_classes(scene, file, remarks)
    if len(scene.class_pairs) > 1 and not is_scene_file(file):
        raise InputError(
            f"{file.name}: This is for two classes. Choose the one that is +1 (--positive), and "
            f"for −1 all the rest or just one (--negative). {remarks[0]}"
        )
    if scene.data.task.has_classes and len(np.unique(scene.training.y)) < 2:
        raise InputError(f"{file.name}: The pair that it shows lacks one of its classes.")


def require_both_classes(scene: Scene, file: Path, remarks: list[str]) -> None:
    """Refuse data with no training points or, for a classifier, with only one class."""
    truth = true_classes_of(scene.data, scene.model)[scene.data.rows_for(Use.TRAINING)]
    if not (classes := len(np.unique(truth[truth != UNLABELLED]))):
        raise InputError(f"{file.name}: There are no points to train on.")
    if classes < 2 and scene.data.task.has_classes:
        complaint = f"{file.name}: There is only one class, and a classifier needs two or more."
        raise InputError(" ".join([complaint, *remarks]))


def input_paths(args: Namespace) -> list[Path]:
    """Every file that the command line names, except the one to be written."""
    return [path for key, path in vars(args).items() if isinstance(path, Path) and key != "out"]


def check_output_path(args: Namespace, extensions: Collection[str]) -> str:
    """OUT's extension. Raises InputError if it is none of these, or if OUT is also an input."""
    check_overwriting(args.out, input_paths(args))
    return checked_extension(args.out, extensions)
