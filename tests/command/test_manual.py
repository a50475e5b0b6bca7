"""--help, the reference, the man page, the tables of flac's options and the completions agree."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from manual import PROJECT, first_cells, read, sections
from support import FLACUDA, run

SOURCES = PROJECT / "tools/flacuda"
LONG_OPTION = r"--[a-z][a-z0-9-]*[a-z0-9]"


def help_rows():
    """Each option of --help, as its heading and its form, such as "-o, --output-name=FILE"."""
    rows = []
    for paragraph in run("--help").stdout.decode().split("\n\n"):
        forms = re.findall(r"^  (?:    )?((?:-., )?--\S+)", paragraph, re.M)
        rows += [(paragraph.splitlines()[0], form) for form in forms]
    return rows


def help_options():
    return {re.search(LONG_OPTION, form)[0] for _, form in help_rows()}


def options_of_flac(heading):
    """The options in one of the tables of "Coming from flac"."""
    cells = first_cells(sections("docs/from-flac.md")[heading])
    return {option for cell in cells for option in re.findall("`(.*?)`", cell)}


ACCEPTED = set().union(*map(options_of_flac, ["The same", "Different", "Accepted, with no effect"]))
REFUSED = options_of_flac("Refused")


def test_version():
    assert re.fullmatch(rb"flacuda \d+\.\d+\.\d+\n", run("--version").stdout)


def test_help_fits_a_terminal():
    assert max(map(len, run("--help").stdout.splitlines())) < 80


def test_the_reference_has_the_options_of_help_in_the_same_form_and_order():
    rows = [
        (heading, cell.strip("`"))
        for heading, text in sections("docs/command.md").items()
        if "| Option |" in text
        for cell in first_cells(text)
        if "--" in cell
    ]
    assert len(rows) > 50
    assert rows == help_rows()


def test_the_man_page_is_made_from_the_reference():
    subprocess.run([sys.executable, PROJECT / "tools/scripts/man_page.py", "new.1"], check=True)
    committed = read(SOURCES / "flacuda.1")
    assert committed == Path("new.1").read_text(encoding="utf-8"), "run tools/scripts/man_page.py"
    assert help_options() <= set(re.findall(LONG_OPTION, committed.replace("\\-", "-")))


def test_the_tables_have_every_option_of_flac():
    flac_help = subprocess.check_output(["flac", "--help"], text=True)
    forms = re.findall(r"^ +(-\S+(?: -\S+)*)", flac_help, re.M)
    options = set(re.findall(LONG_OPTION, "\n".join(forms)))
    levels = {f"--compression-level-{level}" for level in range(9)}
    gone_from_flac_1_5 = {"--explain", "--sector-align", "--no-sector-align"}
    assert len(options) > 60
    assert options - levels - gone_from_flac_1_5 - ACCEPTED - REFUSED == set()


def test_the_tables_tell_the_truth():
    for option in REFUSED:
        message = run("--version", option, status=2).stderr
        assert re.search(f"{option}.* is not supported: .", message), option
    for option in ACCEPTED:
        message = run("--version", option, status=None).stderr
        assert message == "" or f"{option} needs a value" in message, option


def bash_completions(*words):
    script = """source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                _flacuda "$1"; echo "${COMPREPLY[@]}" """
    command = ["bash", "-c", script, "bash", SOURCES / "completion/flacuda.bash", FLACUDA, *words]
    return subprocess.check_output(command, text=True).split()


def test_bash_completes_every_option():
    assert {word.rstrip("=") for word in bash_completions("--")} == help_options()


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["--ba"], ["--backend="]),
        (["--backend", "="], ["auto", "cpu", "cuda"]),
        (["--backend", "=", "c"], ["cpu", "cuda"]),
        (["--lpc", "l"], ["lattice"]),
        (["--output-dir", "=", "f"], ["folder"]),
        (["-V", "f"], []),
    ],
)
def test_bash_completes_values(words, expected):
    Path("folder").mkdir()
    Path("file").touch()
    assert bash_completions(*words) == expected


def test_zsh_describes_every_option():
    script = """_call_program() { shift; "$@" }; _arguments() { print -rl -- "$@" }
                words=("$2"); source "$1" """
    command = ["zsh", "-fc", script, "zsh", SOURCES / "completion/flacuda.zsh", FLACUDA]
    specs = subprocess.check_output(command, text=True)
    assert set(re.findall(r"^\*(--[\w-]+)", specs, re.M)) == help_options()
    assert re.search(r"^\*--backend=\[.*\]:.*:\(auto cpu cuda\)$", specs, re.M)
    assert re.search(r"^\*-o\+\[.*\]:FILE:_files$", specs, re.M)
