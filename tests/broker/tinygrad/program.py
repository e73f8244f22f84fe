"""A guest that uses tinygrad's NV device. It answers each line of its input with one line.

Usage: program.py FOLDER, where FOLDER holds the package tinygrad.
"""

import ctypes
import hashlib
import os
import random
import sys

# Through the kernel's driver only: tinygrad would otherwise go on to look for PCI devices.
os.environ |= {"DEV": "NVK+NV", "CACHELEVEL": "0"}
sys.path.insert(0, sys.argv[1])
# tinygrad takes its memory barrier from libatomic, which not every system has.
if os.path.exists(atomic := f"{sys.prefix}/lib/libatomic.so.1"):
    ctypes.CDLL(atomic, ctypes.RTLD_GLOBAL)

from tinygrad import Device, Tensor, dtypes  # noqa: E402
from tinygrad.device import Buffer  # noqa: E402

MIB = 1 << 20
buffers = {}


def noise(seed, size):
    return random.Random(seed).randbytes(size)


def digest(data):
    return hashlib.sha256(data).hexdigest()


def round_trip(seed, mib):
    tensor = Tensor(noise(seed, int(mib) * MIB), device="NV").realize()
    assert tensor.uop.buffer.device == "NV"
    return digest(tensor.data())


def allocate(name, mib):
    try:
        buffers[name] = Buffer("NV", int(mib) * MIB, dtypes.uint8).allocate()
    except MemoryError:
        return "out of memory"
    return "ok"


def write(name, seed):
    size = buffers[name].nbytes
    source = Buffer("PYTHON", size, dtypes.uint8, opaque=memoryview(bytearray(noise(seed, size))))
    buffers[name].copy_from(source)
    Device["NV"].synchronize()
    return "ok"


def read(name):
    return digest(buffers[name].as_memoryview())


def free(name):
    buffers.pop(name).deallocate()
    # Or tinygrad would keep it for the next buffer, and the driver would see nothing.
    Device["NV"].allocator.free_cache()
    return "ok"


def architecture():
    return Device["NV"].arch


COMMANDS = {f.__name__: f for f in (round_trip, allocate, write, read, free, architecture)}
for line in sys.stdin:
    command, *arguments = line.split()
    print(COMMANDS[command](*arguments), flush=True)
