"""The `mediastudio` command."""

import atexit
import gc
import io
import os
import sys


def main() -> None:
    _mend_streams()
    # Each front end is imported only when chosen, so that the window paints without waiting for click.
    if not (arguments := sys.argv[1:]):
        from mediastudio.ui.app import run_window
        from mediastudio.ui.diagnose import has_display

        if has_display():
            sys.exit(run_window())
        print("There is no display, so this serves the MCP endpoint with no window.", file=sys.stderr)
    atexit.register(gc.freeze)  # Or freeing the libraries' classes would add half a second to each command.
    _run_if_child(arguments)
    from mediastudio.cli.main import run_command

    sys.exit(run_command(arguments or ["serve"]))


def _run_if_child(arguments: list[str]) -> None:
    from importlib import import_module

    from mediastudio.processes import CHILD_OPTION, CHILDREN

    match arguments:
        case [option, name, *rest] if option == CHILD_OPTION and name in CHILDREN:
            sys.exit(import_module(CHILDREN[name]).main(*rest))


def _mend_streams() -> None:
    """Gives the process UTF-8 streams. On Windows a window has none, and a pipe has a narrow code page."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if (stream := getattr(sys, name)) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: PTH123, SIM115
        elif sys.platform == "win32" and isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)


if __name__ == "__main__":
    main()
