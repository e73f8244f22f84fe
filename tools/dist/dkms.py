"""The guest module's source, as a tree that stands alone."""

from tools.dist import archive, mit, source

CONFIG = "guest/kernel/dkms.conf"


def folder() -> str:
    """What DKMS expects below /usr/src."""
    return "-".join(source.find(CONFIG, f'PACKAGE_{key}="(.+)"') for key in ("NAME", "VERSION"))


def tarball(time: int) -> bytes:
    module = source.ROOT / "guest/kernel"
    paths = [path for path in module.glob("*.[ch]") if not path.name.endswith(".mod.c")]
    paths += [module / "Kbuild", module / "Makefile", module / "firecracker.config", source.ROOT / CONFIG]
    paths.append(source.ROOT / "broker/wire/protocol.h")
    files = {f"{folder()}/{path.name}": path.read_bytes() for path in paths}
    # Each file offers this licence or another.
    files[f"{folder()}/LICENSE"] = mit.license_of("2026 The gpukit authors")
    return archive.compress(archive.tar(files, time))
