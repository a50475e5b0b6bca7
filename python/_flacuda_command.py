"""Starts the command that the wheel holds. It is outside the package, so as not to import NumPy."""

import os
import signal
import sys


def main() -> None:
    command = os.path.join(os.path.dirname(__file__), "flacuda", "flacuda")
    if sys.platform == "win32":
        import subprocess

        # Windows cannot replace a process. The command gets Ctrl-C too, and decides when to stop.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call([f"{command}.exe", *sys.argv[1:]]))
    # Python ignores these, and the command would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    os.execv(command, ["flacuda", *sys.argv[1:]])
