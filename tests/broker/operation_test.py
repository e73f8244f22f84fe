"""What an operator does with a running broker, and what its sandboxes then see."""

import contextlib
import fcntl
import json
import os
import re
import resource
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.broker import wire
from tests.broker.harness import (
    CRASHES,
    FLAGS,
    MIB,
    NO_MEMORY,
    UNKNOWN,
    A,
    B,
    C,
    configure,
    tenant,
)
from tests.broker.wire import Guest, HungUp
from tests.support.gpukit import BINARY, run
from tests.support.guest import CLIENT, SIM, guest_command
from tests.support.peers import wait_for

pytest_plugins = ["tests.broker.harness"]
PLANE = Path("tests/broker/client/plane_dynamic").resolve()
CONTROL = 'control_socket { path: "control" }'
FOR_CLIENTS = ("--sim=profile", *SIM[1:], "--config", "conf")


def command(verb, *arguments, status=0):
    return run("tenant", verb, "--control-socket", "control", *arguments, status=status)


def report():
    return json.loads(command("list", "--format", "json").stdout)


def tenants():
    return {one["name"]: one for one in report()["tenants"]}


@contextlib.contextmanager
def job(name, *program):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    words = guest_command(*program, flags=("--broker", name))
    with subprocess.Popen(words, text=True, **pipes) as process:
        try:
            assert process.stdout.readline() == "ready\n"
            yield process
        finally:
            process.kill()


def test_what_a_command_changes_is_in_the_file_and_survives_a_restart(start):
    broker = start(CONTROL, "# Ask Alice first.", tenant("alice", 'memory: "8MiB"'), tenant("bob"))
    alice = Guest("alice").attach()
    command("set", "alice", "--memory", "16MiB", "--mode", "0660")
    assert [alice.allocate(16 * MIB), alice.allocate(2 * MIB)] == [0, NO_MEMORY]
    command("add", "carol", "--socket", "carol", "--gpu", "1", "--gpu", "2", "--guests", "3")
    command("remove", "bob")
    assert "# Ask Alice first." in Path("conf").read_text()

    broker.process.terminate()
    broker.process.wait()
    start(keep_file=True)
    assert list(tenants()) == ["alice", "carol"]
    assert (Guest("alice").memory, list(Guest("carol").gpus)) == (16 * MIB, [B, C])
    command("set", "alice", "--unset", "memory")
    assert Guest("alice").memory == wire.NO_LIMIT


@pytest.mark.parametrize(
    ("words", "problem"),
    [
        ("add alice", "already a tenant 'alice'"),
        ("add bob --socket bob --gpu 7", "no GPU 7"),
        ("add bob --socket bob --owner no-one", "no user 'no-one'"),
        ("add bob --socket alice", "it is in use"),
        ('add a"b --socket bob', "is not 1 to 63 letters"),
        ("set bob --memory 1GiB", "no tenant 'bob'"),
        ("set alice --memory lots", "'lots' is not a size"),
        ("set alice --objects many", "many"),
        ("set alice --unset colour", "colour"),
        ("set alice", "needs a setting"),
        ("remove bob", "no tenant 'bob'"),
        ("evict bob", "no tenant 'bob'"),
        ("evict alice --job 99", "no job 99"),
    ],
)
def test_a_wrong_command_changes_nothing(start, words, problem):
    start(CONTROL, tenant("alice"))
    before = Path("conf").read_bytes(), list(tenants()), sorted(os.listdir())
    assert problem in command(*words.split(), status=2).stderr
    assert (Path("conf").read_bytes(), list(tenants()), sorted(os.listdir())) == before


def test_commands_at_once_all_take_effect(start):
    start(CONTROL)
    names = [f"t{number}" for number in range(8)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda name: command("add", name, "--socket", name), names))
    assert sorted(tenants()) == sorted(re.findall(r'name: "(\w+)"', Path("conf").read_text()))
    assert sorted(tenants()) == names


@pytest.mark.parametrize("socket", ["status", "alice"])
def test_no_other_socket_takes_commands(start, socket):
    start(CONTROL, tenant("alice"))
    alice = Guest("alice").attach()
    for verb in "evict", "remove":
        words = [BINARY, "tenant", verb, "--control-socket", socket, "alice"]
        assert subprocess.run(words).returncode in (1, 2)
    assert alice.allocate(2 * MIB) == 0


@pytest.mark.parametrize("words", ["evict alice", "remove alice", "set alice --gpu 1"])
def test_a_job_that_loses_its_gpu_ends_with_a_message(start, words):
    start(CONTROL, tenant("alice", 'gpu: "0"'), tenant("bob", 'gpu: "0"'), flags=FOR_CLIENTS)
    with job("alice", PLANE, "steady") as victim, job("bob", PLANE, "steady") as other:
        command(*words.split())
        assert victim.wait(wire.PATIENCE) == 128 + signal.SIGKILL
        assert re.fullmatch("gpukit: the job was ended: .*\n", victim.stderr.read())
        wait_for(lambda: tenants().get("alice", {}).get("memory_used_bytes", 0) == 0)
        assert other.communicate("\n")[0] == "done\nok\n"


def test_one_job_is_evicted_alone(start):
    start(CONTROL, tenant("alice", 'gpu: "0"'), flags=FOR_CLIENTS)
    with job("alice", CLIENT, "keep") as first, job("alice", CLIENT, "keep") as second:
        jobs = {one["pid"]: one for one in tenants()["alice"]["jobs"]}
        command("evict", "alice", "--job", jobs[first.pid]["id"])
        assert tenants()["alice"]["jobs"] == [jobs[second.pid]]
        assert first.wait(wire.PATIENCE) == 128 + signal.SIGKILL and second.poll() is None


def test_memory_counts_while_an_evicted_job_still_reaches_it(start):
    start(CONTROL, tenant("alice", 'gpu: "0"'), flags=FOR_CLIENTS)
    with job("alice", PLANE, "steady") as stuck:
        stuck.send_signal(signal.SIGSTOP)
        assert "not free yet" in command("remove", "alice", status=1).stderr
        assert tenants()["alice"]["memory_used_bytes"] >= 4 * MIB
        stuck.send_signal(signal.SIGCONT)
        assert stuck.wait(wire.PATIENCE) == 128 + signal.SIGKILL
        wait_for(lambda: not tenants())


def test_use_is_told_for_each_gpu(start):
    start(CONTROL, tenant("alice", 'gpu: ["0", "1"] memory: "8MiB"'))
    first, second = Guest("alice").attach(), Guest("alice", gpus=["1"]).attach(instance=1)
    assert [first.allocate(6 * MIB), second.allocate(4 * MIB)] == [0, 0]
    assert tenants()["alice"]["gpu_memory_used_bytes"] == {A: 6 * MIB, B: 4 * MIB}
    assert re.search(rf"alice +{B} +4 MiB +8 MiB", command("list").stdout)


def test_refusals_by_quota_restarts_and_failed_reloads_are_counted(start):
    broker = start(CONTROL, tenant("alice", 'memory: "2MiB"'))
    alice = Guest("alice").attach()
    assert alice.allocate(4 * MIB) == NO_MEMORY and alice.control(UNKNOWN) != 0
    with pytest.raises(HungUp):
        alice.control(CRASHES)
    broker.wait_for("starting another")
    counts = {"refusals": 2, "quota_refusals": 1, "worker_restarts": 1}
    assert tenants()["alice"].items() >= counts.items()

    configure(CONTROL, "tenant {")
    assert "conf:4" in command("reload", status=2).stderr
    assert report()["broker"] == {"failed_reloads": 1, "last_reload_failed": True}
    configure(CONTROL)
    command("reload")
    assert report()["broker"] == {"failed_reloads": 1}


def test_a_missing_card_or_user_degrades_only_its_tenant(start):
    broker = start(
        CONTROL,
        tenant("alice", 'gpu: ["0", "0000:ff:00.0"]'),
        tenant("bob", access='owner: "no one" mode: "0666"'),
        tenant("carol", 'gpu: "0000:ff:00.0"'),
        tenant("dave"),
    )
    assert [one["degraded"] for one in tenants().values()] == [1, 1, 1, 0]
    assert "no user 'no one'" in tenants()["bob"]["problem"] and "0000:ff:00.0" in broker.log()
    assert list(Guest("alice").gpus) == [A] and len(Guest("dave").gpus) == 3
    with pytest.raises(HungUp, match="GPU is missing"):
        Guest("carol")
    command("set", "carol", "--gpu", "1")
    assert (list(Guest("carol").gpus), tenants()["carol"]["degraded"]) == ([B], 0)


def test_granting_another_gpu_disconnects_nobody(start):
    start(CONTROL, tenant("alice", 'gpu: "1" memory: "8MiB"'))
    old = Guest("alice").attach(instance=1)
    assert old.allocate(4 * MIB) == 0
    command("set", "alice", "--gpu", "0", "--gpu", "1")
    assert [old.allocate(4 * MIB), old.allocate(4 * MIB)] == [0, NO_MEMORY]
    new = Guest("alice").attach()
    assert (list(new.gpus), new.allocate(8 * MIB)) == ([A, B], 0)


AGAIN = "echo ready; while read -r _; do ./client list >/dev/null 2>&1; echo $?; done"


@pytest.mark.parametrize("victim", ["broker", "worker"])
def test_new_opens_work_after_a_restart(start, victim):
    broker = start(tenant("alice"), flags=FOR_CLIENTS)
    with job("alice", "sh", "-c", AGAIN) as sandbox:

        def works():
            print(file=sandbox.stdin, flush=True)
            return sandbox.stdout.readline() == "0\n"

        Path("client").write_bytes(CLIENT.read_bytes())
        Path("client").chmod(0o755)
        assert works()
        os.kill(broker.process.pid if victim == "broker" else broker.workers()["alice"], 9)
        assert "stopped or crashed" in sandbox.stderr.readline()
        if victim == "broker":
            assert not works()
            start(keep_file=True, flags=FOR_CLIENTS)
        assert works(), sandbox.communicate()[1] + broker.log()
        assert "connected to the broker again" in sandbox.communicate()[1]


def test_a_job_from_before_a_restart_is_listed_and_can_be_evicted(start):
    broker = start(CONTROL, tenant("alice"), flags=FOR_CLIENTS)
    with job("alice", CLIENT, "keep") as old:
        broker.process.kill()
        broker.process.wait()
        start(keep_file=True, flags=FOR_CLIENTS)
        wait_for(lambda: [one.get("pid") for one in tenants()["alice"]["jobs"]] == [old.pid])
        command("evict", "alice")
        assert old.wait(wire.PATIENCE) == 128 + signal.SIGKILL


def test_memory_of_a_broker_that_has_gone_is_not_kept(start):
    broker = start(tenant("alice", 'gpu: "0"'), flags=FOR_CLIENTS)
    with job("alice", PLANE, "steady") as old:
        broker.process.kill()
        assert old.wait(wire.PATIENCE) in (-signal.SIGKILL, 128 + signal.SIGKILL)


def test_a_launcher_whose_log_is_full_still_ends_its_job(start):
    start(CONTROL, tenant("alice"), flags=FOR_CLIENTS)
    with job("alice", "sh", "-c", "echo ready; exec yes >&2") as flood:
        assert flood.stderr.buffer.peek(1)
        command("evict", "alice")
        assert flood.wait(wire.PATIENCE) == 128 + signal.SIGKILL


def test_a_full_log_pipe_blocks_neither_guests_nor_the_end():
    configure(tenant("alice"))
    with subprocess.Popen([BINARY, "broker", *FLAGS], stderr=subprocess.PIPE) as broker:
        try:
            assert b"serving" in broker.stderr.readline()
            size = fcntl.fcntl(broker.stderr, fcntl.F_SETPIPE_SZ, 4096)
            Path(f"/proc/self/fd/{broker.stderr.fileno()}").write_bytes(bytes(size))
            alice = Guest("alice").attach()
            assert all(alice.control(UNKNOWN + number) != 0 for number in range(100))
            broker.send_signal(signal.SIGHUP)
            assert Guest("alice").attach().allocate(2 * MIB) == 0
            broker.terminate()
            assert broker.wait(wire.PATIENCE) == 0
        finally:
            broker.kill()


def test_guaranteed_memory_is_kept_from_the_others(start):
    Path("profile").write_text("gpu { memory_mib: 64 }")
    start(CONTROL, tenant("alice", 'guaranteed_memory: "24MiB"'), tenant("bob"), tenant("carol"))
    alice, *others = (Guest(name).attach() for name in ("alice", "bob", "carol"))

    def fill(guest):
        return sum(2 for _ in range(40) if guest.allocate(2 * MIB) == 0)

    with ThreadPoolExecutor() as pool:
        taken = sum(pool.map(fill, others))
    assert taken + fill(others[0]) == 40 and fill(alice) == 24
    assert (
        "left to guarantee"
        in command("set", "bob", "--guaranteed-memory", "48MiB", status=2).stderr
    )


@pytest.mark.parametrize(
    ("lines", "warning"),
    [
        ([tenant("a", 'memory: "1TiB"')], "memory: 1TiB exceeds the "),
        ([tenant("a", 'memory: "8"')], "too small for CUDA"),
        ([tenant("a", access='mode: "0666"')], "open to all"),
        ([tenant(name, 'memory: "100GiB"') for name in "ab"], "together, the quotas exceed"),
        ([tenant("a", 'memory: "8GiB"', access='mode: "0660"')], None),
    ],
)
def test_check_warns(lines, warning):
    configure(*lines)
    said = run("broker", *FLAGS, "--check").stderr
    assert warning in said if warning else said == ""


def test_a_launcher_that_can_make_no_more_threads_goes_on(start):
    start(tenant("alice"), flags=FOR_CLIENTS)
    Path("client").write_bytes(CLIENT.read_bytes())
    Path("client").chmod(0o755)
    with job("alice", "sh", "-c", "echo ready; read -r _; exec ./client threads") as sandbox:
        size = re.search(r"VmSize:\s+(\d+)", Path(f"/proc/{sandbox.pid}/status").read_text())
        # No room for another stack. This binds root too, which a limit on processes does not.
        resource.prlimit(sandbox.pid, resource.RLIMIT_AS, [(int(size[1]) + 200) << 10] * 2)
        assert sandbox.communicate("\n")[0] == "ok\n"
