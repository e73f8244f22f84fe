"""The two checking tools must fail when they should. Scripts stand in for NVIDIA's programs."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.gpukit import BINARY

MILESTONES = Path("tools/milestones").absolute()
HARDWARE_CHECK = Path("tools/hardware_check.py").absolute()
LISTING = "GPU 0: Mock RTX PRO 6000 (UUID: GPU-12345678-9abc-4def-8012-3456789abcde)"


def script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def call(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, timeout=240, **options)


def verdicts(result):
    lines = result.stdout.splitlines()
    return [line for line in lines if line.startswith(("PASS", "FAIL", "SKIP"))]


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


INFERENCE = {
    "tokens": [1, 2],
    "logits_sha256": "aa",
    "distance_from_cpu": 1e-5,
    "tokens_per_second": 200,
}


def fake_python(path, brokered, direct=None):
    """It knows each piece of code by a word in it. `brokered` replaces some of its answers."""
    direct = {
        "cuMemAlloc": "context: ok",
        "Transformer": INFERENCE,
        "base_prefix": ["/dev/shm", "/tmp/no such folder", "/usr"],
        "__version__": "2.7.1",
        "is_available": "True",
        "zeros": "tensor([0.], device='cuda:0')",
    } | (direct or {})
    body = ""
    for word, answer in direct.items():
        for route, text in ("direct", answer), ("broker", brokered.get(word, answer)):
            if text is not None:
                text = text if isinstance(text, str) else json.dumps(text)
                script(path.parent / f"{word}.{route}", f"cat <<'END'\n{text}\nEND")
        body += f'case $2 in *{word}*) exec "{path.parent}/{word}.${{ROUTE:-direct}}" ;; esac\n'
    return script(path, body)


def hardware_check(
    tmp_path, temperature=45, source="nvml", brokered="", quota=1024, python=None, direct=None
):
    script(
        tmp_path / "bin/nvidia-smi",
        """case $1 in
             --query-gpu=uuid*) echo "GPU-1, A, 8192, 0, 45, [N/A], [N/A]" ;;
             --query-gpu=memory.total) echo "$QUOTA" ;;
             *) echo "GPU 0: A$BROKERED" ;;
           esac""",
    )
    values = {
        "memory_total_bytes": 8 << 30,
        "memory_used_bytes": 0,
        "temperature_celsius": temperature,
    }
    metrics = {name: {"value": value, "source": source} for name, value in values.items()}
    snapshot = json.dumps({"gpus": [{"uuid": "GPU-1", "name": "A", "metrics": metrics}]})
    gpukit = script(
        tmp_path / "bin/gpukit",
        f"""case $1 in
              --format) echo '{snapshot}' ;;
              run) echo "$1 $2 $3" >>{tmp_path}/runs
                   while [ "$1" != -- ]; do shift; done; shift
                   ROUTE=broker QUOTA={quota} BROKERED='{brokered}' "$@" ;;
            esac""",
    )
    path = f"{tmp_path}/bin:{os.environ['PATH']}"
    command = [sys.executable, HARDWARE_CHECK, "--gpukit", gpukit, tmp_path / "results"]
    command += ["--python", fake_python(tmp_path / "venv/python", python or {}, direct)]
    return call(*command, env=os.environ | {"PATH": path})


def test_hardware_check_keeps_its_results_and_never_overwrites_them(tmp_path):
    result = hardware_check(
        tmp_path, python={"Transformer": INFERENCE | {"tokens_per_second": 150}}
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert verdicts(result)[-1] == (
        "PASS milestone 5-inference: outputs match; "
        "150.0 tokens/s through the broker, 200.0 directly, ratio 0.750"
    )
    assert "SKIP telemetry through rm: no --static" in verdicts(result)
    assert (tmp_path / "results/summary.txt").read_text().splitlines() == verdicts(result)
    assert (tmp_path / "results/1-list-broker.out").read_text() == "GPU 0: A\n"
    # Every run of Python gets the one folder that the sandbox would hide.
    assert (tmp_path / "runs").read_text().splitlines()[-5:] == ["run --bind /dev/shm"] * 5
    again = hardware_check(tmp_path)
    assert (again.returncode, "is not empty" in again.stderr) == (2, True)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"temperature": 60}, "temperature.gpu is 60, not 45"),
        ({"source": "sysfs"}, "came from sysfs, not nvml"),
        ({"brokered": "B"}, "1-list-direct.out and 1-list-broker.out differ"),
        ({"brokered": " ERR!"}, "2-table-broker.out shows an error"),
        ({"quota": 8192}, "a quota of 1024MiB shows as ['8192']"),
        ({"direct": {"__version__": None}}, "PyTorch in --python: exit status"),
        ({"python": {"is_available": "False"}}, "3-available-broker.out has 'False'"),
        ({"direct": {"is_available": "False"}}, "3-available-direct.out has 'False'"),
        ({"python": {"zeros": None}}, "see 4-tensor-broker.out"),
        ({"python": {"cuMemAlloc": "other"}}, "unlike steps-driver-broker.out"),
        ({"python": {"Transformer": INFERENCE | {"tokens": [1, 3]}}}, "the tokens differ"),
        ({"python": {"Transformer": INFERENCE | {"logits_sha256": "ab"}}}, "the logits differ"),
        (
            {"direct": {"Transformer": INFERENCE | {"distance_from_cpu": float("nan")}}},
            "a logit is nan away from the CPU's",
        ),
    ],
)
def test_hardware_check_fails_on_a_difference(tmp_path, fault, message):
    result = hardware_check(tmp_path, **fault)
    assert result.returncode == 1
    assert any(line.startswith("FAIL") and message in line for line in verdicts(result))
