"""The Ray extra, on a cluster that this test starts on the loopback interface."""

import contextlib
import os
import re
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import flacuda
from support import assert_holds, files_under, music, wav_bytes, write_wav

# Ray reads these as it is imported. The last keeps it on 127.0.0.1, on Linux too.
os.environ |= {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
psutil = pytest.importorskip("psutil")
ray = pytest.importorskip("ray")
encode_files = pytest.importorskip("flacuda.ray").encode_files

pytestmark = pytest.mark.filterwarnings("error:.*ray_remote_args")

SMALL = {"workers": 2, "cpus_per_worker": 1, "gpus_per_worker": 0, "batch_size": 3}


@pytest.fixture(scope="module", autouse=True)
def cluster(tmp_path_factory):
    # Without this file Ray asks the clouds' metadata services where it is, usage stats or not.
    home = tmp_path_factory.mktemp("home")
    (home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(home))
        patch.setenv("RAY_prestart_worker_first_driver", "0")  # else one for each CPU declared
        # Ray only counts what is declared, so the machine need have no GPU.
        ray.init(
            "local", num_cpus=8, num_gpus=2, include_dashboard=False, object_store_memory=10**8
        )
        yield
        ray.shutdown()


def worker_reading(pipe, run_ended):
    """The process, among those that this test started, that has the pipe open."""
    while not run_ended.wait(0.2):
        for child in psutil.Process().children(recursive=True):
            with contextlib.suppress(OSError):
                if pipe in map(Path.readlink, Path(f"/proc/{child.pid}/fd").iterdir()):
                    return child.pid
    raise AssertionError("no worker opened the pipe")


def kill_its_reader(pipe, writer, wav, run_ended):
    """Feeds a worker the start of a file, then kills it, leaving the whole file for the next."""
    with writer:
        writer.write(wav[:50000])
        victim = worker_reading(pipe, run_ended)
        pipe.with_suffix(".whole").write_bytes(wav)
        pipe.with_suffix(".whole").replace(pipe)
        os.kill(victim, signal.SIGKILL)
        while any(Path(f"/proc/{victim}/fd").glob("*")):
            time.sleep(0.05)


def test_every_file_is_encoded_though_a_worker_is_killed_and_a_second_run_resumes(tmp_path):
    audio = [music(30000, seed=seed) for seed in range(12)]
    pairs = [(tmp_path / f"{n}.wav", tmp_path / f"out/{n}.flac") for n in range(len(audio))]
    for (source, _), samples in zip(pairs, audio, strict=True):
        write_wav(source, samples)
    pipe = pairs[7][0]
    pipe.unlink()
    os.mkfifo(pipe)

    run_ended = threading.Event()
    with ThreadPoolExecutor(1) as pool, pipe.open("r+b", buffering=0) as writer:
        killed = pool.submit(kill_its_reader, pipe, writer, wav_bytes(audio[7]), run_ended)
        try:
            rows = encode_files(pairs, verify=True, **SMALL).take_all()
        finally:
            run_ended.set()
        killed.result()
    assert sorted(row["input"] for row in rows) == sorted(str(source) for source, _ in pairs)
    assert {row["outcome"] for row in rows} <= {"encoded", "skipped"}
    assert files_under(tmp_path / "out") == sorted(target.name for _, target in pairs)
    for (_, target), samples in zip(pairs, audio, strict=True):
        assert_holds(target, samples)

    pairs[4][1].unlink()
    pairs.append((tmp_path / os.fsdecode(b"missing\xe9.wav"), tmp_path / "out/missing.flac"))
    rows = encode_files(pairs, **SMALL).take_all()
    done = {Path(row["input"]).name: row["outcome"] for row in rows if row["outcome"] != "skipped"}
    assert done == {"4.wav": "encoded", "missing\\xe9.wav": "failed"}
    assert_holds(pairs[4][1], audio[4])


def test_the_documented_example_with_its_default_of_a_gpu_for_each_worker(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/python.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"(?s)```python\n(import flacuda.ray\n.*?)```", manual)
    pairs = [(tmp_path / f"{n}.wav", tmp_path / f"out/{n}.flac") for n in range(300)]
    audio = [write_wav(source, music(100, seed=n)) for n, (source, _) in enumerate(pairs)]
    pairs[5][0].write_text("no audio")
    names = {"pairs": pairs}
    exec(example.replace("/shared", str(tmp_path)), names)
    assert [row["input"] for row in names["failures"]] == [str(pairs[5][0])]
    assert ray.data.read_parquet(tmp_path / "results").count() == len(pairs)
    assert len(files_under(tmp_path / "out")) == len(pairs) - 1
    assert_holds(pairs[299][1], audio[299])


def test_options_reach_the_workers_and_warnings_reach_the_caller(tmp_path):
    source, target, audio = tmp_path / "stopped.wav", tmp_path / "out.flac", music(100)
    wav = wav_bytes(audio)
    source.write_bytes(wav[:40] + bytes(4) + wav[44:])
    cut = tmp_path / "cut.wav"
    cut.write_bytes(wav[:-40])
    with pytest.warns(flacuda.FileWarning, match="stopped.wav: ") as caught:
        encode_files([(source, target)], **SMALL)
    assert caught.pop(flacuda.FileWarning).filename == __file__
    assert_holds(target, audio)
    encode_files([(cut, tmp_path / "cut.flac")], ignore_chunk_sizes=True, **SMALL)
    assert_holds(tmp_path / "cut.flac", audio[:-10])


def test_bad_options_are_refused_before_any_worker_starts():
    with pytest.raises(TypeError, match="levle"):
        encode_files([], workers=1, levle=8)
    with pytest.raises(flacuda.Error, match="both ignored and trusted"):
        encode_files([], workers=1, ignore_chunk_sizes=True, trust_chunk_sizes=True)


def test_two_inputs_with_one_output_are_refused():
    with pytest.raises(ValueError, match="a.flac"):
        encode_files([("a.wav", "a.flac"), ("a.aiff", "./a.flac")], **SMALL)


def test_no_files_give_an_empty_table():
    assert encode_files([], **SMALL).count() == 0


def test_a_folder_is_encoded_tested_and_decoded(tmp_path):
    audio = write_wav(tmp_path / "in/a/1.wav")
    one = SMALL | {"workers": 1}
    encode_files(tmp_path / "in", tmp_path / "flac", **one)
    (tmp_path / "flac/cut.flac").write_bytes((tmp_path / "flac/a/1.flac").read_bytes()[:-9])
    rows = flacuda.ray.test_files(tmp_path / "flac", **one).take_all()
    found = sorted((row["health"], list(map(list, row["damage"]))) for row in rows)
    assert found == [("cut_short", [[8192, 10000]]), ("sound", [])]
    rows = flacuda.ray.decode_files(tmp_path / "flac", tmp_path / "out", **one).take_all()
    assert sorted(row["outcome"] for row in rows) == ["decoded", "failed"]
    assert (tmp_path / "out/a/1.wav").read_bytes() == wav_bytes(audio)
