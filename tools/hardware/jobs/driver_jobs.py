"""Jobs that need only the driver's own libraries. Each prints the same wherever it works.

Usage: driver_jobs.py JOB.
"""

from __future__ import annotations

import ctypes
import os
import socket
import struct
import subprocess
import sys
import time
from ctypes import byref, c_int, c_size_t, c_uint64, c_void_p
from typing import Any

from cuda_steps import call, check, open_context  # type: ignore[import-not-found]

SIZE = 8 << 20
SCHEDULE_BLOCKING_SYNC = 4
POSIX_FILE_DESCRIPTOR = 1

KERNELS = b"""
.version 6.0
.target sm_50
.address_size 64
.visible .entry increment(.param .u64 words) {
  .reg .u32 %r<5>;
  .reg .u64 %a<3>;
  ld.param.u64 %a0, [words];
  mov.u32 %r0, %ctaid.x;
  mov.u32 %r1, %ntid.x;
  mov.u32 %r2, %tid.x;
  mad.lo.u32 %r3, %r0, %r1, %r2;
  mul.wide.u32 %a1, %r3, 4;
  add.u64 %a2, %a0, %a1;
  ld.u32 %r4, [%a2];
  add.u32 %r4, %r4, 1;
  st.u32 [%a2], %r4;
  ret;
}
.visible .entry spin(.param .u64 nanoseconds) {
  .reg .u64 %t<3>;
  .reg .pred %early;
  ld.param.u64 %t0, [nanoseconds];
  mov.u64 %t1, %globaltimer;
  add.u64 %t0, %t0, %t1;
again:
  mov.u64 %t2, %globaltimer;
  setp.lt.u64 %early, %t2, %t0;
  @%early bra again;
  ret;
}
"""


def launch(name: bytes, argument: int, blocks: int = SIZE // 4 // 256) -> None:
    module, function, value = c_void_p(), c_void_p(), c_uint64(argument)
    call("cuModuleLoadData", byref(module), KERNELS)
    call("cuModuleGetFunction", byref(function), module, name)
    arguments = (c_void_p * 1)(ctypes.addressof(value))
    call("cuLaunchKernel", function, blocks, 1, 1, 256, 1, 1, 0, None, arguments, None)


def increment(address: int) -> None:
    launch(b"increment", address)
    call("cuCtxSynchronize")


def words(value: int) -> bytes:
    return struct.pack("I", value) * (SIZE // 4)


def download(address: int) -> bytes:
    received = ctypes.create_string_buffer(SIZE)
    call("cuMemcpyDtoH_v2", received, c_uint64(address), c_size_t(SIZE))
    return received.raw


def blocking_sync() -> None:
    open_context(SCHEDULE_BLOCKING_SYNC)
    launch(b"spin", 300_000_000, 1)
    began, used = time.monotonic(), time.process_time()
    call("cuCtxSynchronize")
    waited = time.monotonic() - began
    check("the wait lasts as long as the kernel", waited > 0.2)
    check("the wait sleeps", time.process_time() - used < waited / 2)


def managed() -> None:
    open_context()
    memory = c_uint64()
    call("cuMemAllocManaged", byref(memory), c_size_t(SIZE), 1)
    ctypes.memmove(memory.value, words(6), SIZE)
    increment(memory.value)
    check("a kernel changes managed memory", ctypes.string_at(memory.value, SIZE) == words(7))
    call("cuMemPrefetchAsync", memory, c_size_t(SIZE), 0, None)
    increment(memory.value)
    check("and again after a prefetch", ctypes.string_at(memory.value, SIZE) == words(8))
    call("cuMemFree_v2", memory)


def registered() -> None:
    open_context()
    buffer, there = ctypes.create_string_buffer(words(6), SIZE), c_uint64()
    device_map = 2
    call("cuMemHostRegister_v2", buffer, c_size_t(SIZE), device_map)
    call("cuMemHostGetDevicePointer_v2", byref(there), buffer, 0)
    increment(there.value)
    check("a kernel changes the program's own memory", buffer.raw == words(7))
    call("cuMemHostUnregister", buffer)
    check("it keeps its bytes", buffer.raw == words(7))


def map_allocation(handle: c_uint64) -> int:
    address = c_uint64()
    call("cuMemAddressReserve", byref(address), c_size_t(SIZE), c_size_t(0), None, c_uint64(0))
    call("cuMemMap", address, c_size_t(SIZE), c_size_t(0), handle, c_uint64(0))
    on_gpu_0_read_write = struct.pack("3i", 1, 0, 3)
    call("cuMemSetAccess", address, c_size_t(SIZE), on_gpu_0_read_write, c_size_t(1))
    return address.value


def export() -> None:
    open_context()
    handle, file = c_uint64(), c_int()
    pinned_on_gpu_0 = struct.pack("4i16x", 1, POSIX_FILE_DESCRIPTOR, 1, 0)
    call("cuMemCreate", byref(handle), c_size_t(SIZE), pinned_on_gpu_0, c_uint64(0))
    address = map_allocation(handle)
    call("cuMemcpyHtoD_v2", c_uint64(address), words(6), c_size_t(SIZE))
    call("cuCtxSynchronize")
    call("cuMemExportToShareableHandle", byref(file), handle, POSIX_FILE_DESCRIPTOR, c_uint64(0))
    ours, theirs = socket.socketpair(type=socket.SOCK_DGRAM)
    ours.sendmsg([b"."], [(socket.SOL_SOCKET, socket.SCM_RIGHTS, bytes(file))])
    os.close(file.value)
    time.sleep(1)  # The descriptor is only in the socket meanwhile.
    command = [sys.executable, "-B", __file__, "import", str(theirs.fileno())]
    subprocess.run(command, pass_fds=[theirs.fileno()], check=True)
    check("the exporter sees the importer's change", download(address) == words(7))


def import_(channel: str) -> None:
    open_context()
    _, rights, _, _ = socket.socket(fileno=int(channel)).recvmsg(1, socket.CMSG_SPACE(4))
    handle, file = c_uint64(), c_void_p(struct.unpack("i", rights[0][2])[0])
    call("cuMemImportFromShareableHandle", byref(handle), file, POSIX_FILE_DESCRIPTOR)
    address = map_allocation(handle)
    check("the importer sees the exporter's bytes", download(address) == words(6))
    increment(address)


def video() -> None:
    """Makes an H.264 decoder, with the structs of NVIDIA's cuviddec.h."""
    try:
        nvcuvid = ctypes.CDLL("libnvcuvid.so.1")
    except OSError:
        print("skip: there is no libnvcuvid.so.1")
        return
    open_context()
    h264, chroma_420, width, height = 4, 1, 1280, 720
    caps = ctypes.create_string_buffer(struct.pack("3I", h264, chroma_420, 0), 256)
    check("cuvidGetDecoderCaps", nvcuvid.cuvidGetDecoderCaps(caps) == 0 and caps.raw[24] == 1)
    settings = struct.pack(
        "3L2I6L4h2I3L",
        *(width, height, 4, h264, chroma_420, 0, 0, 0, width, height, 0),
        *(0, 0, width, height, 0, 0, width, height, 2),
    )
    decoder = c_void_p()
    info = ctypes.create_string_buffer(settings, 512)
    check("cuvidCreateDecoder", nvcuvid.cuvidCreateDecoder(byref(decoder), info) == 0)
    check("cuvidDestroyDecoder", nvcuvid.cuvidDestroyDecoder(decoder) == 0)


JOBS: dict[str, Any] = {
    "blocking-sync": blocking_sync,
    "managed": managed,
    "registered": registered,
    "export": export,
    "import": import_,
    "video": video,
}

if __name__ == "__main__":
    JOBS[sys.argv[1]](*sys.argv[2:])
