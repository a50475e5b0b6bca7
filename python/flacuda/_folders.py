"""The files that a run takes: those that are named, and those under folders."""

import os
from collections.abc import Iterable, Iterator, Set
from typing import TypeAlias

PathLike: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]
Files: TypeAlias = PathLike | Iterable[tuple[PathLike, PathLike]]
Pairs: TypeAlias = list[tuple[str, str]]

FLAC = frozenset({".flac"})
SHEETS = frozenset({".cue"})
OGG = frozenset({".oga", ".ogg"})  # these count as .flac if they hold FLAC
UNCOMPRESSED = frozenset(
    {".wav", ".wave", ".bwf", ".rf64", ".bw64", ".w64", ".aif", ".aiff", ".aifc"}
    | {".caf", ".au", ".sph"}
)


class Found(str):
    """The path of an input that was found in a folder, and not named."""

    __slots__ = ()


def album_of(path: str) -> str | None:
    """Each folder is an album. The files that are named have none, and so make one together."""
    return os.path.dirname(path) if isinstance(path, Found) else None


def _identity(path: str) -> tuple[int, int]:
    status = os.stat(path)
    return status.st_dev, status.st_ino


def _raise(error: OSError) -> None:
    raise error


def extension(path: str) -> str:
    return os.path.splitext(path)[1].lower()


def _is_among(path: str, extensions: Set[str]) -> bool:
    if extension(path) not in OGG:
        return extension(path) in extensions
    if not (extensions >= FLAC and os.path.isfile(path)):
        return False
    try:
        with open(path, "rb") as file:
            return b"fLaC" in file.read(256)
    except OSError:
        return True  # so that it fails by itself, and says why


def _walk(folder: str, outputs: str | None = None) -> Iterator[str]:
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
            if not name.startswith("._"):
                yield os.path.join(parent, name)


def _mirror(
    source: str, target: str, extensions: Set[str], suffix: str, copies: Pairs | None
) -> Iterator[tuple[str, str]]:
    if os.path.isdir(target) and os.path.samefile(source, target):
        copies = None
        if not extensions >= SHEETS:  # unless it is split, such a file would be its own output
            extensions = extensions - (FLAC if suffix in OGG else {suffix})
    for path in _walk(source, target):
        mirrored = os.path.join(target, os.path.relpath(path, source))
        if _is_among(path, extensions):
            yield Found(path), os.path.splitext(mirrored)[0] + suffix
        elif copies is not None and os.path.isfile(path):
            copies.append((path, mirrored))


def pairs(
    files: Files,
    output: PathLike | None,
    extensions: Set[str],
    suffix: str,
    copies: Pairs | None = None,
) -> Pairs:
    """Each input with its output. A pair of folders stands for all the files under the first.

    Those that are not inputs are added to `copies`, if it is given.
    """
    if isinstance(files, str | bytes | os.PathLike):
        if output is None and extension(os.fsdecode(files)) in SHEETS:
            output = os.path.dirname(files)
        elif output is None and not os.path.isdir(files):
            output = os.path.splitext(os.fsdecode(files))[0] + suffix
        files = [(files, files if output is None else output)]
    elif output is not None:
        raise TypeError("output goes with one file or folder, and not with a list of pairs")
    found: Pairs = []
    for source, target in files:
        pair = os.fsdecode(source), os.fsdecode(target)
        if extension(pair[0]) in SHEETS:  # the library takes the folder of a path
            pair = pair[0], os.path.join(pair[1], "")
        found += _mirror(*pair, extensions, suffix, copies) if os.path.isdir(source) else [pair]
    return found


def flac_files(files: PathLike | Iterable[PathLike]) -> list[str]:
    paths = [files] if isinstance(files, str | bytes | os.PathLike) else files
    found: list[str] = []
    for path in map(os.fsdecode, paths):
        if os.path.isdir(path):
            found += (name for name in _walk(path) if _is_among(name, FLAC))
        else:
            found.append(path)
    return found
