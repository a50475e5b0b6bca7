"""Which operands are inputs, and what the outputs are called."""

import os
import pty
from pathlib import Path

import pytest

from support import assert_holds, files_under, music, run, run_failing, write_wav


def snapshot():
    return {name: Path(name).read_bytes() for name in files_under(".")}


@pytest.mark.parametrize(
    ("line", "output"),
    [
        ("in.wav", "in.flac"),
        ("in.wav out.flac", "out.flac"),
        ("in.wav OUT.FLAC", "OUT.FLAC"),
        ("in.wav -o out", "out"),
        ("-Vfo out.flac in.wav", "out.flac"),
        ("--output-prefix=new- ./in.wav", "new-in.flac"),
        ("--output-dir=a/b in.wav", "a/b/in.flac"),
    ],
)
def test_output_name(audio, line, output):
    run(*line.split())
    assert files_under(".") == sorted(["in.wav", output])
    assert_holds(output, audio)


@pytest.mark.parametrize(
    ("prefix", "output"),
    [("new-", "new-a.flac"), ("out/", "out/a.flac"), ("out/1.", "out/1.a.flac"), ("", "a.flac")],
)
@pytest.mark.parametrize("source", ["wav/a.wav", "wav/a"])
def test_a_prefix_takes_the_place_of_the_inputs_folder(prefix, output, source):
    audio = write_wav(source)
    Path("out").mkdir()
    run(f"--output-prefix={prefix}", Path(source).absolute())
    assert files_under(".") == sorted([source, output])
    assert_holds(output, audio)


def test_only_the_last_extension_is_replaced():
    inputs = ["-7.wav", ".hidden", "a.b.WAV", "v1.0/bare"]
    for name in inputs:
        write_wav(name)
    run("--", *inputs)
    outputs = ["-7.flac", ".hidden.flac", "a.b.flac", "v1.0/bare.flac"]
    assert files_under(".") == sorted(inputs + outputs)


def test_two_wav_files_are_both_inputs(audio):
    other = write_wav("other.wav", music(seed=1))
    run("-f", "in.wav", "other.wav")
    assert_holds("in.flac", audio)
    assert_holds("other.flac", other)


@pytest.mark.parametrize("operands", ["a.wav a.flac", "a.wav b.flac", "a.flac b.flac"])
@pytest.mark.parametrize("force", ["-f", "--no-force"])
def test_a_pair_that_a_glob_could_give_is_refused(operands, force):
    for seed, name in enumerate("ba"):
        write_wav("a.wav", music(seed=seed))
        run("a.wav", f"{name}.flac")
    before = snapshot()
    assert "with -o" in run_failing(force, *operands.split())
    assert snapshot() == before


def test_force_replaces_a_second_operand_that_holds_the_same_audio(audio):
    run("-0", "in.wav", "out.flac")
    size = os.path.getsize("out.flac")
    assert "-f" in run("-8", "in.wav", "out.flac", status=2).stderr
    assert os.path.getsize("out.flac") == size
    run("-f", "-8", "in.wav", "out.flac")
    assert os.path.getsize("out.flac") < size
    assert_holds("out.flac", audio)


@pytest.mark.usefixtures("audio")
@pytest.mark.parametrize(
    ("first_line", "second_line"),
    [
        ("in.wav in.flac", "in.wav ./in.flac"),
        ("copy.flac out.flac", "copy.flac out.flac"),
        ("in.wav out.flac", "--skip=1 in.wav out.flac"),
        ("in.wav out.flac", "--delete-input-file other.wav out.flac"),
        ("in.wav out.flac", "faster.wav out.flac"),
        ("--no-md5-sum in.wav out.flac", "--no-md5-sum other.wav out.flac"),
    ],
)
def test_force_replaces_no_other_second_operand(first_line, second_line):
    write_wav("other.wav", music(seed=1))
    write_wav("faster.wav", rate=48000)
    run("in.wav", "copy.flac")
    run("-0", *first_line.split())
    before = snapshot()
    assert "with -o" in run_failing("-f", *second_line.split())
    assert snapshot() == before


@pytest.mark.parametrize("operands", ["a.flac a.wav", "a.wav ./a.flac in.wav"])
def test_an_input_is_not_replaced_by_another_inputs_output(audio, operands):
    run("in.wav", "a.flac")
    write_wav("a.wav", music(seed=1))
    run_failing("-f", *operands.split())
    assert_holds("a.flac", audio)


def test_an_empty_file_holds_no_audio_so_it_can_be_the_output(audio):
    Path("out.flac").touch()
    assert "-f" in run("in.wav", "out.flac", status=1).stderr
    run("-f", "in.wav", "out.flac")
    assert_holds("out.flac", audio)


@pytest.mark.parametrize("line", ["-", "- -", "-c -", "-c in.wav", "in.wav -o -", "in.wav -"])
def test_standard_output(audio, line):
    result = run("-s", *line.split(), input=Path("in.wav").read_bytes())
    assert "MD5" in result.stderr
    assert files_under(".") == ["in.wav"]
    Path("out.flac").write_bytes(result.stdout)
    assert_holds("out.flac", audio)


def test_standard_input_then_a_name_is_never_ambiguous(audio):
    Path("out.flac").write_text("old")
    run("-f", "-", "out.flac", input=Path("in.wav").read_bytes())
    assert_holds("out.flac", audio)


@pytest.mark.usefixtures("audio")
def test_audio_is_not_written_to_a_terminal():
    controller, terminal = pty.openpty()
    assert "terminal" in run("-c", "in.wav", stdout=terminal, status=2).stderr
    os.close(terminal)
    os.close(controller)


@pytest.mark.usefixtures("audio")
@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("-8", "no input"),
        ("-o x.flac in.wav in.wav", "one input"),
        ("-c in.wav in.wav", "one input"),
        ("-o x.flac .", "--output-dir"),
        (". x.flac", "--output-dir"),
        ("- in.wav", "only input"),
        ("--output-dir=out -", "no name"),
        ("--output-dir= in.wav", "--output-dir"),
        ("--in-place -", "no name"),
        ("--json -c in.wav", "--json"),
        ("-c -o x.flac in.wav", "--output-name cannot be used with --stdout"),
        ("--in-place --output-dir=out .", "--in-place cannot be used with --output-dir"),
        ("--in-place --skip=1 .", "--in-place cannot be used with --skip"),
        ("-t --delete-input-file .", "--test cannot be used with --delete-input-file"),
    ],
)
def test_a_wrong_line_touches_nothing(line, complaint):
    assert complaint in run(*line.split(), status=2).stderr
    assert os.listdir() == ["in.wav"]


def test_delete_input_file(audio):
    run("--delete-input-file", "--no-delete-input-file", "in.wav", "kept.flac")
    run("--delete-input-file", "in.wav")
    assert files_under(".") == ["in.flac", "kept.flac"]
    assert_holds("in.flac", audio)


@pytest.mark.usefixtures("audio")
def test_dry_run_lists_and_changes_nothing():
    run("-0", "in.wav", "old.flac")
    before = snapshot()
    for line, plan in {
        "--output-dir=out in.wav": "encode in.wav -> out/in.flac",
        "--delete-input-file .": "encode and delete ./in.wav -> ./in.flac",
        "--in-place .": "recompress ./old.flac",
        "-t old.flac": "test old.flac",
    }.items():
        assert run("-s", "--dry-run", *line.split()).stdout.decode() == plan + "\n"
    assert snapshot() == before
    assert not Path("out").exists()
