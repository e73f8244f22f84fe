"""tools/milestones must fail when it should. Scripts stand in for NVIDIA's programs."""

import os
import shutil
import sys
from pathlib import Path

from tests.broker.sim.stand_ins import call, script, verdicts
from tests.support.gpukit import BINARY

MILESTONES = Path("tools/milestones").absolute()
LISTING = "GPU 0: Mock RTX PRO 6000 (UUID: GPU-12345678-9abc-4def-8012-3456789abcde)"


def test_milestones_states_the_licence_and_refuses_wrong_folders(tmp_path):
    assert "only together with NVIDIA hardware" in call(MILESTONES, "--help").stdout
    for arguments, message in [
        ([], "name the folder"),
        ([tmp_path / "none"], "is not a folder"),
        ([tmp_path], "there is no libnvidia-ml.so.VERSION"),
        ([tmp_path, "--python", tmp_path / "none"], "cannot run"),
        ([tmp_path, "--gpukit"], "needs a value"),
        ([tmp_path, "--only", "both"], "takes sandbox or vm"),
    ]:
        result = call(MILESTONES, *arguments)
        assert (result.returncode, message in result.stderr) == (2, True), result.stderr


def test_milestones_runs_each_version_with_its_own_program(tmp_path):
    for version, says in [("535.261.03", LISTING), ("550.163.01", "No devices found.")]:
        folder = tmp_path / "user space" / version
        script(folder / "bin/nvidia-smi", f"test -e /dev/nvidia0 && echo '{says}'")
        script(folder / f"lib/libnvidia-ml.so.{version}", "")
    result = call(MILESTONES, "--gpukit", BINARY, "--only", "sandbox", tmp_path / "user space")
    assert result.returncode == 1
    assert len(verdicts(result)) == 10, result.stderr
    assert verdicts(result)[4].startswith(
        "SKIP 535.261.03: milestones 3 and 4: there is no libcuda"
    )
    passed = [line for line in verdicts(result) if line.startswith("PASS")]
    assert passed == ["PASS 535.261.03: milestone 1, nvidia-smi -L"], result.stderr


def test_milestones_leaves_the_vm_to_its_own_tool(tmp_path):
    script(tmp_path / "tools/vm-milestones", 'echo "FAIL in a VM: $*"; exit 1')
    milestones = shutil.copy(MILESTONES, tmp_path / "tools")
    for name in "libnvidia-ml.so.550.163.01", "libcuda.so.595.45.04":
        script(tmp_path / "files" / name, "")
    result = call(milestones, "--gpukit", BINARY, "--only", "vm", tmp_path / "files")
    skipped, failed = verdicts(result)
    assert skipped.startswith("SKIP 595.45.04 in a VM")
    assert failed.endswith(str((tmp_path / "files").resolve()))
    assert result.returncode == 1


# It finds a GPU if the driver's file is there, and gives up after an undocumented control.
FAKE_TORCH = """
import fcntl, os, struct, types
__version__ = "0"
cuda = types.SimpleNamespace(is_available=lambda: os.path.exists("/dev/nvidia0"))
def arange(count):
    file, call = os.open("/dev/nvidiactl", os.O_RDWR), bytearray(32)
    fcntl.ioctl(file, 0xC020462B, call)
    client = struct.unpack_from("I", call, 8)[0]
    fcntl.ioctl(file, 0xC020462A, bytearray(struct.pack("3I20x", client, client, 0x809909)))
    raise SystemExit(7)
"""


def test_milestones_names_the_step_and_the_call_at_which_cuda_stops(tmp_path):
    script(tmp_path / "user space/libcuda.so.550.163.01", "")
    script(tmp_path / "site/torch.py", FAKE_TORCH)
    flags = ["--gpukit", BINARY, "--only", "sandbox", "--python", sys.executable]
    command = [MILESTONES, *flags, tmp_path / "user space"]
    result = call(*command, env=os.environ | {"PYTHONPATH": str(tmp_path / "site")})
    assert result.returncode == 1
    skipped, driver, available, tensor = verdicts(result)
    assert skipped.startswith("SKIP 550.163.01: milestones 1 and 2: there is no libnvidia-ml")
    assert driver.startswith("FAIL 550.163.01: CUDA's driver API: exit status 1")
    assert available == "PASS 550.163.01: milestone 3, PyTorch finds the GPU"
    assert tensor.startswith("FAIL 550.163.01: milestone 4")
    assert 'exit status 7 after "torch.cuda.is_available(): ok"' in tensor
    assert tensor.endswith("NV_ESC_RM_CONTROL control 0x809909, which no open header names")
    assert "has none; see --python" in verdicts(call(*command))[-1]
