"""Gets a release's source out of NVIDIA's repository."""

import contextlib
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tools.abi.errors import AbiError
from tools.abi.tree import PATHS

UPSTREAM = "https://github.com/NVIDIA/open-gpu-kernel-modules"


def _git(folder: Path, *arguments: str) -> bytes:
    done = subprocess.run(["git", "-C", folder, *arguments], capture_output=True)
    if done.returncode != 0:
        raise AbiError(f"git {arguments[0]}: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


def commit_of(tree: Path) -> str | None:
    """Of a tree that is a checkout."""
    return _git(tree, "rev-parse", "HEAD").decode().strip() if (tree / ".git").exists() else None


@contextlib.contextmanager
def release(repository: str, version: str, pinned: str | None) -> Iterator[tuple[Path, str]]:
    """The tree and the commit of that tag. `repository` is a clone's folder, or a URL."""
    with tempfile.TemporaryDirectory() as folder:
        clone, tree, tag = Path(repository), Path(folder, "tree"), f"refs/tags/{version}"
        if not clone.is_dir():
            clone = Path(folder)
            _git(clone, "init", "--quiet")
            _git(clone, "fetch", "--quiet", "--depth=1", "--", repository, f"{tag}:{tag}")
        if not _git(clone, "for-each-ref", tag):
            raise AbiError(f"{repository} has no tag {version}")
        commit = _git(clone, "rev-parse", tag + "^{commit}").decode().strip()
        if pinned not in (None, "-", commit):
            raise AbiError(f"the tag {version} is commit {commit}, and {pinned} is pinned")
        tree.mkdir()
        archive = _git(clone, "archive", commit, *PATHS)
        subprocess.run(["tar", "-x", "-C", tree], input=archive, check=True)
        yield tree, commit
