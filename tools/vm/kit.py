"""Where the kernels, the module and the programs of //tools/vm are."""

from __future__ import annotations

import re
import subprocess
from pathlib import Path

# The runfiles' folder for this workspace. Resolving it would lead back to the sources.
FILES = Path(__file__).absolute().parents[2]
KERNELS = ("6_1", "6_12")
CPUS = {"6_1": 1, "6_12": 2}  # Two can race, and one is faster.
MULTIARCH = "x86_64-linux-gnu"


def root(repository: str) -> Path:
    """The tree in which a `debian_packages` is unpacked, or its part in the hardware pack."""
    if (packed := FILES / "vm" / repository).is_dir():
        return packed
    if not (tree := (FILES.parent / repository / "ROOT").read_text()):
        raise FileNotFoundError(f"Debian's packages for {repository} could not be downloaded")
    return Path(tree)


def program(repository: str, path: str) -> list[str]:
    """The command that runs an unpacked program with the libraries that came with it."""
    tree = root(repository)
    if not (tree / path).exists():
        raise FileNotFoundError(f"Debian's package for {repository} has no /{path}")
    libraries = f"{tree}/usr/lib/{MULTIARCH}:{tree}/lib/{MULTIARCH}"
    loader = tree / f"usr/lib/{MULTIARCH}/ld-linux-x86-64.so.2"
    if loader.exists():
        return [str(loader), "--library-path", libraries, str(tree / path)]
    return ["env", f"LD_LIBRARY_PATH={libraries}", str(tree / path)]


def libraries_of(binary: Path) -> list[str]:
    """This machine's libraries that a program loads, with the loader. None for a static one."""
    listing = subprocess.run(["ldd", binary], capture_output=True, text=True, check=False).stdout
    return re.findall(r"(/\S+) \(0x", listing)


class Kernel:
    def __init__(self, name: str) -> None:
        tree = root(f"linux_{name}")
        (self.image,) = tree.glob("boot/vmlinuz-*")
        self.release = self.image.name.removeprefix("vmlinuz-")
        self.headers = tree / f"usr/src/linux-headers-{self.release}"
        self.modules = tree / "lib/modules" / self.release
        self.shim = FILES / f"guest/kernel/{name}/nvidia-shim.ko"
