"""Decoded outputs are as safe as encoded ones: whole or absent, and checked before a deletion."""

import errno
import os
import subprocess
from pathlib import Path

import pytest

from injection import FLIP, assert_deleted_in_safe_order, faults, finish, snapshot, stopped_at
from support import chunk, files_under, music, run, wav_bytes, write_flac, write_wav

DELETE = ["-ds", "--delete-input-file", "in.flac"]
RESUME = ["-d", "--skip-existing", "in.flac"]
KEEP = "--keep-foreign-metadata"
MASK = "WAVEFORMATEXTENSIBLE_CHANNEL_MASK=0x0030"


@pytest.fixture
def wav():
    """The bytes that in.flac decodes to."""
    return wav_bytes(write_flac("in.flac", music(50000)))


def damage(path, offset):
    """Flips a bit, and keeps the file's times."""
    data, status = bytearray(Path(path).read_bytes()), os.stat(path)
    data[offset] ^= 1
    Path(path).write_bytes(data)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def test_overwriting(wav):
    Path("in.wav").write_bytes(b"old")
    assert "-f" in run("-d", "in.flac", status=1).stderr
    assert Path("in.wav").read_bytes() == b"old"
    run("-df", "in.flac")
    assert Path("in.wav").read_bytes() == wav


def test_the_input_is_never_the_output(wav):
    os.link("in.flac", "link.wav")
    before = snapshot()
    for output in "in.flac", "link.wav":
        assert "input itself" in run("-df", "in.flac", "-o", output, status=1).stderr
    assert snapshot() == before


def test_times_and_access(wav):
    os.chmod("in.flac", 0o640)
    os.utime("in.flac", (10**9, 10**9))
    run("-d", "in.flac")
    assert (os.stat("in.wav").st_mode & 0o777, os.stat("in.wav").st_mtime) == (0o640, 10**9)
    run("-d", "--no-preserve-modtime", "in.flac", "new.wav")
    assert os.stat("new.wav").st_mtime != 10**9


def test_dry_run(wav):
    assert b"in.flac -> in.wav" in run(*DELETE, "--dry-run").stdout
    assert files_under(".") == ["in.flac"]


@pytest.mark.parametrize("offset", [30, -5000], ids=["md5", "frame"])
def test_damage_leaves_no_output(wav, offset, file_system):
    damage("in.flac", offset)
    run(*DELETE, env=faults(*file_system), status=1)
    assert files_under(".") == ["in.flac"]


def test_a_salvage_keeps_the_length_and_the_input(wav):
    damage("in.flac", -50000)
    assert "not deleted" in run(*DELETE, "-F", status=1).stderr
    salvaged = Path("in.wav").read_bytes()
    assert len(salvaged) == len(wav)
    assert {new for new, old in zip(salvaged, wav, strict=True) if new != old} == {0}
    run("-F", "in.flac", "-o", "new.flac", status=1)
    assert run("-dc", "new.flac").stdout == salvaged
    run("-d", "-F", "--no-decode-through-errors", "in.flac", "none.wav", status=1)
    assert files_under(".") == ["in.flac", "in.wav", "new.flac"]


@pytest.mark.parametrize("options", [["-d", "-o", "out.wav"], ["-o", "out.flac"]])
def test_a_salvaged_output_is_not_finished_work(wav, options):
    damage("in.flac", -5000)
    run("-F", *options, "in.flac", status=1)
    run("--skip-existing", *options, "in.flac", status=1)


def test_tags_that_are_not_written_cause_no_warning(wav):
    run("-T", "TITLE=cafe", "in.flac", "-o", "tagged.flac")
    tagged = Path("tagged.flac")
    tagged.write_bytes(tagged.read_bytes().replace(b"=cafe", b"=caf\xe9"))
    run("-dw", tagged)
    assert Path("tagged.wav").read_bytes() == wav


def test_a_full_disk_leaves_no_output(wav):
    run("-d", "in.flac", env=faults(("write", 2, errno.ENOSPC)), status=1)
    assert files_under(".") == ["in.flac"]


def test_order_of_deleting(wav, log):
    run(*DELETE, env=faults(log=log))
    assert_deleted_in_safe_order(log)
    assert snapshot() == {"in.wav": wav}


def test_deleting_on_each_file_system(wav, file_system):
    os.rename("in.flac", "a.flac")  # the rules of sshfs apply to names that have "in.flac"
    run("-d", "--delete-input-file", "a.flac", "in.flac.wav", env=faults(*file_system))
    assert snapshot() == {"in.flac.wav": wav}


@pytest.mark.parametrize("offset", [5, 25, 29, 41, 44, 200_043])
def test_every_byte_on_the_disk_is_checked(wav, offset):
    before = snapshot()
    assert "read back" in run(*DELETE, env=faults(("write", 0, FLIP - offset)), status=1).stderr
    assert snapshot() == before


def test_an_input_that_changes_is_kept(wav):
    with stopped_at("sync_file", *DELETE) as process:
        subprocess.run(["metaflac", "--set-tag=A=b", "in.flac"], check=True)
        assert finish(process)[0] == 1
    assert files_under(".") == ["in.flac"]


@pytest.mark.parametrize(
    ("bits", "encoding", "decoding"),
    [
        (16, "-T TITLE=Song", ""),
        (16, "--picture=||||c.jpg", ""),
        (16, KEEP, ""),
        (16, f"{KEEP} -T TITLE=Song", KEEP),
        (16, f"-T {MASK}", "--force-legacy-wave-format"),
        (16, f"-T {MASK}", "--channel-map=none"),
        (20, "", "--force-legacy-wave-format"),
        (16, "", "--force-raw-format --endian=big --sign=signed"),
        (16, "", "--skip=1"),
        (16, "", "-c"),
    ],
)
def test_an_input_that_holds_more_is_kept(bits, encoding, decoding):
    Path("c.jpg").write_bytes(bytes.fromhex("ffd8 ffc0 0011 08 0020 0030 03 011100 021100 031100"))
    write_wav("source.wav", bits=bits)
    run(*encoding.split(), "source.wav", "in.flac")
    before = snapshot()
    run(*DELETE, "-w", *decoding.split(), status=1)
    assert snapshot() == before
    for _ in "afresh", "resumed":
        assert "not deleted" in run(*DELETE, *decoding.split()).stderr
        assert Path("in.flac").read_bytes() == before["in.flac"]


@pytest.mark.parametrize("name", ["out.wav", "out.w64", "out.aiff"])
def test_a_speaker_layout_is_no_loss(name):
    write_flac("in.flac", music(), 16, "-T", MASK)
    assert run(*DELETE, name).stderr == ""
    assert files_under(".") == [name]


def test_tags_that_the_original_has_are_no_loss():
    title = chunk(b"LIST", b"INFO" + chunk(b"INAM", b"Song\0"))
    write_wav("in.wav", before=chunk(b"bext", b"Take 1"), after=title)
    before = snapshot()
    run(KEEP, "--delete-input-file", "in.wav")
    assert run(*DELETE, KEEP).stderr == ""
    assert snapshot() == before


@pytest.mark.parametrize("keeps_time", [True, False])
def test_finished_work_is_skipped(wav, keeps_time):
    run("-d", "in.flac", *[] if keeps_time else ["--no-preserve-modtime"])
    assert b'"skipped"' in run(*RESUME, "--json").stdout
    for _ in "deleted", "missing":
        assert b'"skipped"' in run(*DELETE, "--json").stdout
        assert snapshot() == {"in.wav": wav}


SPOILERS = {
    "cut": lambda wav: wav[:-4],
    "longer": lambda wav: wav + bytes(4),
    "empty": lambda wav: b"",
    "other header": lambda wav: wav[:25] + b"\0" + wav[26:],
    "other audio": lambda wav: wav_bytes(music(50000, seed=1)),
    "lost in a power cut": lambda wav: wav[:-4096] + bytes(4096),
}


@pytest.mark.parametrize("name", SPOILERS)
def test_nothing_else_counts_even_with_the_right_time(wav, name):
    Path("in.wav").write_bytes(SPOILERS[name](wav))
    os.utime("in.wav", ns=(0, os.stat("in.flac").st_mtime_ns))
    before = snapshot()
    for line in RESUME, DELETE:
        assert "is not what this input decodes to" in run(*line, status=1).stderr
    assert snapshot() == before


def test_a_deletion_trusts_no_time(wav):
    run("-d", "in.flac")
    damage("in.wav", 100_000)
    run(*DELETE, status=1)
    assert files_under(".") == ["in.flac", "in.wav"]


def test_a_missing_input_needs_a_whole_output(wav):
    os.remove("in.flac")
    Path("in.wav").write_bytes(wav[:-100])
    assert "not a whole" in run(*DELETE, status=1).stderr
