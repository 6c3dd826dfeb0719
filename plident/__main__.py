"""The `plident` program, and `python -m plident`."""

import sys


def run() -> None:
    """Ctrl-C may come while the command line is still being imported."""
    try:
        from plident.cli.main import main

        main(prog_name="plident")
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        sys.exit(130)


if __name__ == "__main__":
    run()
