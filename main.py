"""MarginLab. Run it with no arguments for the window, or with --help."""

import errno
import gc
import io
import multiprocessing
import os
import sys
from importlib import import_module
from pathlib import Path

# Waking BLAS's threads costs more than they save on matrices this small.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
if not __package__:  # a script, or its worker process: `solver` makes this folder `marginlab`
    sys.path.insert(0, str(Path(__file__).resolve().parent))
    import_module("solver")


def main() -> int:
    multiprocessing.freeze_support()  # in a bundle, the worker process starts here
    _prepare_output()
    gc.disable()  # imports make no garbage, and searching them for it takes a tenth of the start

    from marginlab.solver.basics.errors import InputError

    try:
        status = _run(sys.argv[1:])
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
    """As in `marginlab solve FILE | head`. Windows reports it as an invalid argument."""
    invalid = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return invalid or isinstance(error, BrokenPipeError)


def _prepare_output() -> None:
    """α must survive a pipe on Windows, and a windowed program has no streams at all."""
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("r+"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _run(argv: list[str]) -> int:
    """Each command imports only what it needs: only the window and pictures load Qt."""
    from marginlab.solver.cli import arguments, commands

    args = arguments.parse(argv)
    if args.command != "window":  # which has more to import
        gc.enable()
    if args.command == "solve":
        return commands.run_solve(args)
    if args.command == "path":
        return commands.run_path(args)
    if args.command == "tune":
        return commands.run_tune(args)
    if args.command == "check":
        return commands.run_check(args)
    if args.command == "launcher":
        from marginlab.gui.desktop import launcher

        return launcher.run(args.remove)

    from marginlab.gui import entry

    if args.command == "worksheet":
        return commands.run_worksheet(args, entry.make_pdf)
    if args.command == "export":
        return entry.export(args)
    return entry.window(args)


if __name__ == "__main__":
    sys.exit(main())
