"""The lhotse extra, and PyTorch's loader. These skip without them, since PyTorch is large."""

from pathlib import Path

import numpy as np
import pytest

import flacuda
from support import music, write_wav

torch = pytest.importorskip("torch")
lhotse = pytest.importorskip("lhotse")
Backend = pytest.importorskip("flacuda.lhotse").Backend

AUDIO = music(30000).astype(np.int16)
FLAC = flacuda.encode(AUDIO, 16000)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.flac").write_bytes(FLAC)
    write_wav("a.wav", AUDIO, rate=16000)


def readings(backend):
    with lhotse.audio_backend(backend):
        named = [lhotse.Recording.from_file(name) for name in ("a.flac", "a.wav")]
        recordings = [*named, lhotse.Recording.from_bytes(FLAC, "bytes")]
        spans = {}, {"offset": 0.50003, "duration": 0.25}, {"offset": 1.5, "channels": 1}
        return recordings, [each.load_audio(**span) for each in recordings for span in spans]


def test_it_reads_as_libsndfile_does():
    (ours, found), (theirs, expected) = readings(Backend()), readings("LibsndfileBackend")
    assert ours == theirs
    for pair in zip(found, expected, strict=True):
        np.testing.assert_array_equal(*pair, strict=True)


def test_a_wrong_md5_is_an_error_that_lhotse_knows():
    Path("a.flac").write_bytes(FLAC[:26] + b"\1" * 16 + FLAC[42:])
    with lhotse.audio_backend(Backend()):
        recording = lhotse.Recording.from_file("a.flac")
        with pytest.raises(lhotse.audio.utils.AudioLoadingError, match="MD5"):
            recording.load_audio()


def test_saving_still_works():
    with lhotse.audio_backend(Backend()):
        lhotse.audio.save_audio("b.flac", AUDIO.T / np.float32(32768), 16000)
    assert flacuda.info("b.flac").samples == len(AUDIO)


@pytest.mark.filterwarnings("ignore:.*(fork|worker processes)")
def test_a_loaders_forked_workers():
    def collate(flacs):
        out = torch.empty(len(flacs), len(AUDIO), 2)
        return flacuda.decode_batch(flacs, dtype=torch.float32, out=out, to=out.device).audio

    expected = collate([FLAC] * 40)  # the parent now has threads
    loader = torch.utils.data.DataLoader(
        [FLAC] * 160, 40, num_workers=2, collate_fn=collate, multiprocessing_context="fork"
    )
    assert torch.equal(expected[39], torch.from_numpy(AUDIO) / 32768)
    assert [torch.equal(batch, expected) for batch in loader] == [True] * 4
