"""The files of packaging/pcp, in PCP's own tools."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.monitor.nvml.machine import GPU, OTHER_GPU, Machine
from tests.support.pcp import parse_values, pmcd_with_agent
from tests.support.peers import unpacked
from tests.support.schedulers import add_slurm_process
from tests.support.tree import write

FILES = Path("packaging/pcp").absolute()


@pytest.fixture(scope="module")
def pcp(tmp_path_factory):
    """Job 71 works on a sound GPU, and job 72 idles on one that has failed."""
    idle = {"util": 0, "encoder": 0, "decoder": 0, "compute": [], "field145": 1}
    machine = Machine(tmp_path_factory.mktemp("node"))
    machine.install(GPU | {"sample": [{"pid": 900, "sm": 40}]}, OTHER_GPU | idle)
    write(machine.tree.root, {"etc/passwd": "ada:x:4321:100::/:/bin/sh"})
    add_slurm_process(machine.tree, 900, 71, "0")
    add_slurm_process(machine.tree, 910, 72, "1")
    with pmcd_with_agent("--root", machine.tree.root, env=machine.env) as running:
        running.fetch("gpukit.gpu.util")
        yield running


@pytest.mark.parametrize(
    "report, row",
    [
        ("gpukit", "gpu0 NVIDIA Test 1 ok 65 9000 24000 57 140"),
        ("gpukit-processes", "gpu0::900 train ada 40 100"),
        ("gpukit-workloads", "gpu0::71::ada 1 40 100"),
    ],
)
def test_pmrep(pcp, report, row):
    usr = unpacked("pcp_python") / "usr"
    libraries = [usr / "lib", usr / "lib/x86_64-linux-gnu", usr / "../lib/x86_64-linux-gnu"]
    env = {
        "PYTHONHOME": str(usr),
        "PYTHONPATH": str(usr / "lib/python3/dist-packages"),
        "LD_LIBRARY_PATH": os.pathsep.join(map(str, libraries)),
        # ctypes finds only installed libraries by name, and otherwise looks in the process.
        "LD_PRELOAD": "libpcp.so.3 libpcp_import.so.1",
    }
    command = [usr / "bin/python3.11", pcp.packages / "usr/bin/pmrep", "-h", f"unix:{pcp.socket}"]
    command += ["-c", FILES / "pmrep.conf", "-s", "1", f":{report}"]
    text = subprocess.check_output(command, env=os.environ | pcp.env | env, text=True)
    assert row in " ".join(text.split())


def test_pmlogconf_makes_an_archive_with_them(pcp):
    (pcp.folder / "groups/gpukit").mkdir(parents=True)
    shutil.copy(FILES / "pmlogconf", pcp.folder / "groups/gpukit/summary")
    pcp.ask("pmlogconf", "-c", "-d", pcp.folder / "groups", "logger.conf")
    pcp.ask("pmlogger", "-c", "logger.conf", "-s", 1, "-l", "logger.log", "archive")
    logged = parse_values(pcp.tool("pminfo", "-a", "archive", "-f", "gpukit"))
    assert logged["gpukit.gpu.util"] == {"gpu0": 65, "gpu1": 0}
    assert logged["gpukit.workload.util"] == {"gpu0::71::ada": 40}


def test_pmie_names_the_sick_gpu_and_the_idle_job(pcp):
    rules = pcp.folder / "rules"
    shutil.copytree(pcp.packages / "etc/pcp/pmieconf/global", rules / "global")
    (rules / "gpukit").mkdir()
    shutil.copy(FILES / "pmieconf", rules / "gpukit/rules")
    for setting in [
        ("global", "delta", "0.1 sec"),
        ("global", "syslog_action", "no"),
        ("global", "user_action", "yes"),
    ]:
        pcp.tool("pmieconf", "-r", rules, "-f", "pmie.conf", "modify", *setting)
    said = pcp.ask("pmie", "-c", "pmie.conf", "-T", "3 sec")
    assert sorted(line.split("@")[0] for line in said.splitlines()) == [
        "GPU is allocated but idle [gpu1::72::ada::gres/gpu]",
        "GPU is degraded or has failed [gpu1]",
    ]
