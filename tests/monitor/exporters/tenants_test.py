"""A tenant's memory, objects, calls and refusals reach every exporter."""

import contextlib
import os
import pwd
import re
import subprocess
import tempfile
from pathlib import Path

from tests.monitor.top.terminal import Terminal
from tests.support import prometheus
from tests.support.gpukit import BINARY, PATIENT, run, snapshot
from tests.support.guest import CLIENT, SIM, guest, guest_command
from tests.support.pcp import pmcd_with_agent
from tests.support.peers import wait_for

GPU = "0000:01:00.0"
CONFIG = """version: 1
    status_socket {{ path: "{0}/status" }}
    tenant {{ name: "alice" socket {{ path: "{0}/alice" }} gpu: "0" memory: "2GiB" }}
"""


@contextlib.contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def test_tenant_reaches_every_exporter(tmp_path):
    with tempfile.TemporaryDirectory(dir="/tmp") as folder, contextlib.ExitStack() as stack:
        (tmp_path / "config").write_text(CONFIG.format(folder))
        stack.enter_context(running([BINARY, "broker", *SIM, "--config", tmp_path / "config"]))
        flags = ("--demo", "--tenants", f"{folder}/status")
        wait_for(lambda: "tenants" in snapshot(*flags))
        alice = ("--broker", f"{folder}/alice")
        guest(CLIENT, "fill", flags=alice)  # Ends in one refusal.
        wait_for(lambda: snapshot(*flags)["tenants"][0]["objects"] == 0)
        command = guest_command(CLIENT, "keep", flags=alice)
        assert stack.enter_context(running(command, stdout=subprocess.PIPE)).stdout.readline()

        (tenant,) = wait_for(lambda: [t for t in snapshot(*flags)["tenants"] if t["objects"] == 4])
        assert (tenant["memory_used_bytes"], tenant["memory_limit_bytes"]) == (1 << 30, 2 << 30)
        calls, refusals = tenant["calls"], tenant["refusals"]
        assert calls > 40 and refusals >= 1

        ((process,),) = (job["processes"] for job in tenant["jobs"])
        assert Path(f"/proc/{process['pid']}/comm").read_text() == "client\n"
        user = pwd.getpwuid(os.getuid()).pw_name
        row = rf"alice +{GPU} +1\.0 GiB +2\.0 GiB +1 +4 +{calls} +{refusals}"
        job = rf"alice +2 +{user} +{process['pid']} +client +{GPU} +1\.0 GiB"
        table = run(*flags, *PATIENT).stdout
        assert re.search(row, table) and re.search(job, table)
        with prometheus.serve(*flags, "--processes") as server:
            series = server.scrape()
            with contextlib.closing(Terminal(tmp_path)) as terminal:
                terminal.start("--host", "{}:{}".format(*server.address))
                terminal.shows(row)
                terminal.press("t")
                terminal.shows(job, without="Processes")
                terminal.quit()
        with pmcd_with_agent(*flags) as pcp:
            fetched = pcp.fetch("gpukit.tenant")
        for prometheus_name, pcp_name, expected in [
            ("memory_used_bytes", "memory.used", 1 << 30),
            ("objects", "objects.used", 4),
            ("calls_total", "calls", calls),
            ("refusals_total", "refusals", refusals),
            ("quota_refusals_total", "quota_refusals", refusals),
            ("worker_restarts_total", "restarts", 0),
            ("copied_bytes_total", "copied", tenant["copied_bytes"]),
        ]:
            name = f"gpukit_tenant_{prometheus_name}"
            assert prometheus.value(series, name, tenant="alice") == expected
            assert fetched[f"gpukit.tenant.{pcp_name}"] == {"alice": expected}
        holder = {"id": GPU, "user": user, "program": "client"}
        for name, labels in [
            ("gpu", {"id": GPU}),
            ("job", holder),
            ("process", holder | {"pid": str(process["pid"])}),
        ]:
            family = f"gpukit_tenant_{name}_memory_used_bytes"
            assert prometheus.value(series, family, tenant="alice", **labels) == 1 << 30
        for name, expected in [
            ("gpu.memory.used", 1 << 30),
            ("proc.memory.used", 1 << 30),
            ("proc.pid", process["pid"]),
            ("proc.user", user),
        ]:
            assert list(fetched[f"gpukit.tenant.{name}"].values()) == [expected]
        run("record", tmp_path / "recording", "--count", 1, *flags, *PATIENT)
        assert snapshot("--replay", tmp_path / "recording")["tenants"] == [tenant]


def test_broker_that_is_down_is_named_once_and_costs_no_gpu(tmp_path):
    flags = ("--demo", "--tenants", "/no/such/socket")
    result = run(*flags, *PATIENT, "--count", 3, "--interval", "1ms")
    assert result.stderr.count("/no/such/socket") == 1 and "Demo Radeon" in result.stdout
    assert snapshot(*flags)["backends"][-1]["state"] == "failed"
