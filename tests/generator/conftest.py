# SPDX-License-Identifier: MIT

import pytest

from generator.generated_tables import build


@pytest.fixture(scope="session")
def driver_tables(tmp_path_factory):
    """The five platforms, as the driver has them."""
    return build(tmp_path_factory.mktemp("tables"))
