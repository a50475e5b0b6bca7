"""Where the driver is looked for."""

import os
import shutil
import subprocess
from pathlib import Path

from support import FLACUDA

STAND_IN = Path(FLACUDA).with_name("stand_in")


def test_a_driver_among_the_music_or_on_the_path_is_not_loaded(audio):
    Path("program").mkdir()
    program = shutil.copy(STAND_IN / "flacuda_on_stand_in.exe", "program")
    shutil.copy(STAND_IN / "nvcuda.dll", ".")
    env = os.environ | {"FLACUDA_STAND_IN": "none", "PATH": f"{STAND_IN};{os.environ['PATH']}"}
    ended = subprocess.run([program, "--backend=cuda", "in.wav"], env=env, capture_output=True)
    assert ended.returncode == 1 and b"no NVIDIA driver was found (nvcuda.dll: " in ended.stderr
    subprocess.run([program, "-s", "in.wav"], env=env, check=True)
