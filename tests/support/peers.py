"""For tests that start other people's servers and tools."""

import socket
import time
from pathlib import Path

import pytest


def unpacked(repository):
    """The tree of a `debian_packages` rule. Skips the test where there is no Debian mirror."""
    root = Path("..", repository, "ROOT").read_text()
    if not root:
        pytest.skip(f"Debian's packages for {repository} could not be downloaded")
    return Path(root)


def wait_for(condition, seconds=120):
    """Returns the first true result of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"{condition.__qualname__} never came true"
        time.sleep(0.02)
    return result


def free_port():
    """For a server that cannot choose a port and say so."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]
