"""Skips the tests of this folder on a machine with no Debian mirror."""

from pathlib import Path

import pytest

from tests.support.peers import unpacked


@pytest.fixture(scope="session", autouse=True)
def debian_packages():
    for root in sorted(Path("..").glob("*/ROOT")):
        unpacked(root.parent.name)
