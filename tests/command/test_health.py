"""What -t finds in FLAC files, and what -F makes of the damaged ones."""

import json
import re
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from support import assert_holds, files_under, music, pcm_md5, read_flac, run, wav_bytes

BLOCK, FRAMES = 1024, 20
AUDIO = music(FRAMES * BLOCK - 300)
LAST, END = FRAMES - 1, len(AUDIO)
ID3V1 = b"TAG" + b"Song".ljust(125, b"\0")
ID3V2 = b"ID3\4\0\0\0\0\0\x0f" + b"TIT2\0\0\0\5\0\0\3Song"
JUNK = b"not a frame " * 200


def split_frames(audio, rate=44100):
    """A FLAC file of this audio, as its header and its frames. flac says where they start."""
    line = ["flac", "-s0", "-b", str(BLOCK), "--no-padding", "--no-seektable", "-", "-o", "s.flac"]
    subprocess.run(line, input=wav_bytes(audio, rate=rate), check=True)
    analysis = subprocess.check_output(["flac", "-sac", "s.flac"], text=True)
    data = Path("s.flac").read_bytes()
    Path("s.flac").unlink()
    starts = [int(offset) for offset in re.findall(r"^frame=\d+\s+offset=(\d+)", analysis, re.M)]
    return [data[start:end] for start, end in zip([0, *starts], [*starts, None], strict=True)]


@cache
def sound_parts():
    return split_frames(AUDIO)


def flip(at):
    def change(frame):
        changed = bytearray(frame)
        changed[at] ^= 0x10
        return bytes(changed)

    return change


def remove(frame):
    return b""


def zeros(frame):
    return bytes(len(frame))


def halve(frame):
    return frame[: len(frame) // 2]


def build(changes=None, *, md5=None, length=None, after=b"", parts=None):
    """The file, with a function applied to each frame that `changes` names."""
    header, *frames = parts or sound_parts()
    header = bytearray(header)
    header[26:42] = md5 or header[26:42]
    if length is not None:
        header[22:26] = length.to_bytes(4, "big")
    changed = ((changes or {}).get(index, bytes)(frame) for index, frame in enumerate(frames))
    return bytes(header) + b"".join(changed) + after


def each(change, first, last=LAST):
    return dict.fromkeys(range(first, last + 1), change)


def span(first, last=None):
    return first * BLOCK, min(((last or first) + 1) * BLOCK, END)


# Each has the changes to the frames, the health, and the samples that are lost.
FAULTS = {
    "one frame": ({5: flip(99)}, "damaged", [span(5)]),
    "a sync code": ({5: flip(0)}, "damaged", [span(5)]),
    "a frame's number": ({5: flip(4)}, "damaged", [span(5)]),
    "several ranges": (
        {2: flip(99), 7: flip(0), 8: flip(-1), 15: zeros},
        "damaged",
        [span(2), span(7, 8), span(15)],
    ),
    "the first frame": ({0: flip(99)}, "damaged", [span(0)]),
    "the first sync code": ({0: flip(0)}, "damaged", [span(0)]),
    "the last frame": ({LAST: flip(-1)}, "damaged", [span(LAST)]),
    "the last sync code": ({LAST: flip(0)}, "damaged", [span(LAST)]),
    "both ends": ({0: flip(99), LAST: flip(-1)}, "damaged", [span(0), span(LAST)]),
    "every frame": (each(flip(-1), 0), "damaged", [span(0, LAST)]),
    "frames removed": (each(remove, 4, 6), "damaged", [span(4, 6)]),
    "a stretch removed": ({4: halve, 5: remove, 6: lambda f: f[99:]}, "damaged", [span(4, 6)]),
    "a stretch removed near the end": ({LAST - 1: halve}, "damaged", [span(LAST - 1)]),
    "junk between frames": ({5: lambda f: JUNK + f}, "damaged", [(5 * BLOCK, 5 * BLOCK)]),
    "zeros between frames": ({5: lambda f: bytes(999) + f}, "damaged", [(5 * BLOCK, 5 * BLOCK)]),
    "a tag between frames": ({5: lambda f: ID3V1 + f}, "damaged", [(5 * BLOCK, 5 * BLOCK)]),
    "cut in a frame": ({12: halve} | each(remove, 13), "cut_short", [span(12, LAST)]),
    "cut in a header": ({12: lambda f: f[:3]} | each(remove, 13), "cut_short", [span(12, LAST)]),
    "cut after one byte": ({12: lambda f: f[:1]} | each(remove, 13), "cut_short", [span(12, LAST)]),
    "cut between frames": (each(remove, 12), "cut_short", [span(12, LAST)]),
    "cut before the frames": (each(remove, 0), "cut_short", [span(0, LAST)]),
    "damaged and cut": (
        {3: flip(99), 12: halve} | each(remove, 13),
        "damaged",
        [span(3), span(12, LAST)],
    ),
    "zeros from a frame on": (each(zeros, 12), "cut_short", [span(12, LAST)]),
    "zeros from inside a frame": (
        {12: lambda f: halve(f).ljust(len(f), b"\0")} | each(zeros, 13),
        "cut_short",
        [span(12, LAST)],
    ),
}


@pytest.fixture(params=["path", "pipe"])
def result_of(request):
    """Runs the command on these bytes, and returns its line of JSON."""

    def result(data, *options, status):
        Path("in.flac").write_bytes(data)
        source, piped = ("-", {"input": data}) if request.param == "pipe" else ("in.flac", {})
        return json.loads(run("--json", *options, source, status=status, **piped).stdout)

    return result


def verdict(line):
    return line["health"], [(lost["start"], lost["end"]) for lost in line["damage"]]


def silenced(ranges, audio=AUDIO):
    audio = audio.copy()
    for start, end in ranges:
        audio[start:end] = 0
    return audio


@pytest.mark.parametrize("after", [b"", ID3V1, ID3V2 + ID3V1], ids=["bare", "id3v1", "both"])
@pytest.mark.parametrize("length", [END, 0])
@pytest.mark.parametrize(
    ("md5", "health", "status"),
    [(pcm_md5(AUDIO), "sound", 0), (bytes(16), "no_md5", 0), (b"x" * 16, "wrong_md5", 1)],
    ids=["md5", "none", "wrong"],
)
def test_sound_frames(result_of, md5, health, status, length, after):
    data = build(md5=md5, length=length, after=after)
    for options in ["-t"], ["-t", "-V"]:
        line = result_of(data, *options, status=status)
        assert verdict(line) == (health, [])
        assert line["outcome"] == ("failed" if status else "tested")
        assert line["md5"] == (md5.hex() if any(md5) else None)


@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_is_named_and_placed(result_of, fault):
    changes, health, ranges = FAULTS[fault]
    for data, option in (build(changes), "-t"), (build(changes, md5=bytes(16)), "-tV"):
        line = result_of(data, option, status=1)
        assert (line["outcome"], line["error"]) == ("failed", "input")
        assert verdict(line) == (health, ranges)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_closing_tag_hides_no_loss(result_of, fault):
    changes, _, ranges = FAULTS[fault]
    health, found = verdict(result_of(build(changes, after=ID3V1), "-t", status=1))
    assert health in ("damaged", "cut_short")
    assert found == ranges


@pytest.mark.parametrize("fault", FAULTS)
def test_salvage_puts_silence_in_place_of_what_is_lost(result_of, fault):
    changes, health, ranges = FAULTS[fault]
    for options in ["-dF", "-o", "out.wav"], ["-F", "-o", "out.flac"]:
        line = result_of(build(changes), *options, status=1)
        assert (line["outcome"], line["error"], line["samples"]) == ("salvaged", "input", END)
        assert verdict(line) == (health, ranges)
    assert Path("out.wav").read_bytes() == wav_bytes(silenced(ranges))
    assert_holds("out.flac", silenced(ranges))


@pytest.mark.parametrize("fault", FAULTS)
def test_without_salvage_nothing_is_written(result_of, fault):
    for options in ["-d", "-o", "out.wav"], ["-o", "out.flac"]:
        assert result_of(build(FAULTS[fault][0]), *options, status=1)["outcome"] == "failed"
    assert files_under(".") == ["in.flac"]


# With no length, these look like the end of the audio, and only the MD5 can tell.
CLEAN_ENDS = [
    "a tag between frames",
    "cut between frames",
    "cut before the frames",
    "zeros from a frame on",
]


@pytest.mark.parametrize("fault", CLEAN_ENDS)
def test_with_no_length_a_clean_cut_is_a_wrong_md5(result_of, fault):
    line = result_of(build(FAULTS[fault][0], length=0), "-t", status=1)
    assert verdict(line) == ("wrong_md5", [])


@pytest.mark.parametrize("fault", [fault for fault in FAULTS if fault not in CLEAN_ENDS])
def test_with_no_length_a_lost_end_has_only_a_place(result_of, fault):
    changes, _, ranges = FAULTS[fault]
    data = build(changes, length=0)
    line = result_of(data, "-t", status=1)
    assert verdict(line)[1] == [(start, start if end == END else end) for start, end in ranges]
    kept = ranges[-1][0] if ranges[-1][1] == END else END
    result_of(data, "-dF", "-o", "out.wav", status=1)
    assert Path("out.wav").read_bytes() == wav_bytes(silenced(ranges)[:kept])


def test_the_first_frames_removed(result_of):
    data = build(each(remove, 0, 2) | {9: flip(99)})
    assert verdict(result_of(data, "-t", status=1)) == ("damaged", [span(0, 2), span(9)])
    run("-dF", "in.flac", status=1)
    assert Path("in.wav").read_bytes() == wav_bytes(silenced([span(0, 2), span(9)]))


def test_a_stream_that_was_cut_from_a_longer_one_is_sound(result_of):
    rest = AUDIO[3 * BLOCK :]
    data = build(each(remove, 0, 2), md5=pcm_md5(rest), length=len(rest))
    assert verdict(result_of(data, "-t", status=0)) == ("sound", [])


def test_a_repeated_frame_is_damage(result_of):
    assert result_of(build({5: lambda frame: 2 * frame}), "-t", status=1)["health"] == "damaged"


@pytest.mark.parametrize("size", [6, 30, 44, 60])
def test_a_file_that_is_cut_in_its_header(result_of, size):
    assert result_of(build()[:size], "-t", status=1)["health"] == "cut_short"


@pytest.mark.parametrize("length", [END, 0, END + 5000, END - 5000])
def test_salvage_leaves_sound_audio_alone(result_of, length):
    line = result_of(build(length=length), "-dF", "-o", "out.wav", status=0)
    assert (line["outcome"], line["damage"]) == ("decoded", [])
    assert Path("out.wav").read_bytes() == wav_bytes(AUDIO)


def test_a_wrong_md5_is_salvaged_whole(result_of):
    line = result_of(build(md5=b"x" * 16), "-F", "-o", "out.flac", status=1)
    assert (line["outcome"], *verdict(line)) == ("salvaged", "wrong_md5", [])
    assert read_flac("out.flac").md5 == pcm_md5(AUDIO)


@pytest.mark.parametrize(
    ("skip", "until", "status"), [(0, 4, 0), (6, 9, 0), (4, 7, 1), (11, 15, 1)]
)
def test_salvaging_a_part(result_of, skip, until, status):
    part = f"--skip={skip * BLOCK + 7}", f"--until={until * BLOCK}"
    result_of(build({5: flip(99)} | each(remove, 12)), "-dF", *part, "-o", "out.wav", status=status)
    audio = silenced([span(5), span(12, LAST)])[skip * BLOCK + 7 : until * BLOCK]
    assert Path("out.wav").read_bytes() == wav_bytes(audio)


@cache
def long_audio_and_parts():
    audio = np.tile(AUDIO[: 16 * BLOCK], (256, 1))
    return audio, split_frames(audio)


@pytest.mark.parametrize("has_end", [True, False])
def test_a_long_file_is_salvaged_across_jobs(result_of, has_end):
    audio, parts = long_audio_and_parts()
    damaged = range(3, 2000, 97)
    changes = dict.fromkeys(damaged, flip(99)) | each(remove, 2100, 2900)
    changes |= {} if has_end else each(remove, 3000, 4095)
    ranges = [(index * BLOCK, (index + 1) * BLOCK) for index in damaged]
    ranges += [(2100 * BLOCK, 2901 * BLOCK)] + ([] if has_end else [(3000 * BLOCK, len(audio))])
    data = build(changes, parts=parts)
    for options in ["-t"], ["-dF", "-o", "out.wav"], ["-0F", "-o", "out.flac"]:
        assert verdict(result_of(data, "-j4", *options, status=1)) == ("damaged", ranges)
    assert Path("out.wav").read_bytes() == wav_bytes(silenced(ranges, audio))
    assert read_flac("out.flac").md5 == pcm_md5(silenced(ranges, audio))


@pytest.mark.parametrize(
    "line",
    [
        "-d --delete-input-file",
        "--delete-input-file -o out.flac",
        "-8 --in-place",
        "--in-place -T A=b",
        "-f",
        "-f -o in.flac",
    ],
)
@pytest.mark.parametrize("fault", ["one frame", "junk between frames", "cut in a frame", "md5"])
def test_salvage_never_gives_up_the_input(fault, line):
    data = build(md5=b"x" * 16) if fault == "md5" else build(FAULTS[fault][0])
    Path("in.flac").write_bytes(data)
    for _ in range(2):  # the second run finds the first one's output
        run("-F", *line.split(), "in.flac", status=1)
        assert Path("in.flac").read_bytes() == data


def write_library():
    files = {
        "a": build(),
        "b": build(),
        "c": build(md5=bytes(16)),
        "d": build(each(remove, 12)),
        "e": build({2: flip(99), 5: lambda frame: JUNK + frame}),
        "f": build(md5=b"x" * 16),
    }
    Path("lib").mkdir()
    for name, data in files.items():
        Path(f"lib/{name}.flac").write_bytes(data)


def lines_said(*arguments):
    return run(*arguments, status=1).stderr.replace("flacuda: ", "").splitlines()


def test_what_a_test_of_a_library_says():
    write_library()
    said = lines_said("-t", "lib")
    end = said.index("what failed:")
    assert set(said[:end]) >= {
        "lib/a.flac: sound",
        "lib/b.flac: sound",
        "lib/c.flac: sound but with no MD5",
        "lib/d.flac: lost 0:00.278 to 0:00.458 (samples 12288 to 20180)",
        "lib/e.flac: lost 0:00.046 to 0:00.070 (samples 2048 to 3072)",
        "lib/e.flac: broken at 0:00.116 (sample 5120)",
    }
    *repeated, passed, counts, failed = said[end + 1 :]
    assert {line.strip() for line in repeated} <= set(said[:end])
    assert sorted(line.split(": ")[:2] for line in repeated) == [
        ["  lib/d.flac", "cut short"],
        ["  lib/e.flac", "damaged"],
        ["  lib/f.flac", "wrong MD5"],
    ]
    assert passed.startswith("3 files passed, ")
    assert counts == "2 sound, 1 sound but with no MD5, 1 cut short, 1 damaged, 1 wrong MD5"
    assert failed == "3 of 6 files failed"
    assert not any("sound" in line for line in lines_said("-st", "lib"))


def test_what_a_salvage_says():
    write_library()
    said = lines_said("-sdF", "lib")
    assert any(line.startswith("lib/e.flac: damaged, and salvaged: ") for line in said)
    assert "lib/e.flac: lost 0:00.046 to 0:00.070 (samples 2048 to 3072)" in said
    assert said[-1] == "3 of 6 files failed, of which 3 salvaged"


def test_times_past_a_minute():
    Path("in.flac").write_bytes(build({10: flip(99)}, parts=split_frames(AUDIO, rate=100)))
    result = run("-t", "--json", "in.flac", status=1)
    assert "lost 1:42.400 to 1:52.640 " in result.stderr
    assert json.loads(result.stdout)["damage"] == [
        {"start": 10240, "end": 11264, "start_seconds": 102.4, "end_seconds": 112.64}
    ]
