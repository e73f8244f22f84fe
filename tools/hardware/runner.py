"""Runs commands under a deadline, and keeps what they print."""

from __future__ import annotations

import contextlib
import os
import re
import signal
import subprocess
import tarfile
import threading
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

LAST_LINES = 8
# A process that is stuck in the driver does not die, so nothing waits for one for longer.
GRACE_SECONDS = 2
# Of a longer log, only the end is read and kept. A command that prints ten times that is ended.
MOST_LOG_BYTES = 1 << 20
REFUSAL = re.compile(r"^gpukit: (?:tenant [^:]+: )?(refused .*|cannot pin .*)", re.M)
CHECKED_REFUSAL = re.compile(r"^\d+: (.*?)(?: \(\d+ times\))?$", re.M)


def read(log: Path) -> str:
    with log.open("rb") as file:
        file.seek(max(0, log.stat().st_size - MOST_LOG_BYTES))
        return file.read(MOST_LOG_BYTES).decode(errors="replace")


class CheckError(Exception):
    """A step has failed. The last lines of `logs` show why."""

    def __init__(self, message: str, *logs: Path) -> None:
        super().__init__(message)
        self.logs = logs


class SkipError(Exception):
    """A step cannot run on this machine."""


class Results:
    """The folder of results, its archive, and the processes that write there. Thread-safe."""

    def __init__(self, folder: Path, archive: Path) -> None:
        self.folder = folder
        self.archive = archive
        self.failed = False
        self._lock = threading.RLock()
        self._running: set[subprocess.Popen[bytes]] = set()
        self._stopped = False

    def note(self, verdict: str, title: str, detail: str, logs: Sequence[Path] = ()) -> None:
        lines = [f"{verdict} {title}" + (f": {detail}" if detail else "")]
        for log in logs:
            last = read(log).splitlines()[-LAST_LINES:]
            lines += [f"    {log.name}: {line[:200]}" for line in last]
        with self._lock:
            self.failed |= verdict == "FAIL"
            self.say(*lines)
            self.save()

    def say(self, *lines: str) -> None:
        text = "".join(re.sub(r"[\0-\37\177-\237]", "?", line) + "\n" for line in lines)
        with self._lock, (self.folder / "summary.txt").open("ab") as summary:
            summary.write(text.encode(errors="replace"))
            with contextlib.suppress(OSError):  # The results matter more than the screen.
                os.write(1, text.encode(errors="replace"))

    def save(self) -> None:
        """Replaces the archive, which so is whole even if the check is killed."""
        partial = self.archive.with_name(self.archive.name + ".partial")
        with self._lock:
            with tarfile.open(partial, "w:gz", compresslevel=1) as archive:
                for path in sorted(self.folder.iterdir()):
                    archive.add(path, f"{self.folder.name}/{path.name}")
            partial.replace(self.archive)

    def refusals(self) -> dict[str, list[str]]:
        """Each distinct refusal of the broker's, with the commands that met it."""
        found: dict[str, list[str]] = {}
        for log in sorted(self.folder.glob("*.err")):
            for refusal in dict.fromkeys(REFUSAL.findall(read(log))):
                found.setdefault(refusal, []).append(log.stem)
        for log in sorted(self.folder.glob("trace-*-check.out")):
            for refusal in CHECKED_REFUSAL.findall(read(log)):
                found.setdefault(f"would refuse {refusal}", []).append(log.stem)
        return found

    @contextlib.contextmanager
    def process(self, name: str, command: Sequence[str]) -> Iterator[subprocess.Popen[bytes]]:
        """Runs the command for the length of the block, printing to NAME.out and NAME.err."""
        out, err = self.folder / f"{name}.out", self.folder / f"{name}.err"
        with self._lock, out.open("w") as stdout, err.open("w") as stderr:
            if self._stopped:
                raise CheckError("the check was stopped")
            try:
                process = subprocess.Popen(
                    command,
                    stdin=subprocess.DEVNULL,
                    stdout=stdout,
                    stderr=stderr,
                    start_new_session=True,
                )
            except OSError as error:
                raise CheckError(f"cannot run {command[0]}: {error.strerror}") from None
            self._running.add(process)
        try:
            yield process
        finally:
            with self._lock:
                self._running.remove(process)
            _kill_group(process)
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(GRACE_SECONDS)
            with self._lock:
                for log in out, err:
                    if log.stat().st_size > MOST_LOG_BYTES:
                        log.write_bytes(read(log).encode())

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            for process in self._running:
                _kill_group(process)


def _kill_group(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)


class Runner:
    """The commands of one step, which share its deadline on the monotonic clock."""

    def __init__(self, results: Results, deadline: float, prefix: str = "") -> None:
        self.results = results
        self.prefix = prefix  # Of its logs.
        self.deadline = deadline

    def logs(self, name: str) -> tuple[Path, Path]:
        name = self.prefix + name
        return self.results.folder / f"{name}.out", self.results.folder / f"{name}.err"

    def run(self, name: str, *command: str) -> str:
        """Returns what the command prints, or fails if it does."""
        with self.results.process(self.prefix + name, command) as process:
            return self.finish(name, process)

    def finish(self, name: str, process: subprocess.Popen[bytes]) -> str:
        while (status := process.poll()) is None:
            if time.monotonic() > self.deadline:
                raise CheckError(f"{name} ran out of time", *self.logs(name))
            if any(log.stat().st_size > 10 * MOST_LOG_BYTES for log in self.logs(name)):
                raise CheckError(f"{name} prints without end", *self.logs(name))
            time.sleep(0.01)
        if status != 0:
            raise CheckError(f"{name} ended with status {status}", *self.logs(name))
        return read(self.logs(name)[0])

    def await_text(self, name: str, process: subprocess.Popen[bytes], text: str) -> None:
        while not any(text in read(log) for log in self.logs(name)):
            if process.poll() is not None or time.monotonic() > self.deadline:
                raise CheckError(f"{name} never said {text!r}", *self.logs(name))
            time.sleep(0.02)
