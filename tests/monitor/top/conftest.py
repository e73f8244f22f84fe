import contextlib

import pytest

from tests.monitor.top.terminal import Terminal


@pytest.fixture
def terminal(tmp_path):
    with contextlib.closing(Terminal(tmp_path)) as opened:
        yield opened
