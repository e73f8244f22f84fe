"""Our own client, through the sandbox and a broker, on the simulated driver."""

import re
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from tests.support.gpukit import BINARY
from tests.support.guest import CLIENT, SIM, guest, guest_command, python_guest

THREE_GPUS = """
    gpu { name: "First" minor: 2 }
    gpu { name: "Second" minor: 0 }
    gpu { name: "Third" minor: 1 }
"""


def test_call_sequence_of_nvidia_smi_from_a_static_program_with_no_environment():
    result = guest(CLIENT, "list", env={})
    assert re.fullmatch(r"GPU 0: Mock RTX PRO 6000 \(UUID: GPU-[-0-9a-f]{36}\)\n", result.stdout)


@pytest.mark.parametrize("command", ["threads", "inherit", "signals", "pointers"])
def test_client_suite(command):
    assert guest(CLIENT, command, flags=(*SIM, "--memory", "4GiB")).stdout == "ok\n"


def test_memory_ends_at_the_quota():
    assert guest(CLIENT, "fill", flags=(*SIM, "--memory", "8GiB")).stdout == "8 GiB\n"


def test_one_gpu_of_three_is_the_only_one_that_opens(tmp_path):
    (tmp_path / "three").write_text(THREE_GPUS)
    flags = (f"--sim={tmp_path / 'three'}", *SIM[1:])
    assert len(guest(CLIENT, "list", flags=flags).stdout.splitlines()) == 3
    flags += ("--gpu", "2")
    assert re.fullmatch(r"GPU 0: Third .*\n", guest(CLIENT, "list", flags=flags).stdout)
    code = "for n in range(3): print(attempt(lambda: os.open(f'/dev/nvidia{n}', os.O_RDWR)))"
    assert python_guest(code, flags=flags) == ["ENOENT", "ok", "ENOENT"]


def test_nodes_look_like_devices_however_they_are_named():
    code = """
        import mmap
        os.chdir("/dev")
        fd = os.open("../dev//nvidiactl", os.O_RDWR)
        folder = os.open("/dev", os.O_PATH)
        for status in os.lstat("./nvidiactl"), os.stat("nvidiactl", dir_fd=folder):
            print(os.major(status.st_rdev), os.minor(status.st_rdev))
        open("/tmp/nvidiactl", "w").write("mine")
        print(open("/tmp/nvidiactl").read(), attempt(lambda: mmap.mmap(fd, 4096)))
    """
    assert python_guest(code) == ["195", "255", "195", "255", "mine", "EINVAL"]
    assert "character special file c3:ff" in guest("stat", "-c%F %t:%T", "/dev/nvidiactl").stdout
    files = guest("cat", "/proc/driver/nvidia/params", "/proc/devices").stdout
    assert "ModifyDeviceFiles: 0" in files and " nvidia-uvm\n" in files


def test_a_node_that_is_opened_read_only_takes_calls_too():
    code = """
        import fcntl
        cards = bytearray(72)
        fcntl.ioctl(os.open("/dev/nvidiactl", os.O_RDONLY), 0xC04846C8, cards)
        open("/tmp/empty", "w")
        print(cards[0], attempt(lambda: fcntl.ioctl(open("/tmp/empty"), 0xC04846C8, cards)))
    """
    assert python_guest(code) == ["1", "ENOTTY"]


def test_calls_fail_once_the_broker_dies():
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        path = Path(folder, "broker.sock")
        with subprocess.Popen([BINARY, "broker", *SIM, "--socket", path]) as broker:
            try:
                while not path.exists():
                    assert broker.poll() is None
                    time.sleep(0.01)
                command = guest_command(CLIENT, "hold", flags=("--broker", path))
                holder = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
                assert holder.stdout.readline() == b"ready\n"
            finally:
                broker.kill()
        assert b"No such device" in holder.communicate(timeout=60)[1]
        assert holder.returncode == 1
