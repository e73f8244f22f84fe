"""Watches the real binary while a test changes the tree under it."""

import json
import os
import subprocess
from contextlib import contextmanager
from datetime import datetime

from tests.support.gpukit import BINARY, PATIENT


class Stream:
    def __init__(self, process):
        self.process = process
        self.seen = []

    def next(self):
        self.seen.append(json.loads(self.process.stdout.readline()))
        return self.seen[-1]

    def until(self, condition):
        """Returns the GPUs of the next snapshot whose GPUs meet `condition`."""
        for _ in range(1000):
            if condition(gpus := self.next()["gpus"]):
                return gpus
        raise AssertionError(f"never happened; last saw {self.seen[-1]}")

    def seconds(self, index):
        return datetime.fromisoformat(self.seen[index]["time"]).timestamp()


@contextmanager
def stream(root, env=None):
    """Yields a Stream that has read its first snapshot. The binary must stay quiet and alive."""
    command = [BINARY, "--root", root, "--format", "json", "--interval", "30ms", "--window", "0"]
    with subprocess.Popen(
        [*command, *PATIENT],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | (env or {}),
    ) as process:
        try:
            watcher = Stream(process)
            watcher.next()
            yield watcher
        finally:
            process.terminate()
            _, errors = process.communicate(timeout=60)
        assert (process.returncode, errors) == (0, b"")
