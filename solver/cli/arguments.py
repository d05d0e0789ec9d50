"""The command line's grammar, and what its options do to a scene."""

import argparse
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import parse_number
from marginlab.solver.basics.version import VERSION
from marginlab.solver.files.choosing import Choice
from marginlab.solver.kernels import FAMILIES, Kernel
from marginlab.solver.routes import FORMULATIONS, METHODS
from marginlab.solver.scene.scene import Scene

COMMANDS = {
    "solve": "print the solution and the table",
    "export": "write a figure, table or data file, by OUT's extension",
    "path": "print each C where some alpha moves between 0, free and C",
    "check": "judge your own alpha, or line, as given",
    "worksheet": "write exercises for hand work, and their key",
    "launcher": "add the application to the desktop's menu",
}
SIZE_RANGE = (100, 10_000)

_KERNEL_PARAMETERS = ("degree", "gamma", "coef0", "z1", "z2")
_EXIT_STATUS = (
    "exit status: 0 optimal, 2 bad usage or input, 3 not separable, 4 no certified answer"
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """One line, where argparse would print the whole usage first."""
        self.exit(2, f"marginlab: {message} (see {self.prog} --help)\n")


def parse(argv: Sequence[str]) -> argparse.Namespace:
    """The arguments after the program's name. Bad usage exits with status 2."""
    # By hand, because argparse has no optional subcommand beside an optional FILE.
    command = argv[0] if argv and argv[0] in COMMANDS else "window"
    rest = argv if command == "window" else argv[1:]
    parser = _parser(command)
    args, extra = parser.parse_known_args(_with_values_attached(rest))
    if extra and command == "window" and args.file and not args.file.exists():
        if str(args.file) in COMMANDS:
            parser.error(f"put “{args.file}” before the options")
        parser.error(f"“{args.file}” is neither a file nor one of {', '.join(COMMANDS)}")
    if extra:
        parser.error(f"unrecognized arguments: {' '.join(extra)}")
    return args


def choice_from(args: argparse.Namespace) -> Choice:
    return Choice(args.features, args.label, args.positive, args.negative, args.standardize)


def apply_choice(scene: Scene, choice: Choice) -> Scene:
    """What is left of a choice for a saved scene, which has no columns."""
    if replace(choice, standardize=False) != Choice():
        raise InputError(
            "--features, --label, --positive and --negative are for data files; "
            "a scene has its points and classes already."
        )
    return scene.standardized() if choice.standardize else scene


def apply_options(scene: Scene, args: argparse.Namespace) -> Scene:
    """The scene with its own settings, except those that an option overrides."""
    if args.hard:
        scene = scene.but(hard=True)
    elif args.C is not None:
        scene = scene.with_C(args.C)
    formulation, method = (
        args.formulation or scene.model.formulation,
        args.method or scene.model.method,
    )
    # SMO solves only the dual. Where an option and the scene clash over that, the option wins.
    if (formulation, method) == ("primal", "smo"):
        formulation, method = args.formulation or "dual", args.method
    return scene.but(formulation=formulation, method=method, kernel=_kernel(scene, args))


def _kernel(scene: Scene, args: argparse.Namespace) -> Kernel:
    given = {key: value for key in _KERNEL_PARAMETERS if (value := getattr(args, key)) is not None}
    return replace(scene.model.kernel, name=args.kernel or scene.model.kernel.name, **given)


def idle_options(scene: Scene, args: argparse.Namespace) -> list[str]:
    """A warning for each kernel parameter that was given and that the kernel does not have."""
    return [
        f"--{key} has no effect on the {scene.model.kernel.name} kernel; see --kernel."
        for key in _KERNEL_PARAMETERS
        if getattr(args, key) is not None and key not in scene.model.kernel.family.parameters
    ]


def _with_values_attached(argv: Sequence[str]) -> list[str]:
    """argparse takes a value such as -1e-3 or -x1 for an option, unless “=” attaches it."""
    valued = {
        f"--{key}" for key in ("C", "alpha", "line", "positive", "negative", *_KERNEL_PARAMETERS)
    }
    attached: list[str] = []
    for word in argv:
        if attached and attached[-1] in valued and re.match("-(?!-)", word):
            attached[-1] += f"={word}"
        else:
            attached.append(word)
    return attached


def _parser(command: str) -> argparse.ArgumentParser:
    parser = _Parser(allow_abbrev=False, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.set_defaults(command=command)
    parser.add_argument("--version", action="version", version=f"MarginLab {VERSION}")
    if command == "window":
        parser.prog, parser.usage = "marginlab", "%(prog)s [FILE] [OPTIONS]"
        parser.description = "Open the window. Other commands, each with its own --help:\n\n"
        parser.description += "\n".join(f"  marginlab {c:9} {t}" for c, t in COMMANDS.items())
    else:
        parser.prog, parser.description = f"marginlab {command}", COMMANDS[command]
    if command == "launcher":
        parser.add_argument("--remove", action="store_true", help="take the entry away again")
        return parser
    if command == "worksheet":
        return _with_worksheet_options(parser)

    arity = "?" if command == "window" else None
    parser.add_argument("file", metavar="FILE", type=Path, nargs=arity, help="data or a scene")
    if command == "export":
        parser.usage, parser.epilog = "%(prog)s FILE OUT [OPTIONS]", _EXIT_STATUS
        kinds = ".png .pdf .svg .csv .tex .libsvm .py .marginlab"
        parser.add_argument("out", metavar="OUT", type=Path, help=kinds)
        parser.add_argument("--size", metavar="WxH", type=_size, help="the figure's, in pixels")
        parser.add_argument("--fractions", action="store_true", help="5/18 in a .tex table")
        parser.add_argument("--decimal-comma", action="store_true", help="0,5;1,5 in a .csv table")
        parser.add_argument("--worked", action="store_true", help="the working, as .pdf or .tex")
    elif command != "window":
        parser.usage, parser.epilog = "%(prog)s FILE [OPTIONS] [--json]", _EXIT_STATUS
        parser.add_argument("--json", action="store_true", help="print one JSON object")
    if command == "solve":
        parser.add_argument("--fractions", action="store_true", help="print 5/18, not 0.2778")
        parser.add_argument("--exact", action="store_true", help="solve exactly: sqrt(2)/2")
    if command == "check":
        _add_answer_options(parser)
    _add_problem_options(parser)
    _add_data_options(parser)
    return parser


def _with_worksheet_options(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    add = parser.add_argument
    add("out", metavar="OUT", type=Path, help=".pdf or .tex, with OUT-key beside it; or .json")
    add("--kind", choices=("hard", "soft", "kernel"), default="hard", help="default hard")
    add("--variants", metavar="N", type=int, default=1, help="how many exercises (default 1)")
    add("--seed", metavar="N", type=int, default=0, help="it fixes the exercises (default 0)")
    return parser


def _add_answer_options(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE (--alpha A1,A2,... | --line W1,W2,...,B) [OPTIONS] [--json]"
    parser.epilog = "exit status: 0 optimal, 1 not optimal, 2 bad usage or input, 4 not judged"
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add("--alpha", metavar="A1,A2,...", help="one for each training point, in order")
    add("--line", metavar="W1,W2,...,B", help="w and then b, or a formula such as x1-x2-1")


def _add_problem_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the problem (a scene's own settings are the defaults)")
    margin = group.add_mutually_exclusive_group()
    margin.add_argument("--hard", action="store_true", help="hard margin")
    margin.add_argument("--C", metavar="VALUE", type=_number, help="soft margin (default 1)")
    add: Callable[..., Any] = group.add_argument
    add("--formulation", choices=FORMULATIONS, help="what the optimiser is given (default dual)")
    add("--method", choices=METHODS, help="default slsqp; with a kernel, the fastest")
    add("--kernel", choices=FAMILIES, help="default linear")
    add("--degree", metavar="N", type=_number, help="for poly (default 2)")
    add("--gamma", metavar="VALUE", type=_number, help="for poly and rbf (default 1)")
    add("--coef0", metavar="VALUE", type=_number, help="for poly (default 1)")
    add("--z1", metavar="FORMULA", help="for transform (default x1^2)")
    add("--z2", metavar="FORMULA", help="for transform (default x2^2)")


def _add_data_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the data (columns by name, or by number from 1)").add_argument
    add("--features", metavar="A,B", type=_columns, help="one or two columns")
    add("--label", metavar="L", help="the column of classes")
    add("--positive", metavar="V", help="the class that is +1 (default: the larger of two)")
    add("--negative", metavar="V", help="the class that is -1 (default: all the rest)")
    add("--standardize", action="store_true", help="z-score each feature first")


def _number(text: str) -> float:
    try:
        return parse_number(text)
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _columns(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(","))


def _size(text: str) -> tuple[int, int]:
    low, high = SIZE_RANGE
    size = re.fullmatch(r"(\d{1,6})\s*[xX×]\s*(\d{1,6})", text.strip())
    if not size or not all(low <= int(side) <= high for side in size.groups()):
        raise argparse.ArgumentTypeError(f"give two sides from {low} to {high}, like 1920x1080")
    return int(size[1]), int(size[2])
