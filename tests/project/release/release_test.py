"""tools/release's packaging, around the development binary and around stand-ins."""

import hashlib
import json
import re
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from tests.support import gpukit
from tests.support.tree import Tree
from tools.dist import notices

X86_64 = b"\x7fELF" + bytes(14) + b"\x3e\x00"
AARCH64 = b"\x7fELF" + bytes(14) + b"\xb7\x00"
IMAGE = "gpukit-image-linux-x86_64.oci.tar"


def release(folder, programs, *names, status=0, **env):
    """Packs `programs` into folder/dist, and returns the messages."""
    folder.mkdir(exist_ok=True)
    for name, data in programs.items():
        (folder / f"gpukit-{name}").write_bytes(data)
    flags = ["--binaries", folder, "--output", folder / "dist", "--external", ".."]
    command = ["-m", "tools.dist.main", *flags, *names]
    return gpukit.run(*command, binary=sys.executable, status=status, env=env).stderr


def output(*command, **options):
    return subprocess.check_output(command, text=True, **options)


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    release(folder, {"linux-x86_64": gpukit.BINARY.read_bytes()}, "deb-amd64", "image", "dkms")
    return folder / "dist"


@pytest.fixture
def machine(tmp_path):
    tree = Tree(tmp_path / "machine")
    tree.add_amd()
    return tree.root


def test_deb_holds_a_working_program_where_its_units_look(dist, machine, tmp_path):
    (deb,) = dist.glob("*.deb")
    root = tmp_path / "root"
    output("dpkg-deb", "--raw-extract", deb, root)
    output("md5sum", "--check", "DEBIAN/md5sums", cwd=root)
    version = output("dpkg-deb", "--field", deb, "Version").strip()
    program = root / "usr/bin/gpukit"
    assert output(program, "--version").startswith(f"gpukit {version} (commit ")
    (gpu,) = gpukit.snapshot("--root", machine, binary=program)["gpus"]
    assert gpukit.values(gpu)["power_watts"] == 36

    units = [*root.glob("lib/systemd/system/*"), *root.rglob("processes.conf")]
    assert len(units) == 3
    for unit in units:
        assert set(re.findall(r"^Exec\w+=(\S*gpukit) ", unit.read_text(), re.M)) == {
            "/usr/bin/gpukit"
        }
    for pattern in ("man/man1/gpukit.1.gz", "bash-completion/*/gpukit", "zsh/*/_gpukit"):
        assert list(root.glob(f"usr/share/{pattern}"))


@pytest.mark.skipif(gpukit.SANITIZED, reason="a sanitizer needs further libraries")
def test_image_is_the_daemonsets_and_holds_all_that_gpukit_loads(dist, machine, tmp_path):
    output("tar", "-xf", dist / IMAGE, "-C", tmp_path)

    def blob(descriptor):
        file = tmp_path / "blobs" / descriptor["digest"].replace(":", "/")
        assert hashlib.sha256(file.read_bytes()).hexdigest() == file.name
        assert file.stat().st_size == descriptor["size"]
        return file

    (entry,) = json.loads((tmp_path / "index.json").read_text())["manifests"]
    name = entry["annotations"]["org.opencontainers.image.ref.name"]
    assert f"image: {name}\n" in Path("packaging/kubernetes/daemonset.yaml").read_text()
    manifest = json.loads(blob(entry).read_text())
    (entrypoint,) = json.loads(blob(manifest["config"]).read_text())["config"]["Entrypoint"]
    output("tar", "-xzf", blob(manifest["layers"][0]), "-C", machine)

    loader = [machine / "lib64/ld-linux-x86-64.so.2", "--library-path", machine / "lib64"]
    program = f"{machine}{entrypoint}"
    libraries = re.findall(r"=> (\S+)", output(*loader, "--list", program))
    assert {Path(library).parent for library in libraries} == {machine / "lib64"}
    assert "Radeon RX 6" in output(*loader, program, "--root", machine, *gpukit.PATIENT)


def test_dkms_source_is_what_bazel_builds_the_module_from(dist):
    with tarfile.open(dist / "nvidia-shim-1-dkms.tar.gz") as archive:
        packed = {entry.name for entry in archive if entry.isfile()}
    names = [file.name for file in Path("guest/kernel").iterdir()] + ["protocol.h", "LICENSE"]
    assert packed == {f"nvidia-shim-1/{name}" for name in names}


def test_notices_cover_every_linked_library(tmp_path):
    linked = set(
        re.findall(r"^(\w+)//", Path("tests/project/release/linked.txt").read_text(), re.M)
    )
    assert "com_google_absl" in linked
    assert linked <= set(notices.TITLES)
    release(tmp_path, {}, "notices")
    text = (tmp_path / "dist/THIRD-PARTY-NOTICES.txt").read_text()
    for holder in ("Rich Felker", "Zig contributors", "LLVM Exceptions", "YaoYuan", "NVIDIA CORP"):
        assert holder in text


def test_two_runs_give_the_same_bytes(tmp_path):
    programs = {"linux-x86_64": X86_64, "linux-aarch64": AARCH64}
    names = [*programs, "deb-amd64", "deb-arm64", "image", "dkms", "notices"]
    sums = []
    for run, zone in (("1", "UTC0"), ("2", "XYZ-9")):
        release(tmp_path / run, programs, *names, TZ=zone, PYTHONHASHSEED=run)
        checked = output("sha256sum", "--check", "SHA256SUMS", cwd=tmp_path / run / "dist")
        assert checked.count(": OK") == len(names) + 1
        sums.append((tmp_path / run / "dist/SHA256SUMS").read_text())
    assert sums[0] == sums[1]


def test_replaces_the_last_release_and_nothing_else(tmp_path):
    release(tmp_path, {}, "dkms")
    (tmp_path / "dist/mine").touch()
    release(tmp_path, {"static-linux-x86_64": X86_64.ljust(8 << 20)}, "static-linux-x86_64")
    left = {file.name for file in (tmp_path / "dist").iterdir()}
    assert left == {"gpukit-static-linux-x86_64", "mine", "LICENSE", "SHA256SUMS"}


@pytest.mark.parametrize(
    "program, message",
    [
        (X86_64.ljust((8 << 20) + 1), "over 8 MiB"),
        (AARCH64, "not a program for the system"),
        (X86_64 + b"/the/cache/env/file.cc", "holds a path of this machine"),
    ],
    ids=["large", "foreign", "path"],
)
def test_refuses_a_bad_program_and_writes_nothing(tmp_path, program, message):
    programs = {"static-linux-x86_64": program}
    assert message in release(tmp_path, programs, *programs, status=1, GPUKIT_CACHE="/the/cache")
    assert not (tmp_path / "dist").exists()


def test_names_what_is_wrong(tmp_path):
    assert "'rpm' is not one of" in release(tmp_path, {}, "rpm", status=2)
    assert "gpukit-linux-x86_64" in release(tmp_path, {}, "image", status=1)
    assert "SOURCE_DATE_EPOCH" in release(tmp_path, {}, "dkms", status=1, SOURCE_DATE_EPOCH="now")
