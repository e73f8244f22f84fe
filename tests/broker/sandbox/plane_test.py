"""Our own client shares pages with the simulated GPU, through the sandbox and a broker."""

import json
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.support.gpukit import BINARY, SANITIZED, run, snapshot
from tests.support.guest import SIM, guest, guest_command
from tests.support.peers import wait_for

STATIC = Path("tests/broker/client/plane").resolve()
PLANE = Path("tests/broker/client/plane_dynamic").resolve()
FLAGS = (*SIM, "--memory", "64MiB")


@pytest.mark.parametrize("command", ["round_trip", "event", "quota", "fork", "pins"])
def test_plane_suite(command):
    assert guest(PLANE, command, flags=FLAGS).stdout == "ok\n"


def test_round_trip_on_a_hopper(tmp_path):
    (tmp_path / "profile").write_text("gpu { architecture: 0x180 implementation: 0 }")
    flags = f"--sim={tmp_path}/profile", *SIM[1:]
    assert guest(PLANE, "round_trip", flags=flags).stdout == "ok\n"


@pytest.mark.skipif(SANITIZED, reason="the sanitizer has taken the addresses that it maps")
def test_managed_memory():
    assert guest(PLANE, "managed", flags=FLAGS).stdout == "ok\n"


def test_1500_mappings():
    assert guest(PLANE, "mappings").stdout == "ok\n"


def test_a_bad_address_faults_the_channel_and_says_why():
    assert "a write to 0x1000, which is not mapped" in guest(PLANE, "fault").stderr


def test_a_real_descriptor_is_no_way_round_the_broker():
    assert guest(STATIC, "detours").stderr.count("refused NV_ESC_") == 5


@pytest.mark.skipif(SANITIZED, reason="no program is static under a sanitizer")
def test_a_static_program_maps_memory_and_is_told_why_it_cannot_pin():
    assert guest(STATIC, "event", env={}).stdout == "ok\n"
    assert "it is linked statically" in guest(STATIC, "round_trip", status=1).stderr


@pytest.mark.parametrize("route", [(), ("--direct",)])
def test_a_trace_has_each_pin_once(route):
    trace = run("trace", "capture", *SIM, *route, "--", PLANE, "round_trip").stdout
    pins = [call for call in map(json.loads, trace.splitlines()) if call.get("cmd") == 0x27]
    assert [call["result"] for call in pins] == [0, 0]


def test_transfers_make_no_calls_and_a_killed_guest_returns_everything():
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        path, status = Path(folder, "tenant"), Path(folder, "status")

        def tenant():
            return snapshot("--tenants", status, "--window", "0")["tenants"][0]

        broker = subprocess.Popen(
            [BINARY, "broker", *SIM, "--socket", path, "--status-socket", status]
        )
        try:
            wait_for(lambda: path.exists() and status.exists())
            command = guest_command(PLANE, "steady", flags=("--broker", path))
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            with subprocess.Popen(command, text=True, **pipes) as program:
                assert program.stdout.readline() == "ready\n"
                before = tenant()
                assert before["calls"] > 0 and 0 < before["copied_bytes"] < 1 << 20
                assert before["pinned_used_bytes"] >= 12 << 20
                for _ in range(3):
                    print(file=program.stdin, flush=True)
                    assert program.stdout.readline() == "done\n"
                assert tenant() == before
                program.kill()
            held = ("memory_used_bytes", "pinned_used_bytes", "objects", "descriptors")
            wait_for(lambda: not any(map(tenant().__getitem__, held)))
        finally:
            broker.terminate()
            broker.wait()
