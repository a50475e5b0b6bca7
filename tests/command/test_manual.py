"""--help, the man page, the table of flac's options and the completions agree with the command."""

import re
import subprocess
from pathlib import Path

import pytest

from support import FLACUDA, run

PROJECT = Path(__file__).parents[2]
SOURCES = PROJECT / "tools/flacuda"


def long_options(text):
    return set(re.findall(r"--[a-z][a-z0-9-]*[a-z0-9]", text))


def help_options():
    return set(re.findall(r"^  (?:-.,|   ) (--[\w-]+)", run("--help").stdout.decode(), re.M))


def verdicts():
    """Each option in the manual's table, and whether it is Same, Different or Refused."""
    manual = (PROJECT / "docs/command.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (.*) \| (Same|Different|Refused) \|", manual, re.M)
    return {option: verdict for cell, verdict in rows for option in re.findall("`(.*?)`", cell)}


def test_version():
    assert re.fullmatch(rb"flacuda \d+\.\d+\.\d+\n", run("--version").stdout)


def test_help_fits_a_terminal():
    assert max(map(len, run("--help").stdout.splitlines())) < 80


def test_the_man_page_has_the_options_of_help():
    page = (SOURCES / "flacuda.1").read_text().replace("\\-", "-")
    only_in_the_page = {"--compression-level", "--limit-min-bitrate", "--no"}
    assert long_options(page) == help_options() | only_in_the_page


def test_the_table_has_every_option_of_flac():
    flac_help = subprocess.check_output(["flac", "--help"], text=True)
    options = long_options("\n".join(re.findall(r"^ +(-\S+(?: -\S+)*)", flac_help, re.M)))
    levels = {f"--compression-level-{level}" for level in range(9)}
    gone_from_flac_1_5 = {"--explain", "--sector-align", "--no-sector-align"}
    assert len(options) > 60
    assert options - levels - gone_from_flac_1_5 - set(verdicts()) == set()


def test_the_table_tells_the_truth():
    for option, verdict in verdicts().items():
        message = run("--version", option, status=None).stderr
        if verdict == "Refused":
            assert re.search(f"{option}.* is not supported: .", message), option
        else:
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
