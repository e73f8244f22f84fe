"""The guest of milestones 3 and 4. It prints a line for each step, and stops at one that fails.

Usage: cuda_steps.py driver|torch. `driver` needs only libcuda.so.1, and `torch` PyTorch besides.
"""

import ctypes
import functools
import importlib
import os
import sys
from ctypes import byref, c_size_t, c_uint64, c_void_p

SIZE = 8 << 20


def check(step: str, holds: bool) -> None:
    print(f"{step}: {'ok' if holds else 'wrong'}", flush=True)
    if not holds:
        sys.exit(1)


@functools.lru_cache
def libcuda() -> ctypes.CDLL:
    return ctypes.CDLL("libcuda.so.1")


def call(name: str, *arguments: object) -> None:
    if status := getattr(libcuda(), name)(*arguments):
        text = ctypes.c_char_p()
        libcuda().cuGetErrorName(status, byref(text))
        print(f"{name}: {(text.value or b'error').decode()} ({status})", flush=True)
        sys.exit(1)


def open_context(flags: int = 0) -> ctypes.c_int:
    """Makes the first GPU's primary context current, and returns that GPU."""
    call("cuInit", 0)
    device, name = ctypes.c_int(), ctypes.create_string_buffer(256)
    call("cuDeviceGet", byref(device), 0)
    call("cuDeviceGetName", name, len(name), device)
    check(f"cuInit finds {name.value.decode()}", True)

    context = c_void_p()
    call("cuDevicePrimaryCtxSetFlags_v2", device, flags)
    call("cuDevicePrimaryCtxRetain", byref(context), device)
    call("cuCtxSetCurrent", context)
    check("context", True)
    return device


def driver() -> None:
    device = open_context()
    memory = c_uint64()
    call("cuMemAlloc_v2", byref(memory), c_size_t(SIZE))
    check("allocation", memory.value != 0)

    sent, received = os.urandom(SIZE), ctypes.create_string_buffer(SIZE)
    call("cuMemcpyHtoD_v2", memory, sent, c_size_t(SIZE))
    call("cuMemcpyDtoH_v2", received, memory, c_size_t(SIZE))
    check("copy both ways", received.raw == sent)

    call("cuMemFree_v2", memory)
    call("cuDevicePrimaryCtxRelease_v2", device)
    check("release", True)


def pytorch() -> None:
    torch = importlib.import_module("torch")
    print(f"PyTorch {torch.__version__}", flush=True)
    check("torch.cuda.is_available()", torch.cuda.is_available())
    numbers = torch.arange(1000.0)
    there = numbers.cuda()
    check("torch.arange(1000.).cuda().cpu()", there.is_cuda and torch.equal(there.cpu(), numbers))


if __name__ == "__main__":
    {"driver": driver, "torch": pytorch}[sys.argv[1]]()
