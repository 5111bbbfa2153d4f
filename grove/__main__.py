"""The `grove` command."""

import sys


def main() -> None:
    if sys.argv[1:2] == ["hook"] and "--help" not in sys.argv:
        # Before any library loads: a hook must be quick, and must exit 0 whatever it is given.
        from grove.hook import main as hook

        hook()
        return
    if sys.argv[1:] in (["mcp"], ["mcp", "--read-only"]):
        # An agent may wait only a second for its tools, and the command line takes half of that.
        from grove.server.mcp.command import main as mcp

        mcp(read_only="--read-only" in sys.argv)
        return
    from grove.cli import run

    sys.exit(run(sys.argv[1:]))


if __name__ == "__main__":
    main()
