"""The `grove` command."""

import sys


def main() -> None:
    if sys.argv[1:2] == ["hook"] and "--help" not in sys.argv:
        # Before any library loads: a hook must be quick, and must exit 0 whatever it is given.
        from grove.hook import main as hook

        hook()
        return
    from grove.cli import run

    sys.exit(run(sys.argv[1:]))


if __name__ == "__main__":
    main()
