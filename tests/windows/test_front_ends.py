"""The recipes' command lines, each as the one string that its program gives to Windows."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from support import FLACUDA, Block, assert_holds, music, read_flac, wav_bytes, write_wav

RECIPES = Path(__file__).parents[2].joinpath("docs/recipes.md").read_text(encoding="utf-8")
COVER = bytes.fromhex("ffd8 ffc0 0011 08 0020 0030 03 011100 021100 031100 ffd9")


def run_recipe(heading, fields, **options):
    line = re.search(rf"### {heading}\n.*?```text\n(.*?)\n```", RECIPES, re.DOTALL)[1]
    for placeholder, value in fields.items():
        line = line.replace(placeholder, value)
    assert "%" not in line
    hidden = subprocess.CREATE_NO_WINDOW
    subprocess.run(f'"{FLACUDA}" {line}', check=True, creationflags=hidden, **options)


def test_exact_audio_copy():
    folder = os.path.abspath("Sigur Rós")
    audio = write_wav(f"{folder}\\0tmp(1!.wav")
    Path(f"{folder}\\Ágætis.jpg").write_bytes(COVER)
    fields = {
        "%title%": "Why? *",
        "%artist%": "Sigur Rós",
        "%albumtitle%": "Ágætis byrjun",
        "%albumartist%": "",
        "%year%": "1999",
        "%genre%": "ポストロック",
        "%tracknr%": "02",
        "%numtracks%": "10",
        "%cdnumber%": "1",
        "%hascover%": "",
        "%coverfile%": f"{folder}\\Ágætis.jpg",
        "%source%": f'"{folder}\\0tmp(1!.wav"',
        "%dest%": f'"{folder}\\0tmp(1!.flac"',
    }
    run_recipe("Rip with Exact Audio Copy", fields)
    assert_holds(f"{folder}\\0tmp(1!.flac", audio)
    flac = read_flac(f"{folder}\\0tmp(1!.flac")
    assert flac.tags[:3] == ["TITLE=Why? *", "ARTIST=Sigur Rós", "ALBUM=Ágætis byrjun"]
    assert flac.tags[3:5] == ["DATE=1999", "GENRE=ポストロック"]
    assert flac.bodies(Block.PICTURE)[0].endswith(COVER)


@pytest.mark.parametrize("claimed_size", [400, 0x7FFFFFFF, 0xFFFFFFFF])
def test_foobar2000(claimed_size):
    audio = music(300_000)
    wav = bytearray(wav_bytes(audio))
    wav[4:8] = wav[40:44] = claimed_size.to_bytes(4, "little")
    output = os.path.abspath("01 表参道.flac")
    run_recipe("Convert with foobar2000", {"%d": f'"{output}"'}, input=wav)
    assert_holds(output, audio)
