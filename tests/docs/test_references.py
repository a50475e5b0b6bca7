"""What the manual refers to exists: pages, headings, files, tests and messages."""

import re

import pytest

from manual import PROJECT, anchor, first_cells, links, read, sections

PAGES = sorted([*PROJECT.glob("*.md"), *PROJECT.glob("docs/*.md")])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    for path, fragment in links(page):
        assert path.exists()
        assert not fragment or fragment in map(anchor, sections(path)), f"{path.name}#{fragment}"


def test_the_readme_lists_every_page():
    readme = PROJECT / "README.md"
    assert set(PAGES) - {path.resolve() for path, _ in links(readme)} == {readme}


def test_the_named_tests_exist():
    names = re.findall(r"`(\w+/(?:[\w/]+\.(?:c|h|py|txt))?)`", read("docs/testing.md"))
    assert len(names) > 30
    folders = PROJECT / "tests", PROJECT
    assert [name for name in names if not any((at / name).exists() for at in folders)] == []


def test_troubleshooting_quotes_real_messages():
    files = [*PROJECT.glob("src/**/*.c"), *PROJECT.glob("tools/flacuda/*.c"), "cuda/CMakeLists.txt"]
    # A long message is several string literals, side by side.
    source = re.sub(r'"\s+"', "", "".join(map(read, files)))
    tables = [text for text in sections("docs/troubleshooting.md").values() if "| Message" in text]
    messages = [cell.strip("`") for text in tables for cell in first_cells(text)]
    assert len(messages) > 20
    assert [message for message in messages if message not in source] == []
