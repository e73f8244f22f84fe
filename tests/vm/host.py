"""The host's side of a test: the real broker, and a relay that can tamper with what it says."""

import contextlib
import itertools
import signal
import socket
import struct
import subprocess
import threading
import time
from pathlib import Path

from tests.broker import wire
from tests.support.gpukit import BINARY, SANITIZED
from tools.vm.machine import PATIENCE, bound_to_us, until

PROBE = Path("tests/vm/probe").absolute()
PAGES = Path("tests/vm/pages").absolute()
PLANE = Path("tests/broker/client/plane").absolute()
GIB = 1 << 30
# For a guest that holds gpukit itself.
RAM_MIB = 1536 if SANITIZED else 512
# The control that `probe stall` makes.
STALLING = 'fault { call: "NV0000_CTRL_CMD_SYSTEM_GET_BUILD_VERSION_V2" stall_ms: 3600000 }'

DRIVER = "535.261.03"  # Whose layouts the test clients have.


def tenant(name, path, more="", vmm=None):
    if vmm:
        more += f' socket {{ path: "{vmm}" }}'
    return f'tenant {{ name: "{name}" vm_socket {{ path: "{path}" }} {more} }}'


class Broker:
    """`gpukit broker` on the simulator, with its files in `folder`."""

    def __init__(self, folder, *tenants, profile=""):
        self.folder = folder
        (folder / "profile").write_text(f'driver_version: "{DRIVER}" {profile}')
        self._configure(tenants)
        command = [BINARY, "broker", f"--sim={folder}/profile", "--config", folder / "config"]
        with (folder / "broker.log").open("w") as log:
            self.process = subprocess.Popen(bound_to_us(command), stderr=log)
        self._wait_for("serving", 1)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        assert self.process.wait(PATIENCE) in (0, -signal.SIGKILL), self.log()

    def _configure(self, tenants):
        lines = ["version: 1", 'status_socket { path: "status" }', *tenants]
        (self.folder / "config").write_text("\n".join(lines))

    def _wait_for(self, text, count):
        until(lambda: self.log().count(text) >= count or self.process.poll() is not None, text)
        assert self.process.poll() is None, self.log()

    def log(self):
        return (self.folder / "broker.log").read_text()

    def reload(self, *tenants):
        self._configure(tenants)
        before = self.log().count("reloaded")
        self.process.send_signal(signal.SIGHUP)
        self._wait_for("reloaded", before + 1)

    def status(self, name):
        return wire.tenants(self.folder / "status")[name]

    def wait_until(self, name, **values):
        until(lambda: self.status(name).items() >= values.items(), f"{name} to have {values}")

    def kill(self):
        self.process.kill()
        self.process.wait()


def children(pid):
    return list(map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()))


def placed(vm):
    """How many of the simulator's files QEMU has mapped."""
    (qemu,) = children(vm.vmm.pid)
    return Path(f"/proc/{qemu}/maps").read_text().count("/memfd:gpukit-sim ")


def kind_of(frame):
    return struct.unpack_from("<H", frame, 6)[0]


def put(offset, layout, *values):
    def change(frame):
        struct.pack_into(f"<{layout}", frame, offset, *values)
        return frame

    return change


def resize(size):
    return lambda frame: put(8, "I", size)(frame[: 16 + size].ljust(16 + size, b"\0"))


def hold_one(relay, wanted):
    """Returns a list that will have the first answer to a wanted request."""
    held = []

    def tamper(request, answer):
        if held or not request or not wanted(request):
            return answer
        held.append(answer)
        return b""

    relay.tamper = tamper
    return held


class Relay:
    """Passes whole frames between the guests of `path` and the broker at `target`.

    Attributes:
      requests: The frames that guests have sent.
      alter: Given a request, returns the bytes that the broker gets.
      tamper: Given a request, or None, and the broker's frame, returns what the guest gets.
      reading: While it is clear, no more of a guest's frame is read than its header.
      stuck: Set once a frame waits for that.
      slow: Whether to read and write in pieces of odd sizes, with pauses.
    """

    def __init__(self, path, target):
        self.requests = []
        self.alter = lambda request: request
        self.tamper = lambda request, answer: answer
        self.reading, self.stuck = threading.Event(), threading.Event()
        self.reading.set()
        self.slow = False
        self._path, self._target, self._ends = path, target, []
        self._listener = socket.create_server(str(path), family=socket.AF_UNIX)
        self._thread = threading.Thread(target=self._accept, daemon=True)
        self._thread.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._path.unlink()
        self._listener.shutdown(socket.SHUT_RDWR)
        self._thread.join()
        self._listener.close()
        self.reading.set()
        self.hang_up()

    def hang_up(self):
        for end in list(self._ends):
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def send(self, data):
        """To the latest guest."""
        self._ends[-1].sendall(data)

    def _pieces(self):
        for size in itertools.cycle([1, 3, 11, 4093, 65537, 7, 131071] if self.slow else [1 << 20]):
            yield size
            if self.slow:
                time.sleep(0.001)

    def _read(self, end, size):
        data, pieces = bytearray(), self._pieces()
        while len(data) < size:
            piece = end.recv(min(size - len(data), next(pieces)))
            if not piece:
                raise ConnectionResetError
            data += piece
        return data

    def _write(self, end, data):
        rest, pieces = memoryview(data), self._pieces()
        while rest:
            rest = rest[end.send(rest[: next(pieces)]) :]

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                self._join(self._listener.accept()[0])

    def _join(self, guest):
        broker, asked = socket.socket(socket.AF_UNIX), {}
        broker.connect(str(self._target))
        self._ends += [broker, guest]

        def up(header):
            if not self.reading.is_set():
                self.stuck.set()
                self.reading.wait()
            frame = asked[bytes(header[12:])] = header + rest(guest, header)
            self.requests.append(frame)
            self._write(broker, self.alter(frame))

        def down(header):
            answer = header + rest(broker, header)
            self._write(guest, self.tamper(asked.pop(bytes(header[12:]), None), answer))

        def rest(end, header):
            return self._read(end, struct.unpack_from("<I", header, 8)[0])

        def pump(source, forward):
            with contextlib.suppress(OSError):
                while True:
                    forward(self._read(source, 16))
            for end in guest, broker:
                with contextlib.suppress(OSError):
                    end.shutdown(socket.SHUT_RDWR)

        for arguments in (guest, up), (broker, down):
            threading.Thread(target=pump, args=arguments, daemon=True).start()
