"""gpukit vmm, tools/vm-demo, tools/vm-milestones, the manual's example, and the harness."""

import json
import os
import pty
import re
import select
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.gpukit import BINARY, run
from tools.vm import kit
from tools.vm.machine import PATIENCE, GuestError, Machine

DEMO = Path("tools/vm-demo").absolute()
ENV = os.environ | {"GPUKIT_VM_FILES": str(kit.FILES)}
LISTING = "GPU 0: Mock RTX PRO 6000 (UUID: GPU-12345678-9abc-4def-8012-3456789abcde)"


def call(*command):
    return subprocess.run(command, capture_output=True, text=True, env=ENV)


def test_the_demo_gives_a_shell_in_which_gpukit_lists_the_mock_gpu():
    terminal, other_end = pty.openpty()

    def read_until(pattern):
        screen = b""
        while not re.search(pattern, screen):
            assert select.select([terminal], [], [], PATIENCE)[0], screen
            screen += os.read(terminal, 4096)
        return screen

    streams = dict.fromkeys(["stdin", "stdout", "stderr"], other_end)
    with subprocess.Popen([DEMO, "--gpukit", BINARY], env=ENV, **streams) as demo:
        try:
            read_until(rb"guest# ")
            os.write(terminal, b"gpukit --timeout 60s\n")
            assert b"Mock RTX PRO 6000" in read_until(rb"NAME[\s\S]*guest# ")
            os.write(terminal, b"exit 3\n")
            assert demo.wait(PATIENCE) == 3
        finally:
            demo.terminate()


def test_the_demo_names_wrong_usage(tmp_path):
    for arguments, message in [
        (["--gpukit"], "--gpukit"),
        (["--gpukit", tmp_path / "none"], "cannot run"),
        (["--gpukit", BINARY, "--bind", tmp_path / "none"], "is not a folder"),
        (["--gpukit", BINARY, "--ram-mib", "1"], "at least 256"),
        (["--gpukit", BINARY, "--memory", "lots"], "'lots' is not a size"),
    ]:
        result = call(DEMO, *arguments)
        assert (result.returncode, message in result.stderr) == (2, True), result.stderr


def test_vmm_names_wrong_usage(tmp_path):
    broker = ["--broker", "unused.sock"]
    for arguments, status, message in [
        (["--", "true"], 2, "--broker must name"),
        ([*broker, "--ram", "1000KiB", "--", "true"], 2, "whole number of MiB"),
        ([*broker, "--window", "3GiB", "--", "true"], 2, "power of two"),
        ([*broker, "--", "true", "-m", "1G"], 2, "give the guest's memory with --ram"),
        ([*broker, "--", "true", "-daemonize"], 2, "in the background instead"),
        ([*broker, "--", "true", "-incoming", "defer"], 2, "cannot carry the GPU's pages"),
        ([*broker, "--", tmp_path / "qemu"], 1, "cannot run"),
    ]:
        result = call(BINARY, "vmm", *arguments)
        assert (result.returncode, message in result.stderr) == (status, True), result.stderr


def test_milestones_runs_the_program_in_the_guest(tmp_path):
    """A script stands in for nvidia-smi. It knows only the first milestone."""
    program = tmp_path / "nvidia-smi"
    program.write_text(
        f"""#!/bin/sh
        [ -d /sys/module/nvidia_shim -a -e "$LD_LIBRARY_PATH/libnvidia-ml.so.1" ] || exit 9
        true </dev/nvidia0 && grep -q 550.163.01 /proc/driver/nvidia/version && echo '{LISTING}'"""
    )
    (tmp_path / "libnvidia-ml.so.550.163.01").touch()
    result = call("tools/vm-milestones", "--gpukit", BINARY, tmp_path)
    verdicts = re.findall("^(PASS|FAIL|SKIP) 550.163.01 in a VM", result.stdout, re.MULTILINE)
    assert verdicts == ["PASS", "FAIL", "FAIL", "SKIP"], result.stdout + result.stderr
    assert result.returncode == 1


def test_milestones_runs_pytorch_in_the_guest(tmp_path):
    """A module stands in for PyTorch. It finds the GPU only in the guest, and moves no tensor."""
    (tmp_path / "torch.py").write_text(
        "import os, types\n__version__ = 0\n"
        "cuda = types.SimpleNamespace(is_available=lambda: os.path.exists('/dev/nvidia0'))"
    )
    for name in "nvidia-smi", "libnvidia-ml.so.550.163.01", "libcuda.so.550.163.01":
        (tmp_path / name).touch()
    flags = "--gpukit", BINARY, "--python", sys.executable
    result = call("env", f"PYTHONPATH={tmp_path}", "tools/vm-milestones", *flags, tmp_path)
    verdicts = re.findall(r"^(\w+) 550.163.01 in a VM: milestone [34]", result.stdout, re.MULTILINE)
    assert verdicts == ["PASS", "FAIL"], result.stdout + result.stderr


def test_the_manuals_firecracker_example_reaches_its_broker(tmp_path):
    manual = Path("docs/guide/vm.md").read_text()
    (machine,) = map(json.loads, re.findall(r"```json\n(.*?)```", manual, re.DOTALL))
    (config,) = re.findall(r"```textproto\n(.*?)```", manual, re.DOTALL)
    (tmp_path / "config").write_text(config)
    listing = run("broker", "--sim", "--config", tmp_path / "config", "--check").stdout
    socket = f"{machine['vsock']['uds_path']}_9999"
    assert f"/root/{socket}," in listing and f"--vm-socket {socket} " in manual


def test_the_harness(tmp_path):
    options = {"shares": [Path(sys.prefix), tmp_path], "env": {"WORD": "a 'b'"}}
    with pytest.raises(GuestError, match="Kernel panic"), Machine("6_12", **options) as vm:
        result = vm.run('echo "$WORD"; printf %s "\\\\\t\u00e9" >&2; exit 7', status=None)
        assert result == (7, "a 'b'\n", "\\\t\u00e9")
        assert vm.run(f"{sys.executable} -ISc 'print(6 * 7)'").stdout == "42\n"
        assert "Read-only" in vm.run(f"touch {tmp_path}/file", status=1).stderr

        assert vm.run("cat /proc/sys/kernel/panic_on_warn").stdout == "1\n"
        vm.run("echo 512 >/proc/sys/kernel/tainted")  # As after a warning.
        with pytest.raises(GuestError, match="tainted: 0x200"):
            vm.check_kernel()
        vm.run("echo c >/proc/sysrq-trigger")
