"""Every link and anchor of the manual. A file that a page links to must be in this test's data."""

import os
import re
from pathlib import Path

import pytest

README = Path("README.md")
MANUAL = sorted(Path("docs").rglob("*.md"))
PAGES = [README, Path("CHANGELOG.md"), *MANUAL]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    """The anchors that GitHub gives the page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each link that stays within the repository."""
    for link in re.findall(r"\]\(([^)]*)\)", prose(page)):
        if not link.startswith("https://"):
            path, _, anchor = link.partition("#")
            yield Path(os.path.normpath(page.parent / path)) if path else page, anchor


def broken_links(page):
    return [
        f"{target}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]


@pytest.mark.parametrize("page", PAGES, ids=str)
def test_links_resolve(page):
    assert broken_links(page) == []


def test_the_readme_lists_every_page():
    listed = {target for target, _ in links(README) if target.suffix == ".md"}
    assert listed == set(PAGES) - {README}


def test_a_missing_file_or_anchor_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# A `b`\n[1](#a-b) [2](page.md#c) [3](gone.md)\n```sh\n# c\n```\n")
    assert broken_links(page) == [f"{page}#c", f"{tmp_path}/gone.md#"]
