"""The licences of what the programs are linked with."""

from pathlib import Path

from tools.dist import mit
from tools.dist.source import ReleaseError

# By the name of its file in @licenses.
TITLES = {
    "com_google_absl": "Abseil",
    "cli11": "CLI11",
    "httplib": "cpp-httplib",
    "ftxui": "FTXUI",
    "mbedtls": "Mbed TLS, under the first of these licences",
    "nghttp2": "nghttp2",
    "com_google_protobuf": "Protocol Buffers",
    "yyjson": "yyjson",
    "zlib": "zlib",
    "zstd": "Zstandard",
    "libcxx": "LLVM libc++",
    "libcxxabi": "LLVM libc++abi",
    "libunwind": "LLVM libunwind",
    "zig": "Zig's compiler runtime and C library",
    "musl": "musl, in the static Linux programs",
    "glibc": "The GNU C Library's start-up code, in the other Linux programs",
    "mingw": "MinGW-w64, in the Windows program",
}


def notices(licenses: Path) -> bytes:
    if odd := {file.name for file in licenses.iterdir()} ^ set(TITLES):
        raise ReleaseError(f"notices.py and inputs.bzl disagree on {', '.join(sorted(odd))}")
    texts = {title: (licenses / name).read_bytes() for name, title in TITLES.items()}
    texts["NVIDIA's open GPU kernel modules, from whose headers the ABI table is made"] = (
        mit.license_of("NVIDIA CORPORATION & AFFILIATES. All rights reserved.")
    )
    parts = [b"gpukit's programs contain the following software.\n"]
    for title, text in texts.items():
        heading = f"\n{'=' * 79}\n{title}\n{'=' * 79}\n\n"
        parts += [heading.encode(), text.strip(b"\n"), b"\n"]
    return b"".join(parts)
