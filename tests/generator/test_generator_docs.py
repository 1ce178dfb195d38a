# SPDX-License-Identifier: MIT
"""Keeps the manual in step with the XML."""

import re
from xml.etree import ElementTree

from generator.generated_tables import OWN_XML, ROOT, build, write_metrics
from support import exact_metrics

REFERENCE = ROOT / "docs/counters.md"


def in_families(names):
    text = ", ".join(names)
    for family in ("GEN9", "GEN11", "GEN12"):
        text = text.replace(", ".join(getattr(exact_metrics, family)), family.lower())
    return text


def reference_rows(platforms, group_file):
    """The table rows that docs/counters.md must have for one of our XML files."""
    rows = []
    for element in ElementTree.parse(OWN_XML / group_file).iter("counter"):
        symbol = element.get("symbol_name")
        having = [name for name, platform in platforms.items() if symbol in platform.symbols]
        cells = [f"`{symbol}`", element.get("name"), element.get("units"),
                 "all" if len(having) == len(platforms) else in_families(having),
                 " ".join(element.get("description").split())]
        rows.append("| " + " | ".join(filter(None, cells)) + " |")
    return rows


def correction_rows():
    return ["| " + " | ".join([_where(correction),
                               "<br>".join(map(_edit_text, correction)),
                               " ".join(correction.get("reason").split())]) + " |"
            for correction in ElementTree.parse(OWN_XML / "corrections.xml").getroot()]


def _where(correction):
    chipsets = ", ".join(correction.get("chipset").lower().split())
    return f"{chipsets}, in {correction.get('set')}" if correction.get("set") else chipsets


def _edit_text(edit):
    changes = [f"{key} `{value}`" if value else f"no {key}"
               for key, value in edit.attrib.items() if key != "counter"]
    return f"`{edit.get('counter')}`: {', '.join(changes) or 'left out'}"


def rows_under(heading):
    section = REFERENCE.read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall(r"^\|.*", section, re.MULTILINE)[2:]


def test_the_reference_lists_our_counters(driver_tables):
    for heading, file in [("Portable Metrics", "portable.xml"), ("Monitor Status", "status.xml"),
                          ("Pipeline Statistics Registers", "statistics.xml")]:
        assert rows_under(heading) == reference_rows(driver_tables, file)


def test_the_reference_lists_the_corrections():
    assert rows_under("Corrections to Intel's XML") == correction_rows()


def test_the_manuals_xml_builds(tmp_path):
    snippets = re.findall(r"```xml\n(.*?)```", (ROOT / "docs/own-metrics.md").read_text(), re.S)
    elements = [re.sub(r"</?metrics>", "", snippet) for snippet in snippets]
    platforms = build(tmp_path, write_metrics(tmp_path / "manual.xml", *elements))
    assert platforms["hsw"].group("Extra Metrics") == ["VertexReuse", "LateRejects"]
    assert platforms["ivb"].group("Extra Metrics") == ["VertexReuse"]
    assert platforms["bdw"].group("EU Pipes") == ["SendCycles", "SendShare"]
