"""Memory that passes between processes and guests as a descriptor, and datagram sockets."""

import contextlib
import itertools
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.support.gpukit import BINARY, snapshot
from tests.support.guest import SIM, guest_command, python_guest
from tests.support.peers import wait_for

PLANE = Path("tests/broker/client/plane_dynamic").resolve()
SHARED = 2 << 20
SPACE = 64 << 10  # Each program's address space.


class Broker:
    def __init__(self, folder):
        self.folder = folder

    def held(self, key="memory_used_bytes"):
        tenants = snapshot("--tenants", self.folder / "status", "--window", "0")["tenants"]
        return [tenant[key] for tenant in tenants]

    def await_nothing(self):
        keys = "memory_used_bytes", "objects", "descriptors"
        wait_for(lambda: all(self.held(key) == [0, 0] for key in keys))

    @contextlib.contextmanager
    def guest(self, tenant, *program):
        """Its input and output are one end of a socket pair."""
        ours, theirs = socket.socketpair()
        flags = "--broker", self.folder / tenant, "--bind", self.folder, "--ro-bind", PLANE.parent
        command = guest_command(*(program or (PLANE, "obey")), flags=flags)
        with ours, subprocess.Popen(command, stdin=theirs, stdout=theirs) as process:
            theirs.close()
            ours.settimeout(60)
            try:
                yield Talk(ours, process)
            finally:
                process.kill()


class Talk:
    def __init__(self, channel, process):
        self.channel, self.process = channel, process

    def tell(self, line):
        self.channel.sendall(line.encode() + b"\n")

    def answer(self):
        return int(b"".join(iter(lambda: self.channel.recv(1) or b"\n", b"\n")))

    def ask(self, line):
        self.tell(line)
        return self.answer()

    def export(self):
        self.tell("export -")
        (descriptor,) = socket.recv_fds(self.channel, 1, 1)[1]
        assert self.answer() == 0
        return socket.socket(fileno=descriptor)

    def take(self, exported):
        assert self.ask("bind @nothing") == 0  # Nothing else is on its way now.
        self.tell("import -")
        socket.send_fds(self.channel, [b"x"], [exported.fileno()])
        return self.answer()


@pytest.fixture
def broker():
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        folder = Path(name)
        (folder / "profile").write_text("gpu { memory_mib: 3 }")
        (folder / "conf").write_text("""
            version: 1
            status_socket { path: "status" }
            tenant { name: "alice" socket { path: "alice" } }
            tenant { name: "bob" socket { path: "bob" } }
        """)
        flags = f"--sim={folder}/profile", *SIM[1:], "--config", folder / "conf"
        with subprocess.Popen([BINARY, "broker", *flags]) as process:
            try:
                wait_for(lambda: all((folder / n).exists() for n in ("alice", "bob", "status")))
                yield Broker(folder)
            finally:
                process.terminate()


# Two programs in one sandbox. A line "N WORDS" goes to the Nth, and "N" ends it.
TWO = """
mkfifo /tmp/0 /tmp/1
"$0" obey </tmp/0 & first=$!
"$0" obey </tmp/1 & second=$!
exec 3>/tmp/0 4>/tmp/1
while read -r which words; do
  if [ -n "$words" ]; then echo "$words" >&$((3 + which)); continue; fi
  [ "$which" = 0 ] && id=$first || id=$second
  kill -9 "$id"; wait "$id"; echo 0
done 2>/dev/null
"""


@pytest.mark.parametrize("order", ["01", "10"])
@pytest.mark.parametrize("name", ["@nccl", "/tmp/nccl"])
def test_two_processes_share_memory_over_a_datagram_socket(broker, name, order):
    with broker.guest("alice", "sh", "-c", TWO, PLANE) as both:
        for line in f"1 bind {name}", f"0 export {name}", "0 put 7", "1 import":
            assert both.ask(line) == 0
        assert both.ask("1 get") == 7
        assert (both.ask("1 put 9"), both.ask("0 get")) == (0, 9)
        assert both.ask(order[0]) == 0
        assert (both.ask(f"{order[1]} get"), broker.held()) == (9, [SHARED + SPACE, 0])
        assert both.ask(order[1]) == 0
        broker.await_nothing()


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_guests_of_one_tenant_share_and_another_tenant_cannot(broker, order):
    with broker.guest("alice") as owner, broker.guest("alice") as friend:
        exported = owner.export()
        assert (owner.ask("put 7"), friend.take(exported), friend.ask("get")) == (0, 0, 7)
        with broker.guest("bob") as stranger:
            assert stranger.take(exported) != 0
        ends = owner.process.kill, friend.process.kill, exported.close
        for count, which in enumerate(order):
            guests = sum(left != 2 for left in order[count:])
            wait_for(lambda guests=guests: broker.held("guests")[0] == guests)
            wait_for(lambda guests=guests: broker.held() == [SHARED + guests * SPACE, 0])
            ends[which]()
        broker.await_nothing()


def test_a_descriptor_can_be_imported_after_its_exporter_has_gone(broker):
    with broker.guest("alice") as owner:
        exported = owner.export()
        assert owner.ask("put 7") == 0
    wait_for(lambda: broker.held("guests") == [0, 0])
    with exported, broker.guest("alice") as heir:
        assert (heir.take(exported), heir.ask("get")) == (0, 7)
    broker.await_nothing()


def test_tenants_compete_for_the_simulated_memory(broker):
    with broker.guest("alice") as alice, alice.export(), broker.guest("bob") as bob:
        bob.tell("export -")
        assert bob.process.wait() == 1
    broker.await_nothing()
    with broker.guest("bob") as bob:
        bob.export().close()


SEND = """
    def send(how, address):
        own = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        if how == "sendto":
            own.sendto(b"x", address)
        elif how == "sendmsg":
            own.sendmsg([b"x"], [], 0, address)
        else:
            own.connect(address)
            own.send(b"x")
    for address in sys.argv[1:]:
        address = address.replace("@", "\\0")
        if "own" in address:
            receiver = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
            receiver.bind(address)
        print(*{attempt(lambda: send(how, address)) for how in ("sendto", "sendmsg", "connect")})
"""


@pytest.mark.parametrize("network", ["none", "host"])
def test_datagrams_reach_the_guests_own_sockets_and_none_outside(network):
    with tempfile.TemporaryDirectory(dir="/tmp") as folder, contextlib.ExitStack() as stack:
        outside = [f"{folder}/host", f"@{folder}/host"]
        receivers = [
            stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)) for _ in outside
        ]
        for receiver, address in zip(receivers, outside, strict=True):
            receiver.bind(address.replace("@", "\0"))
        Path(folder, "link").symlink_to("host")
        inside = ["/tmp/own", f"{folder}/own", f"@{folder}/own"]
        flags = *SIM, "--bind", folder, "--network", network
        said = python_guest(SEND, *outside, f"{folder}/link", *inside, flags=flags)
        assert said == ["EACCES", "ECONNREFUSED", "EACCES", "ok", "ok", "ok"]
        for receiver in receivers:
            with pytest.raises(BlockingIOError):
                receiver.recv(1, socket.MSG_DONTWAIT)


def test_messages_that_the_launcher_sends_behave_as_the_kernels():
    code = """
        import array, signal, threading
        one, other = socket.socketpair()
        rights = [(socket.SOL_SOCKET, socket.SCM_RIGHTS, array.array("i", [1]))]
        data = os.urandom(3 << 20)
        sent = []
        parts = [data[:9], data[9:]]
        sender = threading.Thread(target=lambda: sent.append(one.sendmsg(parts, rights)))
        sender.start()
        got, descriptors, _, _ = socket.recv_fds(other, 100, 5)
        got += other.recv(len(data) - len(got), socket.MSG_WAITALL)
        sender.join()
        print(got == data, sent == [len(data)], [os.path.sameopenfile(1, fd) for fd in descriptors])

        def ring(*_):
            raise InterruptedError(errno.EINTR, "")
        while attempt(lambda: one.sendmsg([data], rights, socket.MSG_DONTWAIT)) == "ok":
            pass
        signal.signal(signal.SIGALRM, ring)
        signal.setitimer(signal.ITIMER_REAL, 0.1)
        print(attempt(lambda: one.sendmsg([b"x"], rights)))
        other.close()
        signal.signal(signal.SIGPIPE, lambda *_: print("SIGPIPE"))
        print(attempt(lambda: one.sendmsg([b"x"], rights)))

        udp = socket.socket(type=socket.SOCK_DGRAM)
        udp.bind(("127.0.0.1", 0))
        print(udp.sendto(b"", udp.getsockname()), udp.recv(1), socket.if_nameindex()[0][1])
    """
    assert python_guest(code) == [
        "True",
        "True",
        "[True]",
        "EINTR",
        "SIGPIPE",
        "EPIPE",
        "0",
        "b''",
        "lo",
    ]
