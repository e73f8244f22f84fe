"""Archives whose bytes depend on nothing but their files and one time."""

import gzip
import io
import tarfile
from pathlib import PurePosixPath

# Contents by path. Programs, scripts and shared libraries are told by their first bytes.
Files = dict[str, bytes]


class Link(bytes):
    """The target of a symbolic link, in place of a file's contents."""


def tar(files: Files, time: int, prefix: str = "") -> bytes:
    folders = {str(folder) for path in files for folder in PurePosixPath(path).parents} - {"."}
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for path in sorted({*files, *folders, *([""] if prefix else [])}):
            entry = tarfile.TarInfo(prefix + path)
            entry.mtime, entry.uname, entry.gname = time, "root", "root"
            if isinstance(files.get(path), Link):
                entry.type, entry.mode, entry.linkname = tarfile.SYMTYPE, 0o777, files[path].decode()
                archive.addfile(entry)
            elif path in files:
                entry.size = len(files[path])
                entry.mode = 0o755 if files[path].startswith((b"\x7fELF", b"#!")) else 0o644
                archive.addfile(entry, io.BytesIO(files[path]))
            else:
                entry.type, entry.mode = tarfile.DIRTYPE, 0o755
                archive.addfile(entry)
    return out.getvalue()


def compress(data: bytes, level: int = 6) -> bytes:
    return gzip.compress(data, level, mtime=0)


def ar(files: Files, time: int) -> bytes:
    """Keeps the order of `files`."""
    out = [b"!<arch>\n"]
    for name, data in files.items():
        header = f"{name:<16}{time:<12}{0:<6}{0:<6}{100644:<8}{len(data):<10}`\n"
        out += [header.encode(), data, b"\n" * (len(data) % 2)]
    return b"".join(out)
