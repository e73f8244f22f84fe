"""Plays the broker to `gpukit vmm`, and checks what the guest of fake_firecracker sees.

As a program, for a guest with KVM: placements.py BROKER_SOCKET VSOCK_SOCKET RAM_MIB
"""

import errno
import os
import socket
import struct
import sys
import tempfile
import time

MIB, GIB = 1 << 20, 1 << 30
PMEM = 512 * GIB
MAGIC = int.from_bytes(b"GKWINDOW", "little")
REPLY, ATTACH, PLACE = 7, 14, 15
PATIENCE = 120


def frame(kind, payload):
    return b"GPUK" + struct.pack("<HHII", 1, kind, len(payload), 0) + payload


def word(file, offset):
    return int.from_bytes(os.pread(file, 8, offset), "little")


def pages(*words):
    """A file with a page for each word."""
    with tempfile.TemporaryFile(dir="/dev/shm") as named:
        file = os.dup(named.fileno())
    os.write(file, b"".join(struct.pack("<Q4088x", each) for each in words))
    return file


def connect(path):
    deadline = time.monotonic() + PATIENCE
    while True:
        end = socket.socket(socket.AF_UNIX)
        if end.connect_ex(str(path)) == 0:
            end.settimeout(PATIENCE)
            return end
        end.close()
        assert time.monotonic() < deadline, f"nobody listens at {path}"
        time.sleep(0.02)


class Guest:
    def __init__(self, path):
        self.end = connect(path)

    def say(self, command, *numbers):
        self.end.sendall(f"{command} {' '.join(map(str, numbers))}".encode())
        return self.end.recv(100)

    def read(self, address):
        return int(self.say("read", address))

    def write(self, address, value):
        assert int(self.say("write", address, value)) == value


class Broker:
    def __init__(self, path):
        self.listener = socket.create_server(str(path), family=socket.AF_UNIX)
        self.listener.settimeout(PATIENCE)

    def accept(self):
        self.end = self.listener.accept()[0]
        self.end.settimeout(PATIENCE)
        data, (self.ram,), _, _ = socket.recv_fds(self.end, 48, 1)
        kind, self.token, self.window_bytes, self.low_bytes = struct.unpack("<6xH8x16sQQ", data)
        assert kind == ATTACH
        self.end.sendall(frame(REPLY, bytes(16)))

    def place(self, at, length, file=None, offset=0):
        request = frame(PLACE, struct.pack("<QQQ", at, length, offset))
        socket.send_fds(self.end, [request], [] if file is None else [file])
        return struct.unpack("<16xi12x", self.end.recv(32))[0]


def check(broker, guest, ram_bytes, window=PMEM):
    broker.accept()
    assert guest.read(window) == MAGIC
    assert struct.pack("<QQ", guest.read(window + 8), guest.read(window + 16)) == broker.token
    assert (os.fstat(broker.ram).st_size, broker.low_bytes) == (ram_bytes, min(ram_bytes, 3 * GIB))

    assert os.pread(broker.ram, 8, MIB) == b"a kernel"
    for offset in 8 * MIB, broker.low_bytes - 8, ram_bytes - 8:
        address = offset if offset < 3 * GIB else offset + GIB
        guest.write(address, offset + 1)
        assert word(broker.ram, offset) == offset + 1
        os.pwrite(broker.ram, struct.pack("<Q", 5), offset)
        assert guest.read(address) == 5

    first, second = pages(11, 12, 13), pages(21)
    for at in 4096, broker.window_bytes - 8192:
        assert guest.read(window + at) == 0
        assert broker.place(at, 8192, first, 4096) == 0
        assert [guest.read(window + at), guest.read(window + at + 4096)] == [12, 13]
        guest.write(window + at + 8, at)
        assert word(first, 4096 + 8) == at
        assert broker.place(at, 4096, second) == 0
        assert [guest.read(window + at), guest.read(window + at + 4096)] == [21, 13]
        assert broker.place(at, 8192) == 0
        assert [guest.read(window + at), guest.read(window + at + 4096)] == [0, 0]
        guest.write(window + at, 99)
        assert word(second, 0) == 21

    for at, length in (0, 4096), (broker.window_bytes, 4096), (4096, 2**64 - 4096), (4097, 4096):
        assert broker.place(at, length, first) == -errno.EINVAL
    assert broker.place(8192, 4096, os.pipe()[0]) < 0
    assert guest.read(window + 8192) == 0

    # A broker that goes takes its pages along, and the next one gets the window.
    assert broker.place(8192, 4096, second) == 0
    assert guest.read(window + 8192) == 21
    broker.end.close()
    broker.accept()
    assert [guest.read(window), guest.read(window + 8192)] == [MAGIC, 0]


if __name__ == "__main__":
    check(Broker(sys.argv[1]), Guest(sys.argv[2]), int(sys.argv[3]) * MIB)
    print("ok")
