# SPDX-License-Identifier: MIT

import pytest

from generator.generated_tables import DRIVER_XML, build


@pytest.fixture(scope="session")
def driver_tables(tmp_path_factory):
    """All platforms, as the driver has them."""
    return build(tmp_path_factory.mktemp("tables"), intel_xml=DRIVER_XML)
