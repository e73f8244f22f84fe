"""Runs the command in its arguments as the user nobody, if root has started it.

In a mount namespace of its own, each folder on the way to the test's files that only its owner may
enter is replaced by an open one with the same folders in it.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

NOBODY = 65534


def closed_folders() -> list[Path]:
    needed = [Path.cwd(), Path(sys.prefix), Path(os.environ["TEST_TMPDIR"]), Path(__file__)]
    above = {folder for path in needed for folder in path.resolve().parents}
    return sorted(folder for folder in above if not folder.stat().st_mode & 0o001)


def open_up(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as stage:
        subprocess.run(["mount", "-t", "tmpfs", "-o", "mode=755", "tmpfs", stage], check=True)
        for entry in folder.iterdir():
            if entry.is_dir():
                Path(stage, entry.name).mkdir()
                subprocess.run(["mount", "--rbind", entry, Path(stage, entry.name)], check=True)
        subprocess.run(["mount", "--rbind", stage, folder], check=True)
        subprocess.run(["umount", "--lazy", stage], check=True)


def main(command: list[str]) -> None:
    if os.getuid() == 0:
        os.unshare(os.CLONE_NEWNS)
        subprocess.run(["mount", "--make-rprivate", "/"], check=True)
        for folder in closed_folders():
            open_up(folder)
        report = Path(os.environ["XML_OUTPUT_FILE"])
        report.touch()
        for path in report, os.environ["TEST_TMPDIR"]:
            shutil.chown(path, NOBODY, NOBODY)
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
    os.execv(command[0], command)


if __name__ == "__main__":
    main(sys.argv[1:])
