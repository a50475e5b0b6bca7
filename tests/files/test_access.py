"""An output is never open to more people than its input, or than the file that it replaces."""

import errno
import os
import stat
import struct
from pathlib import Path

import pytest

from injection import NO_TMPFILE, faults, finish, stopped_at
from support import files_under, run, run_without_privileges, write_wav

ACCESS, DEFAULT = "system.posix_acl_access", "system.posix_acl_default"
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")


@pytest.fixture(autouse=True)
def usual_umask():
    old = os.umask(0o022)
    yield
    os.umask(old)


def mode(path):
    return stat.S_IMODE(os.stat(path).st_mode)


def set_attribute(path, name, value):
    try:
        os.setxattr(path, name, value)
    except OSError as error:
        pytest.skip(f"this file system cannot store {name}: {error}")


def set_list(path, name=ACCESS, owner=6, guest=4, group=0, others=0):
    """An access control list with an entry for the user 1234, the guest."""
    entries = [(1, owner, -1), (2, guest, 1234), (4, group, -1), (16, 7, -1), (32, others, -1)]
    value = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    set_attribute(path, name, value)


def list_of(path):
    return os.getxattr(path, ACCESS) if ACCESS in os.listxattr(path) else None


@pytest.mark.parametrize(
    "source, mirror", [(0o700, 0o700), (0o750, 0o750), (0o555, 0o755), (0o777, 0o755)]
)
@pytest.mark.parametrize("folder", ["", "a", "a/b"])
def test_mirrored_folder(folder, source, mirror):
    write_wav("in/a/b/x.wav")
    os.chmod(Path("in", folder), source)
    run("--output-dir=far/out", "in")
    modes = {name: mode(Path("far/out", name)) for name in ("", "a", "a/b")}
    assert modes == dict.fromkeys(modes, 0o755) | {folder: mirror} and mode("far") == 0o755


@pytest.mark.parametrize(
    "source, existing, output",
    [
        (0o700, 0o755, 0o600),
        (0o744, 0o755, 0o600),
        (0o750, 0o755, 0o640),
        (0o700, 0o750, 0o600),
        (0o711, 0o755, 0o644),
        (0o700, 0o700, 0o644),
        (0o750, 0o700, 0o644),
    ],
)
@pytest.mark.parametrize("folder", ["", "a"])
@pytest.mark.parametrize("options", [[], ["--delete-input-file"]])
def test_output_folder_that_exists(options, folder, source, existing, output):
    write_wav("in/a/x.wav")
    os.makedirs("out/a")
    os.chmod(Path("in", folder), source)
    os.chmod("out/a", existing)
    run(*options, "--output-dir=out", "in")
    assert mode("out/a/x.flac") == output


@pytest.mark.parametrize("options", [[], ["--no-preserve-modtime"]])
@pytest.mark.parametrize("name", ["private/a/x.wav", "link/x.wav", "x.wav"])
def test_file_taken_out_of_a_private_folder(options, name):
    write_wav("private/a/x.wav")
    write_wav("public/y.wav")
    os.chmod("private", 0o700)
    os.mkdir("out")
    os.symlink("private/a", "link")
    os.symlink("private/a/x.wav", "x.wav")
    run(*options, "--output-dir=out", "--files-from=-", input=f"public/y.wav\n{name}".encode())
    assert (mode("out/x.flac"), mode("out/y.flac")) == (0o600, 0o644)


def test_folder_whose_list_keeps_one_user_out():
    write_wav("in/x.wav")
    set_list("in", owner=7, guest=4, group=5, others=5)
    run("in/x.wav", "-o", "x.flac")
    assert mode("x.flac") == 0o600


@needs_root
def test_private_folder_of_another_user():
    write_wav("in/x.wav")
    os.chmod("in", 0o700)
    os.mkdir("out", 0o700)
    os.chown("out", 1234, -1)
    run("--output-dir=out", "in")
    assert mode("out/x.flac") == 0o600


@pytest.mark.parametrize("source, output", [(0o600, 0o600), (0o640, 0o600), (0o666, 0o644)])
def test_permissions_that_are_not_copied_still_limit(source, output):
    write_wav("in/x.wav")
    os.chmod("in/x.wav", source)
    os.chmod("in", 0o700)
    run("--no-preserve-modtime", "--output-dir=out", "in")
    assert (mode("out"), mode("out/x.flac")) == (0o700, output)


@needs_root
def test_group_goes_with_its_permissions():
    write_wav("in/x.wav")
    for path, permissions in [("in", 0o750), ("in/x.wav", 0o640)]:
        os.chown(path, -1, 5678)
        os.chmod(path, permissions)
    run("--output-dir=out", "in")
    assert [(os.stat(path).st_gid, mode(path)) for path in ("out", "out/x.flac")] == [
        (5678, 0o750),
        (5678, 0o640),
    ]


@pytest.mark.parametrize("source, output", [(0o640, 0o600), (0o664, 0o644), (0o604, 0o600)])
def test_group_that_cannot_be_given(audio, source, output):
    os.chmod("in.wav", source)
    run("in.wav", env=faults(("chown", 0, errno.EPERM)))
    assert mode("in.flac") == output


@needs_root
def test_shared_folder_keeps_its_group_for_what_is_public():
    write_wav("in/a/x.wav")
    os.mkdir("out")
    os.chown("out", -1, 5678)
    os.chmod("out", 0o2775)
    run("--output-dir=out", "in")
    assert os.stat("out/a/x.flac").st_gid == 5678 and mode("out/a") == 0o2755


def test_access_list_is_copied():
    write_wav("in/x.wav")
    set_list("in/x.wav")
    set_list("in", owner=7, guest=0, group=5, others=5)
    run("--output-dir=out", "in")
    assert list_of("out/x.flac") == list_of("in/x.wav")
    assert struct.pack("<HHi", 2, 0, 1234) in list_of("out")


@pytest.mark.parametrize("entries", [{}, {"guest": 0, "group": 4, "others": 4}])
def test_access_list_that_cannot_be_copied(audio, entries):
    set_list("in.wav", **entries)
    run("in.wav", env=faults(("set_xattr", 0, errno.EOPNOTSUPP)))
    assert mode("in.flac") == 0o600


def test_folder_does_not_open_an_output_by_its_default_list(audio):
    os.chmod("in.wav", 0o640)
    set_list(".", DEFAULT, owner=7)
    run("in.wav")
    assert list_of("in.flac") is None and mode("in.flac") == 0o640


@pytest.mark.parametrize(
    "source, old, output", [(0o644, 0o600, 0o600), (0o600, 0o644, 0o600), (0o664, 0o640, 0o640)]
)
def test_replaced_file(audio, source, old, output):
    Path("in.flac").touch()
    os.chmod("in.flac", old)
    os.chmod("in.wav", source)
    run("-f", "in.wav")
    assert mode("in.flac") == output


@pytest.mark.parametrize("old", [0o600, 0o640, 0o644])
@pytest.mark.parametrize("source", [["-"], ["--no-preserve-modtime", "in.wav"]])
def test_replaced_file_with_no_permissions_to_copy(audio, source, old):
    Path("out.flac").touch()
    os.chmod("out.flac", old)
    run("-f", *source, "-o", "out.flac", input=Path("in.wav").read_bytes())
    assert mode("out.flac") == old


@needs_root
def test_replaced_file_of_another_group(audio):
    Path("in.flac").touch(0o640)
    os.chown("in.flac", -1, 5678)
    run("-f", "in.wav")
    assert mode("in.flac") == 0o600


@pytest.mark.parametrize("exists", [False, True])
def test_private_file_on_standard_input(audio, exists):
    os.chmod("in.wav", 0o600)
    if exists:
        Path("out.flac").touch()
    with open("in.wav", "rb") as source:
        run("-f", "-", "-o", "out.flac", stdin=source)
    assert mode("out.flac") == 0o600


def test_pipe_follows_the_umask(audio):
    run("-", "-o", "out.flac", input=Path("in.wav").read_bytes())
    assert mode("out.flac") == 0o644


def test_unfinished_output_is_private(audio):
    os.chmod("in.wav", 0o640)
    with stopped_at("write", "in.wav", rules=[NO_TMPFILE]) as process:
        assert [mode(name) for name in files_under(".") if name != "in.wav"] == [0o600]
        assert finish(process)[0] == 0


@needs_root
@pytest.mark.parametrize("is_encoded", [False, True])
def test_deleting_carries_the_owner_and_attributes_over(audio, is_encoded):
    set_attribute("in.wav", "user.comment", b"best take")
    os.chown("in.wav", 1234, 5678)
    os.chmod("in.wav", 0o640)
    if is_encoded:
        run("in.wav")
    run("--delete-input-file", "in.wav")
    status = os.stat("in.flac")
    assert (status.st_uid, status.st_gid, mode("in.flac")) == (1234, 5678, 0o640)
    assert os.getxattr("in.flac", "user.comment") == b"best take"
    assert files_under(".") == ["in.flac"]


@pytest.mark.parametrize("has_list", [False, True])
@pytest.mark.parametrize("is_encoded", [False, True])
def test_read_only_output_gets_the_attributes(audio, is_encoded, has_list):
    if has_list:
        set_list("in.wav")
    set_attribute("in.wav", "user.comment", b"best take")
    os.chmod("in.wav", 0o444)
    if is_encoded:
        run("in.wav")
    run_without_privileges("--delete-input-file", "in.wav")
    assert files_under(".") == ["in.flac"] and mode("in.flac") == 0o444
    assert os.getxattr("in.flac", "user.comment") == b"best take"


def test_input_whose_attributes_cannot_be_carried_over_is_kept(audio):
    set_attribute("in.wav", "user.comment", b"best take")
    for _ in ("encoding", "resuming"):
        rule = ("set_xattr", 0, errno.EOPNOTSUPP)
        said = run("--delete-input-file", "in.wav", env=faults(rule)).stderr
        assert "not deleted" in said and "user.comment" in said
        assert files_under(".") == ["in.flac", "in.wav"]


@pytest.mark.parametrize("how", ["--delete-input-file", "--in-place"])
def test_original_is_not_given_up_without_its_access_list(audio, how):
    run("-0", "in.wav", "-o", "a.flac")
    set_list("a.flac")
    before = Path("a.flac").read_bytes()
    output = [] if how == "--in-place" else ["-o", "b.flac"]
    rule = ("set_xattr", 0, errno.EOPNOTSUPP)
    assert ACCESS in run(how, "a.flac", *output, env=faults(rule), status=None).stderr
    assert Path("a.flac").read_bytes() == before
