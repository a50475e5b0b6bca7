#!/usr/bin/env python3
"""Write the man page from docs/command.md. The page is committed, so building needs no Python.

usage: man_page.py [OUTPUT]

It knows only the Markdown that the reference uses: headings, paragraphs, fenced code, tables of two
columns, inline code and links. The text before the first section is left out.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
REFERENCE = PROJECT / "docs/command.md"
MAN_PAGE = PROJECT / "tools/flacuda/flacuda.1"

PREAMBLE = r""".\" Written by tools/scripts/man_page.py from docs/command.md. Edit that, not this.
.TH FLACUDA 1 "" flacuda "User Commands"
.nh
.ad l
.SH NAME
flacuda \- encode and decode FLAC audio, on NVIDIA GPUs and the CPU"""
CLOSING = ".PP\nThe files that this page names in parentheses are in flacuda's source."

BLOCK = re.compile(r"```.*?```|\S.*?(?=\n\n|\n?\Z)", re.DOTALL)
LINK = re.compile(r"\[([^\]]+)\]\(([^)#]*)[^)]*\)")
CELL_BORDER = re.compile(r"(?<!\\)\|")


def literal(text: str) -> str:
    """Text that people can copy: groff would otherwise print typographic hyphens and quotes."""
    return text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")


def as_text_line(line: str) -> str:
    """groff takes a line that starts with a dot or a quote for a request."""
    return rf"\&{line}" if line.startswith((".", "'")) else line


def spell_out(link: re.Match[str]) -> str:
    words, page = link.groups()
    if not page:
        return words
    return f"{words} ({(REFERENCE.parent / page).resolve().relative_to(PROJECT)})"


def prose(text: str) -> str:
    # Every second part is inline code.
    parts = LINK.sub(spell_out, " ".join(text.split())).split("`")
    bolded = (rf"\fB{literal(part)}\fR" if index % 2 else part for index, part in enumerate(parts))
    return as_text_line("".join(bolded))


def table(block: str) -> Iterator[str]:
    for row in block.splitlines()[2:]:
        cells = [cell.replace(r"\|", "|") for cell in CELL_BORDER.split(row)[1:-1]]
        if len(cells) != 2:
            sys.exit(f"{REFERENCE}: a man page can show only two columns: {row}")
        yield ".TP"
        yield from map(prose, cells)


def convert(block: str) -> list[str]:
    if block.startswith("## "):
        return [f".SH {block.removeprefix('## ').upper()}"]
    if block.startswith("### "):
        return [f".SS {block.removeprefix('### ')}"]
    if block.startswith("```"):
        lines = block.splitlines()[1:-1]
        return [".PP", ".nf", *(as_text_line(literal(line)) for line in lines), ".fi"]
    if block.startswith("|"):
        return list(table(block))
    if re.match(r"#|[-*>] |\d+\. ", block):
        sys.exit(f"{REFERENCE}: this script cannot convert: {block}")
    return [".PP", prose(block)]


def main() -> None:
    text = REFERENCE.read_text(encoding="utf-8")
    blocks = BLOCK.findall(text[text.index("\n## ") :])
    lines = [PREAMBLE, *(line for block in blocks for line in convert(block)), CLOSING]
    output = Path(sys.argv[1]) if len(sys.argv) > 1 else MAN_PAGE
    output.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
