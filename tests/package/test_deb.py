"""The .deb, unpacked in a folder so that the test leaves the system alone."""

import shutil

import pytest

from consumer import BUILD, assert_encodes, call, compile_example
from support import assert_holds, write_wav


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="needs Debian's packaging tools")
def test_the_deb_holds_a_working_command_and_library(tmp_path):
    call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    (deb,) = tmp_path.glob("flacuda_*.deb")
    depends = call("dpkg-deb", "--field", deb, "Depends")
    assert all(library in depends for library in ("libflac", "libsndfile", "libebur128"))
    assert "cuda" not in depends

    call("dpkg-deb", "--extract", deb, tmp_path / "root")
    audio = write_wav(tmp_path / "in.wav")
    call(tmp_path / "root/usr/bin/flacuda", tmp_path / "in.wav")
    assert_holds(tmp_path / "in.flac", audio)
    assert_encodes(compile_example(tmp_path / "root/usr", "encode_buffer", tmp_path))
