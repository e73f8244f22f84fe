"""Takes samples side by side, and prints them."""

import contextlib
import os
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

UNITS = {"s": 1, "ms": 1e-3, "us": 1e-6, "MB": 1e6, "calls": 1, "bytes": 1}


def in_turns(rounds, *measures):
    """A list of samples for each function. They alternate, so a busy machine hits all alike."""
    return list(zip(*([measure() for measure in measures] for _ in range(rounds)), strict=True))


def describe(samples, unit):
    """The median, and half the range between the quartiles as a share of it."""
    middle = statistics.median(samples)
    text = f"{float(f'{middle / UNITS[unit]:.3g}'):g} {unit}"
    if len(samples) == 1:
        return text
    low, _, high = statistics.quantiles(samples, method="inclusive")
    return f"{text} ±{(high - low) / 2 / middle:.0%}"


def row(work, ours, beside, theirs, unit, at_most=None):
    """One line of the table. The goal is a ratio of ours to theirs."""
    ratio = statistics.median(ours) / statistics.median(theirs)
    as_text = lambda r: f"{r:.2f}x" if r > 0.5 else f"1/{1 / r:.3g}"  # noqa: E731
    goal = f"{as_text(at_most)}: {verdict(ratio <= at_most)}" if at_most else ""
    line(work, describe(ours, unit), f"{beside}: {describe(theirs, unit)}", as_text(ratio), goal)


def bound(work, ours, unit, limit):
    met = verdict(statistics.median(ours) < limit * UNITS[unit])
    line(work, describe(ours, unit), "", "", f"under {limit} {unit}: {met}")


def verdict(met):
    return "met" if met else "**missed**"


def line(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def cpu_seconds(pid):
    """Of all its threads, also those that have ended."""
    return time.clock_gettime((~pid << 3) | 2)


def memory_bytes(pid, kind="Rss"):
    return (
        int(re.search(rf"\n{kind}: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())[1])
        * 1024
    )


def wall_seconds(command, expect=b"", times=0, env=None):
    """From exec to exit. The program must succeed, and print `expect` that many times."""
    with tempfile.TemporaryFile(dir="/dev/shm") as output:
        actions = [(os.POSIX_SPAWN_DUP2, output.fileno(), 1)]
        words, environment = list(map(str, command)), os.environ | (env or {})
        start = time.perf_counter()
        _, status = os.waitpid(
            os.posix_spawn(words[0], words, environment, file_actions=actions), 0
        )
        seconds = time.perf_counter() - start
        output.seek(0)
        printed = output.read()
    assert status == 0 and (not expect or printed.count(expect) == times), (command, printed[:2000])
    return seconds


@contextlib.contextmanager
def running(command, **options):
    with subprocess.Popen(list(map(str, command)), **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def peer(repository):
    """The tree of a peer's Debian packages, and the environment that finds its libraries."""
    root = Path(Path("..", repository, "ROOT").read_text())
    folders = (root / "usr/lib/x86_64-linux-gnu", root / "lib/x86_64-linux-gnu")
    return root, {"LD_LIBRARY_PATH": ":".join(map(str, folders))}


def with_mounts(mounts, *command, as_self=False):
    """`command`, with each folder bound on a path in a mount namespace of its own.

    `as_self` takes root. Without it, the user namespace hides other processes' descriptors.
    """
    script = 'while [ "$1" != -- ]; do mount -nB "$1" "$2" || exit; shift 2; done; shift; exec "$@"'
    pairs = [word for target, source in mounts.items() for word in (source, target)]
    return [
        "/usr/bin/unshare",
        "-m" if as_self else "-rm",
        "sh",
        "-c",
        script,
        "sh",
        *pairs,
        "--",
        *command,
    ]
