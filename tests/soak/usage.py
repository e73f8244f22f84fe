"""What a process holds, from /proc, and whether that has grown."""

import os
import statistics
from pathlib import Path
from typing import NamedTuple

MOST_GROWTH_KIB = 1024
# Whenever a sample is slow, a sampler may add threads, up to one for each back end and probe.
MOST_POOLED_THREADS = 12


class Usage(NamedTuple):
    descriptors: int
    threads: int
    children: int
    memory_kib: int  # Anonymous and shared, resident or swapped: pages of files come and go.


def status(pid):
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return {key: value.strip() for key, value in (line.split(":", 1) for line in lines)}


def children(pid):
    return [int(word) for word in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def usage(pid):
    try:
        descriptors = len(os.listdir(f"/proc/{pid}/fd"))
    except PermissionError:
        # A worker hides its descriptors from all but root. Linux 6.2 tells how many there are.
        descriptors = os.stat(f"/proc/{pid}/fd").st_size
    facts = status(pid)
    memory = sum(int(facts[key].split()[0]) for key in ("RssAnon", "RssShmem", "VmSwap"))
    return Usage(descriptors, int(facts["Threads"]), len(children(pid)), memory)


def leaks(history, samples=False):
    """What has grown from the first third of `history` to the last.

    A connection or a thread may be on its way out at any one look, so a count has grown only if it
    never comes back to the most that it was. Memory is compared by its medians. `samples` is for a
    process that reads GPUs.
    """
    third = max(1, len(history) // 3)
    found = []
    for field in Usage._fields:
        early = [getattr(one, field) for one in history[:third]]
        late = [getattr(one, field) for one in history[-third:]]
        if field == "memory_kib":
            grown = statistics.median(late) - statistics.median(early) > MOST_GROWTH_KIB
        elif field == "threads" and samples:
            grown = min(late) > MOST_POOLED_THREADS
        else:
            grown = min(late) > max(early)
        if grown:
            found.append(f"{field} grew from {early} to {late}")
    return found
