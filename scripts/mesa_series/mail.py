# SPDX-License-Identifier: MIT
"""Has git write commits as the patch files that `git am` takes."""

import os
import subprocess
import tempfile
from pathlib import Path

from .commits import Files, Series
from .errors import SeriesError

# Mesa's docs/submittingpatches.rst asks for this tag.
DISCLOSURE = "Generated-by: AI models"
SIGNATURE = "crocus-perf's scripts/series"


class _Repository:
    """It holds only the files that the series touches, and ignores the user's git settings."""

    def __init__(self, folder: Path, name: str, address: str) -> None:
        self._folder = folder
        self._environment = {"PATH": os.environ.get("PATH", os.defpath), "GIT_CONFIG_NOSYSTEM": "1"}
        for role in ("AUTHOR", "COMMITTER"):
            self._environment |= {f"GIT_{role}_NAME": name, f"GIT_{role}_EMAIL": address}
            if seconds := os.environ.get("SOURCE_DATE_EPOCH"):
                self._environment[f"GIT_{role}_DATE"] = f"@{seconds} +0000"
        folder.mkdir()
        self.git("init")

    def git(self, *words: str) -> None:
        try:
            subprocess.run(["git", *words], cwd=self._folder, env=self._environment, check=True,
                           capture_output=True, text=True)
        except FileNotFoundError:
            raise SeriesError("git is not installed; install it to write the patches") from None
        except subprocess.CalledProcessError as error:
            raise SeriesError(f"git {words[0]} failed: "
                              f"{(error.stderr or error.stdout).strip()}") from None

    def commit(self, message: str, files: Files) -> None:
        for name, file in files.items():
            path = self._folder / name
            path.unlink(missing_ok=True)
            if file:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(file.text.encode(errors="surrogateescape"))
                path.chmod(0o755 if file.executable else 0o644)
        self.git("add", "--all")
        self.git("commit", "--message", message)


def format_patches(series: Series, name: str, address: str) -> dict[str, bytes]:
    """The patch files, by name."""
    with tempfile.TemporaryDirectory() as scratch:
        repository = _Repository(Path(scratch, "mesa"), name, address)
        repository.commit("Mesa", series.original)
        for commit in series.commits:
            repository.commit(f"{commit.message}\n\n{DISCLOSURE}", commit.files)
        repository.git("format-patch", f"-{len(series.commits)}", "--zero-commit", "--no-renames",
                       f"--signature={SIGNATURE}", f"--output-directory={scratch}")
        return {path.name: path.read_bytes() for path in sorted(Path(scratch).glob("*.patch"))}


def is_ours(patch: Path) -> bool:
    return patch.is_file() and patch.read_bytes().rstrip().endswith(f"-- \n{SIGNATURE}".encode())
