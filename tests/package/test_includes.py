"""The check of includes finds what it should, and only that."""

import runpy

import pytest

from consumer import SOURCE

check = runpy.run_path(SOURCE / ".ci/check_includes.py")
HEADERS = ["src/encode/job.h", "src/decode/frames.h", "src/api/api.h", "src/os/posix/posix.h"]


def violations(root, includes):
    """What the check says of a tree whose files each include these headers."""
    for name, headers in (dict.fromkeys(HEADERS, "") | includes).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("".join(f"#include {header}\n" for header in headers.split()))
    return list(check["violations"](root))


@pytest.mark.parametrize(
    ("source", "header"),
    [
        ("src/gpu/a.c", '"encode/job.h"'),
        ("src/container/a.c", '"decode/frames.h"'),
        ("src/container/a.c", "<sndfile.h>"),
        ("src/format/a.c", "<stdatomic.h>"),
        ("src/encode/cpu/a.c", "<immintrin.h>"),
        ("cuda/a.cu", "<type_traits>"),
        ("src/os/posix/a.c", "<unistd.h>"),
        ("src/os/posix/a.c", '"os/posix/posix.h"'),
        ("tools/flacuda/os/a.c", "<sys/stat.h>"),
        ("tools/flacuda/a.c", "<getopt.h>"),
    ],
)
def test_allowed(tmp_path, source, header):
    assert violations(tmp_path, {source: header}) == []


@pytest.mark.parametrize(
    ("source", "header", "words"),
    [
        ("src/format/a.c", '"encode/job.h"', "may not include"),
        ("src/container/a.c", '"../encode/job.h"', "may not include"),
        ("src/decode/a.c", '"encode/job.h"', "may not include"),
        ("src/encode/a.c", '"decode/frames.h"', "may not include"),
        ("src/files/a.c", '"api/api.h"', "may not include"),
        ("src/files/a.c", '"os/posix/posix.h"', "may not include"),
        ("tools/flacuda/a.c", "<encode/job.h>", "may not include"),
        ("src/format/a.c", "<sndfile.h>", "not ISO C"),
        ("src/os/a.c", "<sndfile.h>", "not ISO C"),
        ("tools/flacuda/os/a.c", "<iconv.h>", "not ISO C"),
        ("include/a.h", "<cuda.h>", "not ISO C"),
        ("src/files/a.c", "<unistd.h>", "not ISO C"),
        ("src/files/a.c", '"unistd.h"', "not ISO C"),
        ("src/tags/a.c", "<strings.h>", "not ISO C"),
        ("src/engine/a.h", "<sys/time.h>", "not ISO C"),
        ("src/gpu/a.c", "<type_traits>", "not ISO C"),
        ("tools/flacuda/a.c", "<sys/stat.h>", "not ISO C"),
        ("tools/bench/a.c", "<err.h>", "not ISO C"),
        ("src/unlisted/a.c", "", "not in the table"),
    ],
)
def test_refused(tmp_path, source, header, words):
    (violation,) = violations(tmp_path, {source: header})
    assert violation.startswith(f"{source}: ")
    assert words in violation


@pytest.mark.parametrize(
    ("includes", "rings"),
    [
        ({"a.c": "a b c", "b.c": "b c", "c.c": "c"}, 0),
        ({"a.h": "b", "b.h": "a"}, 1),
        ({"a.c": "a b", "b.c": "b a"}, 1),
        ({"a.c": "b", "b.h": "c", "c.c": "a"}, 1),
        ({"posix/a.c": "a b", "posix/b.c": "b a"}, 1),
        ({"a.c": "b c", "b.c": "a", "c.c": "a"}, 2),
    ],
)
def test_rings(tmp_path, includes, rings):
    files = {
        f"src/os/{name}": " ".join(f'"os/{stem}.h"' for stem in stems.split())
        for name, stems in ({"a.h": "", "b.h": "", "c.h": ""} | includes).items()
    }
    found = violations(tmp_path, files)
    assert len(found) == rings
    assert all("in a ring" in violation and "src/os/a" in violation for violation in found)


def test_each_folder_uses_only_those_above_it():
    above = set()
    for folder, used in check["ALLOWED"].items():
        assert {f"src/{name}" for name in used.split()} <= above, folder
        above.add(folder)
