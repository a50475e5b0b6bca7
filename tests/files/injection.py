"""Runs the command with faults.c preloaded, which describes the rules."""

import errno
import os
import signal
import subprocess
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path

from support import FLACUDA, files_under

STOP, SHORT, GARBLE, DIFFER, FLIP = -1, -2, -3, -4, -100

# What each kind of file system lacks, as rules.
NO_TMPFILE = ("create_nameless", 0, errno.EOPNOTSUPP)
NO_RENAME_FLAGS = ("rename_new", 0, errno.EINVAL)
NO_LINKS = ("link", 0, errno.EPERM)
FILE_SYSTEMS = {
    "local": [],
    "nfs": [NO_TMPFILE, NO_RENAME_FLAGS],
    "fat": [NO_TMPFILE, NO_LINKS, ("chmod", 0, errno.EPERM)],
    "fuse": [NO_TMPFILE, NO_RENAME_FLAGS, NO_LINKS],
    "smb": [NO_TMPFILE, ("rename", 0, DIFFER), ("sync_folder", 0, errno.EINVAL)],
    "sshfs": [NO_TMPFILE, NO_RENAME_FLAGS, ("inode", 0, DIFFER)],
}


def faults(*rules, log=None):
    """The environment in which the command meets these rules."""
    # LD_PRELOAD cannot hold a path with a space in it, and the search path can.
    folder, name = os.path.split(os.environ["FAULTS_LIBRARY"])
    return os.environ | {
        "LD_PRELOAD": name,
        "LD_LIBRARY_PATH": f"{folder}:{os.environ.get('LD_LIBRARY_PATH', '')}".rstrip(":"),
        "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
        "FAULTS": " ".join(":".join(map(str, rule)) for rule in rules),
        **({"FAULTS_LOG": str(log)} if log else {}),
    }


def reset_sigint():
    """A shell leaves it ignored in a background job."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextmanager
def started(*arguments, **options):
    """A running command. Call `finish` on it inside the block."""
    command = [FLACUDA, *map(str, arguments)]
    options = {"stderr": subprocess.PIPE, "preexec_fn": reset_sigint} | options
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def stopped_at(event, *arguments, rules=(), **options):
    """A command that stands still just before its first such event."""
    with started(*arguments, env=faults(*rules, (event, 1, STOP)), **options) as process:
        state = os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
        assert state.si_code == os.CLD_STOPPED, f"no {event}: {process.stderr.read()}"
        yield process


def finish(process, *signals):
    """Sends the signals, lets the command end, and returns its status and what it said."""
    for number in (*signals, signal.SIGCONT):
        process.send_signal(number)
    return process.wait(timeout=60), process.stderr.read().decode()


def snapshot():
    """The name and bytes of every file under the current folder."""
    return {name: Path(name).read_bytes() for name in files_under(".")}


def assert_deleted_in_safe_order(log):
    events = log.read_text().split()
    assert "decoder" in events[: events.index("sync_file")]
    steps = [
        event for event in events[events.index("sync_file") :] if event not in ("close", "inode")
    ]
    steps = [event.replace("rename_new", "link") for event, _ in groupby(steps)]
    assert steps == ["sync_file", "read_back", "link", "sync_folder", "unlink"], steps
