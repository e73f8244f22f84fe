"""Containers for runc, whose image is the host's system folders, read-only."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.support.gpukit import BINARY

SYSTEM = ("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", sys.prefix)


def bind(source, destination=None, access="ro"):
    return {
        "source": str(source),
        "destination": str(destination or source),
        "options": ["rbind", access],
    }


def process(*program, env=(), uid=0):
    return {
        "args": [*map(str, program)],
        "cwd": "/",
        "env": ["PATH=/bin", *env],
        "user": {"uid": uid, "gid": uid},
    }


class Runtime:
    """The real runc of the unpacked `tree` and its wrapper, with their state in `folder`."""

    def __init__(self, folder, tree):
        self.folder = Path(folder).absolute()
        self.real = tree / "usr/sbin/runc"
        self.env = {
            "PATH": str(self.real.parent),
            "LD_LIBRARY_PATH": f"{tree}/usr/lib/x86_64-linux-gnu",
        }
        self.wrapper = self.folder / "gpukit-runc"
        self.wrapper.symlink_to(BINARY)
        self.root = self.folder / "root"

    def bundle(self, name, spec, mounts=(), annotations=None):
        """Returns the words that follow `run` or `create`."""
        bundle = self.folder / f"bundle-{name}"
        (bundle / "rootfs").mkdir(parents=True, exist_ok=True)
        kinds = ["pid", "ipc", "uts", "mount", "network"]
        linux = {"cgroupsPath": f"/{self.folder.name}-{name}"} if os.getuid() == 0 else {}
        if os.getuid() != 0:
            kinds.append("user")
            for key, own in ("uidMappings", os.getuid()), ("gidMappings", os.getgid()):
                linux[key] = [{"containerID": 0, "hostID": own, "size": 1}]
        own_mounts = [
            {"destination": "/proc", "type": "proc", "source": "proc"},
            *(
                {"destination": path, "type": "tmpfs", "source": "tmpfs"}
                for path in ("/dev", "/tmp")
            ),
            {
                "destination": "/dev/pts",
                "type": "devpts",
                "source": "devpts",
                "options": ["newinstance", "ptmxmode=0666"],
            },
            *(bind(path) for path in SYSTEM if os.path.exists(path)),
        ]
        config = {
            "ociVersion": "1.0.2",
            "process": spec,
            "root": {"path": "rootfs", "readonly": True},
            "mounts": [*own_mounts, *mounts],
            "annotations": annotations or {},
            "linux": linux | {"namespaces": [{"type": kind} for kind in kinds]},
        }
        (bundle / "config.json").write_text(json.dumps(config))
        return ["--bundle", bundle, name]

    def command(self, *words, wrapped=True):
        return [self.wrapper if wrapped else self.real, "--root", self.root, *map(str, words)]

    def call(self, *words, status=0, wrapped=True, **options):
        result = subprocess.run(
            self.command(*words, wrapped=wrapped),
            env=self.env,
            text=True,
            timeout=120,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options,
        )
        assert status is None or result.returncode == status, result.stderr
        return result

    def close(self):
        for name in self.call("list", "--quiet").stdout.split():
            self.call("delete", "--force", name)
