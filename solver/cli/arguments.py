"""Defines and parses the command line's commands and options, with argparse."""

import argparse
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from marginlab.solver.basics.conversions import ZERO_C_MESSAGE, gamma_from_sigma
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import parse_number
from marginlab.solver.basics.version import VERSION
from marginlab.solver.files.importing import parse_threshold
from marginlab.solver.kernels import FAMILIES
from marginlab.solver.kinds import KINDS
from marginlab.solver.learning.param_grid import SCALE, parse_value_list
from marginlab.solver.methods import FORMULATIONS, METHODS
from marginlab.solver.problem import LOSSES
from marginlab.solver.scene.model import MULTICLASS_SCHEMES
from marginlab.solver.scene.study_settings import ALGORITHMS, ORDERS

COMMANDS = {
    "solve": "print the solution and the table",
    "predict": "train on FILE, and print the rows of NEW with a prediction for each",
    "export": "write a figure, table, data file or handout, by OUT's extension",
    "path": "print each C where some alpha moves between 0, free and C",
    "steps": "print each step of a training algorithm, such as Pegasos or SMO",
    "tune": "choose C, gamma and the degree by cross-validation",
    "check": "judge your own alpha, hyperplane and margin, as given",
    "worksheet": "write exercises for hand work, and their key",
    "mark": "mark a class's answers against a worksheet's key",
    "launcher": "add the application to the desktop's menu",
}
SIZE_RANGE = (100, 10_000)
_ANIMATIONS = ("C", "gamma", "solver", "lift")
_EXERCISE_KINDS = ("hard", "soft", "kernel", "svr")

_USAGE = {
    "window": "[FILE] [OPTIONS]",
    "solve": "FILE [OPTIONS] [--json]",
    "predict": "FILE NEW [OPTIONS] [--probability]",
    "export": "FILE OUT [OPTIONS]",
    "path": "FILE [OPTIONS] [--json]",
    "steps": "FILE --algorithm NAME [--steps N | --passes N] [OPTIONS] [--json]",
    "tune": "FILE --C 0.1,1,10 [--folds K|loo|test] [OPTIONS] [--json]",
    "check": "FILE [--alpha ...] [--line ...] [--margin M] [OPTIONS] [--json]",
}
"""The usage line of each command that reads data, and so takes the data and problem options."""
_DEFAULT_EXIT_HELP = "0 optimal, 2 bad usage or input, 3 not separable, 4 no certified answer"
_EXIT_HELP = {
    "steps": "0 done, 2 bad usage or input",
    "tune": "0 done, 2 bad usage or input, 3 or 4 no setting has an optimum",
    "check": "0 optimal, 1 not optimal, 2 bad usage or input, 4 not judged",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """Exit with a message of one line, where argparse would print the whole usage first."""
        self.exit(2, f"marginlab: {message} (see {self.prog} --help)\n")


def parse(argv: Sequence[str]) -> argparse.Namespace:
    """The arguments after the program's name. Bad usage exits with status 2."""
    # By hand, because argparse has no optional subcommand beside an optional FILE.
    command = argv[0] if argv and argv[0] in COMMANDS else "window"
    rest = argv if command == "window" else argv[1:]
    parser = _build_parser(command)
    args, extra = parser.parse_known_args(_with_values_attached(rest, parser))
    if extra and command == "window" and args.file and not args.file.exists():
        if str(args.file) in COMMANDS:
            parser.error(f"put “{args.file}” before the options")
        parser.error(f"“{args.file}” is neither a file nor one of {', '.join(COMMANDS)}")
    if extra:
        parser.error(f"unrecognized arguments: {' '.join(extra)}")
    return args


def _with_values_attached(argv: Sequence[str], parser: _Parser) -> list[str]:
    """The arguments with “=” before each value like -1e-3, which argparse takes for an option."""
    valued = {name for each in parser._actions if each.nargs != 0 for name in each.option_strings}
    attached: list[str] = []
    for word in argv:
        if attached and attached[-1] in valued and re.match("-(?!-)", word):
            attached[-1] += f"={word}"
        else:
            attached.append(word)
    return attached


def _build_parser(command: str) -> _Parser:
    parser = _Parser(allow_abbrev=False, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.set_defaults(command=command)
    parser.prog, parser.description = f"marginlab {command}", COMMANDS.get(command)
    add = parser.add_argument
    add("--version", action="version", version=f"MarginLab {VERSION}")
    if command == "window":
        parser.prog = "marginlab"
        parser.description = "Open the window. Other commands, each with its own --help:\n\n"
        parser.description += "\n".join(f"  marginlab {c:9} {t}" for c, t in COMMANDS.items())
        add("file", metavar="FILE", type=Path, nargs="?", help="data or a scene")
    elif command in _USAGE:
        parser.epilog = f"exit status: {_EXIT_HELP.get(command, _DEFAULT_EXIT_HELP)}"
        add("file", metavar="FILE", type=Path, help="data or a scene")
        add("--id", metavar="ID", help="the variant, if FILE is a worksheet's JSON")
    _add_command_options(parser, command)
    if usage := _USAGE.get(command):
        parser.usage = f"%(prog)s {usage}"
        if "--json" in usage:
            add("--json", action="store_true", help="print one JSON object")
        _add_problem_options(parser, lists=command == "tune")
        _add_data_options(parser)
    return parser


def _add_command_options(parser: argparse.ArgumentParser, command: str) -> None:
    add, flag = parser.add_argument, partial(parser.add_argument, action="store_true")
    match command:
        case "solve":
            flag("--fractions", help="print 5/18, not 0.2778")
            flag("--exact", help="solve exactly: sqrt(2)/2")
        case "predict":
            add("new", metavar="NEW", type=Path, help="rows with FILE's features")
            flag("--probability", help="add the probability of class +1")
        case "export":
            kinds = ".png .pdf .svg .gif .csv .tex .libsvm .py .marginlab"
            add("out", metavar="OUT", type=Path, help=kinds)
            add("--size", metavar="WxH", type=_figure_size, help="the figure's size, in pixels")
            add("--view", metavar="VIEW", help="the figure's view: w, 3d, or features A,B")
            flag("--caption", help="write the settings under the figure")
            flag("--fractions", help="write 5/18 in a .tex table")
            flag("--decimal-comma", help="write 0,5;1,5 in a .csv table")
            add("--library", choices=("scipy", "sklearn"), help="what a .py script solves with")
            flag("--worked", help="write the worked solution, as .pdf or .tex")
            add("--animate", choices=_ANIMATIONS, help="what moves, in a .gif")
            flag("--slides", help="print a lesson with a page for each slide")
            flag("--per-section", help="print a lesson's slides with a page for each section")
            flag("--no-answers", help="leave out a lesson's answers")
        case "steps":
            add("--algorithm", choices=ALGORITHMS, required=True, help="the last two are scipy's")
            length = parser.add_mutually_exclusive_group().add_argument
            length("--steps", **_INTEGER, help="the number of steps (default 100)")
            length("--passes", **_INTEGER, help="print a line for each pass")
            rate = "the learning rate (default 1 for the perceptron, and otherwise 0.01)"
            add("--rate", metavar="ETA", type=_number, help=rate)
            add("--order", choices=ORDERS, default="given", help="--seed fixes a random one")
        case "tune":
            parser.set_defaults(C=None, gamma=None, degree=None, epsilon=None, nu=None)
            add("--folds", metavar="K|loo|test", type=_folds, default=10, help="default 10")
            add("--repeats", **_INTEGER, default=1, help="shuffle N times")
        case "check":
            add("--alpha", metavar="A1,A2,...", help="one for each point; for SVR, alpha - alpha*")
            add("--line", metavar="W1,W2,...,B", help="w and then b, or a formula such as x1-x2-1")
            add("--margin", metavar="M", help="1/||w||")
        case "worksheet":
            kinds = ".pdf or .tex, with its keys beside it; .xml for Moodle; or .json"
            add("out", metavar="OUT", type=Path, help=kinds)
            add("--kind", choices=_EXERCISE_KINDS, default="hard", help="default hard")
            students = parser.add_mutually_exclusive_group().add_argument
            students("--variants", **_INTEGER, help="how many exercises (default 1)")
            students("--roster", metavar="FILE", type=Path, help="a table of id, and perhaps name")
            add("--points", **_INTEGER, help="the number of points in every variant")
            add("--support-vectors", **_INTEGER, help="how many support vectors every variant has")
            add("--seed", **_INTEGER, default=0, help="the random seed (default 0)")
            workings = "worked solutions in the key (default: for up to 10 variants)"
            add("--workings", action=argparse.BooleanOptionalAction, help=workings)
        case "mark":
            add("key", metavar="KEY", type=Path, help="the worksheet's .json")
            add("answers", metavar="ANSWERS", type=Path, help="a table of id, w, b, alpha, margin")
            flag("--json", help="print a JSON list, not a CSV")
        case "launcher":
            flag("--remove", help="take the entry away again")


def _add_problem_options(parser: argparse.ArgumentParser, lists: bool) -> None:
    """Add the options of the SVM. With `lists`, each takes a list, stored in `tried_C` etc."""

    def value(name: str, key: str = "") -> dict[str, Any]:
        read = _argument_type(partial(_parse_values if lists else _parse_value, name))
        if lists:
            return {"dest": f"tried_{name}", "metavar": "A,B,...", "type": read}
        return {"dest": key or name, "metavar": "VALUE", "type": read}

    group = parser.add_argument_group("the problem (a scene's own settings are the defaults)")
    add: Callable[..., Any] = group.add_argument
    margin, width = (group.add_mutually_exclusive_group().add_argument for _ in range(2))
    margin("--hard", action="store_true", help="hard margin")
    margin("--C", **value("C"), help="soft margin (default 1)")
    add("--type", choices=KINDS, help="the kind of SVM (default c-svc)")
    add("--epsilon", **value("epsilon"), help="for epsilon-svr (default 0.1)")
    add("--nu", **value("nu"), help="for nu-svc, nu-svr, one-class (default 0.5)")
    add("--formulation", choices=FORMULATIONS, help="what the optimiser is given (default dual)")
    add("--method", choices=METHODS, help="the optimiser (default: one that suits the problem)")
    add("--loss", choices=LOSSES, help="the loss on the slack (default hinge)")
    add("--no-bias", action="store_true", help="hold b at 0")
    add("--class-weight", metavar="A=1,B=5", type=_class_weights, help="factors on C, or balanced")
    add("--multiclass", choices=MULTICLASS_SCHEMES, help="for more than two classes (default ovo)")
    add("--kernel", choices=FAMILIES, help="default linear")
    add("--degree", **value("degree"), help="for poly (default 2)")
    width("--gamma", **value("gamma"), help="a number (default 1), or scale")
    width("--sigma", **value("sigma", key="gamma"), help="gamma = 1/(2 sigma^2)")
    add("--coef0", metavar="VALUE", type=_number, help="default 1")
    add("--phi", metavar='"F1; F2; ..."', help="for transform (default x1^2; x2^2)")
    add("--formula", metavar="F", help="for custom: K in terms of dot and dist")


def _add_data_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the data (columns by name, or by number from 1)").add_argument
    add("--sheet", metavar="NAME", default="", help="the workbook's sheet")
    add("--encoding", metavar="NAME", default="", help="the text's encoding, such as cp1251")
    add("--features", metavar="A,B,...", type=_comma_items, help="columns, a run like 3-6, or all")
    add("--label", metavar="L", help="the column of classes, or of targets")
    add("--labels", metavar="FILE", type=Path, help="a separate file of labels")
    add("--positive", metavar="V", help="the class that is +1 (default: the larger of two)")
    add("--negative", metavar="V", help="the class that is -1 (default: all the rest)")
    add("--threshold", metavar="V|median", type=_threshold, help="the class is +1 above this")
    add("--standardize", action="store_true", help="z-score each feature first")
    add("--test", metavar="FILE", type=Path, help="test points, with the same columns")
    add("--test-labels", metavar="FILE", type=Path, help="a separate file of test labels")
    add("--test-size", metavar="F", type=_number, help="hold out this fraction")
    add("--seed", **_INTEGER, default=0, help="the random seed of each split (default 0)")
    point: dict[str, Any] = {"type": _comma_items, "action": "append", "default": []}
    add("--predict", metavar="X1,X2,...", **point, help="a point to classify; may be repeated")


def _argument_type(read: Callable[[str], object]) -> Callable[[str], object]:
    """`read` as an option's type. argparse would replace an InputError's message with its own."""

    def checked(text: str) -> object:
        try:
            return read(text)
        except InputError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return checked


def _parse_integer(text: str) -> int:
    if text.strip().isdecimal():  # a long seed keeps every digit
        return int(text)
    if not (value := parse_number(text)).is_integer():
        raise InputError(f"“{text}” is not a whole number.")
    return int(value)


_number, _threshold = _argument_type(parse_number), _argument_type(parse_threshold)
_INTEGER: dict[str, Any] = {"metavar": "N", "type": _argument_type(_parse_integer)}


def _parse_value(name: str, text: str) -> float | str:
    """The value of the option --name. That of --sigma is returned as γ."""
    if name == "gamma" and text.lower() == SCALE:
        return SCALE
    if (value := parse_number(text)) == 0 and name == "C":
        raise InputError(ZERO_C_MESSAGE)
    return gamma_from_sigma(value) if name == "sigma" else value


def _parse_values(name: str, text: str) -> tuple[Any, ...]:
    if 0 in (values := parse_value_list(text, name)) and name == "C":
        raise InputError(ZERO_C_MESSAGE)
    return values


@_argument_type
def _class_weights(text: str) -> tuple[float, ...] | dict[str, float] | str:
    if text.lower() == "balanced":
        return "balanced"
    # A name may hold “=” or “,” itself, as in “<=50K=2”.
    if named := re.findall(r"(.+?)=([^=,]+)(?:,|$)", text):
        if ",".join(map("=".join, named)) == text:
            return {name.strip(): parse_number(weight) for name, weight in named}
    elif len(cells := text.split(",")) == 2:
        return tuple(map(parse_number, cells))
    raise InputError("give balanced, weights by name like A=1,B=5, or those of +1 and -1 like 5,1")


@_argument_type
def _folds(text: str) -> int | str:
    with suppress(InputError):
        return text if text in ("loo", "test") else _parse_integer(text)
    raise InputError("give a number of folds, loo or test")


def _comma_items(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(","))


def _figure_size(text: str) -> tuple[int, int]:
    low, high = SIZE_RANGE
    size = re.fullmatch(r"(\d{1,6})\s*[xX×]\s*(\d{1,6})", text.strip())
    if not size or not all(low <= int(side) <= high for side in size.groups()):
        raise argparse.ArgumentTypeError(f"give two sides from {low} to {high}, like 1920x1080")
    return int(size[1]), int(size[2])
