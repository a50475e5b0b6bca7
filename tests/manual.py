"""Reads the manual's pages, and runs the commands that they show."""

import os
import re
import subprocess
from pathlib import Path

from support import FLACUDA

PROJECT = Path(__file__).parents[1]
CODE_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def read(page):
    return (PROJECT / page).read_text(encoding="utf-8")


def sections(page):
    """The text under each heading, up to the next heading of any level."""
    found, in_code = {}, False
    for line in read(page).splitlines(keepends=True):
        in_code ^= line.startswith("```")
        if line.startswith("#") and not in_code:
            heading = line.lstrip("#").strip()
            assert heading not in found, f"{page} has two headings '{heading}'"
            found[heading] = ""
        else:
            found[heading] += line
    return found


def anchor(heading):
    """What a link to the heading has after its #."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def links(page):
    """The file and the anchor of each link or image that points into the project."""
    for target in re.findall(r"\]\(([^)\s]+)\)", CODE_BLOCK.sub("", read(page))):
        path, _, fragment = target.partition("#")
        if "://" not in path:
            yield (page.parent / path).resolve() if path else page, fragment


def examples(page, language):
    """The code blocks in that language, for each heading that has some."""
    blocks = {
        heading: [code for kind, code in CODE_BLOCK.findall(text) if kind == language]
        for heading, text in sections(page).items()
    }
    return {heading: codes for heading, codes in blocks.items() if codes}


def first_cells(text):
    """The first cell of each row in the text's tables, without their heads."""
    rows = re.findall(r"^\| (.*?) \|.*\n(?!\|-)", text, re.MULTILINE)
    return [cell.replace("\\|", "|") for cell in rows]


def shell(commands, status=0):
    """Runs commands as a reader would, up to the first that fails, and asserts the exit status."""
    path = f"{Path(FLACUDA).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        ["bash", "-e", "-c", commands],
        env=os.environ | {"PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )
    assert result.returncode == status, f"{commands}exit {result.returncode}: {result.stderr}"
    return result
