"""Writes the artifacts of a release, and their checksums. See docs/dev/releasing.md."""

import argparse
import hashlib
import sys
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from tools.dist import binaries, deb, dkms, image, notices, source, wheel
from tools.dist.source import ReleaseError

CHECKSUMS = "SHA256SUMS"


def artifacts(
    ready: Path | None, external: Path | None
) -> dict[str, tuple[str, Callable[[], bytes]]]:
    """The file name of each artifact, and how to make it."""
    version, time = source.version(), source.time()

    @cache
    def program(name: str) -> bytes:
        data = (ready / binaries.file_name(name)).read_bytes() if ready else binaries.build(name)
        binaries.check(name, data)
        return data

    @cache
    def fetched(repository: str) -> Path:
        if external:
            return external / repository / "files"
        source.bazel("build", "--show_result=0", f"@{repository}//:all_files")
        return Path(source.bazel("info", "output_base"), "external", repository, "files")

    def legal() -> bytes:
        return notices.notices(fetched("licenses"))

    def package(name: str, architecture: str) -> bytes:
        return deb.package(program(name), architecture, legal(), time)

    def python_wheel(machine: str) -> bytes:
        name = f"linux-{machine}"
        file = f"libgpukit-{name}.so"
        command = program(name)
        library = (ready / file).read_bytes() if ready else binaries.build_library(name)
        binaries.check(name, library, file)
        return wheel.wheel(command, library, machine, legal(), time)

    return {
        **{name: (binaries.file_name(name), partial(program, name)) for name in binaries.BINARIES},
        "deb-amd64": (f"gpukit_{version}_amd64.deb", partial(package, "linux-x86_64", "amd64")),
        "deb-arm64": (f"gpukit_{version}_arm64.deb", partial(package, "linux-aarch64", "arm64")),
        **{
            f"wheel-{machine}": (wheel.file_name(machine), partial(python_wheel, machine))
            for machine in ("x86_64", "aarch64")
        },
        "image": (
            "gpukit-image-linux-x86_64.oci.tar",
            lambda: image.oci_archive(
                program("linux-x86_64"), fetched("image_base"), legal(), time
            ),
        ),
        "dkms": (f"{dkms.folder()}-dkms.tar.gz", partial(dkms.tarball, time)),
        "notices": ("THIRD-PARTY-NOTICES.txt", legal),
    }


def replace_release(folder: Path, files: dict[str, bytes]) -> None:
    """Removes what the last run wrote, so that a folder never mixes two commits."""
    folder.mkdir(parents=True, exist_ok=True)
    if (folder / CHECKSUMS).exists():
        listed = (folder / CHECKSUMS).read_text().split()
        for old in folder.iterdir():
            if old.name in listed:
                old.unlink()
    files = files | {"LICENSE": source.read("LICENSE")}
    sums = [f"{hashlib.sha256(data).hexdigest()}  {name}\n" for name, data in sorted(files.items())]
    programs = set(map(binaries.file_name, binaries.BINARIES))
    for name, data in (files | {CHECKSUMS: "".join(sums).encode()}).items():
        (folder / name).write_bytes(data)
        (folder / name).chmod(0o755 if name in programs else 0o644)
        print(f"{len(data):>12,}  {folder / name}")


def main() -> None:
    names = list(artifacts(None, None))
    parser = argparse.ArgumentParser(
        "tools/release",
        description=__doc__,
        epilog="Artifacts:\n  " + "\n  ".join(names),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("names", nargs="*", metavar="ARTIFACT", help="default: all")
    for flag, text in {
        "--output": "where to write (default: dist/)",
        "--binaries": "take the programs from DIR, by their names in a release, and build none",
        "--external": "Bazel's fetched repositories (default: ask ./bazelw)",
    }.items():
        parser.add_argument(flag, type=Path, metavar="DIR", help=text)
    options = parser.parse_args()
    for name in options.names:
        if name not in names:
            parser.error(f"'{name}' is not one of {', '.join(names)}")

    known = artifacts(options.binaries, options.external)
    chosen = [known[name] for name in names if name in (options.names or names)]
    replace_release(options.output or source.ROOT / "dist", {file: make() for file, make in chosen})


if __name__ == "__main__":
    try:
        main()
    except (ReleaseError, OSError) as error:
        sys.exit(f"release: {error}")
