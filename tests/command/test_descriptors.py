"""Many files under a low limit on descriptors."""

import contextlib
import os
import resource

import pytest

from support import files_under, music, run, write_wav

COUNT = 60


@pytest.fixture(autouse=True)
def inputs():
    audio = music(60000)
    for number in range(COUNT):
        write_wav(f"in/{number}.wav", audio)


def limited(soft, hard):
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))}


# Seven are the three standard descriptors, and one file's four.
@pytest.mark.parametrize("limit", [7, 19, 64])
@pytest.mark.parametrize("threads", [1, 32])
def test_every_kind_of_run(limit, threads):
    for line in [
        "-0 --output-dir=out/a/b in",
        "-0 --skip-existing --output-dir=out/a/b in",
        "-0 -f --delete-input-file in",
        "-1 --in-place in",
        "-t in",
    ]:
        assert run("-s", f"-j{threads}", *line.split(), **limited(limit, limit)).stderr == ""
    assert files_under("in") == files_under("out/a/b")
    assert len(files_under("in")) == COUNT


def test_descriptors_that_the_process_already_holds():
    with contextlib.ExitStack() as stack:
        held = [stack.enter_context(open(os.devnull)).fileno() for _ in range(100)]
        limit = max(held) + 9
        run("-s0", "-j32", "in", pass_fds=held, **limited(limit, limit))
    assert len(files_under("in")) == 2 * COUNT


def test_the_command_raises_its_soft_limit():
    run("-s0", "in", **limited(4, 100))
    assert len(files_under("in")) == 2 * COUNT


def test_too_few_for_one_file_is_an_error_that_loses_nothing():
    before = files_under("in")
    said = run("-s0", "--delete-input-file", "in", status=1, **limited(4, 4)).stderr
    assert "Too many open files" in said
    assert files_under("in") == before
