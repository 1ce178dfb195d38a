# SPDX-License-Identifier: MIT
"""Keeps the manual in step with the XML."""

import re
from xml.etree import ElementTree

from generator.generated_tables import OWN_XML, ROOT, build, write_metrics

REFERENCE = ROOT / "docs/counters.md"


def platforms_cell(having, platforms):
    lacking = set(platforms) - set(having)
    shorthands = {"all": set(), "all but snb": {"snb"}, "with sets": {"snb", "ivb", "gen9gt1"}}
    return next((words for words, left_out in shorthands.items() if left_out == lacking),
                ", ".join(having))


def reference_rows(platforms, group_file):
    """The table rows that docs/counters.md must have for one of our XML files."""
    rows = []
    for element in ElementTree.parse(OWN_XML / group_file).iter("counter"):
        symbol = element.get("symbol_name")
        if re.fullmatch(r"SoPrimitives(Needed|Written)[123]", symbol):
            continue  # A sentence above the table covers these repeats of stream 0's rows.
        having = [name for name, platform in platforms.items() if symbol in platform.symbols]
        cells = [f"`{symbol}`", element.get("name"), element.get("units"),
                 platforms_cell(having, platforms), " ".join(element.get("description").split())]
        rows.append("| " + " | ".join(filter(None, cells)) + " |")
    return rows


def section(heading):
    return REFERENCE.read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]


def rows_under(heading):
    return re.findall(r"^\|.*", section(heading), re.MULTILINE)[2:]


def test_the_reference_lists_our_counters(driver_tables):
    for heading, file in [("Portable Metrics", "portable.xml"), ("Monitor Status", "status.xml"),
                          ("Pipeline Statistics Registers", "statistics.xml")]:
        assert rows_under(heading) == reference_rows(driver_tables, file)


def test_the_reference_names_each_counter_that_a_correction_changes():
    """same_meaning only tells the generator that two definitions agree, and changes no counter."""
    edits = [edit for correction in ElementTree.parse(OWN_XML / "corrections.xml").getroot()
             for edit in correction if "same_meaning" not in edit.attrib]
    symbols = {edit.get(key) for edit in edits for key in ("counter", "symbol_name")} - {None}

    assert set(re.findall(r"`(\w+)`", section("Corrections to Intel's XML"))) == symbols


def test_the_manuals_xml_builds(tmp_path):
    snippets = re.findall(r"```xml\n(.*?)```", (ROOT / "docs/own-metrics.md").read_text(), re.S)
    elements = [re.sub(r"</?metrics>", "", snippet) for snippet in snippets]
    platforms = build(tmp_path, write_metrics(tmp_path / "manual.xml", *elements))
    assert platforms["hsw"].group("Extra Metrics") == ["VertexReuse", "LateRejects"]
    assert platforms["ivb"].group("Extra Metrics") == ["VertexReuse"]
    assert platforms["bdw"].group("EU Pipes") == ["SendCycles", "SendShare"]
