"""`python -m plident` is the same as `plident`."""

from plident.cli.main import main

if __name__ == "__main__":
    main(prog_name="plident")
