"""Each way to be sick gives the right verdict, exit status and alert. Real cards give none."""

import json
from pathlib import Path

import pytest

from tests.monitor.nvml.machine import FIRST, GPU, Machine
from tests.support import gpukit
from tests.support.prometheus import parse, promtool
from tests.support.tree import write

STATUS = {"ok": 0, "degraded": 1, "failed": 2, "unknown": 3}
ACTION = "4,2,6,-;NVRM: Xid (PCI:0000:01:00): 154, action changed from 0x%d (a) to 0x%d (b)"
WELL = GPU | {"max_pcie_width": 8}


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def check(machine, state, *flags):
    arguments = ("check", "--root", machine.tree.root, *gpukit.PATIENT, *flags)
    return gpukit.run(*arguments, env=machine.env, status=STATUS[state]).stdout


def expect(machine, state, *codes):
    (gpu,) = json.loads(check(machine, state, "--format", "json"))["gpus"]
    assert gpu["health"]["state"] == state
    assert [reason["code"] for reason in gpu["health"]["reasons"]] == list(codes)
    assert all(reason["remedy"] for reason in gpu["health"]["reasons"])
    assert check(machine, state).startswith(state.upper())

    series = [
        {"series": f"{name}{{{','.join(f'{k}={json.dumps(v)}' for k, v in labels.items())}}}"}
        | {"values": f"{value:f}x20"}
        for name, family in parse(machine.run("--format", "prometheus", *gpukit.PATIENT)).items()
        for labels, value in family
    ]
    firing = 'ALERTS{alertstate="firing"%s}'
    query = "count(%s) or vector(0)" % (
        firing % ("" if state == "ok" else f',alertname="Gpu{state.title()}"')
    )
    wanted = [{"labels": "{}", "value": int(state != "ok")}]
    test = {"interval": "1m", "input_series": series}
    test["promql_expr_test"] = [{"expr": query, "eval_time": "19m", "exp_samples": wanted}]
    rules = str(Path("packaging/prometheus/alerts.yml").absolute())
    (machine.folder / "test.yml").write_text(json.dumps({"rule_files": [rules], "tests": [test]}))
    promtool("test", "rules", machine.folder / "test.yml")


@pytest.mark.parametrize(
    ("keys", "verdict"),
    [
        ({}, "ok"),
        ({"throttle": 0x4}, "ok"),
        ({"nvmlDeviceGetFanSpeed_v2": 999}, "ok"),
        *(({"xid": [code, 0] * 4}, "ok") for code in (13, 31, 43)),
        ({"xid": [79, 0]}, "failed xid_79"),
        ({"xid": [94, 0]}, "degraded xid_94"),
        ({"nvmlDeviceGetUtilizationRates": 15}, "failed lost"),
        ({"nvmlDeviceGetUtilizationRates": 16}, "failed lost"),
        *(({"nvmlDeviceGetHandleByPciBusId_v2": code}, "failed lost") for code in (8, 15, 16, 999)),
        ({"nvmlDeviceGetHandleByPciBusId_v2": 4}, "unknown no_readings"),
        ({"nvmlDeviceGetUtilizationRates": 999, "nvmlDeviceGetPowerUsage": 999}, "failed lost"),
        ({"nvmlDeviceGetTotalEccErrors": 999}, "unknown failed_reads"),
        ({"nvmlDeviceGetFieldValues": 10}, "unknown failed_reads"),
        ({"ecc1": 2}, "failed ecc_uncorrected"),
        ({"field230": 1}, "failed needs_reset"),
        ({"field230": 2}, "failed needs_reboot"),
        ({"field230": 3}, "degraded needs_drain"),
        ({"field144": 1}, "degraded memory_repair_pending"),
        ({"field31": 1}, "degraded memory_repair_pending"),
        ({"rows_pending": 0, "rows_failed": 1}, "failed memory_repair_failed"),
        ({"field29": 50, "field30": 10}, "failed retired_pages"),
        ({"field91": 2, "field162_0": 0, "field162_1": 3}, "degraded link_errors"),
        ({"field91": 1, "field163_0": 5000}, "degraded link_retries"),
        ({"throttle": 0x20}, "degraded thermal_slowdown"),
        ({"throttle": 0x80}, "degraded power_brake"),
        ({"max_pcie_width": 16}, "degraded narrow_link"),
        ({"max_pcie_width": 16, "util": 0, "ecc1": None}, "ok"),
    ],
    ids=str,
)
def test_nvidia(machine, keys, verdict):
    machine.add_card()
    expect(machine.install(WELL | keys), *verdict.split())


@pytest.mark.parametrize("code", [15, 16, 999])
def test_a_gpu_that_fails_every_call(machine, code):
    machine.add_card()
    write(machine.folder, {"fault": code})
    expect(machine.install(WELL | {"fault": machine.folder / "fault"}), "failed", "lost")
    doctor = gpukit.run("doctor", "--root", machine.tree.root, env=machine.env).stdout
    assert "No problems" not in doctor and "reboot" in doctor


@pytest.mark.parametrize("code", [9, 18])
def test_a_driver_that_does_not_start_is_not_ok(machine, code):
    machine.add_card()
    expect(machine.install(WELL, nvmlInit_v2=code), "unknown", "no_readings")


@pytest.mark.parametrize(
    ("records", "verdict"),
    [
        (["4,1,5,-;NVRM: Xid (PCI:0000:01:00): 79, pid=1, off the bus"], "failed xid_79"),
        (["4,1,5,-;NVRM: Xid (PCI:0000:01:00 GPU-I:05): 94, pid=7194"], "degraded xid_94"),
        (["4,1,5,-;NVRM: Xid (PCI:0000:02:00): 79, of another GPU"], "ok"),
        (["4,1,5,-;NVRM: Xid (PCI:0000:01:00): 64, x", ACTION % (3, 0)], "failed xid_64"),
        (["4,1,5,-;NVRM: Xid (PCI:0000:01:00): 48, x", ACTION % (0, 1), ACTION % (1, 0)], "ok"),
        ([ACTION % (0, 3)], "ok"),
        (["12,1,5,-;NVRM: Xid (PCI:0000:01:00): 79, written by a program"], "ok"),
        (["4,1,5,-;NVRM: Xid (PCI:0000:01:00): 119, x", "4,2,6,-;NVRM: loading NVIDIA"], "ok"),
    ],
)
def test_xids_from_before_the_start_count(machine, records, verdict):
    machine.add_card(FIRST)
    write(machine.tree.root, {"dev/kmsg": "\n".join(records), "proc/uptime": "100.0 1.0"})
    expect(machine.install(WELL), *verdict.split())


@pytest.mark.parametrize(
    ("files", "verdict"),
    [
        ({"ras/umc_err_count": "ue: 0\nce: 9"}, "ok"),
        ({"power/runtime_status": "suspended"}, "ok"),
        ({"ras/umc_err_count": "ue: 1\nce: 0"}, "failed ecc_uncorrected"),
        ({"ras/aca_umc": "ue: 0\nce: 0\nde: 2"}, "failed ecc_uncorrected"),
        ({"ras/umc_err_count": b""}, "unknown failed_reads"),
        (
            {"ras/umc_err_count": "ue: 7\nce: 0", "ras/gfx_err_count": b""},
            "failed ecc_uncorrected failed_reads",
        ),
        ({"ras/aca_xgmi_wafl": "ue: 1\nce: 0\nde: 0"}, "degraded link_errors"),
        ({"ras/gpu_vram_bad_pages": "0x1 : 0x1000 : P"}, "degraded memory_repair_pending"),
        ({"ras/gpu_vram_bad_pages": "0x1 : 0x1000 : F"}, "failed memory_repair_failed"),
        ({"current_link_width": 63, "config": b"\xff" * 64}, "failed lost"),
        (
            {"current_link_width": 4, "max_link_width": 16, "../max_link_width": 16},
            "degraded narrow_link",
        ),
        ({"current_link_width": 4, "max_link_width": 16, "../max_link_width": 4}, "ok"),
    ],
    ids=str,
)
def test_amd(machine, files, verdict):
    machine.tree.add_amd(files=files)
    expect(machine, *verdict.split())


def test_a_card_that_is_off_the_bus_and_has_lost_its_driver(machine):
    machine.tree.add_pci(FIRST, "", "10DE:2330", files={"config": b"\xff" * 64})
    expect(machine, "failed", "lost")


def test_a_missing_gpu_fails_and_no_gpu_or_wrong_usage_is_unknown(machine):
    assert "no GPU was found" in check(machine, "unknown")
    machine.tree.add_amd()
    check(machine, "ok", "--expect", 1)
    assert "found 1 of 8 GPUs" in check(machine, "failed", "--expect", 8)
    check(machine, "failed", "--expect", 1, "--vendor", "nvidia")
    check(machine, "unknown", "--no-such-flag")


def test_the_verdict_is_in_every_view_and_in_a_recording(machine):
    machine.tree.add_amd(files={"ras/umc_err_count": "ue: 1\nce: 0"})
    machine.run("record", machine.folder / "kept", "--count", 1, *gpukit.PATIENT)
    replay = ("--replay", machine.folder / "kept")
    assert "uncorrected ECC or RAS errors: 1" in gpukit.run(*replay).stdout
    assert gpukit.run(*replay, "--format", "csv").stdout.endswith(",failed\n")
    gpukit.run("check", *replay, status=2)


@pytest.mark.parametrize("vendor", ["amdgpu-sysfs", "intel-sysfs"])
def test_every_real_card_is_ok(tmp_path, vendor):
    captures = [path for path in gpukit.capture(vendor).iterdir() if list(path.glob("card*"))]
    assert len(captures) > 3
    for path in captures:
        (tmp_path / path.name).mkdir()
        machine = Machine(tmp_path / path.name)
        machine.tree.add_capture(f"{vendor}/{path.name}")
        expect(machine, "ok")
