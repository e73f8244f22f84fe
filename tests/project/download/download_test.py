"""The rules that download, run by Bazel against a server on loopback and a made-up mirror."""

import functools
import hashlib
import http.server
import subprocess
import threading
from pathlib import Path

import pytest

TOOLS = Path(Path("../build_tools/ROOT").read_text())
# Stands in for apt. The mirror's files for a package lie in mirror/PACKAGE.
DOWNLOAD = '#!/bin/sh\ncp "$(dirname "$0")/../../mirror/$3"/* . || { echo no mirror >&2; exit 1; }'
# Where each library's file lies, and the text in it. The pins want "upstream" and "debian".
ARCHIVES = {
    "good": {"upstream": "upstream", "history": "debian"},
    "mirrored": {"mirror": "debian", "upstream": "upstream"},
    "moved": {"history": "debian"},
    "replaced": {"upstream": "other", "history": "debian"},
    "wrong": {"upstream": "other", "history": "other"},
    "wrongmirror": {"mirror": "other"},
    "gone": {},
    "superseded": {},
}
# The version and the text on the mirror. The lock files want version 1, with "debian".
PACKAGES = {"pinned": (1, "debian"), "updated": (2, "other"), "altered": (1, "other"), "absent": ()}


class Workspace:
    def __init__(self, root: Path, server: str) -> None:
        self.root = root
        for file in "archive.bzl", "debian/packages.bzl":
            self.write(f"third_party/{file}", Path("third_party", file).read_text())
            self.write(str(Path("third_party", file).with_name("BUILD")), "")
        self.write("third_party/debian/download", DOWNLOAD).chmod(0o755)
        self.write("downloader", "allow 127.0.0.1")
        rules = ['load("//third_party:archive.bzl", "pinned_archive")']
        rules += ['load("//third_party/debian:packages.bzl", "debian_packages")']
        for name, places in ARCHIVES.items():
            file = f"{name}_1.orig.tar.gz"
            for place, text in places.items():
                self.pack(name, text, f"{place}/{name}/{file}")
            rules += [
                f'pinned_archive(name="{name}", prefix="top", debian_file="{file}",'
                f' url="{server}/upstream/{name}/{file}", sha256="{self.pack(name, "upstream")}",'
                f' debian_history="{server}/history/{name}/", or_update={name == "superseded"},'
                f' debian_sha256="{self.pack(name, "debian")}")'
            ]
        self.pack("superseded", "other", "mirror/superseded/superseded_2.orig.tar.gz")
        for name, offer in PACKAGES.items():
            pin = f"{self.pack(name, 'debian')}  {name}_1.orig.tar.gz"
            self.write(f"third_party/debian/{name}.lock", pin)
            if offer:
                self.pack(name, offer[1], f"mirror/{name}/{name}_{offer[0]}.orig.tar.gz")
            rules += [f'debian_packages(name="{name}", packages=["{name}"], source=True)']
        self.write("WORKSPACE", "\n".join(rules))

    def write(self, path: str, text: str) -> Path:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text)
        return self.root / path

    def pack(self, name: str, text: str, path: str = "pin") -> str:
        """Makes an archive whose bytes depend only on `name` and `text`, and returns its hash."""
        self.write("top/BUILD", f"# {name} {text}")
        command = ["tar", "--mtime=@0", "-czf", self.write(path, ""), "top"]
        subprocess.run(command, cwd=self.root, check=True)
        return hashlib.sha256((self.root / path).read_bytes()).hexdigest()

    def bazel(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = [TOOLS / "bin/bazel-real", "--ignore_all_rc_files", "--max_idle_secs=60"]
        command += [f"--output_user_root={TOOLS}/share/bazel", f"--server_javabase={TOOLS}/lib/jvm"]
        command += ["--host_jvm_args=-XX:TieredStopAtLevel=1", f"--output_base={self.root}.out"]
        return subprocess.run([*command, *arguments], cwd=self.root, capture_output=True, text=True)

    def fetch(self, name: str) -> tuple[Path | None, str]:
        """The repository's folder, if Bazel could make it, and Bazel's messages."""
        flags = ["--noenable_bzlmod", "--experimental_downloader_config=downloader"]
        result = self.bazel(
            "query", *flags, f"--repository_cache={self.root}.cache", f"@{name}//:*"
        )
        folder = Path(f"{self.root}.out/external/{name}")
        return folder if result.returncode == 0 else None, result.stderr


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    root = tmp_path_factory.mktemp("workspace")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=root)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        workspace = Workspace(root, f"http://127.0.0.1:{server.server_port}")
        yield workspace
        workspace.bazel("shutdown")
        server.shutdown()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("good", "upstream"),
        ("mirrored", "debian"),
        ("moved", "debian"),
        ("replaced", "debian"),
        ("superseded", "other"),
    ],
)
def test_a_library_comes_from_the_first_source_that_has_it(workspace, name, text):
    folder, messages = workspace.fetch(name)
    assert folder, messages
    assert (folder / "BUILD").read_text() == f"# {name} {text}"
    assert ("is not as pinned" in messages) == (name == "superseded")


@pytest.mark.parametrize("name", ["wrong", "wrongmirror", "altered"])
def test_a_file_with_another_hash_stops_the_build(workspace, name):
    folder, messages = workspace.fetch(name)
    assert (folder, "Checksum was" in messages) == (None, True), messages


def test_a_library_that_no_source_has_is_named(workspace):
    folder, messages = workspace.fetch("gone")
    assert (folder, "no source has gone_1.orig.tar.gz" in messages) == (None, True), messages


@pytest.mark.parametrize(("name", "text"), [("pinned", "debian"), ("updated", "other")])
def test_a_test_tool_is_as_pinned_or_its_update_is_reported(workspace, name, text):
    folder, messages = workspace.fetch(name)
    assert Path((folder / "ROOT").read_text(), "BUILD").read_text() == f"# {name} {text}"
    assert ("is not as pinned" in messages) == (name == "updated")


def test_a_test_tool_is_left_out_without_a_mirror(workspace):
    folder, messages = workspace.fetch("absent")
    assert (folder / "ROOT").read_text() == ""
    assert "will be skipped" in messages
