"""The check of each folder's includes finds what it should."""

import runpy

import pytest

from consumer import SOURCE

violations = runpy.run_path(SOURCE / ".ci/check_includes.py")["violations"]


@pytest.mark.parametrize(
    ("source", "line", "count"),
    [
        ("src/gpu/a.c", '#include "encode/job.h"', 0),
        ("src/format/a.c", '#include "encode/job.h"', 1),
        ("src/container/a.c", '#include "../encode/job.h"', 1),
        ("tools/flacuda/a.c", "#include <encode/job.h>", 1),
        ("src/container/a.c", "#include <sndfile.h>", 0),
        ("src/format/a.c", "#include <sndfile.h>", 1),
        ("tools/flacuda/a.c", "#include <iconv.h>", 1),
        ("include/a.h", "#include <cuda.h>", 1),
        ("src/unlisted/a.c", "", 1),
    ],
)
def test_includes(tmp_path, source, line, count):
    for name, text in {source: line, "src/encode/job.h": "#include <stdint.h>"}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert len(list(violations(tmp_path))) == count
