"""The Helm chart, under a real kubelet, on one simulated GPU."""

import json
import re
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.containers.cluster import TOOLS, WORKLOAD, Cluster, machine, write_images
from tests.support.prometheus import parse, promtool

CHART = "packaging/helm/gpukit"
PODS = "namespaces/default/pods"
MEMORY, SHARE = "gpukit.dev/gpu-memory", "gpukit.dev/gpu-share"
OPERATOR = "monitoring.coreos.com"
GIB = 1 << 30
VALUES = {
    "image": {"pullPolicy": "Never"},
    "sharing": {"driverFlags": ["--sim", "--sim-driver=535.261.03"]},
    "monitor": {"hostNetwork": True},
}


def helm(*words):
    values = [f"--set-json={key}={json.dumps(value)}" for key, value in VALUES.items()]
    command = [TOOLS / "bin/helm", *words, "gpukit", CHART, *values]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def kind_of_operator(kind):
    plural = kind.lower() + "s"
    schema = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}
    return {
        "metadata": {"name": f"{plural}.{OPERATOR}"},
        "spec": {
            "group": OPERATOR,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [version],
        },
    }


@pytest.fixture(scope="module")
def cluster():
    with tempfile.TemporaryDirectory(dir="/var/tmp") as name:
        folder = Path(name)
        rendered = helm("template", "--kube-version=1.34.3", f"--api-versions={OPERATOR}/v1")
        (folder / "chart.yaml").write_text(rendered)
        write_images(folder, re.search(r"image: (.*)", rendered)[1])
        notes = helm("install", "--dry-run=client")
        handler = notes[notes.rindex("[plugins.") :].replace("= true", "= false")
        with machine(folder, handler) as vm:
            cluster = Cluster(vm, folder)
            for kind in "ServiceMonitor", "PrometheusRule":
                cluster.create(
                    "customresourcedefinitions",
                    kind_of_operator(kind),
                    "apis/apiextensions.k8s.io/v1",
                )
            cluster.until(f"kubectl apply --server-side -f {folder}/chart.yaml")
            yield cluster


def offered(cluster):
    return int(cluster.get("nodes/node")["status"]["allocatable"].get(MEMORY, 0))


def add_pod(cluster, name, limits, **spec):
    container = {
        "name": "main",
        "image": WORKLOAD,
        "imagePullPolicy": "Never",
        "command": ["client", "keep"] if limits else ["sleep", "1d"],
        "env": [{"name": "GPUKIT_MEMORY", "value": "200GiB"}],
        "resources": {"limits": limits},
    }
    spec |= {
        "runtimeClassName": "gpukit",
        "hostNetwork": True,
        "terminationGracePeriodSeconds": 1,
        "tolerations": [{"operator": "Exists"}],
        "containers": [container],
    }
    greedy = {"gpukit.dev/memory": "200GiB", "io.kubernetes.cri.sandbox-name": "large"}
    cluster.create(PODS, {"metadata": {"name": name, "annotations": greedy}, "spec": spec})


def await_phase(cluster, name, phase):
    def status():
        found = cluster.get(f"{PODS}/{name}")["status"]
        return found["phase"] == phase and found

    return cluster.wait(status, f"{name} to be {phase}")


def tenants(cluster):
    listed = cluster.vm.run("gpukit tenant list --format json", None)
    found = json.loads(listed.stdout or "{}").get("tenants", [])
    return {one["name"].removeprefix("pod_default_"): one for one in found}


def fill(cluster, name, status=0):
    return cluster.vm.run(f"kubectl exec {name} -- client fill", status).stdout


def kill(cluster, command):
    cluster.vm.run(f"kill -9 $(ps | awk '/[g]pukit {command} --/ {{ print $1; exit }}')")


def holds(cluster, expected):
    def same():
        return {
            name: one["memory_used_bytes"] // GIB for name, one in tenants(cluster).items()
        } == expected

    cluster.wait(same, f"the tenants to hold {expected}")


def test_pods_get_their_own_quotas_which_outlast_restarts_and_end_with_them(cluster):
    slices = cluster.wait(lambda: offered(cluster), "the plugin")
    add_pod(cluster, "small", {MEMORY: 3, SHARE: 70})
    add_pod(cluster, "large", {MEMORY: slices - 5})
    add_pod(cluster, "plain", {})
    for name in "small", "large", "plain":
        await_phase(cluster, name, "Running")
    holds(cluster, {"small": 1, "large": 1})
    assert fill(cluster, "small") == "2 GiB\n"
    assert fill(cluster, "large") == f"{slices - 6} GiB\n"
    assert fill(cluster, "plain", 1) == ""
    shares = {name: one["compute_share"] for name, one in tenants(cluster).items()}
    assert shares == {"small": 70, "large": 100 * (slices - 5) // slices}

    add_pod(cluster, "forced", {MEMORY: 4}, nodeName="node")  # Past the scheduler.
    assert MEMORY in await_phase(cluster, "forced", "Failed")["message"]
    add_pod(cluster, "third", {MEMORY: 4})
    cluster.wait(
        lambda: f"Insufficient {MEMORY}" in json.dumps(cluster.get(f"{PODS}/third")),
        "the scheduler",
    )

    series = parse(
        cluster.wait(lambda: cluster.fetch("http://127.0.0.1:9835/metrics"), "the monitor")
    )
    limits = {
        labels["tenant"]: value for labels, value in series["gpukit_tenant_memory_limit_bytes"]
    }
    assert limits["pod_default_small"] == 3 * GIB

    # The monitor reads no simulated card, so it gets a made-up one at the same address.
    card = "sys/devices/pci0000:00/0000:01:00.0"
    cluster.vm.run(f"""
        mkdir /tree && cd /tree && mkdir -p {card} sys/bus/pci/devices && ln -s /var /proc .
        printf 'DRIVER=nvidia\\nPCI_ID=10DE:2684\\nPCI_SLOT_NAME=0000:01:00.0\\n' >{card}/uevent
        echo 0x030000 >{card}/class && ln -s /tree/{card} sys/bus/pci/devices/""")
    series = parse(cluster.vm.run("gpukit --root /tree --timeout 30s --format prometheus").stdout)
    assert {
        (labels["namespace"], labels["pod"], labels["container"], labels["resource"]): value
        for labels, value in series["gpukit_allocation_units"]
    } == {("default", "small", "main", MEMORY): 3, ("default", "large", "main", MEMORY): slices - 5}

    # Neither disturbs a pod that is running.
    def jobs():
        return {name: one["jobs"] for name, one in tenants(cluster).items()}

    before = jobs()
    cluster.vm.run("killall kubelet; while pidof kubelet; do usleep 100000; done")
    kill(cluster, "device-plugin")
    cluster.vm.run("cluster kubelet")
    cluster.until("grep -c 'offering.*gpu-memory' /var/log/pods/*device-plugin*/*/1.log")
    cluster.until("kubectl exec small -- sleep 0")
    assert jobs() == before
    assert fill(cluster, "small") == "2 GiB\n"

    cluster.vm.run("kubectl delete pod --wait=false large")
    await_phase(cluster, "third", "Running")
    holds(cluster, {"small": 1, "third": 1})

    kill(cluster, "broker")
    cluster.until("kubectl exec third -- client fill")
    assert {name: one["memory_limit_bytes"] for name, one in tenants(cluster).items()} == {
        "small": 3 * GIB,
        "third": 4 * GIB,
    }


def test_the_alerts_and_the_service_monitor_are_installed(cluster, tmp_path):
    def installed(kinds):
        return cluster.get(f"namespaces/default/{kinds}/gpukit", f"apis/{OPERATOR}/v1")["spec"]

    (tmp_path / "rules").write_text(json.dumps(installed("prometheusrules")))
    promtool("check", "rules", tmp_path / "rules")
    assert "GpuFailed" in (tmp_path / "rules").read_text()
    service = cluster.get("namespaces/default/services/gpukit-monitor")
    assert installed("servicemonitors")["selector"]["matchLabels"] == service["metadata"]["labels"]
