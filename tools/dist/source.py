"""The checkout that a release is made from."""

import os
import re
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).absolute().parents[2]


class ReleaseError(Exception):
    """Its message is all that the user sees."""


def read(path: str) -> bytes:
    return (ROOT / path).read_bytes()


def find(path: str, pattern: str) -> str:
    match = re.search(pattern, read(path).decode())
    if not match:
        raise ReleaseError(f"{path} has nothing like {pattern}")
    return match[1]


def version() -> str:
    return find("app/version.h", r'kVersion = "(.+)"')


def time() -> int:
    """The time of every archived file: SOURCE_DATE_EPOCH, else the commit's, else 0."""
    text = os.environ.get("SOURCE_DATE_EPOCH")
    if not text and (ROOT / ".git").exists() and shutil.which("git"):
        command = ["git", "log", "-1", "--no-show-signature", "--format=%ct"]
        text = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout.strip()
    if text and not re.fullmatch(r"[0-9]{1,10}", text):
        raise ReleaseError(f"SOURCE_DATE_EPOCH: '{text}' is not a number of seconds since 1970")
    return int(text or 0)


def bazel(*arguments: str) -> str:
    result = subprocess.run(["./bazelw", *arguments], cwd=ROOT, stdout=subprocess.PIPE, text=True)
    if result.returncode != 0:
        raise ReleaseError(f"./bazelw {' '.join(arguments)} failed")
    return result.stdout.strip()
