"""Makes a sensor hang. The test needs //tests/monitor/hung_driver:hung_driver.so as data."""

import contextlib
from pathlib import Path

from tests.support.tree import write

HUNG_DRIVER = {"LD_PRELOAD": str(Path("tests/monitor/hung_driver/hung_driver.so").absolute())}


@contextlib.contextmanager
def hanging(file):
    """Meanwhile, a program that runs with HUNG_DRIVER blocks when it reads `file`."""
    before = file.read_bytes()
    write(file.parent, {file.name: "hang"})
    try:
        yield
    finally:
        write(file.parent, {file.name: before})
