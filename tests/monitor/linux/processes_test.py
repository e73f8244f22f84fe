"""Processes from DRM fdinfo."""

import os
import subprocess
import time

import pytest

from tests.support.gpukit import snapshot
from tests.support.stream import stream
from tests.support.tree import Tree, drm_client, link, write

CLIENT = drm_client(7, resident_vram="100 MiB", engine_gfx="5 ns")
CONTAINER = "ab12" * 16
POD = "0c1d2e3f-1111-2222-3333-444455556666"


@pytest.fixture
def tree(tmp_path):
    tree = Tree(tmp_path)
    tree.add_amd()
    return tree


def processes(tree, gpu=0):
    return snapshot("--root", tree.root)["gpus"][gpu]["processes"]


def test_user_command_and_full_name(tree):
    write(tree.root, {"etc/passwd": "root:x:0:0::/:/bin/sh\nada:x:1234:1::/:/bin/sh"})
    files = {"status": "Uid:\t1234\t0\t0\t0", "cmdline": b"/opt/a-rather-long-program\0-m\0x y\0"}
    tree.add_process(900, "a-rather-long-p", {3: CLIENT}, files=files)
    (process,) = processes(tree)
    assert process == {
        "pid": 900,
        "name": "a-rather-long-program",
        "command": "/opt/a-rather-long-program -m x y",
        "uid": 1234,
        "user": "ada",
        "source": "fdinfo",
        "memory_bytes": 100 << 20,
        "utilization_percent": 0,
        "engines": {"gfx": 0},
    }


@pytest.mark.parametrize(
    ("cgroup", "container", "pod"),
    [
        ("0::/user.slice/session-2.scope", None, None),
        (f"0::/system.slice/docker-{CONTAINER}.scope", CONTAINER, None),
        (f"0::/machine.slice/libpod-{CONTAINER}.scope/container", CONTAINER, None),
        (f"4:memory:/kubepods/burstable/pod{POD}/{CONTAINER}\n0::/", CONTAINER, POD),
        (
            f"0::/kubepods.slice/kubepods-pod{POD.replace('-', '_')}.slice/crio-{CONTAINER}.scope",
            CONTAINER,
            POD,
        ),
    ],
)
def test_container_or_cgroup(tree, cgroup, container, pod):
    tree.add_process(900, "app", {3: CLIENT}, files={"cgroup": cgroup})
    (process,) = processes(tree)
    assert process["cgroup"] == cgroup.split("\n")[0].split(":")[2]
    assert (process.get("container_id"), process.get("pod_id")) == (container, pod)


@pytest.mark.parametrize(
    ("holders", "blamed"),
    [
        ([(1, "systemd", 0), (400, "systemd-logind", 1), (900, "kwin", 1)], 900),
        ([(500, "Xorg", 1), (900, "game", 1)], 900),
        ([(400, "systemd-logind", 1), (500, "Xorg", 1)], 500),
        ([(30, "worker", 900), (900, "trainer", 1), (901, "worker", 900)], 900),
    ],
)
def test_shared_client_counts_once_for_the_process_to_blame(tree, holders, blamed):
    for pid, name, parent in holders:
        tree.add_process(pid, name, {3: CLIENT, 4: CLIENT}, parent=parent)
    assert [(p["pid"], p["memory_bytes"]) for p in processes(tree)] == [(blamed, 100 << 20)]


def test_same_client_id_on_two_gpus_is_two_clients(tree):
    tree.add_amd(1, "0000:04:00.0")
    tree.add_process(900, "a", {3: CLIENT})
    tree.add_process(901, "b", {3: drm_client(7, "0000:04:00.0")}, node="renderD129")
    assert [[p["pid"] for p in processes(tree, gpu)] for gpu in (0, 1)] == [[900], [901]]


def test_only_descriptors_that_link_to_a_gpus_node_count(tree):
    folder = tree.add_process(900, "npu-user", files={"fdinfo/3": CLIENT})
    link(folder / "fd/3", "/dev/accel/accel0")
    tree.add_process(901, "elsewhere", {3: drm_client(1, "0000:99:00.0")}, node="renderD140")
    assert processes(tree) == []


def test_garbled_lines_cost_only_their_own_value(tree):
    text = drm_client(1, resident_vram="12 parsecs", resident_gtt="4 KiB", engine_gfx="-1 ns")
    tree.add_process(900, "app", {3: text + "\nno colon\ndrm-engine-: 1 ns"})
    tree.add_process(901, "old-driver", {3: "pos:\t0"})
    first, second = processes(tree)
    assert first["shared_memory_bytes"] == 4096
    for process in (first, second):
        assert not {"memory_bytes", "utilization_percent"} & set(process)


def test_process_that_exits_mid_scan_is_skipped(tree):
    (tree.add_process(900, "gone", {3: CLIENT}) / "fdinfo/3").unlink()
    (tree.root / "proc/901").mkdir()
    tree.add_process(902, "stays", {3: drm_client(8)})
    assert [process["name"] for process in processes(tree)] == ["stays"]


def test_real_proc_with_processes_coming_and_going(tree):
    (tree.root / "proc").rmdir()
    link(tree.root / "proc", "/proc")
    write(tree.root, {"dev/dri/renderD128": b""})
    node = os.open(tree.root / "dev/dri/renderD128", os.O_RDONLY)
    with stream(tree.root) as watch:
        for _ in range(20):
            subprocess.run(["sleep", "0.01"], pass_fds=[node], check=True)
        listed = watch.until(lambda gpus: len(gpus[0]["processes"]) == 1)[0]["processes"]
    os.close(node)
    assert (listed[0]["pid"], listed[0]["uid"]) == (os.getpid(), os.getuid())


@pytest.mark.parametrize("real", [True, False])
def test_an_idle_process_shows_as_soon_as_it_opens_a_gpu(tree, real):
    write(tree.root, {"dev/dri/renderD128": b""})
    script = 'read -r _; exec 5<"$0"; echo; read -r _'
    command = ["sh", "-c", script, tree.root / "dev/dri/renderD128"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as shell:
        if real:
            (tree.root / "proc").rmdir()
            link(tree.root / "proc", "/proc")
        else:
            folder = tree.add_process(shell.pid, "sh")
        with stream(tree.root) as watch:
            for _ in range(20):
                assert watch.next()["gpus"][0]["processes"] == []
            os.write(shell.stdin.fileno(), b"\n")
            shell.stdout.readline()
            if not real:
                link(folder / "fd/5", "/dev/dri/renderD128")
                write(folder, {"fdinfo/5": CLIENT})
            opened = time.time()
            while watch.seconds(-2) <= opened:
                watch.next()
    assert [process["pid"] for process in watch.seen[-1]["gpus"][0]["processes"]] == [shell.pid]


def test_missing_proc_is_not_taken_for_no_processes(tree):
    (tree.root / "proc").rmdir()
    assert "cannot read /proc" in snapshot("--root", tree.root)["gpus"][0]["processes_reason"]
