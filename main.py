"""MarginLab. Run it with no arguments for the window, or with --help."""

import errno
import gc
import io
import multiprocessing
import os
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path

# Waking BLAS's threads costs more than they save on matrices this small.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
if not __package__:  # a script, or its worker process: `solver` makes this folder `marginlab`
    sys.path.insert(0, str(Path(__file__).resolve().parent))
    import_module("solver")

_COMMAND_MODULES = {
    **dict.fromkeys(("solve", "predict", "path"), "commands"),
    **dict.fromkeys(("check", "mark"), "homework"),
    "steps": "steps",
    "tune": "tuning",
}
"""For each command that needs no Qt, the module of solver/cli that has its `run_` function."""


def main() -> int:
    """Run the command in sys.argv, and return its exit status."""
    multiprocessing.freeze_support()  # in a bundle, the worker process starts here
    _prepare_output()
    gc.disable()  # imports make no garbage, and searching them for it takes a tenth of the start

    from marginlab.solver.basics.errors import InputError

    try:
        command = _load_command(sys.argv[1:])
        gc.freeze()  # what has been imported stays, so no collection need search it
        gc.enable()
        status = command()
        sys.stdout.flush()  # here, where a closed pipe is caught
        return status
    except InputError as error:
        print(f"marginlab: {error}", file=sys.stderr)
        return 2
    except OSError as error:
        if not _is_closed_pipe(error):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130


def _is_closed_pipe(error: OSError) -> bool:
    """Whether the reader has gone, as in `marginlab solve FILE | head`. Windows says EINVAL."""
    invalid = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return invalid or isinstance(error, BrokenPipeError)


def _prepare_output() -> None:
    """Write UTF-8, also to a pipe on Windows. A program with no console gets null streams."""
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("r+"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _load_command(argv: list[str]) -> Callable[[], int]:
    """Parse the arguments, and import only what their command needs. Return it, ready to run."""
    from marginlab.solver.cli import arguments

    args = arguments.parse(argv)
    if name := _COMMAND_MODULES.get(args.command):
        module = import_module(f"marginlab.solver.cli.{name}")
        return partial(getattr(module, f"run_{args.command}"), args)
    if args.command == "launcher":
        from marginlab.gui.desktop import launcher

        return partial(launcher.run_launcher, args.remove)

    from marginlab.gui import entry

    if args.command == "worksheet":
        from marginlab.solver.cli.homework import run_worksheet

        return partial(run_worksheet, args, entry.printout_pdf, entry.has_font)
    if args.command == "export":
        return partial(entry.run_export, args)
    return partial(entry.load_window(), args)


if __name__ == "__main__":
    sys.exit(main())
