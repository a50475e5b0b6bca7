"""Runs the Python examples of the README and of the Python page, as the pages have them."""

from pathlib import Path

import numpy as np

from manual import examples
from support import assert_holds, files_under, music, write_wav


def test_the_readme():
    names = {"audio": music().astype(np.int16)}
    ((code,),) = examples("README.md", "python").values()
    exec(code, names)
    Path("out.flac").write_bytes(names["flac"])
    assert_holds("out.flac", music())


def test_the_python_page(capsys):
    recording = write_wav("clips/a/1.wav")
    Path("clips/bad.wav").write_text("not audio")
    blocks = examples("docs/python.md", "python")
    del blocks["Many GPUs or machines"]  # tests/python/test_ray.py runs it, on a cluster
    del blocks["Decode onto a GPU"], blocks["lhotse"]  # these need PyTorch
    names = {}
    for codes in blocks.values():
        exec("".join(codes), names)

    assert_holds("tone.flac", np.round(names["audio"] * 2**15)[:, None])
    for number, length in enumerate([16000, 8000, 12000]):
        assert_holds(f"clip{number}.flac", names["clips"][number, :length, None])
    assert files_under("flac") == ["a/1.flac"]
    assert_holds("flac/a/1.flac", recording)
    assert files_under("wav") == ["a/1.wav"] and names["unsound"] == []
    assert np.abs(names["crop"] - names["audio"][22050:38050]).max() <= 2**-16
    assert capsys.readouterr().out.startswith("clips/bad.wav ")
