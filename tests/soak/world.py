"""The broker, serve and the PCP agent, the things that happen to them, and what they should say."""

import contextlib
import dataclasses
import itertools
import json
import os
import re
import select
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

from tests.broker import wire
from tests.soak import usage
from tests.support import prometheus
from tests.support.gpukit import BINARY, run
from tests.support.guest import CLIENT, SIM, guest, guest_command
from tests.support.pcp import pmcd_with_agent
from tests.support.peers import wait_for
from tests.support.tree import Tree, drm_client, write

PLANE = Path("tests/broker/client/plane_dynamic").resolve()
GIB = 1 << 30
SIMULATED = ["0000:01:00.0", "0000:02:00.0"]
CARDS = [f"0000:{0x41 + number:02x}:00.0" for number in range(4)]
MOST_TENANTS = 6
PATIENCE = 60


def celsius(address):
    """Each card has a temperature of its own, by which a mix-up shows."""
    return 50 + CARDS.index(address)


def same(what, got, expected):
    assert got == expected, f"{what}: got {got}, expected {expected}"


def settle(what, read, expected):
    """For what follows a change only after a while."""
    with contextlib.suppress(AssertionError):
        wait_for(lambda: read() == expected, PATIENCE)
        return
    same(f"{what}, after {PATIENCE} s", read(), expected)


def read_line(process):
    assert select.select([process.stdout], [], [], PATIENCE)[0], f"{process.args} hangs"
    return process.stdout.readline()


def end(process):
    process.kill()
    process.communicate(timeout=PATIENCE)


@dataclasses.dataclass
class Tenant:
    quota_gib: int
    gpu: int = 0
    holders: list = dataclasses.field(default_factory=list)  # Guests with 1 GiB each.
    calls: int = 0  # When last seen.


class World:
    """The tenant `steady` keeps its worker and one guest for good; nothing may disturb them."""

    def __init__(self, random):
        self.random = random
        self.serial = itertools.count(1000)
        self.tenants = {"steady": Tenant(4)}
        self.cards = {}  # The used memory by address.
        self.clients = {}  # The card by pid.
        self.kills = 0

    @contextlib.contextmanager
    def running(self):
        with contextlib.ExitStack() as stack:
            self.start(stack)
            yield
            self.broker.terminate()
            same("the broker's exit status", self.broker.wait(PATIENCE), 0)
            same("sockets left", list(self.folder.glob("*.sock")), [])

    def start(self, stack):
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp")))
        self.tree = Tree(self.folder / "root")
        for address in CARDS:
            self.plug(address)
        self.log, self.status = self.folder / "log", self.folder / "status.sock"
        (self.folder / "profile").write_text("gpu {} gpu {}")
        self.configure()
        command = [BINARY, "broker", f"--sim={self.folder}/profile", *SIM[1:]]
        command += ["--control-socket", self.folder / "control.sock"]
        log = stack.enter_context(self.log.open("a"))
        self.broker = subprocess.Popen([*command, "--config", self.folder / "conf"], stderr=log)
        stack.callback(end, self.broker)
        stack.callback(lambda: [self.end_holders(one) for one in self.tenants.values()])
        wait_for(lambda: "serving" in self.log.read_text())

        self.copier = self.start_guest("steady", PLANE, "steady")
        stack.callback(end, self.copier)
        self.copier_holds = wire.tenants(self.status)["steady"]
        flags = ("--root", self.tree.root, "--tenants", self.status, "--max-age", "0")
        self.server = stack.enter_context(prometheus.serve(*flags, "--processes"))
        self.pcp = stack.enter_context(pmcd_with_agent(*flags))
        (agent,) = wait_for(lambda: usage.children(self.pcp.process.pid))
        self.lasting = {
            "supervisor": self.broker.pid,
            "worker": self.worker("steady"),
            "launcher": self.copier.pid,
            "serve": self.server.process.pid,
            "agent": agent,
        }

    def flags(self, name):
        return ("--broker", self.folder / f"{name}.sock")

    def start_guest(self, name, *program, flags=None):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen(
            guest_command(*program, flags=flags or self.flags(name)), **pipes
        )
        if read_line(process) != b"ready\n":
            raise AssertionError(f"{program} of {name}: {process.communicate(timeout=PATIENCE)}")
        return process

    def end_holders(self, tenant):
        while tenant.holders:
            end(tenant.holders.pop())

    def worker(self, name):
        def find():
            for pid in usage.children(self.broker.pid):
                with contextlib.suppress(OSError):
                    facts = usage.status(pid)
                    if facts["Name"] == f"gpukit:{name}" and facts["State"][0] != "Z":
                        return pid

        return wait_for(find)

    def configure(self, more=""):
        lines = ["version: 1", 'status_socket { path: "status.sock" }']
        lines += [
            f'tenant {{ name: "{name}" socket {{ path: "{name}.sock" }} gpu: "{one.gpu}" '
            f'memory: "{one.quota_gib}GiB" }}'
            for name, one in self.tenants.items()
        ]
        (self.folder / "conf").write_text("\n".join([*lines, more]))

    def reload(self, mistake=""):
        def answers():
            return re.findall(r"gpukit: (.*reloaded): .*\n", self.log.read_text())

        before = len(answers())
        self.configure(mistake)
        self.broker.send_signal(signal.SIGHUP)
        expected = "not reloaded" if mistake else "reloaded"
        same("SIGHUP", wait_for(lambda: answers()[before:]), [expected])

    def command(self, verb, *arguments, status=0):
        control = "--control-socket", self.folder / "control.sock"
        return run("tenant", verb, *control, *arguments, status=status).stdout

    def expect_eviction(self, process):
        error = process.communicate(timeout=PATIENCE)[1]
        assert process.returncode == 137 and b"job was ended" in error, (process.returncode, error)

    def any_tenant(self, but=None):
        """One with room for another GiB."""
        names = [
            name
            for name, one in self.tenants.items()
            if name != but and len(one.holders) < one.quota_gib - 1
        ]
        name = self.random.choice(names) if names else self.tenant_comes()
        return name, self.tenants[name]

    def plug(self, address):
        self.cards[address] = next(self.serial) << 12
        files = {
            "hwmon/hwmon3/temp1_input": celsius(address) * 1000,
            "mem_info_vram_used": self.cards[address],
        }
        self.tree.add_amd(CARDS.index(address), address, files)

    def end_client(self, pid):
        shutil.rmtree(self.tree.root / f"proc/{pid}")
        del self.clients[pid]

    # The steps.

    def tenant_comes(self):
        if len(self.tenants) == MOST_TENANTS:
            self.tenant_goes()
        name = f"t{next(self.serial)}"
        self.tenants[name] = Tenant(self.random.randint(2, 5), self.random.randrange(2))
        self.reload()
        return name

    def tenant_goes(self):
        if len(self.tenants) == 1:
            self.tenant_comes()
        tenant = self.tenants.pop(self.random.choice(list(self.tenants)[1:]))
        self.reload()
        self.end_holders(tenant)

    def quota_changes(self):
        _, tenant = self.any_tenant()
        tenant.quota_gib = len(tenant.holders) + self.random.randint(2, 5)
        self.reload()

    def grant_changes(self):
        _, tenant = self.any_tenant(but="steady")
        tenant.gpu = 1 - tenant.gpu
        self.reload()
        self.end_holders(tenant)

    def reload_fails(self):
        newcomer = 'tenant { name: "new" socket { path: "new.sock" } }'
        mistakes = ["tenant {", 'tenant { name: "far" socket { path: "no/such.sock" } }']
        self.reload(newcomer + self.random.choice(mistakes))

    def guest_fills_its_quota(self):
        name, tenant = self.any_tenant()
        # The copier has a part of one GiB.
        room = tenant.quota_gib - len(tenant.holders) - (name == "steady")
        same(
            f"room of {name}", guest(CLIENT, "fill", flags=self.flags(name)).stdout, f"{room} GiB\n"
        )

    def guest_passes(self):
        programs = [(CLIENT, "inherit"), (CLIENT, "pointers"), (CLIENT, "threads")]
        programs += [(PLANE, "event"), (PLANE, "fork"), (PLANE, "pins")]
        program = self.random.choice(programs)
        name = self.random.choice(["steady", self.any_tenant()[0]])
        same(program, guest(*program, flags=self.flags(name)).stdout, "ok\n")

    def guest_stays(self):
        name, tenant = self.any_tenant()
        tenant.holders.append(self.start_guest(name, CLIENT, "keep"))

    def guest_is_killed(self):
        """One amid its calls or its copy, and one that has been idle."""
        name, tenant = self.any_tenant()
        busy = self.start_guest(name, *self.random.choice([(CLIENT, "hold"), (PLANE, "steady")]))
        os.write(busy.stdin.fileno(), b"\n")
        end(busy)
        if tenant.holders:
            end(tenant.holders.pop(0))

    def worker_is_killed(self):
        name, tenant = self.any_tenant(but="steady")
        busy = self.start_guest(name, CLIENT, "hold")
        os.kill(self.worker(name), signal.SIGKILL)
        self.kills += 1
        error = busy.communicate(timeout=PATIENCE)[1]
        assert busy.returncode == 1 and b"No such device" in error, (busy.returncode, error)
        self.end_holders(tenant)

    def commands_add_change_and_remove(self):
        self.command("add", "passing", "--memory", "2GiB")
        self.command("set", "passing", "--memory", "3GiB", "--gpu", "1")
        self.command("set", "passing", "--memory", "lots", status=2)
        same("room", guest(CLIENT, "fill", flags=self.flags("passing")).stdout, "3 GiB\n")
        holder = self.start_guest("passing", CLIENT, "keep")
        self.command("remove", "passing")
        self.expect_eviction(holder)

    def job_is_evicted(self):
        name, _ = self.any_tenant()
        victim = self.start_guest(name, *self.random.choice([(CLIENT, "keep"), (PLANE, "steady")]))
        tenants = json.loads(self.command("list", "--format", "json"))["tenants"]
        (job,) = (job for one in tenants for job in one["jobs"] if job["pid"] == victim.pid)
        self.command("evict", name, "--job", job["id"])
        self.expect_eviction(victim)

    def tenant_is_evicted(self):
        name, tenant = self.any_tenant(but="steady")
        tenant.holders.append(self.start_guest(name, CLIENT, "keep"))
        self.command("evict", name)
        while tenant.holders:
            self.expect_eviction(tenant.holders.pop())

    def sandbox_outlives_its_worker(self):
        name, tenant = self.any_tenant(but="steady")
        script = '"$0" list >/dev/null && echo ready && read -r _ && "$0" list'
        flags = (*self.flags(name), "--ro-bind", CLIENT)
        sandbox = self.start_guest(name, "sh", "-c", script, CLIENT, flags=flags)
        os.kill(self.worker(name), signal.SIGKILL)
        self.kills += 1
        assert b"stopped or crashed" in sandbox.stderr.readline()
        assert sandbox.communicate(b"\n", timeout=PATIENCE)[0].startswith(b"GPU 0")
        self.end_holders(tenant)

    def steady_guest_copies(self):
        os.write(self.copier.stdin.fileno(), b"\n")
        same("a copy", read_line(self.copier), b"done\n")

    def gpu_vanishes(self):
        if len(self.cards) == 1:
            self.gpu_returns()
        address = self.random.choice(list(self.cards))
        for pid in [pid for pid, card in self.clients.items() if card == address]:
            self.end_client(pid)
        self.tree.remove_card(CARDS.index(address), address)
        del self.cards[address]

    def gpu_returns(self):
        if len(self.cards) == len(CARDS):
            self.gpu_vanishes()
        self.plug(self.random.choice([one for one in CARDS if one not in self.cards]))

    def reading_changes(self):
        address = self.random.choice(list(self.cards))
        self.cards[address] = next(self.serial) << 12
        device = self.tree.root / "sys/devices/pci0000:00" / address
        write(device, {"mem_info_vram_used": self.cards[address]})

    def process_comes_and_another_goes(self):
        if len(self.clients) == 3:
            self.end_client(min(self.clients))
        pid, address = next(self.serial), self.random.choice(list(self.cards))
        # The kernel shows a process whole or not at all.
        draft = Tree(self.folder / "draft")
        fdinfo = {5: drm_client(pid, address, memory_vram=f"{pid} KiB", engine_gfx="0 ns")}
        node = f"renderD{128 + CARDS.index(address)}"
        draft.add_process(pid, "job", fdinfo, node).rename(self.tree.root / f"proc/{pid}")
        shutil.rmtree(draft.root)
        self.clients[pid] = address

    STEPS = (
        *(tenant_comes, tenant_comes, tenant_goes, quota_changes, grant_changes, reload_fails),
        *(guest_fills_its_quota, guest_passes, guest_stays, guest_is_killed, worker_is_killed),
        *(steady_guest_copies, gpu_vanishes, gpu_returns, reading_changes),
        *(process_comes_and_another_goes, commands_add_change_and_remove, job_is_evicted),
        *(tenant_is_evicted, sandbox_outlives_its_worker),
    )

    def return_to_start(self):
        """After this, each lasting process should hold what it held the last time."""
        for tenant in self.tenants.values():
            self.end_holders(tenant)
        self.tenants = {"steady": self.tenants["steady"]}
        self.reload()
        while self.clients:
            self.end_client(min(self.clients))
        while len(self.cards) < len(CARDS):
            self.gpu_returns()

    # The checks.

    def check(self):
        told = self.check_broker()
        self.check_serve(told)
        self.check_agent(told)

    def check_broker(self):
        expected = {}
        for name, tenant in self.tenants.items():
            each = {"guests": 1, "memory": GIB, "pinned": 0, "objects": 4}
            base = self.copier_holds if name == "steady" else dict.fromkeys(each, 0)
            expected[name] = {key: base[key] + each[key] * len(tenant.holders) for key in each}
            expected[name] |= {"memory_limit": tenant.quota_gib * GIB}
            expected[name] |= {"gpus": [SIMULATED[tenant.gpu]]}
            if not tenant.holders:
                expected[name]["descriptors"] = base.get("descriptors", 0)

        def tenants():
            return {
                name: {key: told[key] for key in expected.get(name, ())}
                for name, told in wire.tenants(self.status).items()
            }

        settle("tenants", tenants, expected)
        sockets = {path.stem for path in self.folder.glob("*.sock")}
        same("sockets", sockets, {"status", "control", *self.tenants})
        settle("workers", lambda: len(usage.children(self.broker.pid)), len(self.tenants))
        settle("deaths", lambda: self.log.read_text().count("starting another"), self.kills)
        told = wire.tenants(self.status)
        for name, tenant in self.tenants.items():
            assert told[name]["calls"] >= tenant.calls, f"the calls of {name} fell"
            tenant.calls = told[name]["calls"]
        return told

    def check_serve(self, told):
        def processes():
            gpus = json.loads(self.server.get("/snapshot").text)["gpus"]
            return {
                gpu["id"]: {one["pid"]: one["memory_bytes"] for one in gpu["processes"]}
                for gpu in gpus
            }

        expected = {
            address: {pid: pid << 10 for pid, card in self.clients.items() if card == address}
            for address in self.cards
        }
        settle("serve's GPUs and processes", processes, expected)
        series = self.server.scrape()

        def by(label, family):
            return {labels[label]: value for labels, value in series[f"gpukit_{family}"]}

        same("serve's memory", by("id", "memory_used_bytes"), self.cards)
        same("serve's heat", by("id", "temperature_celsius"), {a: celsius(a) for a in self.cards})
        for family, key in [("memory_used_bytes", "memory"), ("calls_total", "calls")]:
            expected = {name: one[key] for name, one in told.items()}
            same(f"serve's tenants' {key}", by("tenant", f"tenant_{family}"), expected)

    def check_agent(self, told):
        def instance(address):
            return f"gpu{CARDS.index(address)}"

        expected = {
            "hinv.ngpu": {None: len(self.cards)},
            "hinv.gpu.id": {instance(address): address for address in self.cards},
            "proc.memory.used": {
                f"{instance(card)}::{pid}": pid << 10 for pid, card in self.clients.items()
            },
        }
        at_once = {
            "gpu.memory.used": {instance(address): used for address, used in self.cards.items()},
            "tenant.memory.used": {name: one["memory"] for name, one in told.items()},
            "tenant.calls": {name: one["calls"] for name, one in told.items()},
        }

        def fetch(names):
            values = self.pcp.fetch(*(f"gpukit.{name}" for name in names))
            return {name: values[f"gpukit.{name}"] for name in names}

        settle("the agent's GPUs and processes", lambda: fetch(expected), expected)
        same("the agent's values", fetch(at_once), at_once)

    def check_amid_changes(self):
        """What holds at any moment. Runs on a thread of its own."""
        series = self.server.scrape()
        for labels, value in series.get("gpukit_temperature_celsius", []):
            same(labels, (value, labels["gpu"]), (celsius(labels["id"]), str(int(value) - 50)))
        for labels, value in series.get("gpukit_process_memory_used_bytes", []):
            same(labels, value, int(labels["pid"]) << 10)
        assert prometheus.value(series, "gpukit_tenant_guests", tenant="steady"), "steady is gone"
        for labels, used in series["gpukit_tenant_gpu_memory_used_bytes"]:
            quota = prometheus.value(series, "gpukit_tenant_gpu_memory_limit_bytes", **labels)
            assert used <= quota, f"{labels} has {used} of {quota} bytes"
