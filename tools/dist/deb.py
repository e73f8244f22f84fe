"""The Debian package."""

import hashlib
from email.utils import formatdate
from string import Template

from tools.dist import archive, source

DOCS = "usr/share/doc/gpukit"
UNITS = "lib/systemd/system"


def systemd_file(name: str) -> bytes:
    return source.read(f"packaging/systemd/{name}").replace(b"/usr/local/bin/", b"/usr/bin/")


def package(program: bytes, architecture: str, notices: bytes, time: int) -> bytes:
    facts = {
        "architecture": architecture,
        "date": formatdate(time).replace("-0000", "+0000"),
        "maintainer": source.find("packaging/debian/control", r"Maintainer: (.+)"),
        "version": source.version(),
    }

    def filled(name: str, **more: object) -> bytes:
        text = source.read(f"packaging/debian/{name}").decode()
        return Template(text).substitute(facts, **more).encode()

    files = {
        "usr/bin/gpukit": program,
        "usr/share/man/man1/gpukit.1.gz": archive.compress(
            source.read("packaging/man/gpukit.1"), 9
        ),
        "usr/share/bash-completion/completions/gpukit": source.read(
            "packaging/completions/gpukit.bash"
        ),
        "usr/share/zsh/vendor-completions/_gpukit": source.read("packaging/completions/_gpukit"),
        f"{UNITS}/gpukit.service": systemd_file("gpukit.service"),
        f"{DOCS}/examples/processes.conf": systemd_file("processes.conf"),
        f"{DOCS}/changelog.gz": archive.compress(filled("changelog"), 9),
        f"{DOCS}/copyright": source.read("packaging/debian/copyright"),
        f"{DOCS}/THIRD-PARTY-NOTICES.txt": notices,
    }
    for name in ("pmrep.conf", "pmlogconf", "pmieconf"):
        files[f"{DOCS}/examples/pcp/{name}"] = source.read(f"packaging/pcp/{name}")
    if architecture == "amd64":
        files[f"{UNITS}/gpukit-broker.service"] = systemd_file("gpukit-broker.service")
        files[f"{DOCS}/examples/broker.txtpb"] = systemd_file("broker.txtpb")

    sums = [f"{hashlib.md5(data).hexdigest()}  {path}\n" for path, data in sorted(files.items())]
    control = {
        "control": filled("control", size=sum(len(data) // 1024 + 1 for data in files.values())),
        "md5sums": "".join(sums).encode(),
    }
    for script in ("postinst", "prerm", "postrm"):
        control[script] = source.read(f"packaging/debian/{script}")
    members = {
        "debian-binary": b"2.0\n",
        "control.tar.gz": archive.compress(archive.tar(control, time, "./")),
        "data.tar.gz": archive.compress(archive.tar(files, time, "./")),
    }
    return archive.ar(members, time)
