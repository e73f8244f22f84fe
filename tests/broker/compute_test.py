"""Shares, ceilings and pauses, with tenants that copy on the simulator's run list."""

import contextlib
import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

from tests.broker.harness import configure, has_ended, process_status, tenant
from tests.support.gpukit import BINARY, run
from tests.support.guest import SIM
from tests.support.peers import wait_for

pytest_plugins = ["tests.broker.harness"]
PLANE = Path("tests/broker/client/plane_dynamic").resolve()
CONTROL = 'control_socket { path: "control" }'
FLAGS = (*SIM, "--config", "conf")


def command(verb, *arguments, status=0):
    return run("tenant", verb, "--control-socket", "control", *arguments, status=status)


def listed(name):
    found = json.loads(command("list", "--format", "json").stdout)["tenants"]
    return next(one for one in found if one["name"] == name)


class Grinder:
    def __init__(self, flags):
        self.process = subprocess.Popen(
            [BINARY, "run", *flags, "--", PLANE, "grind"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )

    def copied(self, order=b"?"):
        self.process.stdin.write(order)
        return int(self.process.stdout.readline())

    def goes_on(self):
        before = self.copied()
        return wait_for(lambda: self.copied() > before + 8)

    def stands_still(self):
        before = self.copied()
        time.sleep(0.4)
        return self.copied() == before


@pytest.fixture
def grind():
    with contextlib.ExitStack() as stack:

        def grind(name, *flags):
            grinder = Grinder(["--broker", name, *flags] if name else flags)
            stack.enter_context(grinder.process)
            stack.callback(grinder.process.kill)
            grinder.copied()
            return grinder

        yield grind


def percentage(ours, theirs):
    """Of the next 8 GiB. The run list counts bytes, so the host's speed does not matter."""
    assert all(grinder.goes_on() for grinder in ours + theirs)

    def totals():
        return [sum(grinder.copied() for grinder in side) for side in (ours, theirs)]

    before = totals()
    while sum(after := totals()) < sum(before) + 8192:
        time.sleep(0.05)
    return 100 * (after[0] - before[0]) / (sum(after) - sum(before))


def test_shares_hold_against_more_processes_and_a_tenant_that_cheats(start, grind):
    start(CONTROL, tenant("a", "share: 70"), tenant("b", "share: 30"), flags=FLAGS)
    a, b = [grind("a")], [grind("b")]
    assert percentage(a, b) == pytest.approx(70, abs=2)
    b[0].copied(b"c")
    assert percentage(a, b) == pytest.approx(70, abs=2)
    b += [grind("b") for _ in range(3)]
    assert percentage(a, b) == pytest.approx(70, abs=2)

    command("set", "a", "--share", "10")
    assert listed("a")["compute_share"] == 10
    assert percentage(a, b) == pytest.approx(25, abs=2)
    command("set", "a", "--unset", "share")
    command("set", "b", "--unset", "share")
    b[0].process.kill()
    b.pop(0).process.wait()
    assert percentage(a, b) == pytest.approx(25, abs=2)  # The driver's way: by the process.


def test_a_tenant_without_a_share_counts_100_and_jobs_divide_its_turn(start, grind):
    start(tenant("a", "share: 300"), tenant("b"), flags=FLAGS)
    heavy, light, other = grind("a", "--share", "2"), grind("a", "--share", "1"), grind("b")
    assert percentage([heavy], [light, other]) == pytest.approx(50, abs=2)


def test_a_pause_holds_against_cheating_new_jobs_and_a_restart(start, grind):
    broker = start(CONTROL, tenant("a"), tenant("b"), flags=FLAGS)
    cheat, neighbour = grind("a"), grind("b")
    cheat.copied(b"c")
    command("pause", "a")
    assert (listed("a")["paused"], listed("b")["paused"]) == (1, 0)
    assert "paused" in command("list").stdout
    late = grind("a")
    assert cheat.stands_still()
    assert late.copied() == 0
    assert neighbour.goes_on()
    command("resume", "a")
    assert cheat.goes_on()
    assert late.goes_on()
    assert "paused" not in Path("conf").read_text()

    command("pause", "a")
    command("evict", "a")
    broker.process.terminate()
    broker.process.wait()
    start(flags=FLAGS, keep_file=True)
    assert grind("a").stands_still()


def test_a_ceiling_leaves_a_neighbour_the_rest_and_jobs_cannot_raise_it(start, grind):
    start(CONTROL, tenant("a", 'compute_limit: "10%"'), tenant("b"), flags=FLAGS)
    capped, free = grind("a"), grind("b")
    capped.copied(b"c")
    assert (
        0 < percentage([capped], [free]) < 25
    )  # Without it, 67: it has asked for twice the slice.
    refused = run("run", "--broker", "a", "--compute-limit", "11%", "--", "true", status=2)
    assert "a compute limit of 11% is more than the 10% granted" in refused.stderr
    assert listed("a")["compute_limit_percent"] == 10


def test_a_private_broker_applies_the_ceiling(grind):
    capped = grind(None, *SIM, "--compute-limit", "1%", "--share", "70")
    assert capped.goes_on()

    def rests():
        before = capped.copied()
        time.sleep(0.05)
        return capped.copied() == before

    assert wait_for(rests)


def test_a_stopped_worker_is_continued_and_a_killed_one_replaced(start, grind):
    broker = start(CONTROL, tenant("a", 'compute_limit: "50%"'), flags=FLAGS)
    job = grind("a")
    worker = broker.workers()["a"]
    for verb in ("pause", "resume"):
        os.kill(worker, signal.SIGSTOP)
        command(verb, "a")
        assert not process_status(worker)["State"].startswith("T")
    assert job.goes_on()

    command("pause", "a")
    os.kill(worker, signal.SIGKILL)
    wait_for(lambda: has_ended(worker) and broker.workers().get("a", worker) != worker)
    later = grind("a")
    assert later.stands_still()
    command("resume", "a")
    assert later.goes_on()
    assert job.process.wait(60) == -signal.SIGKILL


@pytest.mark.parametrize(
    ("setting", "error"),
    [
        ("share: 0", "share: 0 is not from 1 to 1000"),
        ('compute_limit: "0.4"', "compute_limit: '0.4' is not a whole percentage"),
    ],
)
def test_a_wrong_setting_is_named(setting, error):
    configure(tenant("a", setting))
    assert error in run("broker", *FLAGS, "--check", status=2).stderr


def test_check_lists_the_schedule_and_calls_it_unverified():
    configure(tenant("a", 'share: 70 compute_limit: "40%"'), tenant("b", "paused: true"))
    checked = run("broker", *FLAGS, "--check")
    assert ", share 70, at most 40% of the time\n" in checked.stdout
    assert ", share 100, paused\n" in checked.stdout
    assert "unverified on real GPUs" in checked.stderr
