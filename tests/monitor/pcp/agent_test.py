"""The agent behind a real pmcd, as PCP's own clients see it."""

import contextlib
import json
import os
import re
import subprocess

import pytest

from tests.support import gpukit
from tests.support.hung_driver import HUNG_DRIVER, hanging
from tests.support.pcp import installation, pmcd_with_agent
from tests.support.peers import wait_for
from tests.support.tree import Tree, drm_client, write

AFRESH = ("--max-age", "0")


@pytest.fixture(scope="module")
def demo():
    with pmcd_with_agent("--demo", pmns_flags=["--darwin-names"]) as pcp:
        yield pcp


@pytest.fixture
def tree(tmp_path):
    return Tree(tmp_path / "root")


def instances(pcp, metric):
    text = pcp.ask("pminfo", "-f", metric)
    return {name: int(number) for number, name in re.findall(r'inst \[(\d+) or "(.*?)"\]', text)}


def labels(pcp, metric):
    found = re.findall(r'or "(.*?)"\] labels (.*)', pcp.ask("pminfo", "-l", metric))
    return {name: json.loads(text) for name, text in found}


@pytest.mark.parametrize("root", ["gpukit", "darwin"])
def test_count_names_instances_and_values_of_a_real_card(tree, root):
    tree.add_capture("amdgpu-sysfs/rx6900xt")
    with pmcd_with_agent("--root", tree.root, pmns_flags=["--darwin-names"]) as pcp:
        assert pcp.fetch(f"{root}.hinv.ngpu") == {f"{root}.hinv.ngpu": {None: 1}}
        for name in ("util", "memory.used", "memory.free"):
            assert pcp.ask("pminfo", f"{root}.gpu.{name}") == f"{root}.gpu.{name}\n"
            assert instances(pcp, f"{root}.gpu.{name}") == {"gpu0": 0}
        values = pcp.fetch(root)
    for name, expected in {
        "gpu.util": 3,
        "gpu.activity": 3,
        "gpu.memory.used": 668274688,
        "gpu.memory.free": 17163091968 - 668274688,
        "hinv.gpu.vram": 17163091968,
        "hinv.gpu.vendor": "amd",
        "gpu.temperature.core": 56,
        "gpu.temperature.hotspot": 59,
        "gpu.power.draw": 36,
        "gpu.clock.core": 500,
        "gpu.fan.rpm": 0,
    }.items():
        assert values[f"{root}.{name}"] == {"gpu0": expected}, name
    assert values[f"{root}.source"]["gpu0::gpu.util"] == "sysfs"


def test_descriptors(demo):
    def describe(name):
        return " ".join(demo.ask("pminfo", "-md", f"gpukit.{name}").split()[2:])

    gpus, none = "InDom: 450.6 0x70800006", "InDom: PM_INDOM_NULL 0xffffffff"
    for name, pmid, kind, indom, rest in [
        ("hinv.ngpu", "4.0", "32-bit unsigned int", none, "discrete Units: count"),
        ("gpu.util", "19.0", "32-bit unsigned int", gpus, "instant Units: none"),
        ("gpu.memory.used", "19.1", "64-bit unsigned int", gpus, "instant Units: byte"),
        ("gpu.memory.free", "19.2", "64-bit unsigned int", gpus, "instant Units: byte"),
        ("hinv.gpu.model", "4.1", "string", gpus, "discrete Units: none"),
        ("hinv.gpu.vram", "4.2", "64-bit unsigned int", gpus, "discrete Units: byte"),
        ("gpu.activity", "19.3", "32-bit unsigned int", gpus, "instant Units: none"),
        ("gpu.power.energy", "19.15", "double", gpus, "counter Units: none"),
        ("gpu.clock.core", "19.17", "double", gpus, "instant Units: count x 10^6 / sec"),
        ("gpu.fan.rpm", "19.20", "double", gpus, "instant Units: count / min"),
    ]:  # fmt: skip
        assert describe(name) == f"450.{pmid} Data Type: {kind} {indom} Semantics: {rest}"


def test_published_names_keep_their_numbers(demo):
    published = """
        hinv.gpu.id 30.0  hinv.gpu.uuid 30.1  hinv.gpu.vendor 30.2  hinv.gpu.driver 30.3
        gpu.state 30.4  gpu.throttle.active 30.5  gpu.throttle.reasons 30.6  gpu.nprocs 30.7
        engine.util 31.0  sensor.value 32.0  partition.name 33.0  partition.uuid 33.1
        partition.memory.total 33.2  partition.memory.used 33.3  proc.name 34.0  proc.user 34.1
        proc.container 34.2  proc.pod 34.3  proc.partition 34.4  proc.util 34.5
        proc.memory.used 34.6  proc.memory.shared_used 34.7  proc.engine.util 35.0  source 36.0
        backend.state 37.0  backend.message 37.1  demo 38.0  proc.namespace 34.8  proc.pod_name 34.9
        proc.container_name 34.10  proc.job 34.11  workload.nprocs 50.0  workload.util 50.1
        workload.memory.used 50.2  workload.memory.shared_used 50.3  allocation.units 51.0
        allocation.idle 51.1"""
    listed = {
        root: set(re.findall(rf"{root}\.(\S+) PMID: 450\.(\S+)", demo.ask("pminfo", "-m", root)))
        for root in ("gpukit", "darwin")
    }
    assert set(re.findall(r"(\S+) (\S+)", published)) < listed["gpukit"] == listed["darwin"]


def test_everything_has_help(demo):
    names = demo.ask("pminfo", "gpukit").split()
    described = re.findall(
        r"^(\S+) \[.{10,}\]\nHelp:\n.{10,}", demo.ask("pminfo", "-tT", "gpukit"), re.M
    )
    assert described == names
    for name in ("used", "free"):
        assert "Apple Silicon" in demo.ask("pminfo", "-T", f"gpukit.gpu.memory.{name}")
    assert "One instance for each GPU" in demo.ask("pminfo", "-t", "450.6")


def test_demo_is_marked_and_its_sleeping_gpu_has_no_values(demo):
    values = demo.fetch("gpukit")
    assert values["gpukit.demo"] == {None: 1}
    assert values["gpukit.gpu.state"]["gpu3"] == "suspended"
    assert values["gpukit.hinv.gpu.model"]["gpu3"] == "Demo Radeon 8GB"
    assert list(values["gpukit.gpu.util"]) == ["gpu0", "gpu1", "gpu2"]
    assert values["gpukit.engine.util"]["gpu2::video"] > 0
    assert values["gpukit.proc.engine.util"]["gpu1::1873::gfx"] > 0
    assert values["gpukit.backend.state"] == {"demo": "ok"}
    wanted = {"vendor": "intel", "id": "0000:0b:00.0", "gpu": 2, "demo": True}
    assert wanted.items() <= labels(demo, "gpukit.gpu.util")["gpu2"].items()


def test_first_answer_has_rates():
    with pmcd_with_agent("--demo", "--max-age", "1h") as pcp:
        assert pcp.fetch("gpukit.gpu.power.draw")["gpukit.gpu.power.draw"]["gpu0"] > 70


def test_no_gpu_is_a_count_of_zero(tree):
    with pmcd_with_agent("--root", tree.root) as pcp:
        values = pcp.fetch("gpukit.hinv.ngpu", "gpukit.gpu.util", "gpukit.demo")
    assert list(values.values()) == [{None: 0}, {}, {None: 0}]


def test_missing_value_is_not_zero_and_logs_nothing(tree):
    device = tree.add_amd()
    with pmcd_with_agent("--root", tree.root, *AFRESH) as pcp:
        assert pcp.fetch("gpukit")["gpukit.gpu.temperature.core"] == {"gpu0": 56}
        log = pcp.log.read_text()
        write(device, {"hwmon/hwmon3/temp1_input": ""})
        assert pcp.fetch("gpukit")["gpukit.gpu.temperature.core"] == {}
        assert pcp.log.read_text() == log


def test_instances_keep_their_numbers_when_a_gpu_leaves(tree):
    tree.add_amd(0, "0000:03:00.0")
    tree.add_amd(1, "0000:04:00.0", {"gpu_busy_percent": 81})
    with pmcd_with_agent("--root", tree.root, *AFRESH) as pcp:
        assert pcp.fetch("gpukit.gpu.util")["gpukit.gpu.util"] == {"gpu0": 37, "gpu1": 81}
        tree.remove_card(0, "0000:03:00.0")
        wait_for(lambda: instances(pcp, "gpukit.gpu.util") == {"gpu1": 1})
        tree.add_amd(0, "0000:03:00.0")
        wait_for(lambda: instances(pcp, "gpukit.gpu.util") == {"gpu0": 0, "gpu1": 1})
        assert labels(pcp, "gpukit.gpu.util")["gpu1"]["id"] == "0000:04:00.0"


def test_processes_keep_their_numbers_and_their_names_stay_text(tree):
    tree.add_amd()
    client = drm_client(7, engine_gfx="5 ns", resident_vram="100 MiB")
    tree.add_process(900, b'a"b\x1b[2J\xff', {3: client})
    with pmcd_with_agent("--root", tree.root) as pcp:
        values = pcp.fetch("gpukit.proc")
        before = instances(pcp, "gpukit.proc.name")
    assert values["gpukit.proc.name"] == {"gpu0::900": r'a"b\x1b[2J\xff'}
    assert values["gpukit.proc.memory.used"] == {"gpu0::900": 100 << 20}
    assert values["gpukit.proc.util"] == {"gpu0::900": 0}

    tree.add_process(12, "earlier", {3: drm_client(8, engine_gfx="5 ns")})
    with pmcd_with_agent("--root", tree.root) as pcp:
        assert len(pcp.fetch("gpukit.proc.name")["gpukit.proc.name"]) == 2
        assert before.items() < instances(pcp, "gpukit.proc.name").items()


def test_awkward_engine_name_keeps_the_labels(tree):
    tree.add_amd()
    name = '"%s\\'
    tree.add_process(900, "job", {3: drm_client(7) + f"\ndrm-engine-{name}:\t5 ns"})
    with pmcd_with_agent("--root", tree.root) as pcp:
        pcp.fetch("gpukit.proc.engine.util")
        (own,) = labels(pcp, "gpukit.proc.engine.util").values()
    assert (own["engine"], own["pid"], own["vendor"]) == (name, "900", "amd")


def test_hung_source_is_try_again_and_pmcd_keeps_the_agent(tree):
    busy = tree.add_amd() / "gpu_busy_percent"
    flags = ("--root", tree.root, "--timeout", "5m", *AFRESH)
    with contextlib.ExitStack() as stack:
        with hanging(busy):
            pcp = stack.enter_context(pmcd_with_agent(*flags, env=HUNG_DRIVER))
            assert "Try again" in pcp.ask("pminfo", "-f", "gpukit.hinv.ngpu", check=False)
        wait_for(lambda: pcp.fetch("gpukit.gpu.util")["gpukit.gpu.util"] == {"gpu0": 37})
        log = pcp.log.read_text()
        with hanging(busy):
            for _ in range(3):
                assert "Try again" in pcp.ask("pminfo", "-f", "gpukit.gpu.util", check=False)
        wait_for(lambda: pcp.fetch("gpukit.gpu.util")["gpukit.gpu.util"] == {"gpu0": 37})
        assert pcp.log.read_text() == log


def test_pmval_reads_back_what_pmlogger_wrote(tree):
    tree.add_capture("amdgpu-sysfs/rx580")
    with pmcd_with_agent("--root", tree.root) as pcp:
        pcp.fetch("gpukit.hinv.ngpu")
        (pcp.folder / "config").write_text("log mandatory on 200 msec { gpukit }\n")
        pcp.ask("pmlogger", "-c", "config", "-s", "5", "-l", "pmlogger.log", "archive")
        pcp.stop()
        for name, expected in {"util": 11, "memory.used": 536870912, "power.draw": 41.045}.items():
            text = pcp.tool(
                "pmval", "-U", "archive", "-i", "gpu0", "-f", "3", "-w", "16", f"gpukit.gpu.{name}"
            )
            logged = re.findall(r"^\d\d:\d\d:\d\d\.\d+ +([\d.]+) *$", text, re.M)
            assert len(logged) >= 3, text
            assert set(map(float, logged)) == {expected}
        assert '"vendor":"amd"' in pcp.tool("pminfo", "-a", "archive", "-l", "gpukit.gpu.util")


def test_other_domain():
    with pmcd_with_agent("--demo", domain=301) as pcp:
        assert pcp.ask("pminfo", "-m", "gpukit.gpu.util") == "gpukit.gpu.util PMID: 301.19.0\n"
        assert pcp.fetch("gpukit.hinv.ngpu") == {"gpukit.hinv.ngpu": {None: 4}}
        assert pcp.ask("pminfo", "darwin", check=False).count("darwin.") == 0


def test_recording_is_served_in_order_and_stays_at_its_end(tree, tmp_path):
    device = tree.add_amd()
    recording = tmp_path / "recording"
    for busy in (10, 20):
        write(device, {"gpu_busy_percent": busy})
        gpukit.run("record", recording, "--root", tree.root, "--count", 1, *gpukit.PATIENT)
    with pmcd_with_agent("--replay", recording, *AFRESH) as pcp:
        seen = [pcp.fetch("gpukit.gpu.util")["gpukit.gpu.util"]["gpu0"] for _ in range(3)]
    assert seen == [10, 20, 20]


@pytest.mark.parametrize("domain", [0, 511, "x"])
def test_domain_out_of_range(domain):
    assert "from 1 to 510" in gpukit.run("pmda", "pmns", "--domain", domain, status=2).stderr


def test_agent_without_pmcd_ends_with_an_error():
    with installation() as pcp:
        command = [gpukit.BINARY, "pmda", "--demo"]
        env = os.environ | pcp.env
        result = subprocess.run(command, input=b"", capture_output=True, env=env, timeout=60)
    assert result.returncode == 1
    assert b"no pmcd answers" in result.stderr
