# SPDX-License-Identifier: MIT
"""The manual's links, its index, and the version number."""

import re
import subprocess
from pathlib import Path

from support import places

PAGES = sorted([*places.ROOT.glob("*.md"), *places.ROOT.glob("docs/*.md")])


def prose(page: Path) -> str:
    return re.sub(r"^ *```.*?^ *```", "", page.read_text(), flags=re.S | re.M)


def anchors(page: Path) -> set[str]:
    """The anchors that GitHub makes from a page's headings."""
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", prose(page), re.M)}


def links(page: Path) -> list[tuple[Path, str]]:
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor
            in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))]


def test_every_link_leads_to_a_file_and_a_heading():
    broken = [f"{page.name}: {target.name}#{anchor}"
              for page in PAGES for target, anchor in links(page)
              if not target.exists() or (anchor and anchor not in anchors(target))]

    assert broken == []


def test_the_index_lists_every_page():
    index = places.ROOT / "docs/README.md"

    assert set(PAGES) - {target for target, _ in links(index)} == {index, places.ROOT / "README.md"}


def changelog_version() -> str:
    return re.findall(r"^## (.*)", (places.ROOT / "CHANGELOG.md").read_text(), re.M)[0]


def test_the_command_has_the_changelogs_version():
    """tests/package checks that the package has the command's version."""
    printed = subprocess.check_output([places.BUILD / "src/tools/crocus-perf", "--version"],
                                      text=True)

    assert re.fullmatch(r"\d+\.\d+\.\d+", changelog_version())
    assert printed == f"crocus-perf {changelog_version()}\n"
