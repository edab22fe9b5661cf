"""With no arguments and a payload on stdin, the hook. Otherwise, the command line."""

import os
import sys


def main() -> None:
    if sys.version_info < (3, 9):  # noqa: UP036 - the first thing that an old Python runs
        sys.exit("memhook needs Python 3.9 or later")
    if len(sys.argv) == 1 and not os.isatty(0):
        from memhook import hook

        hook.run()
    from memhook.cli.main import run

    sys.exit(run(sys.argv[1:]))


if __name__ == "__main__":
    if os.path.basename(sys.path[0]) == "memhook" and not __package__:
        sys.path[0] = os.path.dirname(sys.path[0])  # run as a folder, as from a plugin
    main()
