"""The files that a run takes: those that are named, and those under folders."""

import os
from collections.abc import Iterable, Iterator, Set
from typing import TypeAlias

PathLike: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]
Files: TypeAlias = PathLike | Iterable[tuple[PathLike, PathLike]]

FLAC = frozenset({".flac"})
UNCOMPRESSED = frozenset(
    {".wav", ".wave", ".bwf", ".rf64", ".bw64", ".w64", ".aif", ".aiff", ".aifc"}
    | {".caf", ".au", ".sph"}
)


def _identity(path: str) -> tuple[int, int]:
    status = os.stat(path)
    return status.st_dev, status.st_ino


def _raise(error: OSError) -> None:
    raise error


def search(folder: str, extensions: Set[str], outputs: str | None = None) -> Iterator[str]:
    """Follows links, but visits no folder twice, and takes nothing from the folder `outputs`."""
    seen = {_identity(path) for path in (folder, outputs) if path and os.path.isdir(path)}
    for parent, folders, names in os.walk(folder, onerror=_raise, followlinks=True):
        # A folder goes by its real name, if a link beside it gives it another.
        unseen = sorted(
            folders, key=lambda name: (os.path.islink(os.path.join(parent, name)), name)
        )
        folders.clear()
        for name in unseen:
            if (identity := _identity(os.path.join(parent, name))) not in seen:
                seen.add(identity)
                folders.append(name)
        for name in sorted(names):
            if os.path.splitext(name)[1].lower() in extensions and not name.startswith("._"):
                yield os.path.join(parent, name)


def _mirror(
    source: str, target: str, extensions: Set[str], suffix: str
) -> Iterator[tuple[str, str]]:
    if os.path.isdir(target) and os.path.samefile(source, target):
        extensions = extensions - {suffix}  # such a file would be its own output
    for path in search(source, extensions, target):
        stem = os.path.splitext(os.path.relpath(path, source))[0]
        yield path, os.path.join(target, stem + suffix)


def pairs(
    files: Files, output: PathLike | None, extensions: Set[str], suffix: str
) -> list[tuple[str, str]]:
    """Each input with its output. A pair of folders stands for all the files under the first."""
    if isinstance(files, str | bytes | os.PathLike):
        if output is None and not os.path.isdir(files):
            output = os.path.splitext(os.fsdecode(files))[0] + suffix
        files = [(files, files if output is None else output)]
    elif output is not None:
        raise TypeError("output goes with one file or folder, and not with a list of pairs")
    found: list[tuple[str, str]] = []
    for source, target in files:
        pair = os.fsdecode(source), os.fsdecode(target)
        found += _mirror(*pair, extensions, suffix) if os.path.isdir(source) else [pair]
    return found


def flac_files(files: PathLike | Iterable[PathLike]) -> list[str]:
    paths = [files] if isinstance(files, str | bytes | os.PathLike) else files
    found: list[str] = []
    for path in map(os.fsdecode, paths):
        found += search(path, FLAC) if os.path.isdir(path) else [path]
    return found
