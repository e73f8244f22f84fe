"""The sandbox's limits, each reached and then passed."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.guest import guest, guest_command, python_guest


def test_shared_mappings_leave_the_program_its_descriptors():
    code = """
        import fcntl, mmap, resource
        fcntl.ioctl(os.open("/dev/nvidiactl", os.O_RDWR), 0xC04846C8, bytearray(72))
        resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 1024))
        before = len(os.listdir("/proc/self/fd"))
        kept = [mmap.mmap(-1, 4096) for _ in range(5000)]
        print(len(os.listdir("/proc/self/fd")) - before)
    """
    assert python_guest(code) == ["0"]


def test_pins():
    said = guest(Path("tests/broker/client/plane_dynamic").resolve(), "pin_limits").stderr
    assert said.count("spans more than 64 mappings") == 2
    assert "memory that another process may share" in said


BLOCKING = """
import fcntl, os, sys, threading
threading.stack_size(1 << 18)
node, done = os.open("/dev/nvidiactl", os.O_RDWR), []
def call():
    done.append(fcntl.ioctl(node, 0xC020462B, bytearray(12) + b"A" + bytearray(19)))
threads = [threading.Thread(target=call) for _ in range(int(sys.argv[1]))]
for thread in threads: thread.start()
for thread in threads: thread.join()
print(done.count(0), flush=True)
input()
"""


@pytest.mark.parametrize("calls", [500, 1500])
def test_blocked_calls_past_512_wait_and_none_is_lost(tmp_path, calls):
    # Every call that the broker has in flight stalls, so the others pile up behind them.
    profile = tmp_path / "profile"
    profile.write_text('fault { call: "NV_ESC_RM_ALLOC" times: 64 stall_ms: 3000 }')
    flags = (f"--sim={profile}",)
    command = guest_command(sys.executable, "-ISc", BLOCKING, calls, flags=flags)
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as launcher:
        assert int(launcher.stdout.readline()) == calls
        assert len(os.listdir(f"/proc/{launcher.pid}/task")) <= 512 + 8
        launcher.communicate(b"\n")
    assert launcher.returncode == 0
