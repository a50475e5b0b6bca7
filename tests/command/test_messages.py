"""What the command prints, for people and for programs."""

import json
import os
import pty
import re
import select
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

from support import FLACUDA, assert_holds, files_under, music, run, wav_bytes, write_flac, write_wav

pytestmark = pytest.mark.usefixtures("audio")


def json_lines(*arguments, **options):
    lines = run("--json", *arguments, **options).stdout.splitlines()
    return sorted(map(json.loads, lines), key=lambda line: line["input"])


def test_summary():
    result = run("--backend=cpu", "in.wav")
    size, input_size = Path("in.flac").stat().st_size, Path("in.wav").stat().st_size
    sizes = f"40 kB -> {size / 1000:.3g} kB, ratio {size / input_size:.3f}"
    saved = f"{(input_size - size) / 1000:.3g} kB saved"
    assert re.fullmatch(
        rf"flacuda: 1 file, {sizes}, {saved}, [\d.]+ s, [\d.]+ .?B/s on cpu\n", result.stderr
    )
    assert result.stdout == b""
    assert "saved" not in run("-f", "--until=100", "in.wav").stderr
    assert "saved" not in run("-d", "in.flac", "out.wav").stderr


@pytest.mark.parametrize("has_driver", [False, True])
def test_a_lost_gpu_gets_a_note_only_where_there_is_a_driver(has_driver):
    # Either hides any real driver: libm loads but has no CUDA calls, and an empty file does not.
    driver = Path("libcuda.so.1").absolute()
    if has_driver:
        driver.symlink_to(re.search(r"/.*/libm[.-].*", Path("/proc/self/maps").read_text())[0])
    else:
        driver.touch()
    env = os.environ | {"LD_LIBRARY_PATH": f"{driver.parent}:{os.getenv('LD_LIBRARY_PATH', '')}"}
    Path("long.wav").write_bytes(wav_bytes(np.zeros((2**22, 2), int)))
    said = run("-11", "-j1", "long.wav", env=env).stderr
    assert ("went on without the GPU" in said) == has_driver
    assert said.endswith(" on cpu\n")


def test_bad_input_gets_one_line_and_no_output():
    Path("bad.wav").write_text("not audio")
    (line,) = run("bad.wav", status=1).stderr.splitlines()
    assert line.startswith("flacuda: bad.wav: ")
    assert files_under(".") == ["bad.wav", "in.wav"]


def test_one_bad_file_does_not_stop_the_rest(audio):
    lines = run("-s", "missing.wav", "in.wav", "absent.wav", status=1).stderr.splitlines()
    assert len(lines) == 3
    assert lines[-1] == "flacuda: 2 of 3 files failed"
    assert_holds("in.flac", audio)


def test_the_end_repeats_the_failures():
    lines = run("missing.wav", "in.wav", status=1).stderr.replace("flacuda: ", "").splitlines()
    assert lines[0].startswith("missing.wav: ")
    assert lines[1:3] == ["what failed:", f"  {lines[0]}"]


def test_skips_are_counted_and_only_a_lone_one_is_explained():
    write_wav("other.wav")
    run("in.wav", "other.wav")
    assert run("--skip-existing", "in.wav", "other.wav").stderr == "flacuda: 2 of 2 files skipped\n"
    assert "in.wav: skipped: the output exists" in run("--skip-existing", "in.wav").stderr


def test_an_interrupted_run_still_ends_with_its_summary():
    os.mkfifo("stalled.wav")
    line = [FLACUDA, "-j4", "--json", "in.wav", "missing.wav", "stalled.wav"]
    with subprocess.Popen(
        line,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        for _ in range(2):
            process.stdout.readline()
        process.send_signal(signal.SIGINT)
        said = process.communicate(timeout=60)[1]
    assert process.returncode == -signal.SIGINT
    assert re.search(r"interrupted after 2 of 3 files\n.*\n.*missing.wav.*\n.* kB saved", said)


def test_a_dry_run_of_decoding_says_so():
    write_flac("a.flac")
    assert run("-d", "--dry-run", "a.flac").stdout == b"decode a.flac -> a.wav\n"


def test_silence_and_warnings():
    assert "in.wav: warning: " in run("-s", "-c", "in.wav").stderr
    assert "ratio" in run("-s", "--no-silent", "in.wav").stderr
    assert run("--totally-silent", "-w", "-c", "in.wav", status=1).stderr == ""
    assert run("--totally-silent", "-w", "--no-warnings-as-errors", "-c", "in.wav").stderr == ""


def test_names_cannot_drive_the_terminal():
    name = os.fsdecode("Rós\x1b[2J\n\x9b".encode() + b"\xff.wav")
    shown = r"Rós\x1b[2J\x0a\xc2\x9b\xff"
    assert shown in run(name, status=1, env=os.environ | {"LC_ALL": "C"}).stderr
    write_wav(name)
    assert run("--dry-run", name).stdout.decode() == f"encode {shown}.wav -> {shown}.flac\n"


def test_json_for_each_outcome():
    done, failed = json_lines("in.wav", "missing.wav", status=1)
    assert done == {
        "input": "in.wav",
        "output": "in.flac",
        "outcome": "encoded",
        "error": None,
        "message": "",
        "warnings": [],
        "input_deleted": False,
        "health": None,
        "damage": [],
        "md5": None,
        "sample_rate": 44100,
        "channels": 2,
        "bits_per_sample": 16,
        "samples": 10000,
        "pcm_bytes": 40000,
        "input_bytes": 40044,
        "output_bytes": Path("in.flac").stat().st_size,
    }
    assert (failed["outcome"], failed["error"]) == ("failed", "io")
    assert "No such file" in failed["message"]
    assert json_lines("in.wav", status=1)[0]["error"] == "exists"
    assert json_lines("--skip-existing", "in.wav")[0]["outcome"] == "skipped"
    assert json_lines("--dry-run", "-f", "in.wav")[0]["outcome"] == "planned"
    assert json_lines("-t", "in.flac")[0]["outcome"] == "tested"
    (decoded,) = json_lines("-d", "in.flac", "out.wav")
    assert (decoded["outcome"], decoded["output_bytes"]) == ("decoded", 40044)
    assert json_lines("-f", "--delete-input-file", "--skip=1", "in.wav")[0]["warnings"]
    assert json_lines("-f", "--delete-input-file", "in.wav")[0]["input_deleted"] is True


def test_a_pipe_is_counted_as_its_file_is():
    run("in.wav")
    for name in "in.wav", "in.flac":
        data = Path(name).read_bytes()
        (line,) = json_lines("-f", "-", "-o", "out.flac", input=data)
        assert line["input_bytes"] == len(data)


def test_json_keeps_any_name():
    names = ['a "b"\\\n🎵.wav', os.fsdecode(b"caf\xe9.wav")]
    for name in names:
        write_wav(name)
    quoted, latin = json_lines(*names)
    assert quoted["input"] == names[0]
    assert "input_hex" not in quoted
    assert bytes.fromhex(latin["input_hex"]) == b"caf\xe9.wav"
    assert bytes.fromhex(latin["output_hex"]) == b"caf\xe9.flac"


@pytest.mark.parametrize("line", ["--json in.wav", "--dry-run in.wav", "--version", "--help"])
def test_a_failed_write_to_standard_output_is_an_error(line):
    with Path("/dev/full").open("wb") as full:
        assert "standard output: No space" in run(*line.split(), stdout=full, status=1).stderr


@pytest.mark.parametrize(("kind", "label"), [("host", "Worked"), ("waited", "Waited")])
def test_stats_name_the_longest_stage(kind, label):
    table = run("-s", "--stats", "--backend=cpu", "-j4", "in.wav").stderr
    assert sum(map(float, re.findall(r" host +([\d.]+)\n", table))) > 0
    rows = re.findall(rf"^(.*?) +{kind} +([\d.]+)$", table, re.MULTILINE)
    seconds = {stage: float(figure) for stage, figure in rows}
    longest = re.search(rf"{label} on most: (.*), for \d+% of the threads' time", table)[1]
    assert seconds[longest] == max(seconds.values())


def test_a_terminal_gets_a_progress_line_and_then_the_summary_in_its_place():
    controller, terminal = pty.openpty()
    line = [FLACUDA, "-0", "--ignore-chunk-sizes", "-", "-o", "/dev/null"]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stderr=terminal) as process:
        process.stdin.write(wav_bytes(music()))
        shown = b""
        for _ in range(1000):
            process.stdin.write(bytes(2**20))
            if select.select([controller], [], [], 0.02)[0]:
                shown += os.read(controller, 4096)
            if b"MB/s" in shown:
                break
    assert re.search(rb"\r0/1 files, \d+ MB, \d+ MB/s", shown)
    assert b"\r\x1b[Kflacuda: " in os.read(controller, 65536)
    os.close(terminal)
    os.close(controller)


@pytest.mark.parametrize("option", ["-t", "-d"])
def test_progress_counts_decoded_bytes_and_outlasts_other_lines(option):
    write_flac("long.flac", np.zeros((2**23, 2), int))
    write_flac("short.flac")
    for name in "a.flac", "b.flac":
        os.mkfifo(name)
    controller, terminal = pty.openpty()

    def shown_until(pattern):
        shown = b""
        while not re.search(pattern, shown):
            assert select.select([controller], [], [], 60)[0]
            shown += os.read(controller, 4096)
            assert len(shown) < 20000, shown[-200:]
        return shown

    line = [FLACUDA, option, "-j4", "--json", "long.flac", "a.flac", "b.flac"]
    with (
        Path("log").open("wb") as log,
        subprocess.Popen(line, stdout=log, stderr=terminal) as process,
    ):
        try:
            shown_until(rb"1/3 files, 34 MB")
            Path("a.flac").write_bytes(Path("short.flac").read_bytes())
            shown = shown_until(rb"2/3 files")
        finally:
            process.terminate()
    # The line is erased only for a message, and comes straight back.
    assert b"\r\x1b[K" not in shown.replace(b"\r\x1b[Kflacuda: a.flac: sound\r\n1/3 files", b"")
    assert len(Path("log").read_bytes().splitlines()) == 2
    os.close(terminal)
    os.close(controller)
