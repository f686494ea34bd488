"""The `scumble` program."""

import signal
import sys

from . import _native


def main() -> None:
    """Runs the program on this process's arguments, and exits."""
    # Python would hold Ctrl-C back until the program had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.run(["scumble", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
