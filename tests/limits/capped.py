"""Runs gpukit under a cap on memory and time."""

import contextlib
import resource
import subprocess

from tests.support.gpukit import BINARY, SANITIZED

KIB, MIB, GIB = 1 << 10, 1 << 20, 1 << 30
CPU_SECONDS = 100
WALL_SECONDS = 240


def caps(memory=256 * MIB, descriptors=None):
    """For preexec_fn. `memory` covers the heap, stacks and private mappings of each process."""

    def apply():
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS,) * 2)
        if not SANITIZED:  # Sanitizers reserve terabytes.
            resource.setrlimit(resource.RLIMIT_DATA, (memory,) * 2)
        if descriptors:
            resource.setrlimit(resource.RLIMIT_NOFILE, descriptors)

    return apply


def run(*arguments, status=0, **limits):
    result = subprocess.run(
        [BINARY, *map(str, arguments)],
        capture_output=True,
        text=True,
        timeout=WALL_SECONDS,
        preexec_fn=caps(**limits),
    )
    assert result.returncode == status, result.stderr[:2000]
    return result


def refusal(*arguments, status=2, **limits):
    """The message, which is one short line."""
    error = run(*arguments, status=status, **limits).stderr
    assert error.count("\n") == 1 and len(error) < 500, error[:2000]
    return error


@contextlib.contextmanager
def started(*arguments, says, **limits):
    """The process, and the line with which it said that it is ready. It must end cleanly."""
    command = [BINARY, *map(str, arguments)]
    pipe = {"stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, preexec_fn=caps(**limits), **pipe) as process:
        try:
            yield process, await_line(process, says)
        finally:
            process.terminate()
            log = process.communicate(timeout=WALL_SECONDS)[1]
    assert process.returncode == 0 and "died" not in log, log


def await_line(process, part):
    lines = []
    for line in process.stderr:
        if part in line:
            return line
        lines.append(line)
    raise AssertionError("".join(lines))


def huge_file(path, start=b""):
    """16 GiB that take no room."""
    with open(path, "wb") as file:
        file.write(start)
        file.truncate(16 * GIB)
    return path
