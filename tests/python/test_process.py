"""Threads, fork and Ctrl-C."""

import contextlib
import functools
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import flacuda
from support import assert_holds, files_under, music, wav_bytes, write_wav

AUDIO = music(300000).astype(np.int16)


def encode(level=5):
    return flacuda.encode(AUDIO, 44100, backend="cpu", threads=2, level=level)


def crop_twice(flac, start):
    """On the calling thread, and by the library's."""
    audio, _ = flacuda.decode(flac, start=start, samples=30000)
    batch = flacuda.decode_batch([flac] * 40, start=start, samples=len(audio))
    assert (batch.audio == audio).all()
    return audio.tobytes()


def test_threads_may_encode_and_release_at_once():
    def encode_then_release(level):
        flac = encode(level)
        flacuda.release()
        return flac

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(encode_then_release, range(6))) == list(map(encode, range(6)))


def test_release_ends_the_librarys_threads():
    encode()
    threads = set(os.listdir("/proc/self/task"))
    flacuda.release()
    time.sleep(0.1)  # a joined thread leaves /proc a moment later
    assert set(os.listdir("/proc/self/task")) < threads


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_gets_its_own_encoder():
    expected = encode()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(encode).get(timeout=60) == expected
    assert encode() == expected


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_threads_and_forked_children_decode():
    flac = encode()
    starts = range(0, 300000, 25000)
    crop = functools.partial(crop_twice, flac)
    expected = [AUDIO[start : start + 30000].tobytes() for start in starts]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(crop, starts)) == expected
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(crop, starts).get(timeout=60) == expected


def test_python_runs_while_the_library_waits(tmp_path):
    """With the GIL held, nobody could write the pipe that the library reads."""
    os.mkfifo(tmp_path / "pipe")
    with ThreadPoolExecutor(1) as pool:
        pool.submit((tmp_path / "pipe").write_bytes, wav_bytes(AUDIO))
        flacuda.encode_files([(tmp_path / "pipe", tmp_path / "out.flac")])
    assert_holds(tmp_path / "out.flac", AUDIO)


def test_a_thread_may_outlive_the_main_one(tmp_path):
    audio = write_wav(tmp_path / "in.wav")
    code = """if True:
        import flacuda, sys, threading
        def encode_late():
            threading.main_thread().join()
            flacuda.encode_files([sys.argv[1:]], backend="cpu")
        threading.Thread(target=encode_late).start()
    """
    subprocess.run([sys.executable, "-c", code, tmp_path / "in.wav", tmp_path / "out.flac"])
    assert_holds(tmp_path / "out.flac", audio)


@pytest.mark.parametrize("stalls", [False, True])
def test_ctrl_c_ends_a_run_and_leaves_no_output(tmp_path, stalls):
    pipe, output = tmp_path / "pipe", tmp_path / "out.flac"
    os.mkfifo(pipe)
    code = """if True:
        import flacuda, signal, sys
        signal.signal(signal.SIGINT, signal.default_int_handler)
        flacuda.encode_files([sys.argv[1:]], backend="cpu")
    """
    child = subprocess.Popen([sys.executable, "-c", code, pipe, output], stderr=subprocess.PIPE)
    with contextlib.suppress(BrokenPipeError), pipe.open("wb") as stream:
        stream.write(wav_bytes(AUDIO)[:40] + b"\xff" * 4 + AUDIO.tobytes())  # of unknown length
        child.send_signal(signal.SIGINT)
        if stalls:
            child.wait(timeout=20)
        for _ in range(500):
            stream.write(AUDIO.tobytes())
            time.sleep(0.01)
    assert b"KeyboardInterrupt" in child.communicate(timeout=60)[1]
    assert files_under(tmp_path) == ["pipe"]
