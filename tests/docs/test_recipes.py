"""Runs every command of the recipes as the page has it. Each test is named after its heading."""

import json
import os
import re
import shlex
from pathlib import Path

import pytest

from manual import CODE_BLOCK, anchor, read, sections, shell
from support import (
    Block,
    assert_holds,
    chunk,
    files_under,
    music,
    pcm_bytes,
    read_flac,
    run,
    wav_bytes,
    write_flac,
    write_wav,
)

PAGE = "docs/recipes.md"
RECIPES = {
    "test_" + anchor(heading).replace("-", "_"): [code for _, code in blocks]
    for heading, text in sections(PAGE).items()
    if (blocks := CODE_BLOCK.findall(text))
}
BROADCAST_CHUNKS = {"before": chunk(b"bext", bytes(602)), "after": chunk(b"iXML", b"<BWFXML/>")}


@pytest.fixture
def steps(request):
    """The code blocks of the test's recipe, in order. The test must take them all."""
    remaining = iter(RECIPES[request.node.originalname])
    yield remaining
    assert list(remaining) == []


def test_every_block_on_the_page_belongs_to_a_test():
    assert set(RECIPES) <= set(globals())
    assert sum(map(len, RECIPES.values())) == len(CODE_BLOCK.findall(read(PAGE)))


def title(text):
    return chunk(b"LIST", b"INFO" + chunk(b"INAM", text + b"\0"))


def write_cover(path):
    shell(f"ffmpeg -v error -f lavfi -i color=red:16x16 -frames:v 1 {path}")
    return Path(path).read_bytes()


def write_tracks(*paths, **options):
    """Returns each track's audio, by its path without the extension."""
    return {
        path: write_wav(f"{path}.wav", music(seed=seed), **options)
        for seed, path in enumerate(paths)
    }


def write_library():
    """Returns the audio of two WAV files and an AIFF file with cover art, all under music."""
    tracks = write_tracks("music/Artist/Album/01", "music/Artist/Album/02 Ö", before=title(b"Song"))
    write_cover("music/Artist/Album/cover.jpg")
    tracks["music/Other/1"] = write_wav("source.wav", music(seed=9))
    shell("""mkdir music/Other
        ffmpeg -v error -i source.wav -i music/Artist/Album/cover.jpg -map 0 -map 1 -c:v copy \
            -write_id3v2 1 -metadata title=Song music/Other/1.aiff""")
    return tracks


def contents(folder):
    return {name: Path(folder, name).read_bytes() for name in files_under(folder)}


def assert_mirrored(tracks, folder):
    names = {path: f"{path.split('/', 1)[1]}.flac" for path in tracks}
    assert files_under(folder) == sorted(names.values())
    for path, audio in tracks.items():
        assert_holds(Path(folder, names[path]), audio)


def test_make_a_flac_copy_of_a_library(steps):
    tracks = write_library()
    Path("music/Other/2.mp3").write_bytes(b"ID3")
    originals = contents("music")
    assert "passed over 2 files" in shell(next(steps)).stderr.splitlines()[-1]
    assert contents("music") == originals
    assert_mirrored(tracks, "flac")
    assert read_flac("flac/Artist/Album/01.flac").tags == ["TITLE=Song"]
    (picture,) = read_flac("flac/Other/1.flac").bodies(Block.PICTURE)
    assert picture.endswith(originals["Artist/Album/cover.jpg"])

    tracks |= write_tracks("music/New/1")
    assert "3 of 4 files skipped" in shell(next(steps)).stderr
    assert_mirrored(tracks, "flac")


def test_keep_a_whole_mirror_up_to_date(steps):
    tracks, update = write_library(), next(steps)
    shell(update)
    cover = "Artist/Album/cover.jpg"
    assert contents("flac")[cover] == contents("music")[cover]
    changed = write_wav("music/Artist/Album/01.wav", music(seed=9))
    assert "1 file, " in shell(update).stderr
    assert_holds("flac/Artist/Album/01.flac", changed)
    assert len(files_under("flac")) == len(tracks) + 1


def test_replace_wav_and_aiff_files_with_flac(steps):
    tracks = write_library() | write_tracks("music/take", **BROADCAST_CHUNKS)
    originals = contents("music")
    assert len(shell(next(steps)).stdout.splitlines()) == len(tracks)
    assert contents("music") == originals

    replace = next(steps)
    kept = ["Artist/Album/cover.jpg", "take.wav"]
    for _ in range(2):
        assert "take.wav: warning: the input is not deleted" in shell(replace).stderr
        assert [name for name in files_under("music") if not name.endswith(".flac")] == kept
        for path, audio in tracks.items():
            assert_holds(f"{path}.flac", audio)


def test_make_flac_files_smaller(steps):
    # The loudness changes inside a block, which variable blocks can follow.
    audio = music(30000)
    audio[6000:15000] //= 64
    write_wav("music/1.wav", audio)
    cover = write_cover("cover.jpg")
    shell("flac -s -T TITLE=Song --picture=cover.jpg --delete-input-file music/1.wav")
    track = Path("music/1.flac")
    os.utime(track, (10**9, 10**9))
    for recompress in steps:
        size = track.stat().st_size
        shell(recompress)
        assert track.stat().st_size < size
        assert track.stat().st_mtime == 10**9
        assert_holds(track, audio)
        assert read_flac(track).tags == ["TITLE=Song"]
        assert read_flac(track).bodies(Block.PICTURE)[0].endswith(cover)
        assert "skipped: it was written by this version" in shell(recompress).stderr


def test_decode_flac_files(steps):
    audio = write_flac("flac/Artist/Album/01.flac", music(11 * 44100))
    shell(next(steps))
    assert Path("wav/Artist/Album/01.wav").read_bytes() == wav_bytes(audio)
    shell(next(steps))
    assert Path("intro.aiff").read_bytes().endswith(audio[: 10 * 44100].astype(">i2").tobytes())


def test_check_a_library(steps):
    track = Path("music/Artist/Album/01.flac")
    audio = write_flac(track, music(), 16, "-T", "TITLE=Song")
    write_flac("music/2.flac")
    damaged = bytearray(track.read_bytes())
    damaged[-5000] ^= 1
    track.write_bytes(damaged)
    assert "1 sound, 1 damaged" in shell(next(steps), status=1).stderr
    lines = map(json.loads, Path("health.jsonl").read_text().splitlines())
    (lost,) = (lost for line in lines for lost in line["damage"])

    shell(next(steps), status=1)
    audio[lost["start"] : lost["end"]] = 0
    assert_holds("salvaged.flac", audio)
    assert read_flac("salvaged.flac").tags == ["TITLE=Song"]


def test_convert_files_whose_tags_are_not_unicode(steps):
    tracks = write_tracks("music/1", before=title("Кино".encode("windows-1251")))
    assert "--charset" in run("--dry-run", "music").stderr
    assert "warning" not in shell(next(steps)).stderr
    assert_mirrored(tracks, "flac")
    assert read_flac("flac/1.flac").tags == ["TITLE=Кино"]


def test_convert_a_format_that_flacuda_does_not_read(steps):
    audio = write_wav("source.wav", bits=24)
    shell("ffmpeg -v error -i source.wav -c:a alac -metadata title=Song song.m4a")
    assert "warning" not in shell(next(steps)).stderr
    assert_holds("song.flac", audio)
    assert read_flac("song.flac").tags == ["TITLE=Song"]


def test_encode_the_tracks_of_a_disc(steps):
    tracks = write_tracks("rip/track01", "rip/track02")
    cover = write_cover("rip/cover.jpg")
    shell(next(steps))
    for path, audio in tracks.items():
        assert_holds(f"{path}.flac", audio)
        flac = read_flac(f"{path}.flac")
        assert flac.tags == ["ARTIST=Sigur Rós", "ALBUM=Takk...", "DATE=2005"]
        assert flac.bodies(Block.PICTURE)[0].endswith(cover)


def test_give_each_track_its_own_tags(steps):
    audio = write_wav("rip/track02.wav")
    for name in ("Glósóli", "Glósóli (live)"):
        shell(next(steps))
        assert_holds("02 Glósóli.flac", audio)
        assert sorted(read_flac("02 Glósóli.flac").tags) == [f"TITLE={name}", "TRACKNUMBER=2"]


@pytest.mark.parametrize("has_cover", [False, True])
def test_rip_with_exact_audio_copy(steps, has_cover):
    audio, cover = write_wav("My rips/tmp1!.wav"), write_cover("cover.jpg")
    fields = {
        "title": "Með blóðnasir",
        "artist": "Sigur Rós",
        "albumartist": "Sigur Rós",
        "albumtitle": "Takk...",
        "year": "2005",
        "genre": "",
        "tracknr": "04",
        "numtracks": "11",
        "cdnumber": "1",
        "coverfile": "cover.jpg",
        "source": '"My rips/tmp1!.wav"',
        "dest": '"My rips/tmp1!.flac"',
    }
    line = re.sub("%hascover%(.*?)%hascover%", r"\1" if has_cover else "", next(steps))
    line = re.sub(r"%(\w+)%", lambda placeholder: fields[placeholder[1]], line)
    assert "warning" not in run(*shlex.split(line)).stderr
    assert_holds("My rips/tmp1!.flac", audio)
    flac = read_flac("My rips/tmp1!.flac")
    assert flac.tags == [
        "TITLE=Með blóðnasir",
        "ARTIST=Sigur Rós",
        "ALBUM=Takk...",
        "ALBUMARTIST=Sigur Rós",
        "DATE=2005",
        "TRACKNUMBER=04",
        "TRACKTOTAL=11",
        "DISCNUMBER=1",
    ]
    assert [body.endswith(cover) for body in flac.bodies(Block.PICTURE)] == [True] * has_cover


@pytest.mark.parametrize("bits", [16, 24])
def test_convert_with_foobar2000(steps, bits):
    audio = write_wav("source.wav", bits=bits)
    wav = bytearray(Path("source.wav").read_bytes())
    size_of_data = wav.index(b"data") + 4
    wav[4:8] = wav[size_of_data : size_of_data + 4] = b"\xff" * 4
    assert run(*shlex.split(next(steps).replace("%d", '"01 Ö.flac"')), input=wav).stderr == ""
    assert_holds("01 Ö.flac", audio)


# In place of Docker: it gives flacuda whatever follows the image's name.
DOCKER = """docker() {
    [ "$1" = run ] || return 0
    while [ "$1" != flacuda ]; do shift; done
    CUDA_VISIBLE_DEVICES= "$@"
}
"""


def test_run_in_a_container_with_a_gpu(steps):
    def packages(text):
        return re.search(r"build-essential.*\\\n.*", text)[0]

    assert packages(next(steps)) == packages(read("docs/install.md"))
    assert "Verdict: passed" in shell(DOCKER + next(steps)).stdout
    tracks = write_library()
    shell(DOCKER + next(steps))
    assert_mirrored(tracks, "flac")


def test_encode_many_clips_and_keep_a_log(steps):
    def outcomes():
        rows = map(json.loads, Path("log.jsonl").read_text().splitlines())
        return {row["input"]: row["outcome"] for row in rows}

    encode, show_failures = steps
    clips = write_tracks("clips/a/1", "clips/b/1", rate=16000)
    Path("clips/bad.wav").write_text("not audio")
    shell(encode, status=1)
    assert outcomes() == {f"{clip}.wav": "encoded" for clip in clips} | {"clips/bad.wav": "failed"}
    assert json.loads(shell(show_failures).stdout)["input"] == "clips/bad.wav"

    mended = write_tracks("clips/bad")
    shell(encode)
    assert outcomes() == {f"{clip}.wav": "skipped" for clip in clips} | {"clips/bad.wav": "encoded"}
    assert_mirrored(clips | mended, "flac")


def test_encode_the_files_in_a_list(steps):
    clips = write_tracks("clips/a/1-train", "clips/b/with space-train", "clips/a/2-test")
    shell(next(steps))
    del clips["clips/a/2-test"]
    assert {str(path.with_suffix("")) for path in Path().rglob("*.flac")} == set(clips)
    for path, audio in clips.items():
        assert_holds(f"{path}.flac", audio)


def test_encode_raw_pcm(steps):
    clips = {"clips/a/1": music(channels=1), "clips/2": music(channels=1, seed=1)}
    Path("clips/a").mkdir(parents=True)
    for (path, audio), extension in zip(clips.items(), (".raw", ".pcm"), strict=True):
        Path(path + extension).write_bytes(pcm_bytes(audio))
    shell(next(steps))
    assert_mirrored(clips, "flac")
    assert read_flac("flac/2.flac").rate == 16000


def test_keep_every_byte_of_the_originals(steps):
    takes = write_tracks("masters/reel1/take1", "masters/reel2/take1", **BROADCAST_CHUNKS)
    assert "warning" not in shell(next(steps)).stderr
    assert_mirrored(takes, "archive")
    shell(next(steps))
    assert Path("restored.wav").read_bytes() == Path("masters/reel1/take1.wav").read_bytes()


def test_move_the_originals_into_the_archive(steps):
    takes = write_tracks("masters/reel1/take1", **BROADCAST_CHUNKS)
    original = Path("masters/reel1/take1.wav").read_bytes()
    Path("masters/padded.wav").write_bytes(original + bytes(100))
    assert "padded.wav: a warning counts as an error" in shell(next(steps), status=1).stderr
    assert files_under("masters") == ["padded.wav"]
    assert_mirrored(takes, "archive")
    shell("flac -d --keep-foreign-metadata archive/reel1/take1.flac -o restored.wav")
    assert Path("restored.wav").read_bytes() == original


def test_check_the_archive_for_damage(steps):
    write_tracks("masters/1", "masters/2")
    run("--output-dir=archive", "masters")
    check = next(steps)
    assert "2 files passed" in shell(check).stderr
    damaged = bytearray(Path("archive/2.flac").read_bytes())
    damaged[-1000] ^= 1
    Path("archive/2.flac").write_bytes(damaged)
    said = shell(check, status=1).stderr
    assert "archive/2.flac: damaged" in said
    assert "archive/1.flac: sound" in said
