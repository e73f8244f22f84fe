"""The shipped programs: how each is built, and what it must be."""

import os
import re
from dataclasses import dataclass

from tools.dist import source
from tools.dist.source import ReleaseError

# How a program for each system begins.
ELF_X86_64 = rb"\x7fELF.{14}\x3e\x00"
ELF_AARCH64 = rb"\x7fELF.{14}\xb7\x00"
MACH_O_X86_64 = rb"\xcf\xfa\xed\xfe\x07\x00\x00\x01"
MACH_O_ARM64 = rb"\xcf\xfa\xed\xfe\x0c\x00\x00\x01"
PE = rb"MZ"


@dataclass(frozen=True)
class Binary:
    config: str
    header: bytes
    target: str = "gpukit"
    suffix: str = ""
    most_mib: int | None = None


BINARIES = {
    "linux-x86_64": Binary("release", ELF_X86_64),
    "level-zero-linux-x86_64": Binary("release", ELF_X86_64, "gpukit_level_zero"),
    "static-linux-x86_64": Binary("static", ELF_X86_64, most_mib=8),
    "linux-aarch64": Binary("aarch64", ELF_AARCH64),
    "level-zero-linux-aarch64": Binary("aarch64", ELF_AARCH64, "gpukit_level_zero"),
    "static-linux-aarch64": Binary("aarch64_static", ELF_AARCH64),
    "windows-x86_64": Binary("windows", PE, suffix=".exe"),
    "macos-arm64": Binary("macos_arm64", MACH_O_ARM64),
    "macos-x86_64": Binary("macos_x86_64", MACH_O_X86_64),
}


def file_name(name: str) -> str:
    return f"gpukit-{name}{BINARIES[name].suffix}"


def build(name: str) -> bytes:
    binary = BINARIES[name]
    source.bazel("build", f"--config={binary.config}", f"//app:{binary.target}")
    return source.read(f"bazel-bin/app/{binary.target}{binary.suffix}")


def build_library(name: str) -> bytes:
    """What the Python module loads, for the same system."""
    source.bazel("build", f"--config={BINARIES[name].config}", "//app/python:libgpukit.so")
    return source.read("bazel-bin/app/python/libgpukit.so")


def check(name: str, program: bytes, file: str = "") -> None:
    binary, file = BINARIES[name], file or file_name(name)
    if not re.match(binary.header, program, re.DOTALL):
        raise ReleaseError(f"{file} is not a program for the system in its name")
    if binary.most_mib and len(program) > binary.most_mib << 20:
        raise ReleaseError(f"{file} has {len(program):,} bytes, over {binary.most_mib} MiB")
    # The compilers and every folder that they run in lie below the cache.
    cache = os.environ.get("GPUKIT_CACHE")
    if cache and os.fsencode(os.path.realpath(cache) + "/") in program:
        raise ReleaseError(f"{file} holds a path of this machine, below {cache}")
