"""flacuda.encode_files."""

import os
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest

import flacuda
from support import ON_WINDOWS, assert_holds, music, read_flac, wav_bytes, write_wav


def test_files_are_encoded_and_reported_in_order(tmp_path):
    names = ["long", "Rós", "表参道" if ON_WINDOWS else os.fsdecode(b"latin\xe9")]
    pairs = [(tmp_path / f"{name}.wav", tmp_path / "new" / f"{name}.flac") for name in names]
    audio = [write_wav(pair[0], music(90000 >> 3 * n)) for n, pair in enumerate(pairs)]
    results = flacuda.encode_files(iter(pairs), tags={"ALBUM": "A"})
    for result, (source, target), expected in zip(results, pairs, audio, strict=True):
        assert_holds(target, expected)
        assert read_flac(target).tags == ["ALBUM=A"]
        assert (result.input, result.output, result.outcome) == (
            str(source),
            str(target),
            "encoded",
        )
        assert (result.samples, result.output_bytes) == (len(expected), target.stat().st_size)
        assert (result.rate, result.channels, result.bits) == (44100, 2, 16)
    assert flacuda.encode_files([]) == []


def test_a_bad_file_is_named_and_does_not_stop_the_rest(tmp_path):
    (tmp_path / "bad.wav").write_text("This is no audio at all.")
    audio = write_wav(tmp_path / "good.wav")
    pairs = [(tmp_path / f"{name}.wav", tmp_path / f"{name}.flac") for name in ("bad", "good")]
    with pytest.raises(flacuda.Error, match="bad.wav"):
        flacuda.encode_files(pairs)
    assert_holds(tmp_path / "good.flac", audio)
    bad, good = flacuda.encode_files(pairs, skip_existing=True, check=False)
    assert (bad.outcome, bad.status, good.outcome) == ("failed", flacuda.Status.INPUT, "skipped")


def test_nothing_is_overwritten_unasked(tmp_path):
    source, target = tmp_path / "in.wav", tmp_path / "out.flac"
    audio = write_wav(source)
    target.write_text("old")
    with pytest.raises(flacuda.Error) as caught:
        flacuda.encode_files([(source, target)])
    assert (caught.value.status, target.read_text()) == (flacuda.Status.EXISTS, "old")
    flacuda.encode_files([(source, target)], overwrite=True)
    assert_holds(target, audio)


def test_a_name_is_never_cut_at_a_null(tmp_path):
    write_wav(tmp_path / "in.wav")
    with pytest.raises(ValueError, match="null"):
        flacuda.encode_files([(tmp_path / "in.wav", f"{tmp_path}/out\0.flac")])


@pytest.fixture
def repaired(tmp_path):
    """The pair for a WAV whose header counts no audio."""
    wav = wav_bytes(music())
    (tmp_path / "stopped.wav").write_bytes(wav[:40] + bytes(4) + wav[44:])
    return tmp_path / "stopped.wav", tmp_path / "stopped.flac"


@pytest.mark.parametrize("on_main_thread", [True, False])
def test_a_warning_is_issued_at_the_callers_line(repaired, on_main_thread):
    def call():
        return flacuda.encode_files([repaired])

    with pytest.warns(flacuda.FileWarning) as caught, ThreadPoolExecutor(1) as pool:
        (result,) = call() if on_main_thread else pool.submit(call).result()
    (warning,) = caught
    assert str(warning.message) == f"{repaired[0]}: {result.warnings[0]}"
    assert (warning.filename, warning.lineno) == (__file__, call.__code__.co_firstlineno + 1)


def test_a_failure_does_not_hide_the_warnings_of_other_files(repaired, tmp_path):
    with pytest.warns(flacuda.FileWarning, match="stopped.wav"), pytest.raises(flacuda.Error):
        flacuda.encode_files([(tmp_path / "missing.wav", tmp_path / "a.flac"), repaired])


def test_a_filter_turns_a_warning_into_the_callers_exception(repaired):
    with warnings.catch_warnings(), pytest.raises(flacuda.FileWarning):
        warnings.simplefilter("error")
        flacuda.encode_files([repaired])


def test_an_empty_tag_does_nothing(tmp_path):
    wav, first, second = (tmp_path / name for name in ("a.wav", "a.flac", "b.flac"))
    write_wav(wav)
    flacuda.encode_files([(wav, first)], tags={"TITLE": "Song", "GENRE": "Folk"})
    flacuda.encode_files([(first, second)], tags={"TITLE": "", "GENRE": ["", "Live"], "DATE": ""})
    assert read_flac(second).tags == ["TITLE=Song", "GENRE=Live"]


def test_ogg(tmp_path):
    audio = write_wav(tmp_path / "in/a.wav")
    flacuda.encode_files(tmp_path / "in", tmp_path / "ogg", ogg=True, serial_number=7)
    flacuda.encode_files(tmp_path / "in/a.wav", tmp_path / "ogg/b.ogg")
    (tmp_path / "ogg/lossy.ogg").write_bytes(b"OggS" + bytes(24) + b"\1vorbis")
    a, b = ((tmp_path / "ogg" / name).read_bytes() for name in ("a.oga", "b.ogg"))
    assert (a[:4], a[14:18], b[:4]) == (b"OggS", b"\7\0\0\0", b"OggS")
    assert [result.health for result in flacuda.test_files(tmp_path / "ogg")] == ["sound"] * 2
    chain = tmp_path / "chain.oga"
    chain.write_bytes(b + a)
    assert flacuda.decode_files(chain, serial_number=7)[0].samples == len(audio)
    assert flacuda.info(chain).samples == 2 * len(audio)
    crop, _ = flacuda.decode(b + a, start=len(audio) - 1, samples=2, dtype="int16")
    assert crop.tolist() == audio[[-1, 0]].tolist()
    with pytest.raises(ValueError, match="Ogg"):
        flacuda.encode_files([(chain, tmp_path / "c.oga"), (chain, tmp_path / "c.flac")])


def test_a_mirror(tmp_path):
    def mirror():
        results = flacuda.encode_files(source, target, update=True, copy_other_files=True)
        return [result.outcome for result in results]

    source, target = tmp_path / "in", tmp_path / "out"
    write_wav(source / "b/1.wav")
    (source / "a.log").write_text("log")
    assert mirror() == ["encoded", "copied"]
    assert mirror() == ["skipped", "skipped"]
    audio = write_wav(source / "b/1.wav", music(seed=1))
    assert mirror() == ["encoded", "skipped"]
    assert_holds(target / "b/1.flac", audio)
    assert (target / "a.log").read_text() == "log"


def test_limits_on_the_size(tmp_path):
    write_wav(tmp_path / "silent.wav", 0 * music())
    flacuda.encode_files(tmp_path / "silent.wav", limit_min_bitrate=True)
    assert 8 * len(read_flac(tmp_path / "silent.flac").frames) >= len(music())
    write_wav(tmp_path / "short.wav", music(10))
    with pytest.raises(flacuda.Error, match="does not get smaller"):
        flacuda.encode_files(tmp_path / "short.wav", error_on_compression_fail=True)
