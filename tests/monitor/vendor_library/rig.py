"""Runs the real binary on a made-up /sys tree, with the fake of a vendor's library."""

import contextlib
import ctypes
import json
import os
import signal
import subprocess
import time
from collections import Counter
from pathlib import Path

import pytest

from tests.support import gpukit
from tests.support.tree import Tree


def unpacked(variable):
    """The folder of a package that the build fetched. Skips the test if it could not."""
    root = Path(os.environ[variable]).read_text()
    if not root:
        pytest.skip(f"the package for {variable} could not be fetched")
    return Path(root)


def skip_if_installed(library):
    with contextlib.suppress(OSError):
        ctypes.CDLL(library)
        pytest.skip(f"this machine has {library}")


def flatten(prefix, value):
    """The lines of a scenario. A list of dicts is numbered objects; any other, values in turn."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from flatten(f"{prefix}.{key}" if prefix else key, inner)
    elif isinstance(value, list) and all(isinstance(inner, dict) for inner in value):
        for number, inner in enumerate(value):
            yield from flatten(f"{prefix}{number}", inner)
    elif isinstance(value, list):
        yield f"{prefix} = {' | '.join(map(str, value))}\n"
    elif value is not None:
        yield f"{prefix} = {value}\n"


def fresh(value, source):
    return {"state": "fresh", "value": value, "source": source}


def backend(snapshot, name):
    (status,) = (entry for entry in snapshot["backends"] if entry["name"] == name)
    return status


def sensors(gpu):
    return {(entry["metric"], entry["name"]): entry.get("value") for entry in gpu["sensors"]}


class Rig:
    """Subclasses set BINARY, FAKE (its path), LIBRARY (its name when installed) and VARIABLE."""

    def __init__(self, folder):
        self.folder = folder
        self.tree = Tree(folder / "root")
        (folder / "lib").mkdir()
        self.env = {"LD_LIBRARY_PATH": str(folder / "lib"), self.VARIABLE: str(folder / "scenario")}
        self.stderr = ""

    def install(self, *gpus, without=(), **keys):
        """Puts the fake in place with this scenario, and without these symbols."""
        lines = flatten("", {"log": self.folder / "calls", "gpu": list(gpus)} | keys)
        (self.folder / "scenario").write_text("".join(lines))
        (self.folder / "calls").write_text("")
        image = self.FAKE.read_bytes()
        for symbol in without:
            # The first match is in the table of names that dlsym searches.
            name = b"\0" + symbol.encode() + b"\0"
            assert name in image
            image = image.replace(name, name.upper(), 1)
        (self.folder / "lib" / self.LIBRARY).write_bytes(image)
        return self

    def run(self, *arguments):
        result = gpukit.run(*arguments, "--root", self.tree.root, env=self.env, binary=self.BINARY)
        self.stderr = result.stderr
        return result.stdout

    def samples(self, count):
        """That many snapshots, of which the first is the first sample."""
        flags = ("--format", "json", "--window", "0", "--interval", "1ms", *gpukit.PATIENT)
        return [json.loads(line) for line in self.run(*flags, "--count", count).splitlines()]

    def history(self, count):
        """The only GPU in each of that many snapshots."""
        return [gpu for (gpu,) in (snapshot["gpus"] for snapshot in self.samples(count))]

    def calls(self, scope=""):
        """How often each function was called, up to 100 times an object, on objects in `scope`."""
        lines = (line.split(" ") for line in (self.folder / "calls").read_text().splitlines())
        return Counter(function for where, function in lines if where.startswith(scope))

    @contextlib.contextmanager
    def stream(self, *arguments, interval="20ms"):
        """Yields the running process and its snapshots, and checks that it ends well."""
        flags = ("--format", "json", "--window", "0", "--interval", interval, "--root")
        with (self.folder / "stderr").open("w") as errors:
            process = subprocess.Popen(
                [self.BINARY, *flags, self.tree.root, *arguments],
                stdout=subprocess.PIPE,
                stderr=errors,
                env=os.environ | self.env,
            )
        try:
            yield process, map(json.loads, process.stdout)
            process.send_signal(signal.SIGTERM)
            process.communicate(timeout=60)
        finally:
            process.kill()
            process.wait()
        self.stderr = (self.folder / "stderr").read_text()
        assert process.returncode == 0, self.stderr


def first(snapshots, holds):
    deadline = time.monotonic() + 60
    for snapshot in snapshots:
        if holds(snapshot):
            return snapshot
        assert time.monotonic() < deadline, snapshot
    raise AssertionError("gpukit ended")


def footprint(process):
    """Descriptors, threads and private bytes. A sample under way holds a few descriptors."""
    folder = Path(f"/proc/{process.pid}")
    status = dict(line.split(":", 1) for line in (folder / "status").read_text().splitlines())
    memory = int(status.get("RssAnon", status["VmRSS"]).split()[0]) * 1024
    return len(os.listdir(folder / "fd")), int(status["Threads"]), memory


def soak(rig, *fields):
    """Takes 10,000 samples, checks that nothing piles up, and returns the last."""
    flags = ("--fields", ",".join(["temperature_celsius", *fields]), *gpukit.PATIENT)
    with rig.stream(*flags, interval="1us") as (process, snapshots):
        for _ in range(1000):
            next(snapshots)
        before = footprint(process)
        for _ in range(9000):
            last = next(snapshots)
        descriptors, threads, memory = (
            b - a for a, b in zip(before, footprint(process), strict=True)
        )
    assert descriptors < 16
    assert threads < 16
    # One block of the heap a sample would be 288,000 bytes. A sanitizer holds freed memory back,
    # and looks for leaks itself when the process ends.
    assert gpukit.SANITIZED or memory < 280_000
    lines = rig.stderr.splitlines()
    assert len(lines) == len(set(lines))
    return last
