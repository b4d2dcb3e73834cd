"""The `mediastudio` command."""

import sys


def main() -> None:
    # Each front end is imported only when chosen, so that the window paints without waiting for click.
    if not (arguments := sys.argv[1:]):
        from mediastudio.ui.app import run_window
        from mediastudio.ui.diagnose import has_display

        if has_display():
            sys.exit(run_window())
        print("There is no display, so this serves the MCP endpoint with no window.", file=sys.stderr)
    from mediastudio.cli.main import run_command

    sys.exit(run_command(arguments or ["serve"]))


if __name__ == "__main__":
    main()
