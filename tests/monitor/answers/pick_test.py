"""`gpukit pick`, through the real binary and the fake NVML."""

import pytest

from tests.monitor.nvml.machine import GPU, MIB, Machine
from tests.support.gpukit import PATIENT, run

IDLE = GPU | {"util": 0, "used": 2 * MIB, "free": 23598 * MIB, "compute": None}


@pytest.fixture
def machine(tmp_path):
    gpus = [GPU, IDLE | {"ecc1": 3}, IDLE | {"used": 300 * MIB, "free": 23300 * MIB}, IDLE]
    return Machine(tmp_path).install(
        *(
            gpu | {"pci": f"00000000:0{n + 1}:00.0", "uuid": f"GPU-{n}"}
            for n, gpu in enumerate(gpus)
        )
    )


def pick(machine, *flags, status=0):
    flags = ("--root", machine.tree.root, *PATIENT, *flags)
    return run("pick", *flags, env=machine.env, status=status)


def test_free_healthy_gpus_are_ready_for_cuda_visible_devices(machine):
    assert pick(machine).stdout == "GPU-3\n"
    assert pick(machine, "-n", "2").stdout == pick(machine, "-n2").stdout == "GPU-3,GPU-2\n"
    assert pick(machine, "--gpu", "0,2").stdout == "GPU-2\n"
    assert pick(machine, "-n", "3", "--free", "8GiB").stdout == "GPU-3,GPU-2,GPU-0\n"


def test_a_slurm_job_picks_among_its_own(machine):
    machine.env |= {"SLURM_JOB_ID": "7", "SLURM_JOB_GPUS": "0,2"}
    assert pick(machine).stdout == "GPU-2\n"


def test_too_few_print_nothing_and_say_why(machine):
    result = pick(machine, "-n", "3", status=1)
    assert result.stdout == ""
    assert "2 of 3; GPU 0 has 1 process; GPU 1 is not healthy: uncorrected ECC" in result.stderr


def test_made_up_and_recorded_gpus(tmp_path):
    result = run("pick", "--demo", *PATIENT, "--vendor", "amd")
    assert result.stdout == "0000:c1:00.0\n" and "made up" in result.stderr
    run("record", tmp_path / "r", "--demo", *PATIENT, "--count", "1")
    assert run("pick", "--replay", tmp_path / "r", "--free", "1GiB").stdout.startswith("GPU-0000")


@pytest.mark.parametrize("flags", [("-n", "0"), ("-n", "two"), ("--free", "lots"), ("2",)])
def test_wrong_usage(flags):
    assert run("pick", "--demo", *flags, status=2).stdout == ""
