#!/usr/bin/env python3
"""Check the includes: what each folder uses, who uses the system, and that there are no rings."""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

# The folders of src/ that each folder may include, besides itself and include/. A folder uses only
# those above it here. Tests and their data may include anything.
ALLOWED = {
    "include": "",
    "src/base": "",
    "src/os": "base",
    "src/format": "base os",
    "src/pcm": "base format",
    "src/encode": "base format pcm",
    "src/decode": "base os format pcm",
    "cuda": "base format pcm encode decode",
    "src/gpu": "base os pcm encode decode",
    "src/tags": "base format",
    "src/container": "base os format pcm decode tags",
    "src/engine": "base os format pcm encode decode gpu container",
    "src/files": "base os format pcm decode tags container engine",
    "src/api": "base os format pcm encode decode gpu tags container engine files",
    "tools": "",
    "examples": "",
}
# Where each library's headers may be included, by the start of their names.
LIBRARIES = {
    "FLAC/": ("src/decode/", "tools/scripts/"),
    "ogg/": ("src/container/",),
    "sndfile.h": ("src/container/", "tools/"),
    "ebur128.h": ("src/pcm/",),
    "zlib.h": ("src/container/", "src/engine/", "src/files/"),
    "jansson.h": ("tools/flacuda/",),
    "getopt.h": ("tools/",),
    "iconv.h": ("src/os/",),
    "type_traits": ("cuda/",),
    "cuda": (),  # the driver is loaded at run time, so the build needs no header of CUDA's
}
# Where any other header from outside the project may be included. The scripts are not shipped.
SYSTEM_USERS = ("src/os/", "tools/flacuda/os/", "tools/scripts/")
# What any file may include: the compiler's intrinsics, and ISO C less threads.h, which MinGW lacks.
PORTABLE = re.compile(
    r"""(\w*intrin | arm_neon | arm_acle | assert | complex | ctype | errno | fenv | float
    | inttypes | iso646 | limits | locale | math | setjmp | signal | stdalign | stdarg | stdatomic
    | stdbool | stddef | stdint | stdio | stdlib | stdnoreturn | string | tgmath | time | uchar
    | wchar | wctype)\.h""",
    re.VERBOSE,
)
SIDE = re.compile(r"src/os/(posix|windows)/")
INCLUDE = re.compile(r'^\s*#\s*include\s*["<](.+?)[">]', re.MULTILINE)


def folder_of(path: Path) -> str:
    return "/".join(path.parts[: 2 if path.parts[0] == "src" else 1])


def sources(root: Path) -> Iterator[Path]:
    for top in sorted({folder.split("/")[0] for folder in ALLOWED}):
        for path in sorted((root / top).rglob("*")):
            if path.suffix in (".c", ".h", ".cu", ".cuh"):
                yield path.relative_to(root)


def find_in_project(include: str, source: Path, root: Path) -> Path | None:
    candidates = (root / base / include for base in (source.parent, "include", "src", "cuda", "."))
    found = next(filter(Path.is_file, candidates), None)
    return found.resolve().relative_to(root) if found else None


def may_include_folder(source: Path, header: Path) -> bool:
    own = folder_of(source)
    if source.is_relative_to("tools/flacuda/os/windows") and folder_of(header) == "src/os":
        return True  # the command reads paths with the library's own code
    if SIDE.match(header.as_posix()):
        return own == "src/os"
    return folder_of(header) in (own, "include", *(f"src/{name}" for name in ALLOWED[own].split()))


def may_include_outside(source: Path, include: str) -> bool:
    libraries = (users for prefix, users in LIBRARIES.items() if include.startswith(prefix))
    users = next(libraries, SYSTEM_USERS)
    return bool(PORTABLE.fullmatch(include)) or source.as_posix().startswith(users)


def module_of(path: Path) -> str:
    """A source and its header count as one, also where the source lies in a system's folder."""
    return SIDE.sub("src/os/", path.with_suffix("").as_posix())


def rings(uses: dict[str, set[str]]) -> Iterator[str]:
    while True:
        try:
            TopologicalSorter({user: sorted(used) for user, used in uses.items()}).prepare()
            return
        except CycleError as error:
            ring = error.args[1][::-1]
            yield "these include each other in a ring: " + " -> ".join(ring)
            uses[ring[0]].remove(ring[1])


def violations(root: Path) -> Iterator[str]:
    root = root.resolve()
    uses: dict[str, set[str]] = {}
    for source in sources(root):
        folder = folder_of(source)
        if folder not in ALLOWED:
            yield f"{source}: {folder} is not in the table of folders"
            continue
        for include in INCLUDE.findall((root / source).read_text()):
            header = find_in_project(include, source, root)
            if not header:
                if not may_include_outside(source, include):
                    yield f"{source}: {include} is not ISO C, or a library for {folder}"
            elif not may_include_folder(source, header):
                yield f"{source}: {folder} may not include {header}"
            elif source.parts[0] == "src" and module_of(header) != module_of(source):
                uses.setdefault(module_of(source), set()).add(module_of(header))
    yield from rings(uses)


if __name__ == "__main__":
    sys.exit("\n".join(violations(Path(__file__).parent.parent)) or 0)
