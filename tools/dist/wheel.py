"""A Python wheel with the command and the module, as the binary distribution format defines it."""

import base64
import hashlib
import io
import time as clock
import zipfile

from tools.dist import source

MODULE = "app/python/gpukit"
SUMMARY = "Reads NVIDIA, AMD and Intel GPUs, picks free ones, and measures what code costs"


def tags(machine: str) -> list[str]:
    """The module uses ctypes, so one wheel serves every Python 3. Old pips know only the second."""
    return [f"manylinux_2_17_{machine}", f"manylinux2014_{machine}"]


def file_name(machine: str) -> str:
    return f"gpukit-{source.version()}-py3-none-{'.'.join(tags(machine))}.whl"


def fields(*pairs: tuple[str, str]) -> bytes:
    return "".join(f"{key}: {value}\n" for key, value in pairs).encode()


def record_line(path: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    return f"{path},sha256={digest},{len(data)}\n"


def wheel(program: bytes, library: bytes, machine: str, notices: bytes, time: int) -> bytes:
    name = f"gpukit-{source.version()}"
    info = f"{name}.dist-info"
    module = sorted(path.name for path in (source.ROOT / MODULE).iterdir() if path.is_file())
    files = {f"gpukit/{file}": source.read(f"{MODULE}/{file}") for file in module} | {
        "gpukit/libgpukit.so": library,
        f"{name}.data/scripts/gpukit": program,
        f"{info}/LICENSE": source.read("LICENSE"),
        f"{info}/THIRD-PARTY-NOTICES.txt": notices,
        f"{info}/METADATA": fields(
            ("Metadata-Version", "2.1"),
            ("Name", "gpukit"),
            ("Version", source.version()),
            ("Summary", SUMMARY),
            ("License", "Apache-2.0"),
            ("Requires-Python", ">=3.9"),
        ),
        f"{info}/WHEEL": fields(
            ("Wheel-Version", "1.0"),
            ("Generator", "gpukit"),
            ("Root-Is-Purelib", "false"),
            *(("Tag", f"py3-none-{tag}") for tag in tags(machine)),
        ),
    }
    record = "".join(record_line(path, data) for path, data in files.items())
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()

    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for path, data in files.items():
            # A zip file's times are from 1980 to 2107.
            entry = zipfile.ZipInfo(path, clock.gmtime(min(max(time, 315_532_800), 2**32))[:6])
            entry.external_attr = (0o100755 if data.startswith(b"\x7fELF") else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return out.getvalue()
