"""The DaemonSet's image, as an archive of an OCI image layout."""

import hashlib
import json
from datetime import UTC, datetime
from pathlib import Path

from tools.dist import archive, source

PROGRAM = "usr/local/bin/gpukit"
PLATFORM = {"architecture": "amd64", "os": "linux"}


def encode(document: dict[str, object]) -> bytes:
    return json.dumps(document, sort_keys=True).encode()


def oci_archive(program: bytes, base: Path, notices: bytes, time: int) -> bytes:
    files = {str(f.relative_to(base)): f.read_bytes() for f in base.rglob("*") if f.is_file()}
    files |= {
        PROGRAM: program,
        # NVIDIA's runtime writes the loader's cache into this folder.
        "etc/ld.so.conf": b"include /etc/ld.so.conf.d/*.conf\n",
        "usr/share/licenses/README": source.read("packaging/kubernetes/image-contents.txt"),
        "usr/share/licenses/gpukit/LICENSE": source.read("LICENSE"),
        "usr/share/licenses/gpukit/THIRD-PARTY-NOTICES.txt": notices,
    }
    return pack(f"localhost/gpukit:{source.version()}", files, [f"/{PROGRAM}"], time)


def pack(name: str, files: archive.Files, entry_point: list[str], time: int) -> bytes:
    layout = {"oci-layout": encode({"imageLayoutVersion": "1.0.0"})}

    def store(kind: str, data: bytes) -> dict[str, object]:
        digest = hashlib.sha256(data).hexdigest()
        layout[f"blobs/sha256/{digest}"] = data
        media_type = f"application/vnd.oci.image.{kind}"
        return {"mediaType": media_type, "digest": f"sha256:{digest}", "size": len(data)}

    layer = archive.tar(files, time)
    config: dict[str, object] = {
        **PLATFORM,
        "created": f"{datetime.fromtimestamp(time, UTC):%Y-%m-%dT%H:%M:%SZ}",
        "config": {"Entrypoint": entry_point, "Env": ["PATH=/usr/local/bin:/usr/bin"]},
        "rootfs": {"type": "layers", "diff_ids": [f"sha256:{hashlib.sha256(layer).hexdigest()}"]},
    }
    manifest = {
        "schemaVersion": 2,
        "mediaType": "application/vnd.oci.image.manifest.v1+json",
        "config": store("config.v1+json", encode(config)),
        "layers": [store("layer.v1.tar+gzip", archive.compress(layer))],
    }
    entry = store("manifest.v1+json", encode(manifest)) | {
        "platform": PLATFORM,
        "annotations": {
            "io.containerd.image.name": name,
            "org.opencontainers.image.ref.name": name,
        },
    }
    layout["index.json"] = encode({"schemaVersion": 2, "manifests": [entry]})
    return archive.tar(layout, time)
