"""What Firecracker needs in place of QEMU's devices: a plain kernel, and folders as disks."""

from __future__ import annotations

import hashlib
import lzma
import struct
import subprocess
import threading
from pathlib import Path

LZ4_MAGIC = bytes.fromhex("02214c18")
_making = threading.Lock()


def unpack_lz4(data: bytes) -> bytes:
    """LZ4's legacy frame, which Linux follows with the unpacked size."""
    out, at = bytearray(), len(LZ4_MAGIC)

    def length(nibble: int) -> int:
        nonlocal at
        more = nibble == 15
        while more:
            nibble, more, at = nibble + data[at], data[at] == 255, at + 1
        return nibble

    while at < len(data) - 4:
        end = at + 4 + struct.unpack_from("<I", data, at)[0]
        at += 4
        while at < end:
            token, at = data[at], at + 1
            count = length(token >> 4)
            out += data[at : at + count]
            at += count
            if at < end:
                back, at = data[at] | data[at + 1] << 8, at + 2
                count = length(token & 15) + 4
                start = len(out) - back
                out += (out[start : start + count] * (count // back + 1))[:count]
    return bytes(out)


def plain_kernel(image: Path, cache: Path) -> Path:
    """The ELF file in a bzImage."""
    path = cache / f"{image.name}.elf"
    with _making:
        if not path.exists():
            data = image.read_bytes()
            offset, size = struct.unpack_from("<II", data, 0x248)
            payload = data[(data[0x1F1] + 1) * 512 + offset :][:size]
            lz4 = payload.startswith(LZ4_MAGIC)
            path.write_bytes(
                unpack_lz4(payload) if lz4 else lzma.LZMADecompressor().decompress(payload)
            )
    return path


def disk_of(folder: Path, cache: Path) -> Path:
    """An ext4 image of the folder."""
    path = cache / f"{hashlib.sha256(bytes(folder)).hexdigest()[:16]}.ext4"
    with _making:
        if not path.exists():
            sizes = [file.lstat().st_size for file in folder.rglob("*")]
            kib = (sum(sizes) * 11 // 10 + len(sizes) * 8192 + (16 << 20)) >> 10
            command = ["/sbin/mkfs.ext4", "-q", "-b4096", "-m0", "-O^has_journal"]
            command += [f"-N{len(sizes) + 100}", "-d", str(folder), str(path), f"{kib}k"]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return path
