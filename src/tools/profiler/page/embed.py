# SPDX-License-Identifier: MIT
"""Puts the report page, with its styles and scripts inline, into a C file.

Usage: embed.py PAGE.html INCLUDED_FILE... ESBUILD DEPFILE OUTPUT.c
"""

import re
import subprocess
import sys
from pathlib import Path


def c_array(name: str, text: str) -> str:
    lines = [
        '"' + "".join(f"\\{byte:03o}" for byte in line) + '"'
        for line in text.encode().splitlines(keepends=True)
    ]
    return f"const char {name}[] =\n" + "\n".join(lines) + ";\n"


def main() -> None:
    page, *included, esbuild, depfile, output = map(Path, sys.argv[1:])
    texts = {
        # Source map links are removed, or a browser would look for the missing maps.
        path.name: re.sub(r"/[/*]# sourceMappingURL=.*", "", path.read_text("utf-8"))
        for path in included
    }
    texts["report.js"] = subprocess.check_output(
        [esbuild, page.parent / "main.js", "--bundle", "--minify", "--log-level=warning"],
        encoding="utf-8")
    modules = (str(path).replace(" ", "\\ ") for path in page.parent.glob("**/*.js"))
    depfile.write_text(f"{output}: {' '.join(modules)}\n")

    start, end = page.read_text("utf-8").split("<!-- data -->\n")
    for name, text in texts.items():
        start, end = (part.replace(f"/* include {name} */", text) for part in (start, end))
    output.write_text(c_array("report_page_start", start) + c_array("report_page_end", end))


if __name__ == "__main__":
    main()
