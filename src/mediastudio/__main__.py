"""The `mediastudio` command."""

import sys


def main() -> None:
    # Each front end is imported only when chosen, so that the window paints without waiting for click.
    if len(sys.argv) == 1:
        from mediastudio.ui.app import run_window

        sys.exit(run_window())
    from mediastudio.cli.main import run_command

    sys.exit(run_command(sys.argv[1:]))


if __name__ == "__main__":
    main()
