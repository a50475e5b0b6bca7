#!/usr/bin/env python3
"""Check that each folder includes only the parts below it, and only its own libraries."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

BASE = {"include", "src/base"}
OS = BASE | {"src/os"}
FORMAT = OS | {"src/format"}
PCM = FORMAT | {"src/pcm"}
# What each folder may include besides itself. Tests and their data may include anything.
ALLOWED = {
    "include": set(),
    "src/base": BASE,
    "src/os": BASE,
    "src/format": OS,
    "src/pcm": FORMAT,
    "src/encode": PCM,
    "cuda": BASE | {"src/format", "src/pcm", "src/encode"},
    "src/gpu": PCM | {"src/encode"},
    "src/tags": FORMAT,
    "src/container": PCM | {"src/tags"},
    "src/engine": PCM | {"src/encode", "src/gpu", "src/container"},
    "src/files": PCM | {"src/encode", "src/container", "src/engine"},
    "src/api": PCM | {"src/encode", "src/gpu", "src/container", "src/engine", "src/files"},
    "tools": {"include"},
    "examples": {"include"},
}
# The folders that may use each library. All may use libc.
LIBRARIES = {
    "FLAC/": {"src/engine", "src/container", "tools"},
    "sndfile": {"src/container", "tools"},
    "iconv": {"src/os"},
    "openssl/": {"src/pcm"},
    "zlib": {"src/engine", "src/files"},
    "cuda": set(),  # the driver is loaded at run time, so the build needs no header of CUDA's
}
INCLUDE = re.compile(r'^\s*#\s*include\s*["<](.+?)[">]', re.MULTILINE)


def folder_of(path: Path, root: Path) -> str:
    parts = path.relative_to(root).parts
    return "/".join(parts[: 2 if parts[0] == "src" else 1])


def project_files(includes: list[str], source: Path, root: Path) -> Iterator[Path]:
    for name in includes:
        candidates = (base / name for base in (source.parent, root / "include", root / "src", root))
        if found := next(filter(Path.is_file, candidates), None):
            yield found.resolve()


def violations(root: Path) -> Iterator[str]:
    tops = sorted({folder.split("/")[0] for folder in ALLOWED})
    for source in (path for top in tops for path in sorted((root / top).rglob("*"))):
        if source.suffix not in (".c", ".h", ".cu", ".cuh"):
            continue
        folder, name = folder_of(source, root), source.relative_to(root)
        if folder not in ALLOWED:
            yield f"{name}: {folder} is not in the table of folders"
            continue
        includes = INCLUDE.findall(source.read_text())
        for header in project_files(includes, source, root):
            if folder_of(header, root) not in ALLOWED[folder] | {folder}:
                yield f"{name}: {folder} may not include {header.relative_to(root)}"
        forbidden = tuple(prefix for prefix, users in LIBRARIES.items() if folder not in users)
        for include in includes:
            if include.startswith(forbidden):
                yield f"{name}: {folder} may not include {include}"


if __name__ == "__main__":
    sys.exit("\n".join(violations(Path(__file__).resolve().parents[1])) or 0)
