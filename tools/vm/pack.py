"""Copies what a guest needs into a folder, where kit.py finds it with no Bazel and no Debian.

Usage: python -m tools.vm.pack FOLDER
"""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tools.vm import image, kit, machine

PROGRAMS = {
    "qemu": "usr/bin/qemu-system-x86_64",
    "vhost_device_vsock": "usr/bin/vhost-device-vsock",
    "virtiofsd": "usr/libexec/virtiofsd",
}
QEMU_FILES = (
    "bin/busybox",
    f"usr/lib/{kit.MULTIARCH}/qemu/accel-tcg-x86_64.so",
    "usr/share/qemu/kvmvapic.bin",
    "usr/share/qemu/linuxboot_dma.bin",
    "usr/share/seabios/bios-256k.bin",
)


def copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, target)


def pack(folder: Path) -> None:
    def take(repository: str, path: str | Path) -> None:
        relative = (kit.root(repository) / path).relative_to(kit.root(repository))
        copy(kit.root(repository) / relative, folder / "vm" / repository / relative)

    for repository, path in PROGRAMS.items():
        take(repository, path)
        # With the C library too, since the other machine's may be older.
        command = kit.program(repository, path)
        command.insert(1, "LD_TRACE_LOADED_OBJECTS=1" if command[0] == "env" else "--list")
        listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        for library in map(Path, re.findall(r"(/\S+) \(0x", listing)):
            copy(library, folder / "vm" / repository / "usr/lib" / kit.MULTIARCH / library.name)
    for path in QEMU_FILES:
        take("qemu", path)

    name = kit.KERNELS[0]
    kernel = kit.Kernel(name)
    drivers = image.drivers(kernel, [*machine.DRIVERS, *machine.DISK_DRIVERS, "virtiofs"])
    modules = [
        path for path in kernel.modules.rglob("*.ko*") if image.name_of(path.name) in drivers
    ]
    for file in kernel.image, kernel.modules / "modules.builtin", *modules:
        take(f"linux_{name}", file)
    for file in kernel.shim, *(kit.FILES / "tools/vm").iterdir():
        copy(file, folder / os.path.relpath(file, kit.FILES))


if __name__ == "__main__":
    pack(Path(sys.argv[1]))
