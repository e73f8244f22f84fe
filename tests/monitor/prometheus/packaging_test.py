"""A real Prometheus scraping `gpukit serve`, and the files in packaging/."""

import contextlib
import json
import os
import plistlib
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.broker.wire import Guest
from tests.support import gpukit
from tests.support.peers import unpacked, wait_for
from tests.support.prometheus import parse, promtool, scraper, serve
from tests.support.tree import Tree, write

ALERTS = Path("packaging/prometheus/alerts.yml").absolute()
DASHBOARD = Path("packaging/grafana/dashboard.json")


@contextlib.contextmanager
def prometheus(folder, server):
    """Yields a function that answers a PromQL query."""
    with scraper(folder, server, rules=[ALERTS]) as running:
        yield running.query


@pytest.fixture(scope="module")
def debian():
    return unpacked("packaging_checks")


def test_prometheus_answers_with_the_cards_values(tmp_path):
    tree = Tree(tmp_path / "root")
    device = tree.add_amd()
    with serve("--root", tree.root) as server, prometheus(tmp_path, server) as query:
        assert wait_for(lambda: query('gpukit_utilization_ratio{gpu="0"}')) == [0.37]
        assert query('gpukit_power_watts * on (id) gpukit_gpu_info{vendor="amd"}') == [36]
        write(device, {"power/runtime_status": "suspended"})
        wait_for(lambda: query('gpukit_gpu_state{state="suspended"}') == [1])
        assert query("gpukit_power_watts") == []


@contextlib.contextmanager
def busy_tenant():
    """Yields the status socket of a broker whose tenant holds memory."""
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        Path(folder, "conf").write_text("""
            version: 1
            status_socket { path: "status" }
            tenant { name: "a" socket { path: "a" } memory: "8MiB" }
        """)
        command = [gpukit.BINARY, "broker", "--sim", "--config", f"{folder}/conf"]
        with subprocess.Popen(command, stderr=subprocess.PIPE) as broker:
            try:
                wait_for(lambda: b"serving" in broker.stderr.readline())
                with contextlib.closing(Guest(f"{folder}/a").attach()) as guest:
                    assert guest.allocate(2 << 20) == 0
                    yield f"{folder}/status"
            finally:
                broker.terminate()


def test_every_dashboard_query_finds_data(tmp_path):
    dashboard = json.loads(DASHBOARD.read_text())
    queries = [target["expr"] for panel in dashboard["panels"] for target in panel["targets"]]
    assert len(queries) > 15
    for variable in dashboard["templating"]["list"][1:]:
        series, label = re.fullmatch(r"label_values\((.*), (\w+)\)", variable["query"]).groups()
        queries.append(f'label_replace({series}, "found", "yes", "{label}", ".+") and on (found) '
                       'label_replace(vector(1), "found", "yes", "", "")')  # fmt: skip
    with (
        busy_tenant() as status,
        serve("--demo", "--processes", "--tenants", status) as server,
        prometheus(tmp_path, server) as query,
    ):
        for text in queries:
            text = re.sub(r"\$(instance|gpu)", ".*", text).replace("$__range", "1h")
            print(text)
            wait_for(lambda text=text: query(text))


@pytest.mark.parametrize("file", [ALERTS, DASHBOARD])
def test_names_only_series_that_are_exported(file):
    exported = parse(subprocess.check_output(["tests/monitor/prometheus/every_series"], text=True))
    named = set(re.findall(r"gpukit_\w+", file.read_text()))
    assert len(named) > 5
    assert named <= set(exported)


def test_promtool_tests_every_alert():
    tests = ALERTS.with_name("alerts_test.yml")
    promtool("check", "rules", ALERTS)
    promtool("test", "rules", tests)
    alerts = re.findall(r"- alert: (\w+)", ALERTS.read_text())
    assert alerts == re.findall(r"- alertname: (\w+)", tests.read_text())


def check_arguments(command, *flags):
    """Runs a packaged command line, on a port and with GPUs of the test's choice."""
    assert command[0] == "serve"
    with serve(*command[1:], *flags) as server:
        return server.scrape()


def analyze(debian, unit, most_exposure):
    libraries = [
        "usr/lib/x86_64-linux-gnu/systemd",
        "usr/lib/x86_64-linux-gnu",
        "lib/x86_64-linux-gnu",
    ]
    env = {
        "LD_LIBRARY_PATH": os.pathsep.join(str(debian / path) for path in libraries),
        "SYSTEMD_UNIT_PATH": f"{unit.parent}:{debian}/lib/systemd/system",
    }
    for check in (
        ["verify", "--man=no", "--recursive-errors=no"],
        ["security", "--offline=yes", f"--threshold={most_exposure}"],
    ):
        command = [debian / "usr/bin/systemd-analyze", *check, unit]
        result = subprocess.run(command, env=env, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr
        assert "gpukit" not in result.stderr


@pytest.mark.parametrize("processes, most_exposure", [(False, 25), (True, 30)])
def test_systemd_accepts_the_unit_and_rates_it_hardened(debian, tmp_path, processes, most_exposure):
    folder = Path("packaging/systemd")
    unit = tmp_path / "gpukit.service"
    text = (folder / unit.name).read_text()
    unit.write_text(text.replace("/usr/local/bin/gpukit", str(gpukit.BINARY)))
    if processes:
        text = (folder / "processes.conf").read_text()
        drop_in = text.replace("/usr/local/bin/gpukit", str(gpukit.BINARY))
        write(tmp_path, {"gpukit.service.d/processes.conf": drop_in})
    analyze(debian, unit, most_exposure)

    (arguments,) = re.findall(r"^ExecStart=\S+ (.*) \$GPUKIT_FLAGS$", text, re.M)
    assert ("gpukit_process_info" in check_arguments(arguments.split(), "--demo")) == processes


def test_systemd_accepts_the_brokers_unit_and_rates_it_hardened(debian, tmp_path):
    unit = tmp_path / "gpukit-broker.service"
    text = Path("packaging/systemd", unit.name).read_text()
    # verify wants each program to exist, even one that may fail.
    unit.write_text(re.sub(r"(?m)^(Exec\w+=[-+]*)\S+", rf"\1{gpukit.BINARY}", text))
    analyze(debian, unit, most_exposure=30)


def test_launchd_job():
    file = Path("packaging/launchd/gpukit.serve.plist")
    job = plistlib.loads(file.read_bytes())
    assert job["Label"] == file.stem
    assert "gpukit_gpus" in check_arguments(job["ProgramArguments"][1:], "--demo")


def test_daemonset(debian, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path, str(debian / "usr/lib/python3/dist-packages")])
    import yaml

    daemons, policy = yaml.safe_load_all(Path("packaging/kubernetes/daemonset.yaml").read_text())
    pod = daemons["spec"]["template"]
    assert daemons["spec"]["selector"] == policy["spec"]["podSelector"]
    assert daemons["spec"]["selector"]["matchLabels"] == pod["metadata"]["labels"]
    (container,) = pod["spec"]["containers"]
    flags = container["args"]
    port = flags[flags.index("--listen") + 1].split(":")[1]
    assert port == str(container["ports"][0]["containerPort"])
    assert port == pod["metadata"]["annotations"]["prometheus.io/port"]

    # Lays out the container's files as its mounts would.
    node = Tree(tmp_path / "node")
    node.add_amd()
    (node.root / "etc").mkdir()
    (node.root / "etc/passwd").touch()
    sources = {volume["name"]: volume["hostPath"]["path"] for volume in pod["spec"]["volumes"]}
    for mount in container["volumeMounts"]:
        source, target = f"{node.root}{sources[mount['name']]}", f"{tmp_path}{mount['mountPath']}"
        Path(target).parent.mkdir(parents=True, exist_ok=True)
        if Path(source).is_dir():
            shutil.copytree(source, target, symlinks=True)
        else:
            shutil.copy(source, target)
    root = f"{tmp_path}{flags[flags.index('--root') + 1]}"
    assert "gpukit_utilization_ratio" in check_arguments(flags, "--root", root)
