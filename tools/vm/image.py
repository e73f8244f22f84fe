"""The guest's root file system, which is an initramfs."""

from __future__ import annotations

import lzma
import re
import stat
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

from tools.vm import kit

# What programs that are not in the image may count on.
C_LIBRARY = (
    "libc.so.6",
    "libdl.so.2",
    "libm.so.6",
    "libpthread.so.0",
    "librt.so.1",
    "libutil.so.1",
)

Files = Mapping[str, "Path | bytes"]


def name_of(path: str) -> str:
    return PurePosixPath(path).name.partition(".")[0].replace("-", "_")


def drivers(kernel: kit.Kernel, names: Iterable[str]) -> dict[str, bytes]:
    """Those of the kernel's modules that are not built in, each after those that it needs."""

    built_in = set(map(name_of, (kernel.modules / "modules.builtin").read_text().split()))
    paths = {name_of(path.name): path for path in kernel.modules.glob("kernel/**/*.ko*")}
    found: dict[str, bytes] = {}

    def add(name: str) -> None:
        if name in found or name in built_in:
            return
        data = paths[name].read_bytes()
        if paths[name].suffix == ".xz":
            data = lzma.decompress(data)
        for needed in b",".join(re.findall(rb"\0depends=([^\0]*)", data)).decode().split(","):
            if needed:
                add(name_of(needed))
        found[name] = data

    for name in names:
        add(name)
    return found


def with_libraries(programs: Iterable[Path]) -> dict[str, Path]:
    """Programs in /bin, and their libraries where the guest's loader looks."""
    files = {f"/bin/{program.name}": program for program in programs}
    for binary in [Path("/bin/sh"), *files.values()]:
        for library in map(Path, kit.libraries_of(binary)):
            folder = "/lib64" if library.name.startswith("ld-") else "/usr/lib"
            files[f"{folder}/{library.name}"] = library
    own = files["/usr/lib/libc.so.6"].parent
    return files | {f"/usr/lib/{name}": own / name for name in C_LIBRARY}


def write(path: Path, files: Files) -> None:
    """Writes a cpio archive of the "newc" kind, in which every file is executable."""
    folders = {str(folder) for name in files for folder in PurePosixPath(name).parents} - {"/"}
    with path.open("wb") as out:

        def add(name: str, mode: int, data: bytes = b"") -> None:
            encoded = name.lstrip("/").encode() + b"\0"
            fields = (0, mode, 0, 0, 1, 0, len(data), 0, 0, 0, 0, len(encoded), 0)
            for part in (b"070701" + b"".join(b"%08x" % n for n in fields) + encoded, data):
                out.write(part)
                out.write(bytes(-len(part) % 4))

        for folder in sorted(folders):
            add(folder, stat.S_IFDIR | 0o755)
        for name, content in files.items():
            data = content if isinstance(content, bytes) else content.read_bytes()
            add(name, stat.S_IFREG | 0o755, data)
        add("TRAILER!!!", 0)
