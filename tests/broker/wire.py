"""A guest written from docs/reference/protocol.md, with none of gpukit's code."""

import contextlib
import socket
import struct

ERROR, HELLO, WELCOME, OPEN, CLOSE, IOCTL, REPLY, STATUS, TENANTS = range(1, 10)
CONTROL_NODE, GPU_NODE = 0, 1
CLASS, CONTROL = 1, 2
NO_LIMIT = 2**64 - 1
RM_CONTROL, RM_ALLOC = 0x2A, 0x2B
PATIENCE = 120


class HungUp(Exception):
    pass


def text(field):
    return field.rstrip(b"\0").decode()


def frame(kind, payload=b"", ident=1, version=1):
    return b"GPUK" + struct.pack("<HHII", version, kind, len(payload), ident) + payload


def hello(gpus=(), memory=NO_LIMIT, capabilities=0):
    names = b"".join(struct.pack("64s", gpu.encode()) for gpu in gpus)
    return struct.pack("<QQII", capabilities, memory, len(gpus), 0) + names


def ioctl(file, escape, argument, *nested):
    """`nested` are pairs: an offset in the argument, and the bytes that it points to."""
    request = 0xC0004600 | len(argument) << 16 | escape
    payload = struct.pack("<IIII", file, request, 7, 1 + len(nested))
    for offset, data in [(0, argument), *nested]:
        payload += struct.pack("<IIII", 0, offset, len(data), 0) + data + bytes(-len(data) % 8)
    return payload


class Connection:
    def __init__(self, path):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.connect(str(path))
        self.socket.settimeout(PATIENCE)

    def read(self, size):
        data = b""
        while len(data) < size:
            try:
                piece = self.socket.recv(size - len(data))
            except ConnectionResetError:
                piece = b""
            if not piece:
                raise HungUp("without a word")
            data += piece
        return data

    def send(self, data):
        # What the broker said before it hung up can still be read.
        with contextlib.suppress(BrokenPipeError, ConnectionResetError):
            self.socket.sendall(data)

    def receive(self):
        magic, version, kind, size, ident = struct.unpack("<4sHHII", self.read(16))
        assert (magic, version) == (b"GPUK", 1)
        payload = self.read(size)
        if kind == ERROR:
            raise HungUp(f"{struct.unpack_from('<I', payload)[0]}: {payload[8:].decode()}")
        return kind, ident, payload

    def close(self):
        self.socket.close()


class Guest(Connection):
    def __init__(self, path, **wish):
        super().__init__(path)
        self.send(frame(HELLO, hello(**wish)))
        kind, _, payload = self.receive()
        assert kind == WELCOME
        fixed = struct.unpack_from("<QQ6I64s32s", payload)
        self.capabilities, self.memory, self.frame_bytes, _, gpus, calls, fields = fixed[:7]
        self.tenant, self.driver_version = text(fixed[8]), text(fixed[9])
        assert len(payload) == 136 + 224 * gpus + 24 * calls + 40 * fields
        rows = struct.iter_unpack("<II24s64s128s", payload[136:][: 224 * gpus])
        self.gpus = {text(row[2]): row[0] for row in rows}
        rows = struct.iter_unpack("<HHIIIHHI", payload[136 + 224 * gpus :][: 24 * calls])
        self.sizes = {(row[0], row[2]): row[4] for row in rows}
        self.handle = 0x1000

    def reply(self):
        """The id, the result and the argument."""
        kind, ident, payload = self.receive()
        assert kind == REPLY
        return ident, struct.unpack_from("<i", payload)[0], payload[32:]

    def call(self, kind, payload):
        self.send(frame(kind, payload, ident=5))
        ident, result, argument = self.reply()
        assert ident == 5
        return result, argument

    def open(self, node=CONTROL_NODE, minor=0):
        return self.call(OPEN, struct.pack("<II", node, minor))[0]

    def alloc(self, client, parent, number, start=b""):
        """RM's status and the handle. The parameters are `start`, and zeros after it."""
        self.handle += 1
        nested = [(16, start.ljust(self.sizes[CLASS, number], b"\0"))] if start else []
        handle = self.handle if client else 0
        argument = struct.pack("<IIIIQII", client, parent, handle, number, len(nested), 0, 0)
        result, argument = self.call(IOCTL, ioctl(self.file, RM_ALLOC, argument, *nested))
        assert result == 0
        return struct.unpack_from("<I", argument, 28)[0], struct.unpack_from("<I", argument, 8)[0]

    def attach(self, instance=0):
        self.file = self.open()
        assert self.open(GPU_NODE, next(iter(self.gpus.values()))) > 0
        status, self.client = self.alloc(0, 0, 0x41)
        assert status == 0
        status, self.device = self.alloc(self.client, self.client, 0x80, struct.pack("I", instance))
        assert status == 0
        return self

    def allocate(self, size):
        return self.alloc(self.client, self.device, 0x40, struct.pack("<I60xQ", 1, size))[0]

    def control_payload(self, number):
        params = bytes(self.sizes.get((CONTROL, number), 0))
        fields = self.client, self.client, number, 0, len(params), len(params), 0
        nested = [(16, params)] if params else []
        return ioctl(self.file, RM_CONTROL, struct.pack("<IIIIQII", *fields), *nested)

    def control(self, number):
        result, argument = self.call(IOCTL, self.control_payload(number))
        assert result == 0
        return struct.unpack_from("<I", argument, 28)[0]


def tenants(path):
    connection = Connection(path)
    kind, _, payload = connection.receive()
    connection.close()
    assert kind == TENANTS
    count, size = struct.unpack_from("<II", payload)
    keys = ["gpu_count", "guests", "memory_limit", "pinned_limit", "object_limit"]
    keys += ["descriptor_limit", "frame_limit", "call_limit"]
    keys += ["memory", "pinned", "objects", "descriptors", "calls", "refusals", "copied"]
    found, rest = {}, payload[8:]
    for _ in range(count):
        name, *values = struct.unpack_from("<64sIIQQ4I7Q", rest)
        tenant = found[text(name)] = dict(zip(keys, values, strict=True))
        tenant["gpus"] = [text(rest[size + 24 * i :][:24]) for i in range(tenant["gpu_count"])]
        rest = rest[size + 24 * tenant["gpu_count"] :]
    assert not rest
    return found
