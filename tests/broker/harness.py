"""A broker on three simulated GPUs, in the test's own folder."""

import contextlib
import os
import re
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.broker import wire
from tests.support.gpukit import BINARY
from tests.support.peers import wait_for

MIB = 1 << 20
NO_MEMORY, NOT_SUPPORTED = 0x51, 0x56
HARMLESS, STALLS, CRASHES, UNKNOWN = 0x214, 0x13E, 0x101, 0x12345
UUID = "GPU-00000000-0000-4000-8000-00000000000c"
A, B, C = "0000:01:00.0", "0000:0b:00.0", "0000:c1:00.0"
PROFILE = f"""
gpu {{ minor: 2 pci_address: "{A}" }}
gpu {{ minor: 0 pci_address: "{B}" }}
gpu {{ minor: 1 pci_address: "{C}" uuid: "{UUID}" }}
fault {{ call: "NV0000_CTRL_CMD_SYSTEM_GET_BUILD_VERSION_V2" stall_ms: 600000 }}
fault {{ call: "NV0000_CTRL_CMD_SYSTEM_GET_BUILD_VERSION" crash: true }}
"""
FLAGS = ("--sim=profile", "--config", "conf")


def tenant(name, more="", path=None, access=""):
    return f'tenant {{ name: "{name}" socket {{ path: "{path or name}" {access} }} {more} }}'


def configure(*lines):
    Path("conf").write_text("\n".join(["version: 1", 'status_socket { path: "status" }', *lines]))


def status(name):
    return wire.tenants("status")[name]


def process_status(pid):
    try:
        return dict(re.findall(r"(\w+):\s*(.*)", Path(f"/proc/{pid}/status").read_text()))
    except OSError:
        return {"State": "Z"}


def has_ended(pid):
    return process_status(pid)["State"].startswith("Z")


class Broker:
    def __init__(self, arguments, env):
        self.output = Path(tempfile.mkdtemp(dir=".")) / "log"
        with self.output.open("w") as log:
            self.process = subprocess.Popen(
                [BINARY, "broker", *arguments], stderr=log, env=os.environ | env
            )

    def log(self):
        return self.output.read_text()

    def wait_for(self, pattern, count=1):
        def seen():
            assert self.process.poll() is None, self.log()
            return re.findall(pattern, self.log())[count - 1 :]

        return wait_for(seen)[0]

    def reload(self):
        before = len(re.findall("reloaded: ", self.log()))
        self.process.send_signal(signal.SIGHUP)
        return self.wait_for("gpukit: (.*reloaded: .*)\n", before + 1)

    def workers(self):
        found = {pid: process_status(pid) for pid in os.listdir("/proc") if pid.isdigit()}
        return {
            facts["Name"].removeprefix("gpukit:"): int(pid)
            for pid, facts in found.items()
            if facts.get("PPid") == str(self.process.pid)
        }


@pytest.fixture(autouse=True)
def folder(monkeypatch):
    """Its path is short enough for sockets."""
    with tempfile.TemporaryDirectory(dir="/tmp") as name, contextlib.chdir(name):
        monkeypatch.delenv("NOTIFY_SOCKET", raising=False)
        Path("profile").write_text(PROFILE)
        yield


@pytest.fixture
def start():
    brokers = []

    def start(*lines, flags=FLAGS, env=None, keep_file=False):
        if not keep_file:
            configure(*lines)
        brokers.append(Broker(flags, env or {}))
        brokers[-1].wait_for("serving .*\n")
        return brokers[-1]

    yield start
    for broker in brokers:
        broker.process.terminate()
        assert broker.process.wait(wire.PATIENCE) in (0, -signal.SIGKILL), broker.log()
        assert not re.search("Sanitizer|runtime error", broker.log()), broker.log()
