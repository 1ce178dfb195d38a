# SPDX-License-Identifier: MIT

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))


@pytest.fixture(scope="session")
def driver_tables(tmp_path_factory):
    """The five platforms, as the driver has them."""
    from generated_tables import build
    return build(tmp_path_factory.mktemp("tables"))
